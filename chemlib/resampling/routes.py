"""Which of the quicker ways to refit a model give the same result as refitting it plainly."""

from dataclasses import replace
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from chemlib._checks import Transformer

from .data import Data
from .plan import Resamples
from .steps import are_all_ours, scales_for, steps_of, treats_rows_alone, tunes_in_a_batch
from .tasks import Predictions, Task


def before_splitting(model: Any, data: Data) -> tuple[Any, Data]:
    """Apply the first steps once for all, if they treat each row alone, and return the rest."""
    steps = steps_of(model)
    while len(steps) > 1 and treats_rows_alone(steps[0]):
        data = replace(data, X=clone(steps.pop(0)).fit_transform(data.X))
        model = make_pipeline(*steps)
    return steps[0] if len(steps) == 1 else model, data


def is_one_batch(steps: list[Any], data: Data, task: Task) -> bool:
    """Whether all the fits can share one table: a batched model, autoscaled at most."""
    *head, last = steps
    shares_X = not head or (len(head) == 1 and scales_for(head[0], last))
    return shares_X and task.can_batch(last) and is_tame(last, data)


def learns_from_weights(steps: list[Any], data: Data, resamples: Resamples) -> bool:
    """Whether the first step can be fitted to rows of weights on one table, and gains by it."""
    able = getattr(steps[0], "learns_from_weights", False) and are_all_ours(steps)
    return able and 2 * resamples.smallest_training_set >= len(data) and is_tame(steps[0], data)


def needs_only_numbers(model: Any) -> bool:
    """Whether `model` takes nothing from a DataFrame but its numbers and column labels."""
    steps = steps_of(model)
    return isinstance(steps[0], Transformer) and are_all_ours(steps)


def is_tame(step: Any, data: Data) -> bool:
    """Whether sums over all the rows keep enough digits for each fit."""
    return not getattr(data.table_for(step), "has_wild_values", False)


def nests(model: Any, resamples: Resamples) -> bool:
    """Whether `model` is a tuner whose inner folds can join the outer ones in a single batch."""
    return tunes_in_a_batch(model) and resamples.counts.max() == 1


def fits_responses_apart(model: Any, data: Data, resamples: Resamples) -> bool:
    """Whether one batch can fit `model` to many responses, each as if it were the only one."""
    if data.classes is not None or data.y.ndim > 1:
        return False
    if nests(model, resamples) and not getattr(model.cv, "stratify", False):
        model = model.model
    steps = steps_of(model)
    return hasattr(steps[-1], "predict_apart") and is_one_batch(steps, data, Predictions())
