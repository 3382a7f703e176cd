"""Stability selection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed, check_integer, check_number
from chemlib.models.active_set import ActiveSet, numbers_per_path, products_of
from chemlib.models.batch import Batch
from chemlib.models.homotopy import follow
from chemlib.models.lasso import ElasticNet, covariances
from chemlib.resampling import MonteCarlo
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import plan
from chemlib.resampling.steps import is_batched, supports_of
from chemlib.resampling.tasks import Fits, Results

from .base import Selector, check_count, check_enough_samples


def first_to_enter(active: ActiveSet, c: Array, count: int) -> Array:
    """For each fit (row), a mask of the first `count` variables to enter its lasso path."""
    entered, largest = np.zeros(c.shape, bool), np.abs(c).max(axis=1, keepdims=True)
    wanting = np.ones((len(c), 1), bool)
    for _ in follow(active, c, largest, 1e-9 * largest):
        fits, _ = used = (wanting * active.signs).nonzero()
        entered[fits, active.members[used]] = True
        wanting = np.count_nonzero(entered, axis=1, keepdims=True) < count
        if not wanting.any():
            break
    return entered


class FirstToEnter(Selector):
    """The first `count` autoscaled variables on the lasso path of each response, or class."""

    def __init__(self, count: int, task: str) -> None:
        self.count = count
        self.task = task

    def supports_batch(self, batch: Batch, data: Data) -> Array:
        """What each fit would select, (K, p)."""
        batch = batch.scaled(True)
        Y = data.Y[:, :1] if data.classes is not None and len(data.classes) == 2 else data.Y
        products = products_of(batch, self.count)
        by_response = covariances(batch, Y)[0].swapaxes(0, 1)
        return np.any([first_to_enter(ActiveSet(products), c, self.count) for c in by_response], 0)

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return numbers_per_path(n, p, n_held_out, self.count)

    def check_training_size(self, n_samples: int) -> None:
        check_enough_samples(n_samples)

    def _select(self, data: Data) -> Array:
        return self.supports_batch(Batch.of_one(data.X), data)[0]


@dataclass(frozen=True)
class Supports(Fits):
    """A task for `refit`: which variables each fit uses, (1, K, p)."""

    is_regression: bool

    def can_batch(self, step: Any) -> bool:
        is_lasso = isinstance(step, ElasticNet) and is_batched(step) and self.is_regression
        return is_lasso or isinstance(step, FirstToEnter)

    def from_batch(self, step: Any, batch: Batch, real: Array, data: Data) -> Results:
        if isinstance(step, FirstToEnter):
            return (step.supports_batch(batch, data)[None],)
        return (step.coefficients_batch(batch, data.Y).any(axis=2),)

    def from_fit(self, step: Any, fit: Callable[[Any], Any], X: Any, data: Data) -> Results:
        supports = supports_of([fit(step)], data.X.shape[1])
        if supports is None:
            raise ValueError("selector must select: a selector, or a lasso or elastic net.")
        return (supports[None],)


class StabilitySelection(Selector):
    """Select on many random halves of the samples, and keep what is chosen most often.

    Neighbouring wavelengths share their votes, so on spectra a whole band can be important while
    none of its wavelengths is stable: lower the threshold, or use the elastic net. See chapter 21.

    Parameters
    ----------
    selector : selector, lasso, elastic net or Pipeline, optional
        What selects in each half. By default, the first `n_variables` to enter the lasso path of
        the autoscaled variables.
    threshold : float
        The share of the halves that must choose a variable.
    n_variables : int, optional
        For the default selector. By default √(0.8 p), but at most p / 2.
    n_resamples : int
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    n_jobs : int, optional
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
        If no variable reaches the threshold, the most frequent.
    scores_ : pandas.Series
        The share of the halves that chose each variable.
    threshold_ : float
    false_positive_bound_ : float
        Meinshausen and Bühlmann's q² / ((2 × threshold − 1) p), where a half chooses q variables on
        average. It bounds the expected number of useless variables that reach the threshold, if
        those are exchangeable. It is infinite for a threshold of ½ or less.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 41))
    >>> y = X[:, 3] - X[:, 8] + X[:, 40] / 2
    >>> StabilitySelection(threshold=0.9).fit(X[:, :40], y).selected_.tolist()
    [3, 8]
    """

    def __init__(
        self,
        selector: Any = None,
        *,
        threshold: float = 0.6,
        n_variables: int | None = None,
        n_resamples: int = 100,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.selector = selector
        self.threshold = threshold
        self.n_variables = n_variables
        self.n_resamples = n_resamples
        self.task = task
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _select(self, data: Data) -> Array:
        self.threshold_ = check_number("threshold", self.threshold, 0, 1, strict=True)
        p, classes = data.X.shape[1], data.classes is not None
        count = max(1, int(min((0.8 * p) ** 0.5, p / 2)))
        if self.n_variables is not None:
            count = check_count("n_variables", self.n_variables, p)
        selector = self.selector
        if selector is None:
            selector = FirstToEnter(count, "classification" if classes else "regression")
        B = check_integer("n_resamples", self.n_resamples)
        halves = MonteCarlo(B, test_size=0.5, stratify=classes, random_state=self.random_state)
        task = Supports(is_regression=not classes)
        supports = refit(selector, data, plan(halves, data), task, n_jobs=self.n_jobs)[0][0]
        frequency = supports.mean(axis=0)

        self.scores_ = pd.Series(frequency, self._variables, name="selection frequency")
        margin = 2 * self.threshold_ - 1
        self.false_positive_bound_ = frequency.sum() ** 2 / (margin * p) if margin > 0 else np.inf
        return self._passing(frequency, frequency >= self.threshold_)
