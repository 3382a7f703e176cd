"""Partial dependence of a sum of trees, in one pass for all the values of the variable."""

from dataclasses import replace

import numpy as np

from chemlib._checks import Array
from chemlib._work import pieces

from .structure import Trees, descend


def sweep(trees: Trees, X: Array, j: int, grid: Array) -> Array:
    """The sum of the trees' values, averaged over X, with variable j set to each value in `grid`.

    A sample goes down a tree with the whole sorted grid. At a question about j it divides in two,
    and each half takes the values that go its way.
    """
    ordered, asks = np.sort(grid), (trees.variable == j) & ~trees.is_leaf
    cut = ordered.searchsorted(trees.threshold, side="right")  # the first value that goes right
    low, high = np.zeros(len(cut), int), np.full(len(cut), len(grid))  # those that reach a node
    for parents, left, right in reversed(list(trees.parents_upwards())):
        first, last = low[parents], high[parents]
        low[left], high[left] = first, np.where(asks[parents], cut[parents].clip(first, last), last)
        low[right], high[right] = np.where(asks[parents], high[left], first), last

    # At a question about j, samples go left unless no value does; at a fork, copies go right too.
    steered = replace(
        trees, threshold=np.where(asks, np.where(low < cut, np.inf, -np.inf), trees.threshold)
    )
    visits = count_visits(steered, X, ~trees.is_leaf, asks & (low < cut) & (cut < high), len(grid))
    leaves = np.flatnonzero(trees.is_leaf & (visits > 0))
    terms, low, high = trees.value[leaves] * visits[leaves, None], low[leaves], high[leaves]
    sums = [((low <= g) & (g < high)) @ terms for g in ordered.searchsorted(grid)]
    return np.array(sums) / len(X)


def count_visits(trees: Trees, X: Array, splits: Array, forks: Array, most_copies: int) -> Array:
    """How many rows of X pass each node, if each of the `forks` also sends a copy to the right."""
    X, visits = np.asfortranarray(X), np.zeros(len(splits))
    for piece in pieces(len(trees) * len(X), 4 * most_copies):
        tree, rows = np.divmod(np.arange(piece.start, piece.stop), len(X))
        nodes = trees.roots[tree]
        while len(nodes):
            np.add.at(visits, nodes, 1.0)
            moving, copied = splits.take(nodes).nonzero()[0], forks.take(nodes).nonzero()[0]
            copies, n_moving = trees.left.take(nodes.take(copied)) + 1, len(moving)
            rows = rows.take(np.concatenate([moving, copied]))
            below = descend(
                nodes.take(moving), X, rows[:n_moving], trees.left, trees.variable, trees.threshold
            )
            nodes = np.concatenate([below, copies])
    return visits
