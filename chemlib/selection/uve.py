"""Uninformative variable elimination."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed, check_number
from chemlib.models.batch import divide
from chemlib.resampling import LeaveOneOut
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import plan
from chemlib.resampling.tasks import Coefficients

from .base import Selector
from .scoring import chosen_model


def reliability(coefficients: Array) -> Array:
    """The mean of each coefficient over refits (K, m, p), in standard deviations; the largest."""
    return divide(np.abs(coefficients.mean(axis=0)), coefficients.std(axis=0, ddof=1)).max(axis=0)


class UVE(Selector):
    """Keep the variables whose coefficients are steadier than those of added noise.

    As many columns of faint noise as there are variables are appended to X, and the model is
    refitted without each sample, or group, in turn. See chapter 22.

    Parameters
    ----------
    model : estimator, optional
        A linear model. By default PLS, with its components chosen by cross-validation. One that
        scales its columns makes the noise as loud as the data, which is not the method's intent.
    quantile : float
        The cut-off, as a quantile of the noise columns' reliabilities. 1 is their maximum.
    cv : int or splitter, optional
        What to leave out, if not each sample or group.
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    n_jobs : int, optional
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
        If no variable passes, the most reliable.
    scores_ : pandas.Series
        Each variable's reliability.
    noise_scores_ : ndarray
    threshold_ : float

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 40))
    >>> UVE().fit(X, X[:, 3] - X[:, 8]).scores_.nlargest(2).index.sort_values().tolist()
    [3, 8]
    """

    splits_samples = True

    def __init__(
        self,
        model: Any = None,
        *,
        quantile: float = 1.0,
        cv: Any = None,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.quantile = quantile
        self.cv = cv
        self.task = task
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _select(self, data: Data) -> Array:
        quantile = check_number("quantile", self.quantile, 0, 1)
        model = chosen_model(self.model, data, self.random_state)
        # A stream of its own, or data simulated from the same seed would come back as the noise.
        rng = np.random.default_rng(np.random.default_rng(self.random_state).integers(2**62))
        noise = 1e-5 * data.X.std(axis=0).mean() * rng.normal(size=data.X.shape)
        padded = replace(data, X=np.hstack([data.X, noise]))
        resamples = plan(LeaveOneOut() if self.cv is None else self.cv, data, self.random_state)
        coefficients = refit(model, padded, resamples, Coefficients(), n_jobs=self.n_jobs)[0][0]
        scores, self.noise_scores_ = np.split(reliability(coefficients), 2)
        scores *= np.ptp(data.X, axis=0) > 0
        self.scores_ = pd.Series(scores, self._variables, name="reliability")
        self.threshold_ = float(np.quantile(self.noise_scores_, quantile))
        return self._passing(scores, scores > self.threshold_)
