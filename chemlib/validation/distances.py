"""Ways to measure how unlike the training samples a new sample is."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

from chemlib._checks import Array, as_matrix
from chemlib.models import PCA
from chemlib.models.batch import Batch
from chemlib.models.nearest import neighbours_and_distances
from chemlib.preprocessing import Autoscale
from chemlib.resampling import fit
from chemlib.trees import BaggingClassifier, BaggingRegressor
from chemlib.trees.bagging import Bagging

MEASURES = ["t2", "q", "leverage", "neighbours", "spread"]


def ensemble_spread(bag: Any, X: Any) -> Array:
    """The members' standard deviation or, for classes, the share of the vote that dissents."""
    members = np.array(list(bag.member_predictions(X)))
    if is_classifier(bag):
        return 1 - members.mean(axis=0).max(axis=1)
    return np.sqrt(members.var(axis=0, ddof=1).mean(axis=1))


class Distances(BaseEstimator):
    """Learns what some of the `MEASURES` need from a training set."""

    def __init__(
        self, measures: list[str], model: Any, n_components: int | None, k: int, scale: bool
    ) -> None:
        self.measures = measures
        self.model = model
        self.n_components = n_components
        self.k = k
        self.scale = scale

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        if "spread" in self.measures:
            bag = BaggingClassifier if is_classifier(self.model) else BaggingRegressor
            ensemble = self.model if isinstance(self.model, Bagging) else bag(self.model, 30)
            self.bag_ = fit(clone(ensemble), X, y, groups=groups)
        if "neighbours" in self.measures:
            if self.k > len(X):
                raise ValueError(f"n_neighbors={self.k} is more than n_samples={len(X)} in a fold.")
            self.scaler_ = Autoscale(scale=self.scale)
            self.training_ = np.asarray(self.scaler_.fit_transform(X))
        if {"t2", "q", "leverage"} & set(self.measures):
            self.projection_ = self._projection(X, y, groups)
        return self

    @property
    def learns_from_weights(self) -> bool:
        return self.model is None and "neighbours" not in self.measures

    def fit_weighted(self, batch: Batch) -> Self:
        self.projection_ = self._default_pca(int(batch.sizes.item())).fit_weighted(batch)
        return self

    def measure(self, X: Any) -> Array:
        """A row for each sample and a column for each measure."""
        return np.column_stack([self._measure(name, X) for name in self.measures])

    def _projection(self, X: Any, y: Any, groups: Any) -> Any:
        if has_scores(self.model):
            fitted = fit(clone(self.model), X, y, groups=groups)
            return getattr(fitted, "best_estimator_", fitted)
        return self._default_pca(len(X)).fit(X)

    def _default_pca(self, n: int) -> PCA:
        most = None if self.n_components is None else min(self.n_components, n - 1)
        return PCA(most, scale=self.scale)

    def _measure(self, name: str, X: Any) -> Array:
        if name == "spread":
            return ensemble_spread(self.bag_, X)
        if name == "neighbours":
            scaled = as_matrix(self.scaler_.transform(X))
            return neighbours_and_distances(scaled, self.training_, self.k)[1].mean(axis=1)
        if name == "q":
            return self.projection_.q_residuals(X)
        leverage, n = self.projection_.leverage(X), self.projection_.n_samples_
        return leverage if name == "leverage" else (n - 1) * (leverage - 1 / n)


def has_scores(model: Any) -> bool:
    """Whether `model` is PCA, PCR or PLS, or a tuner of one."""
    return hasattr(getattr(model, "model", model), "q_residuals")
