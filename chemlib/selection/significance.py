"""Keep the variables whose coefficients differ significantly from zero."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from chemlib._checks import Array, Seed, check_choice, check_number
from chemlib.models import OLS
from chemlib.resampling import bootstrap_coefficients, jackknife_coefficients
from chemlib.resampling.data import Data

from .base import Selector
from .scoring import chosen_model


class Significance(Selector):
    """Keep the variables whose coefficient has an interval that excludes zero. See chapter 20.

    Each variable is tested on its own, at the level given, so among many useless ones a share
    passes by chance. With several responses or classes, passing for one is enough. If no variable
    passes, the closest is kept.

    Parameters
    ----------
    model : estimator, optional
        A linear model. By default PLS, with its components chosen by cross-validation.
    method : {"jackknife", "bootstrap", "t"}
        The jackknife's t interval; a percentile interval; or the t-test of `OLS`, which needs more
        samples than variables and takes them all as independent.
    significance : float
    n_resamples : int
        For the bootstrap.
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    n_jobs : int, optional
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
    trace_ : pandas.DataFrame
        Each coefficient's `estimate`, `std_error`, `lower` and `upper`, and what else the method
        gives.
    scores_ : pandas.Series
        Each variable's largest estimate in standard errors.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(40, 6))
    >>> Significance(method="t").fit(X[:, :5], X[:, 1] + X[:, 5] / 10).selected_.tolist()
    [1]
    """

    def __init__(
        self,
        model: Any = None,
        *,
        method: str = "jackknife",
        significance: float = 0.05,
        n_resamples: int = 1000,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.method = method
        self.significance = significance
        self.n_resamples = n_resamples
        self.task = task
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def splits_samples(self) -> bool:
        return self.method != "t"

    def _select(self, data: Data) -> Array:
        check_choice("method", self.method, ["jackknife", "bootstrap", "t"])
        level = 1 - check_number("significance", self.significance, 0, 0.5, strict=True)
        X = pd.DataFrame(data.X, columns=self._variables)
        self.trace_ = (
            self._t_test(X, data, level) if self.method == "t" else self._resample(X, data, level)
        )

        estimate, std_error, lower, upper = (
            self.trace_[name].to_numpy().reshape(-1, X.shape[1])
            for name in ("estimate", "std_error", "lower", "upper")
        )
        scores = (np.abs(estimate) / np.maximum(std_error, 1e-150)).max(axis=0)
        self.scores_ = pd.Series(scores, self._variables, name="|estimate| / standard error")
        return self._passing(scores, ((lower > 0) | (upper < 0)).any(axis=0))

    def _t_test(self, X: pd.DataFrame, data: Data, level: float) -> pd.DataFrame:
        if not isinstance(self.model, OLS | None):
            raise ValueError("The t-test is for OLS only. Use method='jackknife' or 'bootstrap'.")
        if data.classes is not None and len(data.classes) > 2:
            raise ValueError("The t-test takes one response, or two classes. Use the jackknife.")
        table = OLS().fit(X, data.y).summary().iloc[1:].rename(columns={"coef": "estimate"})
        margin = stdtrit(len(X) - X.shape[1] - 1, (1 + level) / 2) * table["std_error"]
        bounds = {"lower": table["estimate"] - margin, "upper": table["estimate"] + margin}
        return table.assign(**bounds).set_axis(X.columns)

    def _resample(self, X: pd.DataFrame, data: Data, level: float) -> pd.DataFrame:
        model = chosen_model(self.model, data, self.random_state)
        options: dict[str, Any] = {"level": level, "groups": data.groups, "n_jobs": self.n_jobs}
        if self.method == "jackknife":
            return jackknife_coefficients(model, X, data.target, **options)
        options |= {"n_resamples": self.n_resamples, "random_state": self.random_state}
        return bootstrap_coefficients(model, X, data.target, **options)
