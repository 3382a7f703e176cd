"""Repeated double cross-validation: an honest error, and what the inner loops chose."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed

from .data import Data
from .layout import by_response, by_sample, means_by_label
from .losses import UnitLosses, as_error, losses_of
from .plan import plan
from .records import record


@dataclass(frozen=True, repr=False, eq=False)
class DoubleCrossValidation:
    """What `double_cross_validate` found.

    Attributes
    ----------
    error, std_error : float
        Of all the outer predictions, as in `cross_validate`.
    repeat_errors : ndarray
        The error in each repeat. Their spread is only that of the splitting, not of the sampling.
    predictions : array or pandas object
        A column for each repeat.
    choices : pandas.DataFrame
        A row for each outer fit: the parameters that were tuned, the `search_error` that the last
        inner search reported for them, and `n_variables` if there is a selector.
    selection_frequency : pandas.Series or None
        The share of the outer fits that kept each variable.
    supports : ndarray of bool or None
        The variables (columns) that each outer fit (row) kept.
    """

    error: Any
    std_error: Any
    repeat_errors: Array
    predictions: Any
    choices: pd.DataFrame
    selection_frequency: pd.Series | None
    supports: Array | None

    def __repr__(self) -> str:
        errors = ", ".join(f"{error:.3g}" for error in np.atleast_1d(self.error))
        sizes = f"{len(self.repeat_errors)} repeats, {len(self.choices)} outer fits"
        return f"DoubleCrossValidation(error {errors}; {sizes})"


def double_cross_validate(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    n_repeats: int = 20,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> DoubleCrossValidation:
    """Cross-validate a model that tunes or selects, many times, and record what it chose.

    The error is that of ``cross_validate`` with repeated folds. What this adds is a look inside
    each outer fit, which shows how stable the choices are. See chapter 8.

    Parameters
    ----------
    model : estimator or Pipeline
        Its `Tuned` or selector steps are the inner loop.
    X, y : array-like
    cv : int or splitter
        The outer loop.
    n_repeats : int
        How often to shuffle the outer folds, when `cv` is a number.
    groups : array-like, optional
        Samples with the same label are never on both sides of a split, outer or inner.
    n_jobs : int, optional
    random_state : int, Generator or None

    Returns
    -------
    DoubleCrossValidation

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> from chemlib.models import PLS
    >>> from chemlib.resampling import Tuned
    >>> gasoline = load_gasoline()
    >>> result = double_cross_validate(Tuned(PLS(10)), gasoline.X, gasoline.y, n_repeats=4)
    >>> list(result.choices), result.predictions.shape
    (['n_components', 'search_error'], (60, 4))
    """
    data = Data.of(model, X, y, groups)
    resamples = plan(cv, data, random_state, n_repeats)
    predictions, chosen, supports = record(model, data, resamples, n_jobs)
    losses = losses_of(predictions, data, resamples.rows)[:, 0]
    by_unit = UnitLosses.of(losses, data, resamples.rows)

    # A sample's first prediction belongs to the first repeat, its second to the second, and so on.
    repeat = (resamples.held_out.cumsum(axis=0) - 1)[resamples.held_out]
    by_repeat = as_error(means_by_label(losses, repeat, repeat.max() + 1), data)
    choices = pd.DataFrame(chosen).rename_axis("split")
    return DoubleCrossValidation(
        error=by_response(by_unit.error, data),
        std_error=by_response(by_unit.std_error, data),
        repeat_errors=by_repeat.reshape(-1, *data.y.shape[1:]),
        predictions=by_sample(predictions[:, 0], data, resamples),
        choices=choices if supports is None else choices.assign(n_variables=supports.sum(axis=1)),
        selection_frequency=None
        if supports is None
        else pd.Series(supports.mean(0), data.variables),
        supports=supports,
    )
