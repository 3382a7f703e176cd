"""Competitive adaptive reweighted sampling."""

from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed, check_integer
from chemlib.resampling import MonteCarlo
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import Resamples, plan
from chemlib.resampling.rules import lowest
from chemlib.resampling.tasks import Coefficients

from .base import Selector
from .scoring import SubsetScorer, chosen_model


def compete(model: Any, data: Data, resamples: Resamples, rng: np.random.Generator) -> Array:
    """The variables left after each round. Each round fits the model to another resample."""
    p, rounds = data.X.shape[1], len(resamples)
    quotas = np.geomspace(p, min(2, p), rounds).round().astype(int)
    subsets, alive = np.zeros((rounds, p), bool), np.ones(p, bool)
    for k, quota in enumerate(quotas):
        (b,) = refit(model, data, resamples[k : k + 1], Coefficients(), subsets=alive[None])
        strength = np.linalg.norm(b[0, 0], axis=0) + 1e-300
        strongest = (-strength).argsort(kind="stable")[:quota]  # first a forced cut
        chances = strength[strongest] / strength[strongest].sum()
        survivors = rng.choice(strongest, p, p=chances)  # then a lottery, weighted by strength
        subsets[k, np.flatnonzero(alive)[survivors]] = True
        alive = subsets[k]
    return subsets


class CARS(Selector):
    """Let variables compete by the size of their coefficients, for ever fewer places.

    In each round the model is fitted to a random 80% of the samples. The places shrink
    exponentially from all the variables to two, and the round with the lowest cross-validated
    error wins. Coefficients depend on units, so scale unlike variables first. See chapter 22.

    Parameters
    ----------
    model : estimator, optional
        A linear model. By default PLS, with its components chosen by cross-validation.
    n_rounds : int
    cv : int, splitter or list of (train, test) positions
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
    scores_ : pandas.Series
        The number of rounds that each variable survived.
    trace_ : pandas.DataFrame
        Each round's `n_variables` and `search_error`.
    search_error_ : float
        The lowest of those. All the samples helped to choose the variables, so it is optimistic.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 40))
    >>> CARS().fit(X, X[:, 3] - X[:, 8]).selected_.tolist()
    [3, 8]
    """

    def __init__(
        self,
        model: Any = None,
        *,
        n_rounds: int = 50,
        cv: Any = 10,
        task: str = "auto",
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.n_rounds = n_rounds
        self.cv = cv
        self.task = task
        self.random_state = random_state

    def _select(self, data: Data) -> Array:
        rounds, rng = (
            check_integer("n_rounds", self.n_rounds, 2),
            np.random.default_rng(self.random_state),
        )
        stratify = data.classes is not None
        samples = plan(MonteCarlo(rounds, test_size=0.2, stratify=stratify, random_state=rng), data)
        model = chosen_model(self.model, data, self.random_state)
        subsets = compete(model, data, samples, rng)
        errors = SubsetScorer(self.model, data, self.cv, self.random_state)(subsets)
        choice = -1 - lowest(errors[::-1])
        self.search_error_ = float(errors[choice])
        self.scores_ = pd.Series(subsets.sum(axis=0), self._variables, name="rounds survived")
        columns = {"n_variables": subsets.sum(axis=1), "search_error": errors}
        self.trace_ = pd.DataFrame(columns, pd.RangeIndex(1, rounds + 1, name="round"))
        return subsets[choice]
