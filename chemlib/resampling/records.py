"""Refit a model, and keep what each fit predicted and chose, but not the fits themselves."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from chemlib._checks import Array

from .data import Data
from .engine import refit
from .plan import Resamples
from .routes import before_splitting, nests
from .stages import stage_key
from .steps import chosen_steps, masks_of, supports_from
from .tasks import Fits, predictions_of


class Records(NamedTuple):
    """What the fits to some resamples did."""

    predictions: Array  # (held-out rows, 1, m)
    choices: list[dict[str, Any]]  # the `choices_of` each fit
    supports: Array | None  # the variables that each fit kept, if the model selects


def record(model: Any, data: Data, resamples: Resamples, n_jobs: int | None = None) -> Records:
    """Fit `model` to each resample, and look inside each fit."""
    model, prepared = before_splitting(model, data)
    if nests(model, resamples):
        predictions, stages, errors = model.predict_nested(prepared, resamples, n_jobs)
        pairs = zip(stages.ravel().tolist(), errors.ravel().tolist(), strict=True)
        name = str(stage_key(model.model))
        return Records(predictions[:, None], [{name: a, "search_error": e} for a, e in pairs], None)
    task = Fits(read=partial(_read, data.classes))
    predictions, choices, masks = zip(
        *refit(model, prepared, resamples, task, n_jobs=n_jobs)[0][0], strict=True
    )
    predictions = np.concatenate([part for part in predictions if part is not None])
    return Records(predictions, list(choices), supports_from(masks, len(data.variables)))


def choices_of(fitted: Any) -> dict[str, Any]:
    """The parameters that a fitted model tuned, and the error that its last search reported."""
    steps = chosen_steps(fitted)
    choices = {k: v for step in steps for k, v in getattr(step, "best_params_", {}).items()}
    searches = [step.search_error_ for step in steps if hasattr(step, "search_error_")]
    return choices | ({"search_error": searches[-1]} if searches else {})


def _read(classes: Array | None, fitted: Any, X: Any) -> tuple[Array | None, Any, Any]:
    predictions = predictions_of([fitted.predict(X)], classes) if X.shape[0] else None
    return predictions, choices_of(fitted), masks_of(fitted)
