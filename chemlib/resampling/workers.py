"""One piece of a refitting job: a batch of fits, or a single one."""

from dataclasses import replace
from functools import partial
from operator import methodcaller
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone

from chemlib._checks import Array, column_labels, with_labels
from chemlib.models.batch import Batch
from chemlib.models.table import padded_positions

from .data import Data
from .fitting import fit, fit_step
from .plan import Resamples
from .routes import is_tame
from .tasks import Results, Task

Job = tuple[Array | None, Resamples]  # masks of the variables to use, and the splits


def fit_batch(
    step: Any, data: Data, task: Any, job: Job, scale: bool = False, n_fits: int = 1
) -> Results:
    """Fit a batched model to every subset and split of `job` at once."""
    subsets, resamples = job
    table = data.table_for(step) if subsets is None else data.table_for(step).select(subsets)
    held_out, real = padded_positions(resamples.held_out)
    batch = Batch(table, resamples.counts[:, None].astype(float), held_out, scale, n_fits)
    return task.from_batch(step, batch, real, data)


def fit_one(steps: list[Any], data: Data, task: Task, job: Job) -> Results:
    """Fit copies of the `steps` to the one subset and split of `job`."""
    subset, split = job
    data = data if subset is None else data.with_columns(subset)
    training, X_new = data.resample(split.counts[0]), data.rows_of_X(split.rows)
    X, y, groups = training.X, training.target, training.groups
    head, last = list(map(clone, steps[:-1])), steps[-1]
    for step in head:
        X = fit_step(step, X, y, groups, transform=True, task=last)
        X_new = step.transform(X_new) if len(split.rows) else None

    # A batch of one gives every stage, and skips what only `fit` keeps.
    if task.can_batch(last) and not issparse(X):
        y_both = np.concatenate([training.y, data.y[split.rows]])
        both, is_new = replace(data, X=_stack(X, X_new), y=y_both), np.arange(len(y_both)) >= len(y)
        if is_tame(last, both):
            only = Resamples(~is_new[None], is_new[None])
            return task.through(head, fit_batch(last, both, task, (None, only)))
    fitting = partial(fit, X=X, y=y, groups=groups)
    return task.through(head, task.from_fit(clone(last), fitting, X_new, data))


def fit_first_to_weights(steps: list[Any], data: Data, task: Task, job: Job) -> Results:
    """The same, but the first step copies no rows, and shares cross-products with other splits."""
    _, split = job
    first, batch = clone(steps[0]), Batch(data.table_for(steps[0]), split.counts[:, None] * 1.0)
    if len(steps) == 1:
        fitting = methodcaller("fit_weighted", batch)
        return task.from_fit(first, fitting, data.rows_of_X(split.rows), data)
    scores = replace(data, X=first.fit_weighted(batch).x_scores_)
    return task.through([first], fit_one(steps[1:], scores, task, job))


def _stack(X: Any, X_new: Any) -> Any:
    parts = [part for part in (X, X_new) if part is not None]
    if isinstance(X, pd.DataFrame):
        return pd.concat(parts)
    return with_labels(np.vstack(parts), column_labels(X))
