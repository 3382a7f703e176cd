"""Turn any `cv` argument into rows of weights, and see that it keeps groups whole."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from chemlib._checks import Array, Seed, check_integer

from .data import Data
from .splitters import KFold, Splitter, rows_of


@dataclass(frozen=True)
class Resamples:
    """K splits of n samples."""

    counts: Array  # (K, n): how often each sample is in each training set
    held_out: Array  # (K, n): whether it is to be predicted

    @classmethod
    def resubstitution(cls, n: int) -> Resamples:
        """One fit to all the samples, which then predicts them all."""
        return cls(np.ones((1, n), np.uint8), np.ones((1, n), bool))

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, splits: slice) -> Resamples:
        return Resamples(self.counts[splits], self.held_out[splits])

    def pairs(self) -> list[tuple[Array, Array]]:
        """The splits as (train, test) positions, which any `cv` argument takes."""
        pairs = zip(self.counts, self.held_out, strict=True)
        return [(rows_of(counts), np.flatnonzero(held_out)) for counts, held_out in pairs]

    @cached_property
    def splits(self) -> Array:
        """The split of each held-out prediction, in the order that `refit` returns them."""
        return np.repeat(np.arange(len(self)), np.count_nonzero(self.held_out, axis=1))

    @cached_property
    def rows(self) -> Array:
        """The sample of each held-out prediction."""
        return np.flatnonzero(self.held_out) % self.held_out.shape[1]

    @cached_property
    def smallest_training_set(self) -> int:
        return int(self.counts.sum(axis=1).min())


def plan(cv: Any, data: Data, random_state: Seed = 0, n_repeats: int = 1) -> Resamples:
    """The splits of a number of folds (shuffled `n_repeats` times), a splitter, or positions."""
    if isinstance(cv, Resamples):
        return cv
    if isinstance(cv, Integral):
        cv = _repeated_folds(int(cv), n_repeats, data, random_state)
    if isinstance(cv, Splitter):
        counts = cv.counts(data.y, data.y, data.groups)
        resamples = Resamples(counts, counts == 0)
    else:
        resamples = _foreign_splits(cv, data)
    if not resamples.held_out.any():
        raise ValueError("cv holds out no sample, so there is nothing to predict.")
    return resamples


def _repeated_folds(n_folds: int, n_repeats: int, data: Data, random_state: Seed) -> KFold:
    """What a number of folds means: shuffled, and stratified for classes."""
    check_integer("n_repeats", n_repeats)
    if data.units.max(initial=0) < check_integer("cv", n_folds, 2):
        n_repeats = 1  # each unit is a fold, however they are shuffled
    stratify = data.classes is not None
    return KFold(n_folds, n_repeats=n_repeats, stratify=stratify, random_state=random_state)


def _foreign_splits(cv: Any, data: Data) -> Resamples:
    if isinstance(cv, str | type) or not (hasattr(cv, "split") or np.iterable(cv)):
        raise ValueError(
            "cv must be a number of folds, a splitter such as LeaveOneOut(), or a list of "
            f"(train, test) positions; got {cv!r}."
        )
    splits = cv.split(data.X, data.target, data.groups) if hasattr(cv, "split") else cv
    if isinstance(cv, tuple) and len(cv) == 2 and np.ndim(cv[0][0]) == 0:
        splits = [cv]  # the one split that `holdout` and `kennard_stone` return
    rows, units, counts, held_out = np.arange(len(data)), data.units, [], []
    for k, (train, test) in enumerate(splits):
        if not len(train):
            raise ValueError(f"Split {k} of cv has no training samples.")
        if max(np.max(train), np.max(test, initial=0)) >= len(rows):
            raise ValueError(
                f"Split {k} of cv has positions beyond the {len(rows)} samples. Fixed positions "
                "cannot serve inside other folds: use a number of folds or a splitter there."
            )
        train, test = rows[np.asarray(train)], rows[np.asarray(test) if len(test) else []]
        if np.isin(units[test], units[train]).any():
            what = "sample" if data.groups is None else "group (or copies of one sample)"
            raise ValueError(
                f"Split {k} of cv has the same {what} on both sides. Use a number of folds or "
                "one of chemlib's splitters, which keep groups whole."
            )
        tally = np.bincount(train, minlength=len(rows))
        counts.append(tally.astype(np.min_scalar_type(tally.max())))
        held_out.append(np.isin(rows, test))
    if not counts:
        raise ValueError("cv gave no splits. A generator works only once: make it a list.")
    return Resamples(np.array(counts), np.array(held_out))
