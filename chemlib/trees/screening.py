"""Rule out most of a large node's variables without sorting it. The best split is never lost.

Each variable is cut into a few strips. Sums over the strips give the gain of every cut between two
strips, and a ceiling on the gain of any cut inside one. A variable need be sorted only if it could
match the best gain that has been seen.
"""

from math import sqrt

import numpy as np
from scipy.sparse import csc_array

from chemlib._checks import Array
from chemlib._work import CACHE, pieces

from .columns import Columns, Strips
from .samples import Samples
from .splits import ALLOWED, split_gains


def could_be_best(
    strips: Strips, rows: Array, copies: Array, z: Array, min_leaf: int, candidates: Array
) -> Array:
    """Whether each of the `candidates` may hold the best split of the node of these `rows`."""
    total = int(copies.sum())
    width, up, down, unit = sums_in_strips(strips, rows, copies, copies * (z - copies @ z / total))
    left, excess = width.cumsum(axis=1), (up - down).cumsum(axis=1)
    right = total - left

    smaller_side = np.minimum(left, right)
    between = split_gains(smaller_side.astype(float), unit * excess[None], total)
    between *= smaller_side >= min_leaf

    # Inside a strip, the excess goes furthest if all the distances of one sign come first.
    furthest = np.maximum(excess + down, up - excess)
    smaller_side = (np.minimum(left - width, right) + 1).clip(min_leaf, total // 2)
    inside = split_gains(smaller_side.astype(float), unit * furthest[None], total)
    inside *= strips.has_cuts

    # Each distance was rounded by up to a unit, which can shift the root of a gain by this much.
    rounding = len(rows) * unit / sqrt(total / 2)
    seen = sqrt(between.take(candidates, axis=0).max())
    bar = (1 - 1e-6) * max(seen - 2 * rounding, 0) ** 2 - ALLOWED
    return (np.maximum(between, inside) >= bar).any(axis=1).take(candidates)


def sums_in_strips(
    strips: Strips, rows: Array, copies: Array, distances: Array
) -> tuple[Array, Array, Array, float]:
    """Sum the copies, the positive `distances` and the negative ones, to (p, K) whole numbers.

    Also returns the unit of the distances. One number carries two sums through the same pass over
    the data: copies in its high bits, and distances in its low bits.
    """
    bits = 62 - int(copies.sum()).bit_length()
    unit = np.abs(distances).sum() / 2 ** (bits - 1) or 1.0
    both = (copies.astype(np.int64) << bits) + (np.abs(distances) / unit).astype(np.int64)
    up, down = (tally(strips, rows[side], both[side]) for side in (distances > 0, distances <= 0))
    return (up + down) >> bits, up & 2**bits - 1, down & 2**bits - 1, unit


def tally(strips: Strips, rows: Array, terms: Array) -> Array:
    """Add each row's term to its strip of every variable, as a product with a sparse matrix."""
    sums, p = np.zeros(strips.has_cuts.size, np.int64), len(strips.has_cuts)
    for piece in pieces(len(rows), p, 5 * max(CACHE, len(sums))):
        cells = strips.cell.take(rows[piece], axis=0).ravel()
        starts = np.arange(0, len(cells) + 1, p, dtype=np.int32)
        ones, shape = np.ones(len(cells), np.int64), (len(sums), len(starts) - 1)
        sums += csc_array((ones, cells, starts), shape) @ terms[piece]
    return sums.reshape(p, -1)


def smallest_to_screen(columns: Columns, samples: Samples, m: int) -> float:
    """How many samples a node with m candidates must hold for screening to pay.

    It needs a single response, and weights that are whole numbers.
    """
    p = len(columns.ranks)
    saving_each = 0.8 * m - 0.2 * p
    if saving_each <= 0 or len(samples.z) > 1 or samples.copies is not samples.v:
        return np.inf
    return (30_000 + 2 * p * columns.n_strips) / saving_each
