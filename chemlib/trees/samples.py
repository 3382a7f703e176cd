"""The samples in the nodes of one level, of all the trees, in one line."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from chemlib._checks import Array


@dataclass(slots=True)
class Samples:
    """What the split search needs to know about each sample."""

    n_nodes: int
    node: Array  # from 0 to n_nodes − 1
    row: Array  # of X
    copies: Array  # how many samples it counts as, towards the size of a leaf
    v: Array  # weights
    z: Array  # (q, samples): responses, between −1 and 1
    unweighted: bool  # whether every weight is 1
    edges: Any = None  # if they are in order of node: where each begins, and the last ends

    def moved_to(self, at: Array, nodes: Array) -> Samples:
        """The samples a level down, each `at` one of the consecutive `nodes` or at an earlier leaf.

        Those at a leaf are put together in one further node, whose split is to be ignored.
        """
        node, L = at - nodes[0], len(nodes)
        if node.min() < 0:
            node[node < 0], L = L, L + 1
        return Samples(L, node, self.row, self.copies, self.v, self.z, self.unweighted)

    def in_nodes(self, chosen: Array) -> tuple[Samples, Array]:
        """The samples of the `chosen` nodes, in order and numbered afresh; and which they are."""
        L = int(np.count_nonzero(chosen))
        number = np.full(self.n_nodes, L, np.min_scalar_type(L))  # small types sort by radix
        number[chosen] = np.arange(L)
        sizes = np.bincount(self.node, minlength=self.n_nodes).compress(chosen)
        kept = number.take(self.node).argsort(kind="stable")[: sizes.sum()]
        return self._gathered(kept, sizes), kept

    def in_order(self) -> Samples:
        """The same samples, in order of node."""
        return self.in_nodes(np.ones(self.n_nodes, bool))[0] if self.edges is None else self

    def of(self, nodes: Array) -> Samples:
        """The samples of some `nodes`, of which any may be named twice. Needs `edges`."""
        ends = self.edges.take(nodes + 1)
        sizes = ends - self.edges.take(nodes)
        shifts = (ends - sizes.cumsum()).repeat(sizes)
        return self._gathered(np.arange(len(shifts)) + shifts, sizes)

    def terms(self) -> list[Array]:
        """What is summed to score a cut: each weighted response, the weight, and the copies."""
        sizes = [self.v] if self.copies is self.v else [self.v, self.copies]
        return [z if self.unweighted else self.v * z for z in self.z] + sizes

    def divisible(self, min_size: int) -> Array:
        """Whether each node is large enough to split, and holds more than one response."""
        mixed, example = np.zeros(self.n_nodes, bool), np.empty(self.n_nodes)
        for z in self.z:
            example[self.node] = z
            mixed[self.node.compress(z != example.take(self.node))] = True
        if min_size > 2:
            mixed &= np.bincount(self.node, self.copies, self.n_nodes) >= min_size
        return mixed

    def _gathered(self, kept: Array, sizes: Array) -> Samples:
        L, v = len(sizes), self.v.take(kept)
        node, edges = np.arange(L).repeat(sizes), np.concatenate([[0], sizes.cumsum()])
        copies = v if self.copies is self.v else self.copies.take(kept)
        row, z = self.row.take(kept), self.z.take(kept, axis=1)
        return Samples(L, node, row, copies, v, z, self.unweighted, edges)
