"""Run the checks."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from chemlib._checks import Seed, check_integer
from chemlib.resampling import fit
from chemlib.resampling.data import Data
from chemlib.resampling.losses import as_error, losses_of
from chemlib.resampling.plan import plan
from chemlib.resampling.records import choices_of, record
from chemlib.resampling.tasks import predictions_of

from ..permutation import against_shuffles
from . import of_data, of_model
from .report import Audit

FEWEST_SAMPLES = 10


def audit(
    model: Any,
    X: Any,
    y: Any,
    groups: Any = None,
    *,
    cv: Any = 10,
    n_permutations: int = 39,
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> Audit:
    """Check a model and its data for the usual causes of an optimistic error. See chapter 27.

    Give it the raw data and the whole procedure: a choice made before this call is invisible to
    it. It costs about ``cv * (n_permutations + 2)`` fits. The checks, and when each warns:

    ============ ===================================================================================
    skill        The nested error is within one standard error of predicting the mean, or worse.
    chance       A permutation test gives p > 0.05.
    duplicates   Identical rows of X are in different groups.
    replicates   A tenth of the rows form tight sets, three or more, that span groups.
    batches      The error is clearly over 1.3 times that of random folds when whole groups are left
                 out or, without groups, probable replicates or blocks of adjacent rows.
    giveaway     One to three columns each explain over 99.8% of the response, or separate the
                 classes, and no other comes near.
    outliers     A held-out residual, T² or Q lies over five robust standard deviations out.
    stability    The variables selected in the folds agree with an index below 0.4.
    ============ ===================================================================================

    Parameters
    ----------
    model : estimator or Pipeline
        It is not changed, and need not be fitted.
    X, y : array-like
        At least ten samples. Several responses are pooled, unscaled.
    groups : array-like, optional
        Labels of the rows that are not independent: replicates, batches, producers.
    cv : int or splitter
        The outer folds. They must hold out each sample once.
    n_permutations : int
        At least 19, or no p-value could reach 0.05.
    n_jobs : int, optional
    random_state : int, Generator or None

    Returns
    -------
    Audit

    Examples
    --------
    >>> from chemlib.datasets import load_tecator
    >>> from chemlib.models import PLS
    >>> meat = load_tecator()
    >>> audit(PLS(10), meat.X, meat.y)["duplicates"].evidence["extra copies"]
    22
    """
    data = Data.of(model, X, y, groups)
    check_integer("n_permutations", n_permutations, 19)
    if len(data) < FEWEST_SAMPLES or (data.y == data.y[0]).all():
        raise ValueError(
            f"An audit needs at least {FEWEST_SAMPLES} samples, and a response that varies."
        )
    resamples = plan(cv, data, random_state)
    if (np.count_nonzero(resamples.held_out, axis=0) != 1).any():
        raise ValueError("An audit needs a cv that holds out each sample exactly once.")
    records = record(model, data, resamples, n_jobs)
    nested = of_model.losses_by_sample(records.predictions, data, resamples.rows)
    final = fit(clone(model), data.X, data.target, groups=data.groups)
    fitted = predictions_of([final.predict(data.X)], data.classes)
    # A guess made fold by fold is too easy to beat, since it leans away from what is held out.
    if data.classes is None:
        baseline = ((data.Y - data.Y.mean(axis=0)) ** 2).mean(axis=1)
    else:
        baseline = 1.0 * (data.y != np.bincount(data.y).argmax())
    errors = {
        "apparent": as_error(losses_of(fitted, data, np.arange(len(data))).mean(), data),
        "tuned": choices_of(final).get("search_error"),
        "nested": as_error(nested.mean(), data),
        "baseline": as_error(baseline.mean(), data),
    }

    table = of_data.as_table(data)
    numbers, copies = of_data.numbers_in(table), of_data.copies_in(table)
    replicates, suspected = of_data.replicates(table, numbers, copies, data)
    options: dict[str, Any] = {"count": n_permutations, "n_jobs": n_jobs, "seed": random_state}
    test = against_shuffles(model, data, cv, resamples, error=errors["nested"], **options)
    findings = (
        of_model.skill(nested, baseline, data),
        of_model.chance(test),
        of_data.duplicates(table, copies, data),
        replicates,
        of_model.dependence(model, data, nested, suspected, len(resamples), n_jobs, random_state),
        of_data.giveaway(table, data),
        of_model.outliers(numbers, nested, data, table.index),
        of_model.stability(records.supports, data.variables),
    )
    grouping = "no groups" if data.groups is None else f"{data.groups.max() + 1} groups"
    return Audit(
        model=" ".join(repr(model).split()),
        data=f"{len(data)} samples, {table.shape[1]} variables, {grouping}, {len(resamples)} folds",
        metric="RMSE" if data.classes is None else "Error rate",
        errors=pd.Series(errors, dtype=float).dropna(),
        findings=findings,
    )
