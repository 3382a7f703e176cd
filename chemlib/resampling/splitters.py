"""Ways to divide samples into training and held-out sets.

Every splitter divides *units*: the groups if there are any, and otherwise the samples. So none of
them can put one group on both sides of a split.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np

from chemlib._checks import (
    Array,
    Seed,
    as_classes,
    as_groups,
    as_response,
    check_aligned,
    check_choice,
    check_integer,
    check_number,
    count_rows,
)
from chemlib._work import CACHE, pieces

MOST_LEFT_OUT = 30_000  # the splits are an n × n table, which then takes 1 GB


class Splitter:
    """Base of the splitters. scikit-learn accepts them wherever it takes a `cv`."""

    stratify = False

    def counts(self, X: Any, y: Any = None, groups: Any = None) -> Array:
        """How often each sample (column) is in each training set (row); 0 means held out."""
        check_aligned(X=X, y=y, groups=groups)
        units = np.arange(count_rows(X)) if groups is None else as_groups(groups)
        n_units = int(units.max(initial=-1)) + 1
        if n_units < 2:
            found = f"n_samples={n_units}" if groups is None else f"{n_units} group"
            raise ValueError(
                f"Splitting needs at least two samples or groups, and nested splitting three; "
                f"got {found}."
            )
        if np.ndim(self.stratify):
            raise ValueError("stratify must be True or False; the strata are taken from y.")
        strata = _strata(y, units, n_units) if self.stratify else np.zeros(n_units, int)
        counts = self._unit_counts(strata)
        return counts if groups is None else counts.take(units, axis=1)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        """Yield the positions of the training and the held-out samples of each split."""
        for row in self.counts(X, y, groups):
            yield rows_of(row), (row == 0).nonzero()[0]

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits that `split` yields."""
        return self._n_splits() if X is None else len(self.counts(X, y, groups))

    def _n_splits(self) -> int:
        raise ValueError(f"The number of splits of {type(self).__name__} depends on X: pass it.")

    def _unit_counts(self, strata: Array) -> Array:
        raise NotImplementedError


@dataclass
class KFold(Splitter):
    """Deal the samples into folds, and hold out each fold in turn. See chapter 5.

    Parameters
    ----------
    n_splits : int
        The number of folds. With fewer samples or groups than that, each is a fold.
    order : {"random", "interleaved", "contiguous"}
        Shuffled; dealt in turn, like cards ("venetian blinds"); or in consecutive blocks.
    n_repeats : int
        How many times to shuffle and deal. Only for random order.
    stratify : bool
        Whether to spread each class, or each range of a numeric response, evenly over the folds.
    random_state : int, Generator or None

    Examples
    --------
    >>> [test.tolist() for _, test in KFold(3, order="interleaved").split(range(7))]
    [[0, 3, 6], [1, 4], [2, 5]]
    """

    n_splits: int = 10
    _: KW_ONLY
    order: str = "random"
    n_repeats: int = 1
    stratify: bool = False
    random_state: Seed = 0

    def __post_init__(self) -> None:
        check_integer("n_splits", self.n_splits, 2)
        check_choice("order", self.order, ["random", "interleaved", "contiguous"])
        if check_integer("n_repeats", self.n_repeats) > 1 and self.order != "random":
            raise ValueError(f"Repeats of {self.order} folds are all alike; use order='random'.")

    def _n_splits(self) -> int:
        return self.n_splits * self.n_repeats

    def _unit_counts(self, strata: Array) -> Array:
        n, rng = len(strata), np.random.default_rng(self.random_state)
        n_folds = min(self.n_splits, n)
        dealt = np.arange(n) % n_folds
        counts = np.ones((self.n_repeats, n_folds, n), np.uint8)
        if self.order == "contiguous":
            dealt = dealt[np.lexsort((dealt, np.sort(strata)))]
        for repeat in counts:
            repeat[dealt, _by_stratum(strata, rng if self.order == "random" else None)] = 0
        return counts.reshape(-1, n)


@dataclass
class LeaveOneOut(Splitter):
    """Hold out each sample in turn or, when groups are given, each group. See chapter 5.

    At most 30,000 samples or groups.

    Examples
    --------
    >>> [test.tolist() for _, test in LeaveOneOut().split(range(3))]
    [[0], [1], [2]]
    """

    def _unit_counts(self, strata: Array) -> Array:
        if len(strata) > MOST_LEFT_OUT:
            raise ValueError(
                f"Leave-one-out takes at most {MOST_LEFT_OUT:,} samples or groups; got "
                f"{len(strata):,}. Use KFold or, for OLS and Ridge, hat_shortcut."
            )
        counts = np.ones((len(strata), len(strata)), np.uint8)
        np.fill_diagonal(counts, 0)
        return counts


class LeaveGroupOut(LeaveOneOut):
    """Hold out each group in turn, and refuse to run without groups. See chapter 10.

    Examples
    --------
    >>> [test.tolist() for _, test in LeaveGroupOut().split(range(3), groups=list("aba"))]
    [[0, 2], [1]]
    """

    def counts(self, X: Any, y: Any = None, groups: Any = None) -> Array:
        if groups is None:
            raise ValueError("LeaveGroupOut needs groups=, one label for each sample.")
        return super().counts(X, y, groups)


