"""Two cheaper stand-ins for a `Batch`, for data that are much wider, or much taller, than square.

PLS only adds vectors, rescales them and takes their inner products. So a long vector can be held as
a short list of coefficients, followed by that list times XXᵀ or XᵀX. Sums and multiples act on both
halves alike, and an inner product is the first half of one vector times the second of the other.
Cross-products square the condition number, so each stand-in says when it has lost too many digits.
"""

import numpy as np

from chemlib._checks import Array

from .axes import WELL_CONDITIONED
from .batch import Batch, diagonal, times


def _paired_product(A: Array, B: Array) -> Array:
    half = A.shape[-1] // 2
    return A[..., :half] @ B[..., half:].mT


class WideBatch(Batch):
    """Holds a vector over the p variables as a combination of the n samples. Unscaled only."""

    inner = staticmethod(_paired_product)

    def cross(self, F: Array) -> Array:
        n, fits = self.shape[2], np.broadcast_shapes(self.shape[:2], F.shape[:-2])
        pair = np.empty((*fits, F.shape[-2], 2 * n))
        scores = times(np.multiply(self.weights, F, out=pair[..., :n]), self.table.gram[:, 0])
        np.subtract(scores, self.mean(scores), out=pair[..., n:])
        return pair

    def scores(self, W: Array) -> Array:
        return W[..., self.shape[2] :].copy()

    def in_variables(self, W: Array) -> Array:
        return times(W[..., : self.shape[2]], self.table.X)

    def trusts(self, W: Array, T: Array) -> bool:
        lengths = (W[..., : self.shape[2]] ** 2).sum(axis=-1, keepdims=True)
        total = diagonal(self.table.gram).sum(axis=-1, keepdims=True)
        return bool(((lengths > 0) & (WELL_CONDITIONED * total * lengths < 1)).all())


class TallBatch(Batch):
    """Holds a vector over the n samples as a combination of the columns of X and Y."""

    def centred(self, Y: Array) -> Array:
        F = super().centred(Y)
        self._XX, self._FX = self.scatter(), super().cross(F)
        FF = np.broadcast_to(super().dot(F, F), (*self._FX.shape[:-1], Y.shape[-1]))
        identity = np.broadcast_to(np.eye(Y.shape[-1]), FF.shape)
        return np.concatenate([0 * self._FX, identity, self._FX, FF], axis=-1)

    def dot(self, F: Array, G: Array) -> Array:
        return _paired_product(F, G)

    def cross(self, F: Array) -> Array:
        half = F.shape[-1] // 2
        return F[..., half : half + self.shape[3]]

    def scores(self, W: Array) -> Array:
        with_Y = W @ self._FX.mT
        # Responses that are fitted apart share a fold's XᵀX, so they go through it together.
        with_X = (
            W @ self._XX
            if len(W) == len(self._XX)
            else (W.swapaxes(0, 2) @ self._XX).swapaxes(0, 2)
        )
        return np.concatenate([W, 0 * with_Y, with_X, with_Y], axis=-1)

    def trusts(self, W: Array, T: Array) -> bool:
        lengths = (T[..., : self.shape[3]] ** 2).sum(axis=-1)[..., None, :]
        total = diagonal(self._XX).sum(axis=-1, keepdims=True)
        return bool((diagonal(self.dot(T, T)) >= WELL_CONDITIONED * total * lengths).all())


def cheapest(batch: Batch, Y: Array, n_components: int) -> Batch:
    """The kind of batch that will find this many components of every fit soonest.

    Costs are in multiplications and additions. A pass over a number counts as about 50 of them.
    """
    (S, K, n, p), A = batch.shape, n_components
    each_fold, m = len(Y) if Y.ndim == 3 else 1, Y.shape[-1]
    fits, share = K * each_fold, K / batch.n_fits  # the table's cross-products serve the whole job
    costs = {Batch: A * n * (p * (_product(fits * m) + _product(fits)) + 50 * fits)}
    if S * costs[Batch] < A * 500_000:  # too small for anything else to repay its setting up
        return batch
    if p >= n and not batch.scale:
        costs[WideBatch] = n * n * (share * p + A * _product(fits * m))
    if n > 4 * p and batch.can_copy(batch.held_out):
        copied = batch.left_out[0].size if batch.leaves_out_few else K * n
        rows = copied if copied == n else copied + share * n
        costs[TallBatch] = p * (rows * (p + 100) + K * A * (p * _product(each_fold) + 200))
    kind = min(costs, key=costs.__getitem__)
    return kind(batch.table, batch.weights, batch.held_out, batch.scale, batch.n_fits)


def _product(rows: int) -> float:
    """The cost, for each number in a matrix, of multiplying `rows` by it: reading it, if few."""
    return 2 * min(3.3 * rows, rows + 11)
