"""Ordinary least squares and ridge regression."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import Array, check_number

from .axes import principal_axes
from .batch import Batch
from .hat import predict_through_hat
from .linear import LinearModel
from .ridge import ridge_coefficients


class LeastSquares(LinearModel):
    """Base of the models whose fitted values are a fixed matrix times the response."""

    alpha = 0.0
    scales_in_a_batch = True

    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        quick = predict_through_hat(batch, Y, self._penalties(stages))
        return super().predict_batch(batch, Y, stages) if quick is None else quick

    predict_apart = predict_batch  # no response has any say in the fit of another

    def _coefficients(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        return ridge_coefficients(batch, batch.centred(Y), self._penalties(stages))

    def _penalties(self, stages: Array | None) -> Array:
        return np.array([self.alpha] if stages is None else stages, float)


class OLS(LeastSquares):
    r"""Ordinary least squares: minimise :math:`\lVert y - b_0 - Xb \rVert^2`.

    With more variables than samples many solutions fit exactly, and the shortest is returned.
    Chapter 1 shows why spectra need something better.

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses
    intercept_ : float, or ndarray of shape (m,)

    Examples
    --------
    >>> model = OLS().fit([[0], [1], [2], [3]], [1.1, 2.9, 5.1, 6.9])
    >>> model.summary()[["coef", "std_error"]].round(3)
               coef  std_error
    intercept  1.06      0.106
    0          1.96      0.057
    """

    def summary(self) -> pd.DataFrame:
        """Each coefficient's `coef`, `std_error`, `t` and two-sided `p_value`, as in R's lm."""
        check_is_fitted(self)
        batch, Y = self._training
        n, p = batch.sizes.item(), self.n_features_in_
        if Y.shape[1] > 1:
            raise ValueError("summary() describes one response: fit each response on its own.")
        if n <= p + 1:
            raise ValueError(f"Standard errors of {p} coefficients need over {p + 1} samples.")
        batch, F = batch.scaled(True), batch.centred(Y)
        s, V, _ = principal_axes(batch, F, p)
        if not s.all():
            raise ValueError("Standard errors are undefined: columns are constant or collinear.")
        residuals = F - batch.scaled(False).scores(self.coef_.reshape(1, 1, 1, p))
        variance = batch.dot(residuals, residuals).item() / (n - p - 1)
        root = (V * batch.scaling / s.mT)[0, 0]  # rootᵀ root is the inverse of XᵀX
        factors = np.r_[1 / n + ((root @ self.x_mean_) ** 2).sum(), (root**2).sum(axis=0)]
        table = pd.DataFrame(
            {
                "coef": np.append(self.intercept_, self.coef_),
                "std_error": (variance * factors) ** 0.5,
            },
            index=["intercept", *self._variables],
        )
        table["t"] = table["coef"] / table["std_error"]
        table["p_value"] = 2 * stdtr(n - p - 1, -table["t"].abs())
        return table

    def _fit_one(self, batch: Batch, Y: Array) -> Array:
        self._training = Batch(batch.table, batch.weights.copy()), Y.copy()
        return super()._fit_one(batch, Y)


class Ridge(LeastSquares):
    r"""Ridge regression: minimise :math:`\lVert y - b_0 - Xb \rVert^2 + \lambda \lVert b \rVert^2`.

    ``Tuned(Ridge())`` chooses the penalty from one decomposition per fold. With small folds,
    cross-validation needs only one in all, through the hat matrix. See chapter 21.

    Parameters
    ----------
    alpha : float
        The penalty λ, as in scikit-learn. The variables are not scaled.

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses
    intercept_ : float, or ndarray of shape (m,)

    Examples
    --------
    >>> Ridge(alpha=2.0).fit([[-1], [0], [1]], [-2, 0, 2]).coef_.round(3)
    array([1.])
    """

    stage_parameter = "alpha"
    larger_is_simpler = True

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def check_training_size(self, n_samples: int) -> None:
        check_number("alpha", self.alpha)

    def candidate_stages(self, X: Any, y: Any) -> Array:
        """Penalties for `Tuned`: five a decade, down from ten times the sum of squares of X."""
        table = Batch.of_one(self._convert(X)).table
        total = table.variance.sum() * table.X.shape[1]
        return (total or 1.0) * np.logspace(1, -10, 56)
