"""Nested cross-validation in one batch: every inner fold is just one more row of weights."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from chemlib._checks import Array

from .data import Data
from .engine import refit
from .losses import UnitLosses, losses_of
from .plan import Resamples
from .tasks import Predictions


class Nested(NamedTuple):
    """What the outer fits did. The last two have a column for each response that is tuned apart."""

    predictions: Array  # (held-out rows, m)
    stages: Array  # a row for each outer fit, as has the next
    search_errors: Array


def nested_predictions(
    model: Any,
    task: Predictions,
    inner_plan: Callable[[Data], Resamples],
    choose: Callable[[UnitLosses], int],
    data: Data,
    outer: Resamples,
) -> Nested:
    """Each outer fit's held-out predictions, at the stage that its own inner folds choose."""
    without_X = replace(data, X=np.empty((len(data), 0)))
    inner = [_among_all(inner_plan(without_X.resample(row)), row > 0) for row in outer.counts]
    everything = Resamples(
        *(np.vstack([getattr(r, name) for r in (*inner, outer)]) for name in ("counts", "held_out"))
    )
    (predictions,) = refit(model, data, everything, task)
    *by_inner, final = np.split(predictions[0], np.cumsum([len(r.rows) for r in inner]))

    choices = np.empty((len(outer), final.shape[-1] if task.apart else 1), int)
    errors = np.empty(choices.shape)
    for k, (found, splits) in enumerate(zip(by_inner, inner, strict=True)):
        losses = losses_of(found, data, splits.rows)
        losses = losses if task.apart else losses.mean(axis=-1, keepdims=True)
        by_unit = UnitLosses.of(losses, data, splits.rows)
        for j, curve in enumerate(by_unit.error.T):
            choices[k, j] = choose(
                replace(by_unit, totals=by_unit.totals[..., j], counts=by_unit.counts[..., 0])
            )
            errors[k, j] = curve[choices[k, j]]
    chosen = np.take_along_axis(final, choices[outer.splits, None], axis=1)[:, 0]
    return Nested(chosen, np.asarray(task.stages)[choices], errors)


def _among_all(splits: Resamples, training: Array) -> Resamples:
    """Splits of one training set, as splits of all the samples in which the rest play no part."""
    counts = np.zeros((len(splits), len(training)), splits.counts.dtype)
    held_out = np.zeros(counts.shape, bool)
    counts[:, training], held_out[:, training] = splits.counts, splits.held_out
    return Resamples(counts, held_out)
