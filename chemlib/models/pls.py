"""Partial least squares regression, for one response or several."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from chemlib._checks import Array

from .axes import signs
from .batch import Batch, diagonal, divide
from .cross_products import TallBatch, cheapest
from .latent import LatentRegression
from .linear import slopes_by_stage


def leading_direction(batch: Batch, covariances: Array, noise: Array) -> Array:
    """The unit vector w that best sums up the (m, p) covariances, or 0 if they are only noise."""
    w = covariances
    if covariances.shape[-2] > 1:
        mixture = np.linalg.eigh(batch.inner(w, w)).eigenvectors.mT[..., -1:, :]
        w = (mixture * signs(mixture)) @ covariances
    ww = batch.inner(w, w)
    return w / np.sqrt(np.where(ww > noise, ww, np.inf))


class Components(NamedTuple):
    """What PLS finds for each fit, where X = T Pᵀ + E."""

    W: Array  # weights, A × p
    T: Array  # scores, A × n
    Q: Array  # y loadings, m × A
    overlaps: Array  # Wᵀ P, which is a triangle with ones on its diagonal

    def rotations(self) -> Array:
        """R (A × p), which gives the scores straight from X."""
        return self._unmixing() @ self.W

    def coefficients(self, stages: Array) -> Array:
        """Σ qₐ rₐᵀ for each number of components in `stages`, a row for each stage and response."""
        return slopes_by_stage(self.Q, stages) @ self._unmixing() @ self.W

    def _unmixing(self) -> Array:
        return np.linalg.inv(self.overlaps.mT).mT  # an upper triangle needs no exchange of rows


def pls_components(
    batch: Batch, Y: Array, n_components: int, direction: Callable[..., Array] = leading_direction
) -> Components:
    """The components of NIPALS, found without deflating X, so that all the fits share it."""
    F = batch.centred(Y)  # what is still unexplained, a row for each response
    noise = batch.rounding**2 * diagonal(batch.dot(F, F)).sum(axis=-1, keepdims=True)
    fits = noise.shape[:2]
    T, TT = np.empty((*fits, n_components, F.shape[-1])), np.empty((*fits, n_components, 1))
    W, Q, overlaps = [], [], np.tile(np.eye(n_components), (*fits, 1, 1))
    for a in range(n_components):
        w = direction(batch, batch.cross(F), noise)  # covaries most with F
        t = batch.scores(w)
        overlap = divide(batch.dot(T[:, :, :a], t), TT[:, :, :a]).mT
        t -= overlap @ T[:, :, :a]  # the same as deflating X first
        tt = batch.dot(t, t)
        q = divide(batch.dot(F, t), tt)  # regress F on t
        F = F - q * t
        T[:, :, a : a + 1], TT[:, :, a : a + 1] = t, tt
        overlaps[:, :, a : a + 1, :a] = overlap
        W.append(w)
        Q.append(q)
    return Components(np.concatenate(W, axis=-2), T, np.concatenate(Q, axis=-1), overlaps)


class PLS(LatentRegression):
    r"""Partial least squares: regression on the scores that covary most with the response.

    Each weight vector maximises :math:`\lVert F^\top E w \rVert` for the parts E and F of X and Y
    that earlier components left, and :math:`b = W (P^\top W)^{-1} q`. The results are those of
    NIPALS and of the default algorithm of R's pls. See chapter 2.

    Parameters
    ----------
    n_components : int
        At most one less than the number of samples. Those beyond the rank of X change nothing.
    scale : bool
        Whether to scale each variable to unit variance, inside each fold when resampled.
        Responses are never scaled. (scikit-learn's ``PLSRegression`` scales both by default.)

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses
    intercept_ : float, or ndarray of shape (m,)
    x_scores_ : ndarray of shape (n, A)
    x_weights_, x_loadings_, x_rotations_ : ndarray of shape (p, A)
    y_loadings_ : ndarray of shape (m, A)
    explained_variance_ratio_ : ndarray of shape (A,)
        The share of the variance of X that each component describes.
    vip_ : ndarray of shape (p,)
        Variable importance in projection. Its mean square is 1.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> PLS(3).fit(gasoline.X, gasoline.y).predict(gasoline.X[:2]).round(1)
    array([85.2, 84.9])
    """

    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        stages = self._stages(stages)
        batch, found = self._components(self._prepare(batch), Y, int(stages.max()))
        if isinstance(batch, TallBatch):
            scores = batch.held_out_scores(found.rotations())
        else:  # the held-out samples were given scores along with the rest
            scores = batch.at_held_out(found.T)
        centred = scores @ slopes_by_stage(found.Q, stages).mT
        return centred.reshape(*scores.shape[:3], len(stages), -1) + batch.response_means(Y)

    def predict_apart(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        # The responses take the first axis, which is otherwise that of the subsets of variables.
        return self.predict_batch(batch, Y.T[:, :, None], stages).swapaxes(0, -1)

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return self.numbers_per_response(n, p) + (2 * p * p if n > 4 * p else 0)

    def numbers_per_response(self, n: int, p: int) -> int:
        return (self.n_components + 5) * (n + 2 * p + self.n_components)

    def _components(self, batch: Batch, Y: Array, A: int) -> tuple[Batch, Components]:
        """The components, and the kind of batch that found them without losing digits."""
        quick = cheapest(batch, Y, A)
        found = pls_components(quick, Y, A)
        if quick.trusts(found.W, found.T):
            return quick, found
        return batch, pls_components(batch, Y, A)

    def _coefficients(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        stages = self._stages(stages)
        batch, found = self._components(batch, Y, int(stages.max()))
        b = batch.in_variables(found.coefficients(stages))
        return b.reshape(*b.shape[:2], len(stages), -1, b.shape[-1])

    def _fit_one(self, batch: Batch, Y: Array) -> Array:
        return self._keep(batch, pls_components(batch, Y, self.n_components))

    def _keep(self, batch: Batch, found: Components) -> Array:
        W, T, Q, _ = found
        P, R = batch.cross(divide(T, diagonal(batch.dot(T, T)).mT)), found.rotations()
        self._keep_projection(batch, R, P, T)
        self.x_weights_, self.y_loadings_ = W[0, 0].T, Q[0, 0]
        explained = self._score_squares * (self.y_loadings_**2).sum(axis=0)
        shares = divide(explained, explained.sum())
        self.vip_ = np.sqrt(self.x_weights_**2 @ (self.n_features_in_ * shares))
        return (Q @ R)[0, 0]
