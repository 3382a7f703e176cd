"""A model that chooses its own complexity, by cross-validation inside `fit`."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import MetaEstimatorMixin, clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from chemlib._checks import Array, Estimator, Seed, check_aligned, check_choice, check_number
from chemlib._work import pieces, run

from .data import Data
from .engine import refit
from .fitting import fit
from .layout import metric_name
from .losses import UnitLosses, losses_of
from .nested import Nested, nested_predictions
from .plan import Resamples, plan
from .rules import lowest, one_standard_error, randomisation_p_values
from .splitters import Splitter
from .stages import stage_key, stages_of
from .steps import is_batched, steps_of
from .tasks import Predictions


class Trial(NamedTuple):
    """One point of the grid, with its losses at each stage from the simplest."""

    settings: list[dict[str, Any]]
    losses: UnitLosses


def _model_has(name: str) -> Callable[[Any], bool]:
    return lambda self: hasattr(getattr(self, "best_estimator_", self.model), name)


class Tuned(MetaEstimatorMixin, Estimator):
    """Choose a model's stage and grid point by cross-validation, then fit it to all the samples.

    The choice is part of `fit`, so ``cross_validate(Tuned(…), X, y)`` is nested cross-validation.
    See chapters 5 and 8.

    Parameters
    ----------
    model : estimator or Pipeline
        A staged model is tried at every stage up to its own: ``Tuned(PLS(10))`` tries 1 to 10
        components. A penalised one is tried along a path of penalties that suits the data.
    grid : dict of lists, or list of such dicts, optional
        Further parameters to try, named as for `set_params`, each listed from the simplest value.
        Naming the staged parameter here restricts it to those values, still with one fit a fold.
    cv : int, splitter or list of (train, test) positions
        A number means shuffled folds, stratified for classes.
    rule : {"min", "one_se", "randomisation"}
        Take the lowest error; the simplest within one standard error of it; or the simplest that
        a randomisation test does not find worse. With both a grid and stages, the lowest error
        picks the grid point and the rule picks its stage. Several responses are pooled, unscaled.
    significance : float
        The level of the randomisation test.
    n_jobs : int, optional
    random_state : int, Generator or None

    Attributes
    ----------
    best_params_ : dict
    best_estimator_ : estimator
        The chosen model, fitted to all the samples.
    search_error_ : float
        The cross-validated error of the choice. The search minimised it, so it is optimistic.
    results_ : pandas.DataFrame
        Every candidate's parameters, `error` and `std_error`.
    curve_, curve_std_error_ : pandas.Series
        The errors among which the rule chose, and their standard errors.
    p_values_ : pandas.Series
        The randomisation test's p-value for each of those against the best.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> from chemlib.models import PLS
    >>> from chemlib.resampling import LeaveOneOut
    >>> gasoline = load_gasoline()
    >>> Tuned(PLS(10), cv=LeaveOneOut()).fit(gasoline.X, gasoline.y).best_params_
    {'n_components': 7}
    """

    def __init__(
        self,
        model: Any,
        grid: Any = None,
        *,
        cv: Any = 10,
        rule: str = "min",
        significance: float = 0.05,
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.grid = grid
        self.cv = cv
        self.rule = rule
        self.significance = significance
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose and fit. Samples with the same label in `groups` are never split apart."""
        if not hasattr(self.model, "predict"):
            raise ValueError("Tuned needs predictions: put this step in a Pipeline with a model.")
        data = Data.of(self.model, X, y, groups)
        resamples, points = plan(self.cv, data, self.random_state), self._grid_points()
        inner_jobs = self.n_jobs if len(points) == 1 else 1
        work = partial(_try, self.model, data, resamples, inner_jobs)
        self._trials, self._metric = run(work, points, self.n_jobs, "Tuning"), metric_name(data)

        self._finalists = _finalists(self._trials)
        choice = self._choose(self._finalists.losses)
        self.best_params_ = self._finalists.settings[choice]
        self.search_error_ = float(self._finalists.losses.error[choice])
        best = _with(self.model, self.best_params_)
        self.best_estimator_ = fit(best, X, y, groups=data.groups)
        self._remember_columns(X, data.X.shape[1] if data.X.ndim > 1 else 1)
        if data.classes is not None:
            self.classes_ = data.classes
        return self

    def predict(self, X: Any) -> Array:
        """Predict with the chosen model."""
        return self._fitted_for(X).predict(X)

    @available_if(_model_has("predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """The chosen model's probability of each class."""
        return self._fitted_for(X).predict_proba(X)

    @available_if(_model_has("decision_function"))
    def decision_function(self, X: Any) -> Array:
        """The chosen model's score for each class."""
        return self._fitted_for(X).decision_function(X)

    def score(self, X: Any, y: Any) -> float:
        """The chosen model's own score: R², or the fraction classified correctly."""
        check_aligned(X=X, y=y)
        return self._fitted_for(X).score(X, y)

    @property
    def only_picks_a_stage(self) -> bool:
        counted = is_batched(self.model) and not hasattr(self.model, "candidate_stages")
        own_folds = isinstance(self.cv, Integral | Splitter)
        return counted and own_folds and not self.grid and stage_key(self.model) is not None

    def predict_nested(
        self, data: Data, outer: Resamples, n_jobs: int | None, apart: bool = False
    ) -> Nested:
        """What fits to each of the `outer` splits would predict and choose, in far fewer calls."""
        stages = _simplest_first(stages_of(self.model, data), self.model)
        task = Predictions(stages, apart=apart)
        work = partial(nested_predictions, self.model, task, self._inner_plan, self._choose, data)
        n_inner = self.cv if isinstance(self.cv, Integral) else len(self._inner_plan(data))
        each = len(data) * (int(n_inner) + 3 * len(stages) * data.Y.shape[1])
        parts = [outer[piece] for piece in pieces(len(outer), 2 * each)]
        return Nested(*map(np.vstack, zip(*run(work, parts, n_jobs, "Refitting"), strict=True)))

    @property
    def coef_(self) -> Array:
        return self.best_estimator_.coef_

    @property
    def intercept_(self) -> Any:
        return self.best_estimator_.intercept_

    @property
    def results_(self) -> pd.DataFrame:
        tables = (
            pd.DataFrame(settings).assign(error=losses.error, std_error=losses.std_error)
            for settings, losses in self._trials
        )
        return pd.concat(tables, ignore_index=True)

    @property
    def curve_(self) -> pd.Series:
        return self._along_curve(self._finalists.losses.error, self._metric)

    @property
    def curve_std_error_(self) -> pd.Series:
        return self._along_curve(self._finalists.losses.std_error, "standard error")

    @property
    def p_values_(self) -> pd.Series:
        return self._along_curve(self._p_values(self._finalists.losses), "p-value")

    def _inner_plan(self, data: Data) -> Resamples:
        """The folds that a clone would draw: a Generator starts afresh for each outer split."""
        return plan(deepcopy(self.cv), data, deepcopy(self.random_state))

    def _along_curve(self, values: Array, name: str) -> pd.Series:
        table = pd.DataFrame(self._finalists.settings, dtype=object).fillna("None").infer_objects()
        varying = [key for key in table if table[key].astype(str).nunique() > 1] or list(table)
        return pd.Series(values, table.set_index(varying).index, name=name)

    def _grid_points(self) -> list[dict[str, Any]]:
        """The grid's points, each with all its values of the staged parameter as one array."""
        key, grid = stage_key(self.model), self.grid or {}
        if key is None and not grid:
            raise ValueError(
                f"There is nothing to tune: {type(steps_of(self.model)[-1]).__name__} has no "
                "stages, so give a grid of parameters."
            )
        grids = [dict(part) for part in ParameterGrid(grid).param_grid]
        for part in grids:
            if key in part and not any(str(key).startswith(f"{name}__") for name in part):
                part[key] = [np.asarray(part[key])]
        return list(ParameterGrid(grids))

    def _choose(self, losses: UnitLosses) -> int:
        if check_choice("rule", self.rule, ["min", "one_se", "randomisation"]) == "min":
            return lowest(losses.error)
        if self.rule == "one_se":
            return one_standard_error(losses)
        level = check_number("significance", self.significance, 0, 0.5, strict=True)
        return int(np.argmax(self._p_values(losses) > level))

    def _p_values(self, losses: UnitLosses) -> Array:
        return randomisation_p_values(losses, np.random.default_rng(deepcopy(self.random_state)))

    def _fitted_for(self, X: Any) -> Any:
        self._check_columns(X)
        return self.best_estimator_

    def __sklearn_tags__(self) -> Any:
        tags = deepcopy(get_tags(self.model))
        tags.transformer_tags, tags.array_api_support = None, False
        return tags


def _try(
    model: Any, data: Data, resamples: Resamples, n_jobs: int | None, point: dict[str, Any]
) -> Trial:
    """Cross-validate one point of the grid at all its stages."""
    fixed = {k: v for k, v in point.items() if not (k == stage_key(model) and np.ndim(v))}
    model = _with(model, fixed) if fixed else model
    listed = point.get(str(stage_key(model)))  # asked anew, since the point may swap the last step
    stages = stages_of(model, data, for_tuning=True) if listed is None else np.unique(listed)
    if stages is None:
        settings = [fixed]
    else:
        stages = _simplest_first(stages, model)
        settings = [fixed | {str(stage_key(model)): stage} for stage in stages.tolist()]
    (predictions,) = refit(model, data, resamples, Predictions(stages), n_jobs=n_jobs)
    losses = losses_of(predictions[0], data, resamples.rows).mean(axis=-1)
    return Trial(settings, UnitLosses.of(losses, data, resamples.rows))


def _simplest_first(stages: Any, model: Any) -> Array:
    descending = getattr(steps_of(model)[-1], "larger_is_simpler", False)
    return np.sort(stages)[::-1] if descending else np.sort(stages)


def _finalists(trials: list[Trial]) -> Trial:
    """What the rule chooses among: the stages of the best grid point or, with none, the grid."""
    if any(len(trial.settings) > 1 for trial in trials):
        return trials[lowest(np.array([trial.losses.error.min() for trial in trials]))]
    totals = np.hstack([trial.losses.totals for trial in trials])
    return Trial([trial.settings[0] for trial in trials], replace(trials[0].losses, totals=totals))


def _with(model: Any, settings: dict[str, Any]) -> Any:
    return clone(model).set_params(**clone(settings, safe=False))
