"""The one function through which every resampling method refits a model."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from chemlib._checks import Array, as_matrix, check_complete
from chemlib._work import pieces, run

from .data import Data
from .plan import Resamples
from .routes import before_splitting, is_one_batch, learns_from_weights, needs_only_numbers, nests
from .stages import at_stage
from .steps import steps_of
from .tasks import Fits, Predictions, Results, Task
from .workers import fit_batch, fit_first_to_weights, fit_one


def refit(
    model: Any,
    data: Data,
    resamples: Resamples,
    task: Task,
    *,
    subsets: Array | None = None,
    n_jobs: int | None = None,
) -> Results:
    """Fit `model` to each resample, for each row of the mask `subsets`, and carry out `task`.

    A model with a batched fit does many at once. Any other is cloned and fitted to each in turn.
    """
    if subsets is None and not isinstance(task, Fits):
        model, data = before_splitting(model, data)
    steps = [model] if isinstance(task, Fits) else steps_of(model)
    with _locating_bad_cells(data):
        only_predicts = isinstance(task, Predictions) and not task.probabilities
        if only_predicts and subsets is None and nests(model, resamples):
            nested = model.predict_nested(data, resamples, n_jobs, task.apart)
            return (nested.predictions[None, :, None],)
        if task.can_batch(steps[-1]):
            _check_stages(steps[-1], task.stages, resamples.smallest_training_set)
        if is_one_batch(steps, data, task):
            columns, splits = _pieces(steps[-1], data, resamples, task, subsets)
            n_fits = len(resamples if subsets is None else splits[0])  # that share a table
            work = partial(fit_batch, steps[-1], data, task, scale=len(steps) > 1, n_fits=n_fits)
        else:
            columns = [None] if subsets is None else list(subsets)
            splits = [resamples[k : k + 1] for k in range(len(resamples))]
            if isinstance(task, Predictions):
                splits = [split for split in splits if split.held_out.any()]
            if subsets is None and needs_only_numbers(model):
                data = data.as_numbers()
            shares = subsets is None and learns_from_weights(steps, data, resamples)
            work = partial(fit_first_to_weights if shares else fit_one, steps, data, task)
        done = run(work, list(product(columns, splits)), n_jobs, "Refitting")
    by_subset = [_join(done[i : i + len(splits)], 1) for i in range(0, len(done), len(splits))]
    return _join(by_subset, 0)


def _pieces(
    step: Any, data: Data, resamples: Resamples, task: Task, subsets: Array | None
) -> tuple[list[Any], list[Resamples]]:
    """Cut the subsets and the resamples so that each batch stays within the memory budget."""
    n, p = len(data), len(data.variables)
    if subsets is not None:
        p = int(np.count_nonzero(subsets, axis=1).max())
    n_held_out = int(np.count_nonzero(resamples.held_out, axis=1).max())
    outputs = data.Y.shape[1] * (1 if task.stages is None else len(task.stages))
    each = step.numbers_per_fit(n, p, n_held_out) + outputs * (p + 3 * n_held_out)
    if task.apart:
        each += data.Y.shape[1] * step.numbers_per_response(n, p)
    splits = [resamples[piece] for piece in pieces(len(resamples), each)]
    if subsets is None:
        return [None], splits
    each_subset = each * len(splits[0]) + 2 * n * p
    return [subsets[piece] for piece in pieces(len(subsets), each_subset)], splits


def _check_stages(step: Any, stages: Array | None, n_samples: int) -> None:
    ends = [step] if stages is None else [at_stage(step, s) for s in (stages.max(), stages.min())]
    for end in ends:
        end.check_training_size(n_samples)


def _join(results: list[Results], axis: int) -> Results:
    if len(results) == 1:
        return results[0]
    return tuple(np.concatenate(parts, axis) for parts in zip(*results, strict=True))


@contextmanager
def _locating_bad_cells(data: Data) -> Iterator[None]:
    """Some models accept gaps or text. If one does not, name the cell in X, not in a fold of it."""
    try:
        yield
    except (TypeError, ValueError) as error:
        if any(word in str(error) for word in ("NaN", "NAType", "infinity")):
            check_complete(data.X, "X")
        if "could not convert string" in str(error) or "contains text" in str(error):
            as_matrix(data.X)
        raise
