"""Classification by the nearest neighbours."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from chemlib._checks import Array, Classifier, check_integer

from .batch import Batch
from .nearest import nearest, nearest_in_training
from .table import Table


def vote(indicators: Array, copies: Array, stages: Array) -> Array:
    """Each class's share of the k nearest, for each k in `stages`.

    `indicators` (…, k, G) marks the neighbours' classes, and `copies` (…, k) says how often each
    neighbour is in the training set.
    """
    closer = copies.cumsum(axis=-1) - copies
    counted = np.clip(stages[:, None] - closer[..., None, :], 0, copies[..., None, :])
    return counted @ indicators / stages[:, None]


class KNNClassifier(Classifier):
    """A vote among the nearest training samples, by Euclidean distance.

    Distances depend on the units, so put `Autoscale` before it when those differ. A tied vote goes
    to the first of the sorted classes, and of equally distant samples the earlier is the nearer.
    Its stages are 1 to `n_neighbors` neighbours. See chapter 3.

    Parameters
    ----------
    n_neighbors : int
        At most the number of training samples.

    Attributes
    ----------
    classes_ : ndarray of shape (G,)

    Examples
    --------
    >>> KNNClassifier(3).fit([[0], [1], [2], [9]], list("aabb")).predict_proba([[1.6]]).round(2)
    array([[0.67, 0.33]])
    """

    stage_parameter = "n_neighbors"
    larger_is_simpler = scales_in_a_batch = True

    def __init__(self, n_neighbors: int = 5) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        """Remember the training samples."""
        X, codes = self._training_data(X, y)
        self.check_training_size(len(X))
        self._table, self._indicators = Table.of(X), np.eye(len(self.classes_))[codes]
        return self

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the neighbours, in the order of `classes_`."""
        neighbours = self._neighbours(X)
        return self._indicators[neighbours].mean(axis=1)

    def predict(self, X: Any) -> Array:
        """The commonest class among the neighbours of each row of `X`."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the classes with 1, 2, … `n_neighbors` neighbours."""
        neighbours = self._neighbours(X)
        yield from self.classes_[self._indicators[neighbours.T].cumsum(axis=0).argmax(axis=-1)]

    def check_training_size(self, n_samples: int) -> None:
        if check_integer("n_neighbors", self.n_neighbors) > n_samples:
            raise ValueError(
                f"n_neighbors={self.n_neighbors} is more than the size of the smallest training "
                f"set (n_samples={n_samples})."
            )

    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        stages = np.array([self.n_neighbors]) if stages is None else stages
        neighbours = nearest_in_training(batch, int(stages.max()))
        fits = np.arange(len(batch.weights))[:, None, None]
        return vote(Y[neighbours], batch.weights[fits, 0, neighbours], stages)

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return 3 * n + 2 * p + n_held_out * (p + 2 * self.n_neighbors**2)

    def _neighbours(self, X: Any) -> Array:
        queries = self._new_matrix(X) - self._table.centre.ravel()
        return nearest(queries, self._table.X[0], self.n_neighbors)
