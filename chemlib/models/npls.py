"""Multilinear PLS, for samples that are each a matrix."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from chemlib._checks import Array, as_matrix, as_numbers, check_integer, column_labels

from .axes import signs
from .batch import Batch, divide
from .pls import PLS, Components, leading_direction, pls_components
from .table import Table

MAX_PASSES = 1000


def outer_direction(
    batch: Batch, covariances: Array, noise: Array, modes: tuple[int, int]
) -> Array:
    """The weights of PLS, restricted to an outer product of one unit vector for each mode."""
    w = leading_direction(batch, covariances, noise)
    for _ in range(MAX_PASSES):
        # The closest outer product to a matrix is its first singular triplet.
        U, s, V = np.linalg.svd(w.reshape(*w.shape[:2], *modes), full_matrices=False)
        outer = (U[..., :1] * V[..., :1, :] * (s[..., :1, None] > 0)).reshape(w.shape)
        # Several responses are weighed again by how well that suits each, until nothing moves.
        previous, w = w, (outer @ covariances.mT) @ covariances
        w = divide(w, np.sqrt(w @ w.mT))
        if np.abs(w - previous).max() < 1e-12:
            break
    return outer


def unfold(X: Any) -> tuple[Array, tuple[int, int] | None]:
    """Lay each sample's matrix out in one row. Also returns its shape, if `X` says what that is."""
    labels = column_labels(X)
    if labels is not None and labels.nlevels == 2:
        first, second = labels.unique(0), labels.unique(1)
        if not labels.equals(pd.MultiIndex.from_product([first, second])):
            raise ValueError("X must have a column for every pair of levels, the second fastest.")
        return as_matrix(X), (len(first), len(second))
    if np.asarray(X).ndim == 3:
        cube = as_numbers(X, "X")
        return as_matrix(cube.reshape(len(cube), -1)), (cube.shape[1], cube.shape[2])
    return as_matrix(X), None


@dataclass
class FoldedTable(Table):
    """A table that remembers the matrix that each row came from."""

    modes: tuple[int, int] | None = None


class NPLS(PLS):
    r"""N-way PLS: each weight vector is an outer product, :math:`w = w^J \otimes w^K`.

    A component then has J + K weights where unfolded PLS has J × K, and they can be read as one
    profile along each mode. With K = 1 it is PLS. See chapter 11.

    `X` is an (n, J, K) array, a DataFrame whose columns have two levels, or an unfolded (n, J × K)
    matrix with `shape` given. Any other matrix counts as K = 1. chemlib's steps pass the labels
    along a `Pipeline`, but after one of scikit-learn's, give `shape`.

    Parameters
    ----------
    n_components : int
    shape : (int, int), optional
        J and K, for an unfolded matrix in which the last mode varies fastest.

    Attributes
    ----------
    mode_weights_ : (ndarray of shape (J, A), ndarray of shape (K, A))
    coef_ : ndarray of shape (J * K,), or (m, J * K) for several responses
        For the unfolded `X`. The other attributes are those of `PLS`.
    shape_ : (int, int)

    Examples
    --------
    >>> from chemlib.datasets import load_temperature
    >>> mixtures = load_temperature(three_way=True)
    >>> model = NPLS(3).fit(mixtures.to_three_way(), mixtures.y)
    >>> [weights.shape for weights in model.mode_weights_]
    [(5, 3), (200, 3)]
    """

    scale = False  # scaling single columns would break the structure of an outer product

    def __init__(self, n_components: int = 2, *, shape: tuple[int, int] | None = None) -> None:
        self.n_components = n_components
        self.shape = shape

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        unfolded, found = unfold(X)
        self.shape_ = self._modes(found, unfolded.shape[1])
        super().fit(X, y, sample_weight)
        U, s, V = np.linalg.svd(self.x_weights_.T.reshape(-1, *self.shape_), full_matrices=False)
        sign = signs(V[:, 0]) * (s[:, :1] > 0)
        self.mode_weights_ = (U[..., 0] * sign).T, (V[:, 0] * sign).T
        return self

    @staticmethod
    def shared_table(X: Any) -> FoldedTable:
        unfolded, modes = unfold(X)
        return FoldedTable(**vars(Table.of(unfolded)), modes=modes)

    def _convert(self, X: Any) -> Array:
        unfolded, found = unfold(X)
        if found not in (None, self.shape_):
            raise ValueError(f"Each sample in X is {found}, but the model has {self.shape_}.")
        return unfolded

    def _modes(self, found: tuple[int, int] | None, p: int) -> tuple[int, int]:
        if self.shape is None:
            return found or (p, 1)
        J, K = (check_integer("shape", size) for size in self.shape)
        if p != J * K or found not in (None, (J, K)):
            raise ValueError(f"shape={self.shape} does not fit X, whose samples are {found or p}.")
        return J, K

    def _components(self, batch: Batch, Y: Array, A: int) -> tuple[Batch, Components]:
        modes = self._modes(getattr(batch.table, "modes", None), batch.shape[3])
        return batch, pls_components(batch, Y, A, partial(outer_direction, modes=modes))

    def _fit_one(self, batch: Batch, Y: Array) -> Array:
        direction = partial(outer_direction, modes=self.shape_)
        return self._keep(batch, pls_components(batch, Y, self.n_components, direction))
