"""Score the splits on variables with two values. Each has only one cut, so needs no sorting."""

import numpy as np
from scipy.sparse import csr_array

from chemlib._checks import Array
from chemlib._work import BUDGET

from .columns import Columns, Indicators
from .samples import Samples
from .splits import gains_from_sums


def indicator_gains(
    indicators: Indicators, samples: Samples, min_leaf: int, candidates: Array
) -> Array:
    """The gain of each of the (m, nodes) `candidates`, or 0 if it is not an indicator.

    A sparse matrix with each node's terms in a row, times the indicators, gives every sum at once.
    """
    (n, width), L = indicators.is_low.shape, samples.n_nodes
    cells, left, total = indicators.column.take(candidates) + width * np.arange(L), [], []
    for term in samples.terms():
        sums = csr_array((term, samples.row, samples.edges), (L, n)) @ indicators.is_low
        left.append(sums.take(cells))
        total.append(sums[:, -1])
    return gains_from_sums(np.array(left), np.array(total)[:, None], len(samples.z), min_leaf)


def indicators_cost(columns: Columns, samples: Samples, m: int) -> float:
    """The cost of searching m candidates a node, if the other variables are sorted one by one."""
    width, p = columns.n_indicators, len(columns.ranks)
    sums, n = width * (len(samples.z) + 1), len(samples.row)
    if sums * samples.n_nodes > BUDGET:
        return np.inf
    return 10_000 + n * (sums / 25 + 4 * m * (1 - width / p)) + samples.n_nodes * (m + sums / 5)
