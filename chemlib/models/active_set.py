"""The variables that are in use at one point of a lasso path, for each of the fits in a batch."""

import numpy as np
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf, dtpqrt, dtrtrs

from chemlib._checks import Array

from .batch import Batch, diagonal, times

MORE_SLOTS = 16


class ActiveSet:
    """Each fit (row) keeps its variables in the first of its slots (columns).

    An empty slot has no sign and no coefficient. In the Cholesky factor of XᵀX + λ₂I it has a row
    of the identity matrix, so that it takes no part in a solution.
    """

    def __init__(self, products: "Products") -> None:
        S, K, _, p = products.batch.shape
        self.products, self.fits = products, np.arange(S * K)[:, None]
        self.sizes, self.ridge = np.zeros(S * K, int), np.zeros((S * K, 1))
        self.members = np.zeros((S * K, 0), int)
        self.signs, self.b = np.zeros((2, S * K, 0))
        self.free = np.ones((S * K, p), bool)  # not in use, nor a combination of those that are
        self._factors = np.zeros((S * K, 0, 0))
        self._vectors = np.zeros((S * K, 0, products.length))
        self._widen()

    def solve(self, right: Array) -> Array:
        """(XᵀX + λ₂I)⁻¹ times a value for each slot."""
        pairs = zip(self._factors.mT, right * abs(self.signs), strict=True)
        return np.array([dtrsv(R, dtrsv(R, values, trans=1)) for R, values in pairs])

    def effect_on_correlations(self, direction: Array) -> Array:
        """XᵀX times a change in the coefficients, for all the variables."""
        return self.products.with_all(np.vecmat(direction, self._vectors))

    def turn(self, turns: Array, first: Array, sides: Array) -> None:
        """In each fit that `turns`, add variable `first` or, from p on, drop slot `first` − p."""
        fits, p = turns.nonzero()[0], self.free.shape[1]
        for fit, j in zip(fits.tolist(), first[turns].tolist(), strict=True):
            if j < p:
                self._add(fit, j, sides[fit, j])
            else:
                self._drop(fit, j - p)

    def refactor(self, ridge: Array) -> None:
        """Change λ₂."""
        self.ridge = ridge
        for fit, k in enumerate(self.sizes.tolist()):
            vectors = self._vectors[fit, :k]
            system = self.products.with_members(vectors, vectors, self.members[fit, :k])
            system.flat[:: k + 1] += ridge[fit, 0]
            if k:
                self._factors[fit, :k, :k] = dpotrf(system.T, overwrite_a=True)[0].T

    def _add(self, fit: int, j: int, sign: float) -> None:
        """Bring variable `j` into use, unless the others can already stand in for it."""
        k, factor = int(self.sizes[fit]), self._factors[fit]
        self.free[fit, j], self.members[fit, k] = False, j
        vectors = self._vectors[fit, : k + 1]
        vectors[k] = self.products.vector(fit, j)
        row = self.products.with_members(vectors[k], vectors, self.members[fit, : k + 1])
        overlap = dtrtrs(factor[:k].T, row[:k], trans=1)[0] if k else row[:0]
        new_part = row[k] + self.ridge[fit, 0] - overlap.dot(overlap)
        if new_part > 1e-13 * row[k]:
            factor[k, :k], factor[k, k] = overlap, new_part**0.5
            self.signs[fit, k], self.sizes[fit] = sign, k + 1
            if k + 1 == len(factor):
                self._widen()

    def _drop(self, fit: int, slot: int) -> None:
        """Take a variable out of use. Those after it move up, and only their factor changes."""
        k = self.sizes[fit] = int(self.sizes[fit]) - 1
        factor, later = self._factors[fit], slice(slot + 1, k + 1)
        if slot < k:  # rotate the dropped variable's column into the triangle of the later ones
            triangle, column = factor[later, later].T, factor[None, later, slot]
            factor[slot:k, slot:k] = dtpqrt(0, min(8, k - slot), triangle, column)[0].T
        for slots in self.members, self.signs, self.b, self._vectors, self._factors[..., :slot]:
            slots[fit, slot:k] = slots[fit, later]
        self.signs[fit, k] = self.b[fit, k] = factor[k] = 0
        factor[k, k], self.free[fit] = 1, True
        self.free[fit, self.members[fit, :k]] = False

    def _widen(self) -> None:
        old = self.b.shape[1]
        new = old + MORE_SLOTS + old // 4
        self.members, self.signs, self.b, self._vectors = (
            np.concatenate([a, np.zeros((len(a), new - old, *a.shape[2:]), a.dtype)], axis=1)
            for a in (self.members, self.signs, self.b, self._vectors)
        )
        factors = np.zeros((len(self.b), new, new))
        diagonal(factors)[:] = 1
        factors[:, :old, :old] = self._factors
        self._factors = factors


class FromColumns:
    """Parts of each fit's XᵀX, made when needed. A variable's vector is its centred column."""

    def __init__(self, batch: Batch) -> None:
        S, K, self.length, p = batch.shape
        self.batch, self._X = batch, [X for X in batch.table.X for _ in range(K)]
        self._roots = np.tile(np.sqrt(batch.weights[:, 0]), (S, 1))
        self._means = batch.means.reshape(-1, p)
        self._scaling = np.broadcast_to(batch.scaling, (S, K, 1, p)).reshape(-1, p)

    def vector(self, fit: int, j: int) -> Array:
        column = (self._X[fit][:, j] - self._means[fit, j]) * self._roots[fit]
        return column * self._scaling[fit, j] if self.batch.scale else column

    def with_all(self, vectors: Array) -> Array:
        X = self.batch.table.X  # once one factor is centred, the other need not be
        by_subset = (vectors * self._roots).reshape(len(X), -1, 1, self.length)
        products = times(by_subset, X).reshape(len(vectors), -1)
        return products * self._scaling if self.batch.scale else products

    @staticmethod
    def with_members(some: Array, vectors: Array, members: Array) -> Array:
        return some.dot(vectors.T)


class FromScatter:
    """Each fit's XᵀX, made at the start. A variable's vector is its row of that."""

    def __init__(self, batch: Batch) -> None:
        self.batch, self.length = batch, batch.shape[3]
        self._scatter = batch.scatter().reshape(-1, self.length, self.length)

    def vector(self, fit: int, j: int) -> Array:
        return self._scatter[fit, j]

    def with_all(self, vectors: Array) -> Array:
        return vectors

    @staticmethod
    def with_members(some: Array, vectors: Array, members: Array) -> Array:
        return some.take(members, axis=-1)


Products = FromColumns | FromScatter


def products_of(batch: Batch, n_members: int) -> Products:
    """The cheaper way to XᵀX, for paths that go about as far as `n_members` variables."""
    n_used, p = int(np.count_nonzero(batch.weights[0])), batch.shape[3]
    return FromScatter(batch) if _repays_scatter(n_used, p, n_members) else FromColumns(batch)


def numbers_per_path(n: int, p: int, n_held_out: int, n_members: int) -> int:
    """Roughly how much memory one fit's path takes."""
    slots, uses_scatter = n_members + MORE_SLOTS, _repays_scatter(n - n_held_out, p, n_members)
    products = (p + n_held_out + slots) * p if uses_scatter else 2 * slots * n
    return products + 12 * p + 3 * n + 6 * slots**2


def _repays_scatter(n_used: int, p: int, n_members: int) -> bool:
    """A short path needs few rows of XᵀX, unless X is so tall that each pass over it is slow."""
    return p < n_used and (p <= 10 * n_members or n_used > 50 * p)
