"""Find the best splits from histograms: the quicker way when variables have few values."""

import numpy as np

from chemlib._checks import Array
from chemlib._work import BUDGET

from .columns import Bins
from .samples import Samples
from .splits import TIE, Splits, gains_from_sums, halfway


class Histograms:
    """A histogram for each node and bundle. `binned` holds each sample's bin in each bundle."""

    def __init__(self, bins: Bins, binned: list[Array], samples: Samples) -> None:
        first_cell = samples.node * bins.width
        self.bins, self._cells = bins, [first_cell + bin_ for bin_ in binned]
        self._sizes: list[Array] = []

    def sums_to_the_left(self, samples: Samples) -> Array:
        """The (terms, nodes, cuts) sums of `samples.terms()` to the left of each cut.

        The last term, the copies, is the same in every round of boosting, so is summed only once.
        """
        bins, terms, sums = self.bins, samples.terms(), []
        terms = terms[:-1] if self._sizes else terms
        for cell, (_, goes_left) in zip(self._cells, bins.bundles, strict=True):
            tallies = np.array(
                [np.bincount(cell, term, samples.n_nodes * bins.width) for term in terms]
            )
            sums.append(tallies.reshape(-1, bins.width)[:, : len(goes_left)] @ goes_left)
        in_order = np.concatenate(sums, axis=1).take(bins.order, axis=1)
        left = in_order.reshape(len(terms), samples.n_nodes, -1)
        if self._sizes:
            return np.concatenate([left, *self._sizes])
        self._sizes = [left[-1:]]
        return left


def splits_by_tallying(
    histograms: Histograms, samples: Samples, min_leaf: int, candidates: Array | None = None
) -> Splits:
    """The best split of each node, on any binned variable or on its (m, nodes) `candidates`."""
    bins, left = histograms.bins, histograms.sums_to_the_left(samples)
    total = left[..., -1:]  # the last cut leaves every sample to its left
    gains = gains_from_sums(left, total, len(samples.z), min_leaf)
    size, nodes = left[-1], np.arange(samples.n_nodes)

    if candidates is None:
        best = gains[nodes, gains.argmax(axis=1)]
        cut = (gains >= TIE * best[:, None]).argmax(axis=1)
    else:  # a tie goes to the candidate that was drawn first, as it does when sorting
        urgency = np.zeros((len(nodes), len(bins.variables)), np.int32)
        urgency[nodes, candidates] = np.arange(len(candidates), 0, -1)[:, None]
        urgency = urgency.take(bins.variable, axis=1)
        best = (gains * (urgency > 0)).max(axis=1)
        cut = (urgency * (gains >= TIE * best[:, None])).argmax(axis=1)
    grows = size > size[nodes, cut][:, None]
    following = (grows & (np.arange(len(bins.value)) > cut[:, None])).argmax(axis=1)
    return Splits(best, bins.variable[cut], halfway(bins.value[cut], bins.value[following]))


def tallying_cost(bins: Bins, samples: Samples) -> float:
    """The cost of searching every variable, if those without bins are sorted."""
    tallies, n, n_others = (
        samples.n_nodes * (len(samples.z) + 2),
        len(samples.row),
        len(bins.others),
    )
    sums = tallies * len(bins.order)
    if sums > BUDGET:
        return np.inf
    return n * (len(bins.bundles) / 3 + n_others) + tallies * bins.products / 120 + sums / 3
