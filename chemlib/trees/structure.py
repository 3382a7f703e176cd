"""Any number of binary trees, held in a few flat arrays so that all can be walked at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE


@dataclass(slots=True)
class Trees:
    """T trees. Every array but `roots` has an entry for each node.

    A sample goes to node `left` if its value of `variable` is at most `threshold`, and otherwise
    to the node after that. A leaf has an infinite threshold and is its own `left`, so a sample
    that has reached one stays there.
    """

    roots: Array  # (T,)
    depth: int  # no leaf is deeper
    left: Array
    variable: Array
    threshold: Array
    gain: Array  # how much the split lowers the node's variance, or its Gini impurity
    weight: Array  # of a leaf's training samples; `summarised` fills in the other nodes
    value: Array  # (nodes, q): what a leaf predicts; likewise

    @classmethod
    def join(cls, parts: Sequence[Trees]) -> Trees:
        """One collection of the trees of all the `parts`, in order."""
        sizes = [len(part.left) for part in parts]
        shifts = np.cumsum(sizes) - sizes
        roots, left, *rest = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("roots", "left", "variable", "threshold", "gain", "weight", "value")
        )
        roots += shifts.repeat([len(part) for part in parts])
        return cls(roots, max(part.depth for part in parts), left + shifts.repeat(sizes), *rest)

    def __len__(self) -> int:
        return len(self.roots)

    @property
    def is_leaf(self) -> Array:
        return self.threshold == np.inf

    def leaves(self, X: Array, trees: slice = slice(None), rows: Array | None = None) -> Array:
        """The (T, n) leaves that the rows of `X` reach; or only some `rows`, (T, h), for each."""
        if rows is None and self.depth <= 4 and len(X) > 500 * 2**self.depth:
            X = self._laid_out(X)
            if X.flags.f_contiguous:
                return np.array([self._ask_all(X, root) for root in self.roots[trees]])
        nodes, rows = np.broadcast_arrays(
            self.roots[trees, None], np.arange(len(X)) if rows is None else rows
        )
        return self.walk(self._laid_out(X), nodes.ravel(), rows.ravel()).reshape(rows.shape)

    def walk(self, X: Array, nodes: Array, rows: Array, depth: int = 0) -> Array:
        """The leaf that each of the `rows` of `X` reaches from its node, which is at `depth`."""
        pause = min(max(depth * 3 // 2, 8), self.depth)
        for _ in range(depth, pause):
            nodes = descend(nodes, X, rows, self.left, self.variable, self.threshold)
        if pause < self.depth:  # few samples go far, so leave behind those that have arrived
            moving = (self.threshold.take(nodes) < np.inf).nonzero()[0]
            nodes[moving] = self.walk(X, nodes.take(moving), rows.take(moving), pause)
        return nodes

    def each_prediction(self, X: Array, value: Array, together: int = 1) -> Iterator[Array]:
        """Yield the entry of `value` for each row's leaf, for `together` trees at a time."""
        X, step = self._laid_out(X), together * max(1, CACHE // (together * len(X)))
        for start in range(0, len(self), step):
            values = value.take(self.leaves(X, slice(start, start + step)), axis=0)
            yield from values.reshape(-1, together, *values.shape[1:])

    def levels(self) -> list[Array]:
        """The nodes at each depth, from the roots down."""
        levels = [self.roots]
        while len(parents := self._splits_among(levels[-1])):
            levels.append((self.left[parents, None] + [0, 1]).ravel())
        return levels

    def parents_upwards(self) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the nodes that split, and their two children, from the deepest level up."""
        for level in self.levels()[-2::-1]:
            parents = self._splits_among(level)
            yield parents, self.left[parents], self.left[parents] + 1

    def summarised(self) -> Trees:
        """The same trees, with the weight and the mean value of every node, not only of leaves."""
        weight, value = self.weight.copy(), self.value.copy()
        for parents, left, right in self.parents_upwards():
            weight[parents] = weight[left] + weight[right]
            share = (weight[right] / weight[parents])[:, None]
            value[parents] = value[left] + share * (value[right] - value[left])
        return replace(self, weight=weight, value=value)

    def savings(self) -> Array:
        """How much each node's split lowers the weighted sum of squares of its tree."""
        return self.gain * self.summarised().weight

    def only(self, trees: slice | list[int]) -> Trees:
        """Some of the trees, with their nodes numbered afresh, level by level."""
        levels = replace(self, roots=self.roots[trees]).levels()
        kept, number = np.concatenate(levels), np.empty(len(self.left), int)
        number[kept] = np.arange(len(kept))
        rest = (
            a[kept] for a in (self.variable, self.threshold, self.gain, self.weight, self.value)
        )
        return Trees(number[levels[0]], len(levels) - 1, number[self.left[kept]], *rest)

    def cut_at(self, cut: Array) -> Trees:
        """The same trees, with the nodes marked in `cut` made leaves. They must be summarised."""
        return replace(
            self,
            left=np.where(cut, np.arange(len(cut)), self.left),
            threshold=np.where(cut, np.inf, self.threshold),
            gain=np.where(cut, 0, self.gain),
        ).only(slice(None))

    def _ask_all(self, X: Array, root: int) -> Array:
        """The leaves of one small tree. It is quickest to ask many rows all of its questions."""
        nodes, place = [root], np.zeros(len(X), np.uint8)  # each row's place in the list of nodes
        for here, node in enumerate(nodes):
            if self.threshold[node] < np.inf:
                goes_right = X[:, self.variable[node]] > self.threshold[node]
                step = goes_right.view(np.uint8) + (len(nodes) - here)
                place += step * (place == here).view(np.uint8)
                nodes += [self.left[node], self.left[node] + 1]
        return np.array(nodes).take(place)

    def _laid_out(self, X: Array) -> Array:
        """X is quickest to read column by column, but a few questions do not repay a copy."""
        is_hardly_read = len(self) * self.depth < 2 * X.shape[1]
        return X if is_hardly_read and X.flags.c_contiguous else np.asfortranarray(X)

    def _splits_among(self, nodes: Array) -> Array:
        return nodes[self.threshold[nodes] < np.inf]


def descend(
    nodes: Array, X: Array, rows: Array, left: Array, variable: Array, threshold: Array
) -> Array:
    """Move the `rows` of `X`, which must be contiguous, one level down from `nodes`."""
    cells = variable.take(nodes)
    if X.flags.f_contiguous:
        cells *= len(X)
        cells += rows
    else:
        cells += rows * X.shape[1]
    children = left.take(nodes)
    children += X.ravel("K").take(cells) > threshold.take(nodes)
    return children
