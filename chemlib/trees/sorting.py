"""Find the best splits from running sums along each sorted variable, for many nodes at once."""

from collections.abc import Iterable, Iterator

import numpy as np

from chemlib._checks import Array

from .runs import Block, Run
from .samples import Samples
from .splits import ALLOWED, TIE, Splits, best_of, halfway, split_gains

# Shares of a node's weight are summed as whole numbers, this many to the node. Such sums are
# several times quicker than those of floats, and exact, so that one running sum can pass through
# many nodes and come back to zero after each.
WHOLE = 2**61
NEIGHBOURS = np.array([[0], [1]])

SortedRuns = Iterable[tuple[Run, Iterable[Block]]]


def splits_by_sorting(X: Array, samples: Samples, sorted_runs: SortedRuns) -> Splits:
    """The best split of each node, among the candidates of its run."""
    terms, found = whole_terms(samples), []
    for run, blocks in sorted_runs:
        scored = gains_at_each_place(blocks, terms[:, run.part], samples.unweighted)
        found.append(best_of([best_in_block(X, run, block, gains) for block, gains in scored]))
    return found[0] if len(found) == 1 else Splits(*map(np.concatenate, zip(*found, strict=True)))


def whole_terms(samples: Samples) -> Array:
    """Each sample's share and its excesses (see `split_gains`), made to total 0 in every node."""
    node, v, z, starts = samples.node, samples.v, samples.z, samples.edges[:-1]
    shares = v / np.add.reduceat(v, starts).take(node)
    means = np.add.reduceat(shares * z, starts, axis=1)
    shares *= WHOLE
    terms = np.empty((1 + len(z), len(v)), np.int64)
    terms[0], terms[1:] = shares, shares * (z - means.take(node, axis=1))
    # This takes away what rounding left over, and one WHOLE, which a remainder ignores.
    for term in terms:
        term[starts] -= np.add.reduceat(term, starts)
    return terms


def gains_at_each_place(
    blocks: Iterable[Block], terms: Array, unweighted: bool
) -> Iterator[tuple[Block, Array]]:
    """Yield each block, with the gain of a split just after each of its places."""
    share = None
    for block in blocks:
        if share is None or not unweighted:  # without weights, any one order gives the shares
            share = running_sums(terms[0], block.order[:1] if unweighted else block.order)
            share = (share & WHOLE - 1).astype(float)
        excess = running_sums(terms[1:], block.order).astype(float)
        gains = split_gains(share, excess, float(WHOLE))
        gains *= block.allowed
        yield block, gains


def running_sums(terms: Array, order: Array) -> Array:
    """Put the `terms` in each row's `order` and add them up, in one run through all the rows."""
    sums = terms.take(order, axis=-1)
    line = sums.ravel()
    line.cumsum(out=line)
    return sums


def best_in_block(X: Array, run: Run, block: Block, gains: Array) -> Splits:
    """Each node's first best split."""
    best, first = first_best_of_each_node(gains, run)
    variable = block.variables[first // len(run.rows), np.arange(len(best))]
    below, above = X[run.rows.take(block.order.take(first + NEIGHBOURS, mode="clip")), variable]
    return Splits(best, variable, halfway(below, above))


def first_best_of_each_node(gains: Array, run: Run) -> tuple[Array, Array]:
    """Each node's greatest gain, and the first position in the flat `gains` that ties with it."""
    flat = gains.ravel()
    if len(run.starts) == 1:
        last = flat.argmax()
        return flat[[last]], (flat[: last + 1] >= TIE * flat[last]).argmax(0, keepdims=True)
    best = np.maximum.reduceat(gains.max(axis=0), run.starts)
    ties = (gains >= (TIE * np.maximum(best, ALLOWED)).take(run.node)).ravel().nonzero()[0]
    first, size = np.full(len(best), len(flat) - 1), len(run.node)
    np.minimum.at(first, run.node.take(ties - ties // size * size), ties)
    return best, first
