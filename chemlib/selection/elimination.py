"""Recursive elimination: fit, drop the least important variables, and fit again."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from chemlib._checks import Array, Seed, check_integer, check_number
from chemlib._work import run
from chemlib.resampling import fit
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.losses import as_error, held_out_errors
from chemlib.resampling.plan import Resamples, plan
from chemlib.resampling.routes import is_one_batch
from chemlib.resampling.rules import lowest
from chemlib.resampling.tasks import Coefficients

from .base import Selector, check_count
from .importance import importances, standardised
from .scoring import fitted_model


def eliminate(model: Any, measure: str, sizes: list[int], random_state: Seed, data: Data) -> Array:
    """A mask for each of the falling `sizes`, each the most important part of the one before."""
    subsets = np.zeros((len(sizes), data.X.shape[1]), bool)
    subsets[0] = True
    for before, after, size in zip(subsets, subsets[1:], sizes[1:], strict=False):
        ranking = (-_importances(model, measure, random_state, data, before)).argsort(kind="stable")
        after[np.flatnonzero(before)[ranking[:size]]] = True
    return subsets


def _importances(model: Any, measure: str, random_state: Seed, data: Data, subset: Array) -> Array:
    if measure == "coefficient" and is_one_batch([model], data, Coefficients()):
        # The rounds share one centred table, and skip all that only `fit` keeps.
        whole = Resamples.resubstitution(len(data))
        (b,) = refit(model, data, whole, Coefficients(), subsets=subset[None])
        return standardised(b[0, 0], np.sqrt(data.table_for(model).variance.ravel()[subset]))
    part = data.with_columns(subset)
    fitted = fit(clone(model), part.X, part.target, groups=part.groups)
    return importances(measure, fitted, part, random_state)


class RecursiveElimination(Selector):
    """Drop the least important variables, refit, and repeat. See chapter 22.

    Unless `n_variables` is given, the size is chosen by cross-validation, with the whole
    elimination done again inside each fold.

    Parameters
    ----------
    model : estimator, optional
        By default PLS, with its components chosen once by cross-validation on all the variables.
    importance : str
        As for `ByImportance`.
    n_variables : int, optional
    step : int or float
        How many variables to drop each time, or what fraction of those left.
    cv : int, splitter or list of (train, test) positions
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    n_jobs : int, optional
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
    scores_ : pandas.Series
        The number of rounds that each variable survived.
    trace_ : pandas.DataFrame
        Each round's `n_variables` and, if the size was chosen, its `search_error`.
    search_error_ : float
        If the size was chosen. It is the lowest of many, so it is optimistic.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(40, 30))
    >>> RecursiveElimination(n_variables=2).fit(X, X[:, 3] - X[:, 8]).selected_.tolist()
    [3, 8]
    """

    def __init__(
        self,
        model: Any = None,
        *,
        importance: str = "coefficient",
        n_variables: int | None = None,
        step: float = 0.2,
        cv: Any = 5,
        task: str = "auto",
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.importance = importance
        self.n_variables = n_variables
        self.step = step
        self.cv = cv
        self.task = task
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _select(self, data: Data) -> Array:
        resamples, sizes = plan(self.cv, data, self.random_state), self._sizes(data.X.shape[1])
        model = fitted_model(None, data, cv=resamples) if self.model is None else self.model
        path = partial(eliminate, clone(model), self.importance, sizes, self.random_state)
        subsets, choice = path(data), -1
        self.scores_ = pd.Series(subsets.sum(axis=0) - 1, self._variables, name="rounds survived")
        self.trace_ = pd.DataFrame({"n_variables": sizes}).rename_axis("round")
        if self.n_variables is None:
            splits = [resamples[k : k + 1] for k in np.unique(resamples.splits)]
            totals = run(
                partial(_fold_losses, model, path, data), splits, self.n_jobs, "Eliminating"
            )
            errors = as_error(np.sum(totals, axis=0) / len(resamples.rows), data)
            choice = -1 - lowest(errors[::-1])
            self.trace_["search_error"], self.search_error_ = errors, float(errors[choice])
        return subsets[choice]

    def _sizes(self, p: int) -> list[int]:
        last = 1 if self.n_variables is None else check_count("n_variables", self.n_variables, p)
        whole = check_number("step", self.step, strict=True) >= 1
        sizes = [p]
        while sizes[-1] > last:
            drop = check_integer("step", self.step) if whole else int(self.step * sizes[-1])
            sizes.append(max(last, sizes[-1] - max(drop, 1)))
        return sizes


def _fold_losses(model: Any, path: Any, data: Data, split: Resamples) -> Array:
    """The total held-out loss at each size, for an elimination that saw only the training rows."""
    errors = held_out_errors(model, data, split, subsets=path(data.resample(split.counts[0])))[:, 0]
    return (errors**2 if data.classes is None else errors) * len(split.rows)
