"""What PCA, PCR and PLS share: scores, and each sample's distances from the model."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chemlib._checks import Array, Transformer, check_components

from .batch import Batch, divide
from .linear import LinearModel


class Projection(Transformer):
    """Base of the models that describe X as scores times loadings, X = T Pᵀ + E."""

    x_mean_: Array

    def transform(self, X: Any) -> Array:
        """The scores of the rows of `X`, one column for each component."""
        return self._standardise(X) @ self.x_rotations_

    def leverage(self, X: Any) -> Array:
        """How far each row lies from the centre, within the model: 1/n + Σ tₐ² / (tₐᵀtₐ)."""
        scores = self._standardise(X) @ self.x_rotations_
        return 1 / self.n_samples_ + divide(scores**2, self._score_squares).sum(axis=1)

    def q_residuals(self, X: Any) -> Array:
        """The sum of squares of the part of each row that the components do not describe."""
        Z = self._standardise(X)
        Z -= Z @ self.x_rotations_ @ self.x_loadings_.T
        return np.einsum("np,np->n", Z, Z)

    def _keep_projection(self, batch: Batch, R: Array, P: Array, T: Array) -> None:
        """Store the rotations, loadings and scores of a plain fit."""
        self.x_rotations_, self.x_loadings_, self.x_scores_ = R[0, 0].T, P[0, 0].T, T[0, 0].T
        self.x_scale_ = 1 / np.where(batch.scaling > 0, batch.scaling, 1.0).ravel()
        self.n_samples_ = batch.sizes.item()
        self._score_squares = (batch.weights * T**2).sum(axis=-1).ravel()
        total = self.n_samples_ * (batch.variances * batch.scaling**2).sum()
        explained = self._score_squares * (P**2).sum(axis=-1).ravel()
        self.explained_variance_ratio_ = divide(explained, total)

    def _standardise(self, X: Any) -> Array:
        centred = self._new_matrix(X) - self.x_mean_
        centred *= 1 / self.x_scale_
        return centred

    def _output_names(self, names: Array) -> Array:
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{a + 1}" for a in range(self.x_scores_.shape[1])], object)


class LatentRegression(Projection, LinearModel):
    """Base of the models that regress the response on a few scores."""

    stage_parameter = "n_components"
    scales_in_a_batch = True
    y_loadings_: Array

    def __init__(self, n_components: int = 2, *, scale: bool = False) -> None:
        self.n_components = n_components
        self.scale = scale

    def check_training_size(self, n_samples: int) -> None:
        check_components(self.n_components, n_samples)

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the predictions with 1, 2, … `n_components` components."""
        scores = self._standardise(X) @ self.x_rotations_
        prediction = self.y_mean_.ravel()
        for t, q in zip(scores.T, self.y_loadings_.T, strict=True):
            prediction = prediction + np.outer(t, q)
            yield prediction.reshape(len(t), *self.y_mean_.shape)

    def _prepare(self, batch: Batch) -> Batch:
        return batch.scaled(self.scale or batch.scale)

    def _stages(self, stages: Array | None) -> Array:
        return np.array([self.n_components]) if stages is None else stages
