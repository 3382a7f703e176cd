"""Sort the samples of many nodes by many variables at once, in blocks that fit in the cache.

The arrays have a row for each candidate variable and a place in each row for each sample. The
samples of one node lie side by side, and each row holds them in the order of its own variable.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE

from .columns import Columns
from .samples import Samples


class Block(NamedTuple):
    """Some of the candidate variables of a run."""

    variables: Array  # (m, nodes)
    order: Array  # (m, places): the sample at each place
    allowed: Array  # (m, places): whether the node may be split just after the place


class Run:
    """The nodes from `first` up to `last`, with their own or (m, 1) common `candidates`."""

    def __init__(self, samples: Samples, candidates: Array, first: int, last: int) -> None:
        edges = samples.edges[first : last + 1]
        self.part = slice(edges[0], edges[-1])  # of the samples
        self.starts, self.sizes = edges[:-1] - edges[0], edges[1:] - edges[:-1]
        self.node, self.rows = samples.node[self.part] - first, samples.row[self.part]
        self.copies = None if samples.unweighted else samples.copies[self.part]
        self.candidates = candidates.take(np.arange(first, last), axis=1, mode="clip")
        self.cells_in_block = _cells_in_block(samples)

    def blocks(self, columns: Columns, min_leaf: int, every_column: bool) -> Iterator[Block]:
        """Sort by each candidate. With `every_column`, those are all the columns, in their order.

        Node, rank and place are packed in one whole number, since sort is far quicker than argsort.
        """
        start = self.starts.repeat(self.sizes)
        place = np.arange(len(start)) - start
        place_bits = int(self.sizes.max()).bit_length()
        low_bits = columns.rank_bits + place_bits
        kind = np.uint32 if len(self.sizes) << low_bits <= 2**32 else np.uint64
        node_and_place = (self.node << low_bits | place).astype(kind)
        least = min_leaf if self.copies is None else 1
        leaves_enough = (place >= least - 1) & (place < (self.sizes - least).repeat(self.sizes))

        n_blocks = round(len(self.candidates) * len(self.rows) / self.cells_in_block) or 1
        step = -(-len(self.candidates) // n_blocks)
        for some in (slice(j, j + step) for j in range(0, len(self.candidates), step)):
            keys: Array = self._ranks(columns, some, every_column).astype(kind, copy=False)
            keys <<= place_bits
            keys |= node_and_place
            keys.sort(axis=1)
            allowed = _is_about_to_change(keys >> place_bits) & leaves_enough
            keys &= (1 << place_bits) - 1
            order = keys.astype(np.intp)
            if len(self.sizes) > 1:
                order += start
            if min_leaf > least:
                allowed &= self._leaves_enough_copies(order, min_leaf)
            yield Block(self.candidates[some], order, allowed)

    def _ranks(self, columns: Columns, some: slice, every_column: bool) -> Array:
        if every_column:
            return columns.ranks[some].take(self.rows, axis=1)
        cells = (self.candidates[some] * len(columns.X)).repeat(self.sizes, axis=1)
        cells += self.rows
        return columns.ranks.take(cells)

    def _leaves_enough_copies(self, order: Array, min_leaf: int) -> Array:
        so_far = np.asarray(self.copies, np.int64).take(order).cumsum(axis=1)
        ends = np.concatenate([[0], so_far[0, self.starts + self.sizes - 1]])
        fewest, most = (ends[:-1] + min_leaf).take(self.node), (ends[1:] - min_leaf).take(self.node)
        return (so_far >= fewest) & (so_far <= most)


def runs(samples: Samples, candidates: Array, large: float) -> Iterator[Run]:
    """Cut the nodes into runs of about one block each. A node of `large` samples is run alone."""
    places = max(1, _cells_in_block(samples) // len(candidates))
    breaks = []
    if len(samples.row) > min(places, large):
        number, alone = (
            samples.edges[:-1] // places,
            samples.edges[1:] - samples.edges[:-1] >= large,
        )
        breaks = (((number[1:] > number[:-1]) | alone[1:] | alone[:-1]).nonzero()[0] + 1).tolist()
    for first, last in pairwise([0, *breaks, samples.n_nodes]):
        yield Run(samples, candidates, first, last)


def _cells_in_block(samples: Samples) -> int:
    return 2 * CACHE // (len(samples.z) + (not samples.unweighted))


def _is_about_to_change(values: Array) -> Array:
    changes, line = np.empty(values.shape, bool), values.ravel()
    np.not_equal(line[:-1], line[1:], out=changes.ravel()[:-1])
    return changes
