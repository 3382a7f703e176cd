"""What all linear regression models share: coefficients in the user's units."""

from typing import Any, Self

import numpy as np

from chemlib._checks import Array, Regressor

from .batch import Batch


class LinearModel(Regressor):
    """Base of the models that predict ``X @ coef_.T + intercept_``.

    A subclass supplies `_coefficients`. Plain fits and resampled ones both go through it.
    """

    _several_responses = True
    stage_parameter: str | None = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, y = self._training_data(X, y, sample_weight=sample_weight)
        self.check_training_size(len(X))
        batch, Y = self._prepare(Batch.of_one(X, sample_weight)), y.reshape(len(y), -1)
        self.x_mean_ = (batch.table.centre + batch.means).ravel()
        self.y_mean_ = batch.mean(Y.T).reshape(y.shape[1:])
        coef = self._fit_one(batch, Y) * batch.scaling[0, 0]
        self.coef_ = coef.reshape(*y.shape[1:], -1)
        self.intercept_ = self.y_mean_ - self.coef_ @ self.x_mean_
        return self

    def predict(self, X: Any) -> Array:
        """The predicted response of each row of `X`."""
        return self._new_matrix(X) @ self.coef_.T + self.intercept_

    def check_training_size(self, n_samples: int) -> None:
        """Refuse parameters that are invalid, or that so few samples cannot support."""

    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        """Predict each fit's held-out rows at each stage: (S, K, rows, stages, m)."""
        batch = self._prepare(batch)
        return held_out_predictions(batch, Y, self._coefficients(batch, Y, stages))

    def coefficients_batch(self, batch: Batch, Y: Array) -> Array:
        """The coefficients of each fit, in the user's units: (S, K, m, p)."""
        batch = self._prepare(batch)
        return self._coefficients(batch, Y, None)[:, :, 0] * batch.scaling

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        """Roughly how much memory one fit of a batch takes."""
        return (3 * min(n, p) + n_held_out) * p + 3 * n

    def numbers_per_response(self, n: int, p: int) -> int:
        """The part of that which each response needs, when they are fitted apart."""
        return 3 * (n + p)

    def _prepare(self, batch: Batch) -> Batch:
        return batch

    def _fit_one(self, batch: Batch, Y: Array) -> Array:
        """The (m, p) coefficients of a plain fit. Subclasses also keep what they found."""
        return self._coefficients(batch, Y, None)[0, 0, 0]

    def _coefficients(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        """(S, K, stages, m, p), at the model's own setting if `stages` is None."""
        raise NotImplementedError


def held_out_predictions(batch: Batch, Y: Array, coefficients: Array) -> Array:
    """Apply (S, K, stages, m, p) coefficients to each fit's held-out rows."""
    S, K, A, m, p = coefficients.shape
    centred = batch.held_out_scores(coefficients.reshape(S, K, A * m, p))
    return centred.reshape(S, K, -1, A, m) + batch.response_means(Y)


def slopes_by_stage(Q: Array, stages: Array) -> Array:
    """For each stage and response, a row of its slopes on the scores: 0 for the later ones."""
    included = np.arange(Q.shape[-1]) < stages[:, None, None]
    return (Q[:, :, None] * included).reshape(*Q.shape[:2], -1, Q.shape[-1])
