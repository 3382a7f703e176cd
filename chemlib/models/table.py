"""The data that all the fits of a batch share, with whatever need only be computed once."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from chemlib._checks import Array

EPS = float(np.finfo(float).eps)


@dataclass
class Table:
    """The data of a batch, centred once so that a large offset costs no digits."""

    X: Array  # (S, n, p)
    centre: Array  # (S, 1, 1, p), as is the next
    variance: Array
    hats: dict[bytes, Any] = field(default_factory=dict)  # the latest, by its penalties

    @classmethod
    def of(cls, X: Array) -> Table:
        """Centre an (n, p) matrix, or a stack of them."""
        X = X.reshape(-1, *X.shape[-2:])
        centred = X - X[:, :1]  # leaves a constant column exactly zero
        shift = np.ones((1, X.shape[1])) @ centred / X.shape[1]
        centred -= shift
        variance = np.einsum("snp,snp->sp", centred, centred) / X.shape[1]
        return cls(centred, (X[:, :1] + shift)[:, None], variance[:, None, None])

    def select(self, subsets: Array) -> Table:
        """One table for each row of an (S, p) mask. Columns of zeros pad the shorter ones."""
        columns, used = padded_positions(subsets)
        X = self._by_column[np.where(used, columns, -1)].mT
        centre, variance = (v.ravel()[columns] * used for v in (self.centre, self.variance))
        return Table(X, centre[:, None, None], variance[:, None, None])

    def rows(self, positions: Array) -> Array:
        """A copy of some rows, gathered in the order in which they lie in memory."""
        if self.X[0].flags.c_contiguous:
            return self.X.take(positions, axis=1)
        return self.X.mT.take(positions, axis=2).transpose(0, *range(2, positions.ndim + 2), 1)

    @cached_property
    def _by_column(self) -> Array:
        return np.vstack([self.X[0].T, np.zeros(self.X.shape[1])])

    @cached_property
    def rounding(self) -> Array:
        """The rounding error to expect in a value of each column."""
        return EPS * (np.abs(self.centre) + 16 * np.sqrt(self.variance)) * (self.variance > 0)

    @cached_property
    def has_wild_values(self) -> bool:
        """Whether a few values, such as a code for "missing", dwarf the rest of their column.

        Sums over all the rows would then keep too few digits for the fits that leave those out.
        """
        X, small = self.X[0], 1e-4 * np.sqrt(self.variance[0, 0, 0])
        if len(X) < 8:
            return False
        sets = X[np.arange(8) * len(X) // 8].reshape(4, 2, -1)  # a wild row can be in only one
        ranges = np.ptp(sets, axis=0)
        usual = ranges.min(axis=0)
        if ((usual > 0) & (usual < small)).any():
            return True
        # A column that mostly holds one value is judged by its departures from that.
        if not len(sparse := np.flatnonzero((usual == 0) & (small > 0))):
            return False
        departures = np.abs(X[:, sparse] - sets[0, ranges[:, sparse].argmin(axis=0), sparse])
        tiny = np.count_nonzero((departures > 0) & (departures < small[sparse]), axis=0)
        return bool((2 * tiny >= np.count_nonzero(departures, axis=0)).any())

    @cached_property
    def squares(self) -> Array:
        return self.X**2

    @cached_property
    def scatter(self) -> Array:
        return (self.X.mT @ self.X)[:, None]

    @cached_property
    def gram(self) -> Array:
        return (self.X @ self.X.mT)[:, None]


def padded_positions(mask: Array) -> tuple[Array, Array]:
    """The positions marked in each row of a mask, padded to one length, and which are real."""
    flat, starts = np.flatnonzero(mask), np.arange(len(mask) + 1) * mask.shape[1]
    ends = flat.searchsorted(starts)
    counts = ends[1:] - ends[:-1]
    used = np.arange(counts.max()) < counts[:, None]
    positions = np.zeros(used.shape, int)
    positions[used] = flat - starts[:-1].repeat(counts)
    return positions, used
