"""Partial dependence of a sum of trees, in one pass for all the values of the variable."""

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE

from .structure import Trees, descend


def sweep(trees: Trees, X: Array, j: int, grid: Array) -> Array:
    """The sum of the trees' values, averaged over X, with variable j set to each value in `grid`.

    A sample goes down a tree with the whole sorted grid. At a question about j it divides in two,
    and each half takes the values that go its way.
    """
    X, ordered = np.asfortranarray(X), np.sort(grid)
    is_leaf = trees.is_leaf
    asks = (trees.variable == j) & ~is_leaf
    cut = ordered.searchsorted(trees.threshold, side="right")  # the first value that goes right
    low, high = (
        np.zeros(len(cut), int),
        np.full(len(cut), len(grid)),
    )  # the values that reach a node
    for parents, left, right in reversed(list(trees.parents_upwards())):
        first, last = low[parents], high[parents]
        low[left], high[left] = first, np.where(asks[parents], cut[parents].clip(first, last), last)
        low[right], high[right] = np.where(asks[parents], high[left], first), last

    forks = asks & (low < cut) & (cut < high)
    threshold = np.where(asks, np.where(cut > low, np.inf, -np.inf), trees.threshold)
    visits = np.zeros(len(cut))
    for roots in np.array_split(trees.roots, min(len(trees), 1 + len(trees) * len(X) // CACHE)):
        nodes, rows = roots.repeat(len(X)), np.tile(np.arange(len(X)), len(roots))
        while len(nodes):
            np.add.at(visits, nodes, 1.0)
            moving, dividing = (~is_leaf.take(nodes)).nonzero()[0], forks.take(nodes).nonzero()[0]
            below = descend(
                nodes.take(moving), X, rows.take(moving), trees.left, trees.variable, threshold
            )
            nodes = np.concatenate([below, trees.left.take(nodes.take(dividing)) + 1])
            rows = np.concatenate([rows.take(moving), rows.take(dividing)])

    leaves = np.flatnonzero(is_leaf & (visits > 0))
    terms = trees.value[leaves] * (visits[leaves] / len(X))[:, None]
    low, high = low[leaves], high[leaves]
    return np.array([((low <= g) & (g < high)) @ terms for g in ordered.searchsorted(grid)])
