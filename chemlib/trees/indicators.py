"""Score the splits on variables with two values. Each has only one cut, so needs no sorting."""

import numpy as np
from scipy.sparse import csr_array

from chemlib._checks import Array
from chemlib._work import BUDGET

from .columns import Columns
from .samples import Samples
from .splits import gains_from_sums

DRAWN = 4  # reading one drawn indicator of a sample costs as much as summing this many


def indicator_gains(columns: Columns, samples: Samples, min_leaf: int, candidates: Array) -> Array:
    """The gains of the (m, nodes) `candidates`. Only those of indicators mean anything.

    A sparse matrix with each node's terms in a row, times the indicators, gives every sum at once.
    """
    (m, L), starts, terms = candidates.shape, samples.edges[:-1], samples.terms()
    if columns.n_indicators <= DRAWN * m:
        is_low, rows = columns.indicators.is_low, samples.row
        wanted = columns.indicators.column.take(candidates)
    else:  # it is quicker to make a table of each sample's own candidates
        cells = (candidates.T * len(columns.X)).repeat(np.diff(samples.edges), axis=0)
        cells += samples.row[:, None]
        is_low, rows = 1.0 * (columns.ranks.take(cells) == 0), np.arange(len(cells))
        wanted = np.arange(m)[:, None]
    wanted = wanted + is_low.shape[1] * np.arange(L)
    by_node = (csr_array((term, rows, samples.edges), (L, len(is_low))) for term in terms)
    left = np.array([(matrix @ is_low).take(wanted) for matrix in by_node])
    total = np.array([np.add.reduceat(term, starts) for term in terms])
    return gains_from_sums(left, total[:, None], len(samples.z), min_leaf)


def indicators_cost(columns: Columns, samples: Samples, m: int) -> float:
    """The cost of searching m candidates a node, if the other variables are sorted one by one."""
    width, others = columns.n_indicators, m * (1 - columns.n_indicators / len(columns.ranks))
    sums, n = min(width, DRAWN * m) * (len(samples.z) + 1), len(samples.row)
    if not width or sums * samples.n_nodes > BUDGET:
        return np.inf
    return 10_000 + n * (sums / 25 + 4 * others) + samples.n_nodes * (m + sums / 5)
