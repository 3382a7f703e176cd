"""The hat matrix H of ridge regression, which gives held-out predictions without any refitting."""

from typing import NamedTuple

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE, pieces

from .axes import WELL_CONDITIONED, left_axes
from .batch import Batch, diagonal, divide, times
from .factors import cholesky, invert_triangles
from .ridge import normal_equations
from .table import Table

SMALLEST_PIVOT = 1e-3  # of a block of I − H, relative to its usual size: costs three digits


class ResidualMaker(NamedTuple):
    """I − H for each penalty, held as ``factor * (base * I + Zᵀ diag(d) Z)``.

    Wide data have a base of 0 and the penalty as their factor, so nothing cancels as it nears 0.
    """

    Z: Array  # (S, 1, r, n)
    d: Array  # (S, 1, penalties, r)
    base: float
    factor: Array | float

    def leverages(self) -> Array:
        """The diagonal of H, a row for each penalty."""
        return 1 - self.factor * (self.base + self.d @ self.Z**2)

    def residuals(self, y: Array) -> Array:
        """(I − H) y, a row for each penalty."""
        f = y[None] - y.mean()
        return self.factor * (self.base * f + (f @ self.Z.mT * self.d) @ self.Z)


def residual_maker(table: Table, penalties: Array) -> ResidualMaker:
    """I − H of the fit to all the samples, from one factorisation."""
    batch = Batch(table, np.ones((1, 1, table.X.shape[1])))
    equations = normal_equations(batch, penalties[0]) if len(penalties) == 1 else None
    if equations and equations.used.any(axis=-1).all():
        return _from_cholesky(batch, equations.root, penalties)
    return _from_axes(batch, penalties)


def _from_cholesky(batch: Batch, root: Array, penalties: Array) -> ResidualMaker:
    (S, _, n, p), inverse = batch.shape, invert_triangles(root)
    if p >= n:  # I − H = λ (XXᵀ + λI)⁻¹, centred
        centred = inverse - batch.mean(inverse)
        return ResidualMaker(centred, np.ones((S, 1, 1, n)), 0.0, penalties[:, None])
    return _complement(inverse @ batch.table.X[:, None].mT, np.ones((S, 1, 1, p)))


def _from_axes(batch: Batch, penalties: Array) -> ResidualMaker:
    (s, U), (_, _, n, p) = left_axes(batch), batch.shape
    inverse = divide(1.0, s**2 + penalties[:, None])
    # The wide form leans most on the smallest axes, so they must all be accurate.
    if p >= n and (s**2 > WELL_CONDITIONED * s[..., :1] ** 2).all():
        return ResidualMaker(U, inverse, 0.0, penalties[:, None])
    return _complement(U, s**2 * inverse)


def _complement(Z: Array, kept: Array) -> ResidualMaker:
    """I − H for a fit that keeps a share of each axis in `Z`, and the whole of the intercept."""
    S, _, _, n = Z.shape
    Z = np.concatenate([Z, np.full((S, 1, 1, n), n**-0.5)], axis=-2)
    return ResidualMaker(Z, -np.concatenate([kept, np.ones_like(kept[..., :1])], axis=-1), 1.0, 1.0)


def predict_through_hat(batch: Batch, Y: Array, penalties: Array) -> Array | None:
    """Predict the held-out rows, (S, K, rows, penalties, m); None if refitting is cheaper or safer.

    A fit to all the samples equals one without a block B of them if B's responses are just what
    that one predicts. Their residuals are then 0, so (I − H)_BB ŷ_B = −(I − H)_B,rest y_rest.
    """
    _, _, n, p = batch.shape
    rows, real = batch.left_out
    small_folds = batch.n_fits > 2 and 4 * rows.shape[1] <= min(n, p) and real.any(axis=1).all()
    if batch.scale or not (small_folds and batch.has_no_copies and batch.predicts_all_left_out):
        return None
    if (key := penalties.tobytes()) not in batch.table.hats:
        batch.table.hats = {key: residual_maker(batch.table, penalties)}
    Z, d, base, _ = batch.table.hats[key]
    of_rest = times(batch.centred(Y) * batch.weights, Z[:, 0].mT).mT[:, :, None]
    of_block = np.moveaxis(Z[:, 0][..., rows] * real, -2, 1)[:, :, None]

    centred = []
    for piece in pieces(len(penalties), of_block.size, CACHE):
        weighted = of_block.mT * d[:, :, piece, None]
        blocks = weighted @ of_block
        entries = diagonal(blocks)
        entries += base + ~real[:, None, None]
        # A fold that alone supports some direction makes its block singular.
        if cholesky(blocks, SMALLEST_PIVOT * (1 if base else entries)) is None:
            return None
        centred.append(np.linalg.solve(blocks, -(weighted @ of_rest)))
    return batch.response_means(Y) + np.concatenate(centred, axis=2).swapaxes(2, 3)