@dataclass
class MonteCarlo(Splitter):
    """Draw many independent random test sets. See chapter 5.

    Parameters
    ----------
    n_splits : int
    test_size : float or int
        The fraction (rounded up), or the number, of the samples or groups to hold out.
    stratify : bool
        Whether each class, or each range of a numeric response, is held out in proportion.
    random_state : int, Generator or None

    Examples
    --------
    >>> [len(test) for _, test in MonteCarlo(3, test_size=0.2).split(range(10))]
    [2, 2, 2]
    """

    n_splits: int = 100
    _: KW_ONLY
    test_size: float = 0.25
    stratify: bool = False
    random_state: Seed = 0

    def _n_splits(self) -> int:
        return check_integer("n_splits", self.n_splits)

    def _unit_counts(self, strata: Array) -> Array:
        n, rng = len(strata), np.random.default_rng(self.random_state)
        n_test = part_size("test_size", self.test_size, n)
        counts = np.ones((self._n_splits(), n), np.uint8)
        steps = np.arange(n_test) * n
        for row in counts:
            evenly_spaced = (steps + rng.integers(n)) // n_test
            row[_by_stratum(strata, rng)[evenly_spaced]] = 0
        return counts


@dataclass
class Bootstrap(Splitter):
    """Draw n samples, or groups, with replacement, and hold out those not drawn. See chapter 6.

    A resample of just one of three or more groups is drawn again, since it cannot be split further.

    Parameters
    ----------
    n_resamples : int
    stratify : bool
        Whether to draw within each class, or each range of a numeric response.
    random_state : int, Generator or None

    Examples
    --------
    >>> Bootstrap(3).counts(range(50)).sum(axis=1).tolist()
    [50, 50, 50]
    """

    n_resamples: int = 200
    _: KW_ONLY
    stratify: bool = False
    random_state: Seed = 0

    def _n_splits(self) -> int:
        return check_integer("n_resamples", self.n_resamples)

    def _unit_counts(self, strata: Array) -> Array:
        B, rng = self._n_splits(), np.random.default_rng(self.random_state)
        counts = np.zeros((B, len(strata)), np.uint8)  # 256 draws of one unit never happen
        for stratum in np.unique(strata):
            members = np.flatnonzero(strata == stratum)
            counts[:, members] = np.vstack([_tally(drawn) for drawn in draws(B, len(members), rng)])
        return counts

    def counts(self, X: Any, y: Any = None, groups: Any = None) -> Array:
        counts = super().counts(X, y, groups)
        if groups is None:
            return counts
        units, again = (
            as_groups(groups),
            replace(self, random_state=np.random.default_rng(counts[0])),
        )
        first = np.unique(units, return_index=True)[1]
        while len(first) > 2 and (lone := np.count_nonzero(counts[:, first], axis=1) == 1).any():
            counts[lone] = Splitter.counts(again, X, y, groups)[lone]
        return counts


def rows_of(counts: Array) -> Array:
    """The positions in a training set, each as often as its count."""
    once = counts == 1
    if np.count_nonzero(once) == np.count_nonzero(counts):  # much the quicker, with no copies
        return once.nonzero()[0]
    return np.arange(len(counts)).repeat(counts)


def draws(n_resamples: int, n: int, rng: np.random.Generator) -> Iterator[Array]:
    """Bootstrap samples of the positions 0 to n − 1, as rows, a few at a time."""
    for piece in pieces(n_resamples, n, CACHE):
        yield rng.integers(n, size=(piece.stop - piece.start, n))


def _tally(drawn: Array) -> Array:
    in_own_row = drawn + np.arange(0, drawn.size, drawn.shape[1])[:, None]
    return (
        np.bincount(in_own_row.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.uint8)
    )


def part_size(name: str, size: float, n: int) -> int:
    """How many of `n` units a fraction or a count asks for, leaving some on either side."""
    if not isinstance(size, Integral):
        size = ceil(round(check_number(name, size, 0, 1, strict=True) * n, 9))
    if not 0 < size < n:
        raise ValueError(f"{name} asks for {size} of {n} samples or groups, so one set is empty.")
    return int(size)


def _by_stratum(strata: Array, rng: np.random.Generator | None) -> Array:
    """The units, one stratum after another; shuffled within each if there is a generator."""
    units = np.arange(len(strata)) if rng is None else rng.permutation(len(strata))
    return units[strata[units].argsort(kind="stable")] if np.count_nonzero(strata) else units


def _strata(y: Any, units: Array, n_units: int) -> Array:
    """Each unit's commonest class or, for a numeric response, its band of about ten units."""
    if y is None or np.shape(y)[1:] not in ((), (1,)):
        raise ValueError("Stratifying needs y, with one value for each sample.")
    values = np.ravel(y)
    if values.dtype.kind == "f" and (as_response(values) % 1).any():
        ranks = (np.bincount(units, values) / np.bincount(units)).argsort(kind="stable").argsort()
        return ranks * max(2, n_units // 10) // n_units
    classes, codes = as_classes(values)
    if n_units == len(units):
        return codes
    tally = np.bincount(units * len(classes) + codes, minlength=n_units * len(classes))
    return tally.reshape(n_units, -1).argmax(axis=1)
