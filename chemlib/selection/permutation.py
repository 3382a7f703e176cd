"""How much a model's held-out error rises when a variable is scrambled."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from chemlib._checks import Array, Seed, as_matrix, check_integer, is_unchanged
from chemlib._work import pieces, run
from chemlib.models.linear import LinearModel
from chemlib.resampling import Bootstrap, fit
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.losses import as_error, losses_of
from chemlib.resampling.plan import plan
from chemlib.resampling.steps import chosen_steps
from chemlib.resampling.tasks import Fits
from chemlib.trees.bagging import Bagging


def permutation_importance(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    block: int = 1,
    n_repeats: int = 10,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> pd.DataFrame:
    """The rise in held-out error when a variable takes its values from other samples.

    It measures what this model relies on, which is not the same as what carries information: a
    wavelength matters little if its neighbours can stand in for it. So scramble blocks of them.
    See chapter 22.

    Parameters
    ----------
    model : estimator or Pipeline
    X, y : array-like
    cv : int, splitter, list of (train, test) positions, "oob" or "prefit"
        Where the held-out samples come from. "oob" uses the out-of-bag samples of each member of a
        bagged model or forest, and for any other model those of 25 bootstrap fits. "prefit" takes
        `model` as already fitted, and `X` and `y` as a test set.
    block : int
        How many neighbouring columns are scrambled together.
    n_repeats : int
    groups : array-like, optional
    n_jobs : int, optional
    random_state : int, Generator or None

    Returns
    -------
    pandas.DataFrame
        A row for each variable, with its `importance` (the rise in RMSE or error rate; the same
        throughout a block), its `std` over the repeats, and its `block`.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> from chemlib.models import PLS
    >>> gasoline = load_gasoline()
    >>> table = permutation_importance(PLS(3), gasoline.X, gasoline.y, block=25)
    >>> int(table["importance"].idxmax())
    1200
    """
    data, rng = Data.of(model, X, y, groups), np.random.default_rng(random_state)
    if data.X.ndim != 2:
        raise ValueError("Permutation importance needs a table of samples by variables.")
    blocks = np.arange(data.X.shape[1]) // check_integer("block", block)
    repeats = range(check_integer("n_repeats", n_repeats))
    jobs = [
        (fitted, rows, np.array([rng.permutation(len(data))[rows] for _ in repeats]))
        for fitted, rows in _held_out_fits(model, data, cv, n_jobs, random_state)
        if len(rows)
    ]
    totals = run(partial(_scrambled_losses, data, blocks), jobs, n_jobs, "Scrambling")
    errors = as_error(np.sum(totals, axis=0) / sum(len(rows) for _, rows, _ in jobs), data)
    rises = errors[:, :-1] - errors[:, -1:]
    columns = {"importance": rises.mean(axis=0)[blocks], "std": rises.std(axis=0)[blocks]}
    return pd.DataFrame(columns | {"block": blocks}, data.variables)


def _held_out_fits(
    model: Any, data: Data, cv: Any, n_jobs: int | None, random_state: Seed
) -> list[tuple[Any, Array]]:
    """Fitted models, each with the rows that it has not seen."""
    if isinstance(cv, str) and cv == "prefit":
        return [(model, np.arange(len(data)))]
    if isinstance(cv, str) and cv == "oob":
        if isinstance(model, Bagging):
            bag = fit(clone(model), data.X, data.target, groups=data.groups)
            return list(zip(bag.estimators_, map(np.flatnonzero, bag.in_bag_ == 0), strict=True))
        cv = Bootstrap(25, random_state=random_state)
    resamples = plan(cv, data, random_state)
    fits = refit(model, data, resamples, Fits(), n_jobs=n_jobs)[0][0]
    return list(zip(fits, map(np.flatnonzero, resamples.held_out), strict=True))


def _scrambled_losses(data: Data, blocks: Array, job: tuple[Any, Array, Array]) -> Array:
    """The total loss in each repeat (row) with each block (column) scrambled, and with none."""
    fitted, rows, donors = job
    numbers = np.arange(blocks[-1] + 2)  # the last is no block's number

    def total(predictions: Array) -> Array:
        predictions = np.reshape(predictions, (-1, len(rows), 1, data.y[0].size))
        if data.classes is not None:  # a prefit model may name a class that these samples lack
            predictions = (
                pd.Index(data.classes).get_indexer(predictions.ravel()).reshape(predictions.shape)
            )
        return losses_of(predictions, data, rows).mean(axis=3).sum(axis=(1, 2))

    steps = chosen_steps(fitted)  # a model comes before its tuners
    linear, tuners_only = steps[0], all(hasattr(step, "best_estimator_") for step in steps[1:])
    is_linear = tuners_only and type(linear).predict is LinearModel.predict
    if is_linear and all(is_unchanged(step, "predict") for step in steps):
        # Each block adds its own change to the predictions.
        X, b = as_matrix(data.X), linear.coef_.reshape(-1, len(blocks)).T
        before, starts = fitted.predict(data.rows_of_X(rows)), np.searchsorted(blocks, numbers[:-1])
        changes = (
            np.add.reduceat((X[d] - X[rows]).T[..., None] * b[:, None], starts) for d in donors
        )
        before = before.reshape(len(rows), -1)
        return np.array([np.append(total(before + change), total(before)) for change in changes])

    masks = (
        blocks == numbers[part, None] for part in pieces(len(numbers), 3 * len(rows) * len(blocks))
    )
    by_mask = [
        [total(fitted.predict(_mixed(data, rows, d, mask))) for d in donors] for mask in masks
    ]
    return np.hstack(by_mask)


def _mixed(data: Data, rows: Array, donors: Array, masks: Array) -> Any:
    """A copy of the `rows` for each mask, with the masked columns taken from the `donors`."""
    if isinstance(data.X, pd.DataFrame) and not (data.X.dtypes == np.float64).all():
        own, other = (
            data.rows_of_X(np.tile(r, len(masks))).reset_index(drop=True) for r in (rows, donors)
        )
        return own.mask(masks.repeat(len(rows), axis=0), other)
    X = np.asarray(data.X)
    mixed = np.where(masks[:, None], X[donors], X[rows]).reshape(-1, X.shape[1])
    return (
        pd.DataFrame(mixed, columns=data.X.columns, copy=False)
        if isinstance(data.X, pd.DataFrame)
        else mixed
    )
