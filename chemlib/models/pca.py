"""Principal component analysis and principal component regression."""

from typing import Any, Self

import numpy as np

from chemlib._checks import Array, as_matrix, check_components

from .axes import principal_axes, signs
from .batch import Batch, divide
from .latent import LatentRegression, Projection
from .linear import slopes_by_stage


def pcr_components(batch: Batch, Y: Array, n_components: int) -> tuple[Array, Array]:
    """The loadings P (A, p) of X, and the slopes Q (m, A) of the responses on the scores."""
    s, P, FU = principal_axes(batch, batch.centred(Y), n_components)
    # The scores t = s u are orthogonal, so each slope is found alone: q = tᵀy / tᵀt = uᵀy / s.
    Q = divide(FU, s)
    sign = signs(P)
    return P * sign, Q * sign.mT


class PCA(Projection):
    r"""Principal component analysis: the best approximation :math:`X \approx T P^\top` of its rank.

    The largest entry of each loading is positive. Components beyond the rank of X are zero.
    See chapter 1.

    Parameters
    ----------
    n_components : int, optional
        At most one less than the number of samples. By default, as many as the data allow.
    scale : bool
        Whether to scale each variable to unit variance after centring it.

    Attributes
    ----------
    components_ : ndarray of shape (A, p)
        The loadings, as rows. `x_loadings_` is its transpose.
    x_scores_ : ndarray of shape (n, A)
    x_mean_, x_scale_ : ndarray of shape (p,)
    singular_values_, explained_variance_, explained_variance_ratio_ : ndarray of shape (A,)

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> PCA(3).fit(load_gasoline().X).explained_variance_ratio_.round(3)
    array([0.726, 0.113, 0.07 ])
    """

    learns_from_weights = True

    def __init__(self, n_components: int | None = None, *, scale: bool = False) -> None:
        self.n_components = n_components
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the components of `X`. `y` is ignored."""
        return self._learn(Batch.of_one(self._training_matrix(X, y=y)))

    def fit_weighted(self, batch: Batch) -> Self:
        """Fit to the one resample of `batch`. Every sample gets scores, held out or not."""
        self._remember_columns(None, batch.shape[3])
        return self._learn(batch)

    def _fit_transform(self, X: Any, y: Any) -> Array:
        return self.fit(X, y).x_scores_.copy()

    def inverse_transform(self, X: Any) -> Array:
        """The rows that have the scores `X` and no residual, in the original units."""
        return as_matrix(X) @ self.components_ * self.x_scale_ + self.x_mean_

    def _learn(self, batch: Batch) -> Self:
        batch, n, (_, _, n_rows, p) = batch.scaled(self.scale), int(batch.sizes.item()), batch.shape
        wanted = max(1, min(n - 1, p)) if self.n_components is None else self.n_components
        P, _ = pcr_components(batch, np.zeros((n_rows, 1)), check_components(wanted, n))
        self._keep_projection(batch, P, P, batch.scores(P))
        self.x_mean_, self.components_ = (batch.table.centre + batch.means).ravel(), P[0, 0]
        self.singular_values_ = np.sqrt(self._score_squares)
        self.explained_variance_ = self._score_squares / (n - 1)
        return self


class PCR(LatentRegression):
    r"""Principal component regression: least squares on the leading PCA scores.

    .. math:: b = \sum_{a=1}^{A} \frac{t_a^\top y}{t_a^\top t_a} \, p_a

    See chapter 2.

    Parameters
    ----------
    n_components : int
        At most one less than the number of samples. Those beyond the rank of X change nothing.
    scale : bool
        Whether to scale each variable to unit variance, inside each fold when resampled.

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses
    intercept_ : float, or ndarray of shape (m,)
    x_scores_ : ndarray of shape (n, A)
    x_loadings_ : ndarray of shape (p, A)
    y_loadings_ : ndarray of shape (m, A)
    explained_variance_ratio_ : ndarray of shape (A,)
        The share of the variance of X that each component describes.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> PCR(4).fit(gasoline.X, gasoline.y).predict(gasoline.X[:2]).round(1)
    array([85.3, 84.9])
    """

    predict_apart = LatentRegression.predict_batch  # the components do not depend on the responses

    def _fit_one(self, batch: Batch, Y: Array) -> Array:
        P, Q = pcr_components(batch, Y, self.n_components)
        self._keep_projection(batch, P, P, batch.scores(P))
        self.y_loadings_ = Q[0, 0]
        return (Q @ P)[0, 0]

    def _coefficients(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        stages = self._stages(stages)
        P, Q = pcr_components(batch, Y, stages.max())
        return (slopes_by_stage(Q, stages) @ P).reshape(*P.shape[:2], len(stages), Y.shape[1], -1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # the leading components may have no bearing on y
        return tags
