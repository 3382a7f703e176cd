"""What makes one split better than another. Every tree in chemlib uses this one criterion."""

from typing import NamedTuple

import numpy as np

from chemlib._checks import Array

TIE = 1 - 1e-9  # gains closer than this ratio differ only by rounding
ALLOWED = 1e-15  # added to the gain of every allowed split, so that 0 can mean "not allowed"


class Splits(NamedTuple):
    """The best split of each node. Its gain is per unit of weight, and 0 if there is no split."""

    gain: Array
    variable: Array
    threshold: Array

    @staticmethod
    def none(n_nodes: int) -> "Splits":
        """No split for any node, as yet."""
        return Splits(np.zeros(n_nodes), np.zeros(n_nodes, int), np.zeros(n_nodes))

    def put(self, nodes: Array, splits: "Splits") -> None:
        """Set the splits of some of the nodes."""
        self.gain[nodes], self.variable[nodes], self.threshold[nodes] = splits


def split_gains(share: Array, excess: Array, whole: float = 1.0) -> Array:
    """How much each split would lower its node's variance, summed over the q responses.

    Give each sample of a node its share of the node's weight, so that the shares add up to `whole`.
    Two sums over the samples that go left then describe a split. `share` is the sum of their
    shares. `excess` (q, …) is the sum of each one's share times its distance from the node's mean,
    which is far from 0 if the high responses go one way and the low ones the other.

        gain = excess² / (share on the left × share on the right)

    For classes, the variance of the class indicators is the Gini impurity.
    """
    gains = excess[0] ** 2
    for other in excess[1:]:
        gains += other**2
    balance = whole - share
    balance *= share
    balance += 1e-13 * whole**2  # a side that weighs no more than rounding error gains nothing
    gains /= balance
    gains += ALLOWED
    return gains


def gains_from_sums(left: Array, total: Array, q: int, min_leaf: int) -> Array:
    """The gains, from the sums of `Samples.terms` to the `left` of each cut, and in `total`."""
    shares, means = left[: q + 1] / total[q], total[:q] / total[q]
    gains = split_gains(shares[q], shares[:q] - shares[q] * means)
    gains *= np.minimum(left[-1], total[-1] - left[-1]) >= min_leaf
    return gains


def best_of(rivals: list[Splits], by_variable: bool = False) -> Splits:
    """For each node, the best of several splits; of equals, the first, or the first variable's."""
    if len(rivals) == 1:
        return rivals[0]
    gain, variable, threshold = map(np.array, zip(*rivals, strict=True))
    ties = gain >= TIE * gain.max(axis=0)
    winner = np.where(ties, variable if by_variable else 0, np.inf).argmin(axis=0)
    return Splits(*(a[winner, np.arange(len(winner))] for a in (gain, variable, threshold)))


def halfway(below: Array, above: Array) -> Array:
    """Thresholds between two values. Neighbouring floats have nothing between them."""
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)


def heaviest(shares: Array) -> Array:
    """The class with the greatest share, along the last axis; the first, if several tie."""
    return (shares - 1e-13 * np.arange(shares.shape[-1])).argmax(axis=-1)


def first_best(scores: Array) -> Array:
    """The position of the highest score along the last axis; the first, if several tie."""
    best = scores.max(axis=-1, keepdims=True)
    return (scores >= best - (1 - TIE) * np.abs(best)).argmax(axis=-1)
