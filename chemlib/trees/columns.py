"""The variables, ranked and binned once for all the trees that will be grown on them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE, pieces

from .splits import halfway

MAX_BINS = 256  # in one bundle


class Bundle(NamedTuple):
    """Variables that share one histogram, with a bin for each combination of their values."""

    bin: Array  # (n,): each sample's
    goes_left: Array  # (bins, cuts): 1 if the bin lies at or below the cut


class Words(NamedTuple):
    """All the variables side by side, in the bits of one whole number for each sample."""

    word: Array  # (n,)
    mask: Array  # (p,): each variable's bits

    def differing(self, rows: Array, edges: Array) -> Array:
        """The bits that differ within each node's stretch of `rows`."""
        words, starts = self.word.take(rows), edges[:-1]
        return np.bitwise_or.reduceat(words, starts) ^ np.bitwise_and.reduceat(words, starts)


class Indicators(NamedTuple):
    """The variables that have at most two values."""

    is_low: Array  # (n, their number): 1 for the lower value
    column: Array  # (p,): that of each variable, if it is one of them


class Strips(NamedTuple):
    """Each variable's range, cut into K strips."""

    cell: Array  # (n, p): each value's strip, as a position in a (p, K) table
    has_cuts: Array  # (p, K): whether the strip holds more than one value


@dataclass(frozen=True)
class Bins:
    """The variables that have few distinct values, with a cut just above each value."""

    variables: Array
    others: Array
    bundles: list[Bundle]
    order: Array  # puts the cuts of the bundles, laid end to end, in order of variable and value
    variable: Array  # of each cut, in that order
    value: Array

    @cached_property
    def width(self) -> int:
        """The number of bins in the largest bundle."""
        return max(len(bundle.goes_left) for bundle in self.bundles)

    @cached_property
    def products(self) -> int:
        """The multiplications that turn one node's histograms into sums at the cuts."""
        return sum(bundle.goes_left.size for bundle in self.bundles)


class Columns:
    """A matrix X as the split search reads it. It is exact: no two values share a bin."""

    def __init__(self, X: Array) -> None:
        self.X = np.asfortranarray(X)
        n, values = len(X), self.X.T
        low, high = values.min(axis=1, keepdims=True), values.max(axis=1, keepdims=True)
        self.middles = halfway(low, high).ravel()  # an indicator's only cut
        is_above = values > low
        self.ranks = is_above.astype(np.min_scalar_type(n), order="C")  # those of indicators
        others = np.flatnonzero((is_above & (values < high)).any(axis=1))
        for piece in pieces(len(others), n, CACHE):
            self.ranks[others[piece]] = dense_ranks(values[others[piece]])
        self.n_values = self.ranks.max(axis=1).astype(int) + 1
        self.n_indicators = int(np.count_nonzero(self.n_values <= 2))
        self.n_strips = int(1.5 * n**0.5)
        self.rank_bits = int(self.n_values.max()).bit_length()

    @cached_property
    def bins(self) -> Bins | None:
        """The variables that are quicker to tally than to sort, if there are enough of them."""
        limit = min(MAX_BINS, len(self.X) // 8)
        few = np.flatnonzero(self.n_values <= limit)
        if 2 * len(few) < len(self.n_values):
            return None
        bundles, variable, value = [], [], []
        for members, bin_ in self._bundled(few, limit):
            example = np.empty(bin_.max() + 1, int)
            example[bin_] = np.arange(len(bin_))
            values = self.X[example[:, None], members]
            cuts = [np.unique(column) for column in values.T]
            sizes = list(map(len, cuts))
            value.append(np.concatenate(cuts))
            variable.append(np.repeat(members, sizes))
            bundles.append(Bundle(bin_, 1.0 * (values.repeat(sizes, axis=1) <= value[-1])))
        order = np.concatenate(variable).argsort(kind="stable")
        in_order = (np.concatenate(a)[order] for a in (variable, value))
        return Bins(few, np.flatnonzero(self.n_values > limit), bundles, order, *in_order)

    @cached_property
    def indicators(self) -> Indicators:
        """The variables that can be cut in only one place."""
        is_one = self.n_values <= 2
        is_low = np.ascontiguousarray(self.ranks[is_one].T == 0, float)
        return Indicators(is_low, np.where(is_one, is_one.cumsum() - 1, 0))

    @cached_property
    def strips(self) -> Strips:
        """Strips are narrowest at the ends, where a few samples can make a large gain."""
        (p, n), K = self.ranks.shape, self.n_strips
        places = (n * (1 - np.cos(np.pi * np.arange(K) / K)) / 2).astype(int)
        first_rank = np.sort(self.ranks.astype(np.uint32), axis=1)[:, places]
        first_rank[:, 1:] += first_rank[:, 1:] == first_rank[:, :-1]  # a common value stands alone
        widths = np.diff(first_rank, append=self.n_values[:, None])
        cells = np.arange(p * K, dtype=np.int32)
        cell_of_rank, starts = cells.repeat(widths.ravel()), self.n_values.cumsum() - self.n_values
        cell = np.ascontiguousarray(cell_of_rank.take(self.ranks + starts[:, None]).T)
        return Strips(cell, widths > 1)

    @cached_property
    def words(self) -> Words | None:
        """Each sample's ranks in a single word, if the variables' values are few enough to fit."""
        bits = np.frexp(self.n_values - 1)[1].astype(np.int64)
        if bits.sum() > 63:
            return None
        shifts = bits.cumsum() - bits
        return Words(
            (self.ranks.astype(np.int64) << shifts[:, None]).sum(axis=0), (2**bits - 1) << shifts
        )

    def _bundled(self, variables: Array, limit: int) -> list[tuple[list[int], Array]]:
        """Put variables together for as long as their combinations number at most `limit`."""
        bundles: list[tuple[list[int], Array]] = []
        for j in variables[self.n_values[variables].argsort(kind="stable")]:
            if bundles:
                members, bin_ = bundles[-1]
                combined = bin_ * self.n_values[j] + self.ranks[j]
                number = (np.bincount(combined) > 0).cumsum() - 1
                if number[-1] < limit:
                    bundles[-1] = [*members, j], number[combined]
                    continue
            bundles.append(([j], self.ranks[j].astype(int)))
        return bundles


def dense_ranks(values: Array) -> Array:
    """For each value, how many distinct values in its row are lower."""
    n = values.shape[1]
    order = (values.argsort(axis=1) + np.arange(0, values.size, n)[:, None]).ravel()
    ordered, ranks = values.take(order).reshape(-1, n), np.zeros(values.shape, np.uint32)
    ranks[:, 1:] = ordered[:, 1:] > ordered[:, :-1]
    ranks.ravel()[order] = ranks.cumsum(axis=1, dtype=np.uint32).ravel()
    return ranks
