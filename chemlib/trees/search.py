"""The one split search: which variables each node may try, and by which way they are tried.

Sorting always serves. Histograms, indicators and screening give the same splits, and are used where
they are quicker. Their costs were measured, in units of sorting one value of one sample.
"""

import numpy as np

from chemlib._checks import Array

from .columns import Bins, Columns
from .dealing import Hands
from .indicators import indicator_gains, indicators_cost
from .runs import runs
from .samples import Samples
from .screening import could_be_best, smallest_to_screen
from .sorting import SortedRuns, splits_by_sorting
from .splits import TIE, Splits, best_of
from .tallying import Histograms, splits_by_tallying, tallying_cost


class Search:
    """Finds the best split of many nodes, among all the variables or `n_candidates` random ones."""

    def __init__(
        self, columns: Columns, min_leaf: int, n_candidates: int | None, seed: int
    ) -> None:
        self.columns, self.min_leaf, self.n_candidates = columns, min_leaf, n_candidates
        self._variables = np.arange(len(columns.ranks))
        self._rng = np.random.default_rng(seed) if n_candidates else None
        self._sorted_roots: SortedRuns = []
        self._root_histograms: Histograms | None = None
        self._binned_rows: Array | None = None

    def best_splits(self, samples: Samples, at_roots: bool) -> Splits:
        """Each node's best split. Roots hold the same samples every time, so are sorted once."""
        if self._rng is not None and self.n_candidates:
            return self._among_random(samples, self.n_candidates, self._rng)
        bins, way = self.columns.bins, quickest_way(self.columns, samples, None)
        if way == "indicators":
            everything = self._variables[:, None].repeat(samples.n_nodes, axis=1)
            return self._by_indicators(samples.in_order(), everything)
        variables, rivals = self._variables, []
        if bins and way == "tallying":
            histograms = self._histograms(bins, samples, at_roots)
            rivals.append(splits_by_tallying(histograms, samples, self.min_leaf))
            variables = bins.others
        if len(variables):
            rivals.append(self._by_sorting(samples.in_order(), variables[:, None], at_roots))
        return best_of(rivals, by_variable=True)

    def _among_random(self, samples: Samples, m: int, rng: np.random.Generator) -> Splits:
        """Deal each node m variables, and more for as long as none can split it."""
        p, words = len(self._variables), self.columns.words
        hands = Hands(samples.n_nodes, m, p, rng)
        can_split = hands.change_constant(words, samples) if words else True
        best = self._among(samples, hands.of(np.arange(samples.n_nodes)))
        turn, n_turns = 1, -(-p // m)
        while turn < n_turns and len(stuck := ((best.gain == 0) & can_split).nonzero()[0]):
            # A search has a fixed cost, so a few samples try several of their next hands at once.
            size = (samples.edges[stuck + 1] - samples.edges[stuck]).sum()
            k = min(1 + 20_000 // (size * (m + 3)), n_turns - turn)
            nodes, later = stuck.repeat(k), np.tile(np.arange(turn, turn + k), len(stuck))
            tried = self._among(samples.of(nodes), hands.of(nodes, later))
            first = (tried.gain > 0).reshape(-1, k).argmax(axis=1) + np.arange(0, len(nodes), k)
            best.put(stuck, Splits(*(values[first] for values in tried)))
            turn += k
        return best

    def _among(self, samples: Samples, candidates: Array) -> Splits:
        bins, way = self.columns.bins, quickest_way(self.columns, samples, len(candidates))
        if way == "indicators":
            return self._by_indicators(samples, candidates)
        if bins and way == "tallying":
            histograms = self._histograms(bins, samples)
            return splits_by_tallying(histograms, samples, self.min_leaf, candidates)
        return self._by_sorting(samples, candidates)

    def _by_indicators(self, samples: Samples, candidates: Array) -> Splits:
        """Sort a node only for those of its (m, nodes) candidates that are not indicators."""
        gains = indicator_gains(self.columns, samples, self.min_leaf, candidates)
        thresholds, L = self.columns.middles.take(candidates), samples.n_nodes
        others = np.flatnonzero((self.columns.n_values > 2).take(candidates))
        if len(others):
            found = self._by_sorting(samples.of(others % L), candidates.take(others)[None])
            gains.put(others, found.gain)
            thresholds.put(others, found.threshold)
        first = (gains >= TIE * gains.max(axis=0)).argmax(axis=0) * L + np.arange(L)
        return Splits(gains.take(first), candidates.take(first), thresholds.take(first))

    def _histograms(self, bins: Bins, samples: Samples, remember: bool = False) -> Histograms:
        if samples.row is not self._binned_rows:  # a booster asks about the same rows every time
            self._binned_rows = samples.row
            self._binned = [bundle.bin.take(samples.row) for bundle in bins.bundles]
        if not remember:
            return Histograms(bins, self._binned, samples)
        self._root_histograms = self._root_histograms or Histograms(bins, self._binned, samples)
        return self._root_histograms

    def _by_sorting(self, samples: Samples, candidates: Array, remember: bool = False) -> Splits:
        """Sort each node by its own (m, nodes) candidates, or all by the same (m, 1)."""
        large = smallest_to_screen(self.columns, samples, len(candidates))
        sorted_runs: SortedRuns
        if remember and len(samples.row) < 2 * large * samples.n_nodes:  # it halves the cost
            sorted_runs = self._sorted_roots = self._sorted_roots or [
                (run, list(blocks)) for run, blocks in self._sorted(samples, candidates, np.inf)
            ]
        else:
            sorted_runs = self._sorted(samples, candidates, large)
        return splits_by_sorting(self.columns.X, samples, sorted_runs)

    def _sorted(self, samples: Samples, candidates: Array, large: float) -> SortedRuns:
        """Sort the nodes run by run. One of `large` samples is screened first."""
        for run in runs(samples, candidates, large):
            if run.sizes[0] >= large:
                node = run.rows, samples.v[run.part], samples.z[0, run.part]
                kept = could_be_best(
                    self.columns.strips, *node, self.min_leaf, run.candidates[:, 0]
                )
                run.candidates = run.candidates[kept]
            every_column = self._rng is None and len(run.candidates) == len(self._variables)
            yield run, run.blocks(self.columns, self.min_leaf, every_column)


def quickest_way(columns: Columns, samples: Samples, m: int | None) -> str:
    """Which way to search m drawn variables in each node, or with None all the variables."""
    bins, drawn, m = columns.bins, m is not None, m or len(columns.ranks)
    if not bins:
        return "sorting"
    costs = {
        "sorting": len(samples.row) * (1.0 + m),
        "tallying": np.inf if drawn and len(bins.others) else tallying_cost(bins, samples),
        "indicators": indicators_cost(columns, samples, m),
    }
    return min(costs, key=costs.__getitem__)
