"""Grow many trees together, a level at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import helmert

from chemlib._checks import Array

from .columns import Columns
from .samples import Samples
from .search import Search
from .splits import ALLOWED
from .structure import Trees, descend

SMALLEST = 1e-250  # a weight that shrinks round after round must not vanish
SHALLOW = 2  # down to this depth, few nodes are finished, and it does not pay to weed them out
NOTHING = 1e-10  # a gain so small that the node may be pure


@dataclass(frozen=True)
class Limits:
    """Where growth stops, and how many randomly drawn variables each node may choose among."""

    max_depth: int
    min_leaf: int = 1
    min_split: int = 2
    n_candidates: int | None = None


class Grower:
    """Grows a tree for each row of `weights` (T, n), as often as it is given new responses.

    A weight of 0 leaves a sample out of that tree. Whole-number weights count as copies towards
    the size of a node; with any others, each sample counts once.
    """

    def __init__(self, columns: Columns, weights: Array, limits: Limits, seed: int = 0) -> None:
        self.X, self.weights, self.limits = columns.X, weights, limits
        self._search = Search(columns, limits.min_leaf, limits.n_candidates, seed)
        self._used = np.flatnonzero(weights > 0)
        self.tree, self.row = _divmod(self._used, len(self.X))  # of each training sample
        self.v = self.in_use(weights).astype(float)
        are_counts = (self.v == self.v.round()).all() and self.v.sum() < 2**53
        self._copies = self.v if are_counts else np.ones(len(self.v))
        self._unweighted = bool((self.v == 1).all())
        self._min_size = max(limits.min_split, 2 * limits.min_leaf)
        self._roots = np.arange(len(weights))
        self._edges = self.tree.searchsorted(np.arange(len(weights) + 1))

    def in_use(self, values: Array) -> Array:
        """The entries of (T, n) `values` that belong to training samples, in one line."""
        return values.ravel() if len(self._used) == values.size else values.take(self._used)

    def grow(self, z: Array, v: Array | None = None) -> tuple[Trees, Array]:
        """Fit the training samples' (q, samples) responses by least squares, with the weights `v`.

        Returns the trees, each leaf with its mean of `z`, and the leaf of each training sample.
        """
        v, scale = self.positive(v), max(np.abs(z).max(), SMALLEST)
        trees, leaf = self.divide(z / scale, v)
        sums = np.array([np.bincount(leaf, v * response, len(trees.left)) for response in z])
        trees.value = (sums / np.maximum(trees.weight, SMALLEST)).T
        trees.gain *= scale**2
        return trees, leaf

    def positive(self, v: Array | None) -> Array:
        """The training samples' weights: `v`, kept above 0, or else their own."""
        return self.v if v is None else np.maximum(v, SMALLEST)

    def grow_for_all(self, Z: Array, V: Array | None = None) -> tuple[Trees, Array]:
        """As `grow`, for one response; but `Z`, `V` and the leaves are (T, n), for every sample."""
        trees, leaf = self.grow(self.in_use(Z)[None], None if V is None else self.in_use(V))
        if len(leaf) < Z.size:
            tree, row, back_in_order = self._left_out
            leaf = np.concatenate([leaf, trees.walk(self.X, tree, row)]).take(back_in_order)
        return trees, leaf.reshape(Z.shape)

    @cached_property
    def _left_out(self) -> tuple[Array, Array, Array]:
        unused, back_in_order = np.flatnonzero(self.weights == 0), np.empty(self.weights.size, int)
        back_in_order[np.concatenate([self._used, unused])] = np.arange(self.weights.size)
        return *_divmod(unused, len(self.X)), back_in_order

    def divide(self, z: Array, v: Array) -> tuple[Trees, Array]:
        """Split every node of a level at once, pass its samples down, and repeat.

        `z` must lie between −1 and 1. The leaves are left without values.
        """
        T, max_depth = len(self.weights), self.limits.max_depth
        unweighted = self._unweighted and v is self.v
        samples = Samples(T, self.tree, self.row, self._copies, v, z, unweighted, self._edges)
        room = min(T * 2 ** min(max_depth + 1, 32), 2 * len(samples.row))
        left, variable, threshold = np.arange(room), np.zeros(room, int), np.full(room, np.inf)
        gain, nodes, size = np.zeros(room), self._roots, T
        at, leaf, weeded = self.tree, np.empty(len(v), int), False
        growing: slice | Array = slice(None)  # the samples that have not yet reached a leaf

        for depth in range(1, max_depth + 1):
            splits = self._search.best_splits(samples, at_roots=depth == 1)
            gains = splits.gain[: len(nodes)]
            found = (gains > 0 if weeded else self._worth_making(gains, samples)).nonzero()[0]
            parents, nodes = nodes[found], np.arange(size, size + 2 * len(found))
            gain[parents], variable[parents], threshold[parents] = (a[found] for a in splits)
            left[parents], size = nodes[::2], size + len(nodes)
            leaf[growing] = at = descend(at, self.X, samples.row, left, variable, threshold)
            if depth == max_depth or not len(nodes):
                break

            samples = samples.moved_to(at, nodes)
            if weeded := depth > SHALLOW or self.limits.n_candidates is not None:
                divisible = samples.divisible(self._min_size)
                divisible[len(nodes) :] = False
                (samples, kept), nodes = samples.in_nodes(divisible), nodes[divisible[: len(nodes)]]
                at, growing = at.take(kept), kept if isinstance(growing, slice) else growing[kept]
                if not len(nodes):
                    break

        shape = left[:size], variable[:size], threshold[:size], np.maximum(gain[:size] - ALLOWED, 0)
        return Trees(self._roots, depth, *shape, np.bincount(leaf, v, size), np.empty(0)), leaf

    def _worth_making(self, gains: Array, samples: Samples) -> Array:
        """A split that gains nothing may open the way for another, unless its node is pure."""
        found = gains > 0
        if self._min_size > 2 * self.limits.min_leaf or np.count_nonzero(gains[found] < NOTHING):
            found &= samples.divisible(self._min_size)[: len(found)]
        return found


class ClassGrower:
    """Grows trees that lower the Gini impurity, with each class's share of every leaf.

    The classes are set at the corners of a regular simplex. Their distances are then those between
    class indicators, whose variance is the Gini impurity, and there is one response fewer to sum.
    """

    def __init__(self, grower: Grower, y: Array, n_classes: int) -> None:
        self.grower, self.y, self.G = grower, y.take(grower.row), n_classes
        self.corners = helmert(max(n_classes, 2)).take(self.y, axis=1)

    def grow(self, v: Array | None = None) -> tuple[Trees, Array]:
        """The trees for the weights `v`, and the leaf of each training sample."""
        v = self.grower.positive(v)
        trees, leaf = self.grower.divide(self.corners, v)
        tally = np.bincount(leaf * self.G + self.y, v, self.G * len(trees.left))
        trees.value = tally.reshape(-1, self.G) / np.maximum(trees.weight, SMALLEST)[:, None]
        return trees, leaf


def _divmod(cells: Array, n: int) -> tuple[Array, Array]:
    trees = cells // n  # several times quicker than np.divmod
    return trees, cells - trees * n
