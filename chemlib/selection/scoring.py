"""The cross-validated error of subsets of variables, which every wrapper search minimises."""

from copy import copy
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from chemlib._checks import Array, Seed, as_matrix
from chemlib.models import PLS, PLSDA
from chemlib.resampling import Tuned, fit
from chemlib.resampling.data import Data
from chemlib.resampling.losses import held_out_errors
from chemlib.resampling.plan import Resamples, plan
from chemlib.resampling.stages import stages_of
from chemlib.resampling.steps import is_batched

MOST_COMPONENTS = 10


def default_pls(data: Data, resamples: Resamples) -> PLS | PLSDA:
    """PLS, or PLS-DA, with up to ten components: fewer if samples or variables are few."""
    most = min(
        MOST_COMPONENTS, resamples.smallest_training_set - 1, len(data) // 2 - 1, data.X.shape[1]
    )
    return (PLS if data.classes is None else PLSDA)(max(most, 1))


def fitted_model(model: Any, data: Data, random_state: Seed = 0, cv: Any = 10) -> Any:
    """A fitted copy of `model`, or of what it chose if it is a tuner. By default, tuned PLS."""
    if model is None:
        resamples = plan(cv, data, random_state)
        model = Tuned(default_pls(data, resamples), cv=resamples)
    fitted = fit(clone(model), data.X, data.target, groups=data.groups)
    return getattr(fitted, "best_estimator_", fitted)


def chosen_model(model: Any, data: Data, random_state: Seed = 0, cv: Any = 10) -> Any:
    """The same, unfitted. A batched model has nothing to choose, and is spared the fit."""
    return model if is_batched(model) else clone(fitted_model(model, data, random_state, cv))


class SubsetScorer:
    """Scores many subsets in one call, always on the same folds, and none of them twice.

    A staged model is scored at its best stage, so PLS chooses its components for each subset.
    """

    def __init__(
        self, model: Any, data: Data, cv: Any, random_state: Seed = 0, n_jobs: int | None = None
    ) -> None:
        self.data, self.resamples, self.n_jobs = data, plan(cv, data, random_state), n_jobs
        self.model = default_pls(data, self.resamples) if model is None else model
        self.stages = stages_of(self.model, data)
        self._negligible = 1e-10 * data.y.std() if data.classes is None else 0.0
        self._known: dict[bytes, tuple[float, int]] = {}

    def __call__(self, subsets: Array) -> Array:
        """The error of each row of a mask."""
        keys = subset_keys(subsets)
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if new:
            unscored, options = (
                subsets[list(new.values())],
                (self.data, self.resamples, self.stages),
            )
            errors = held_out_errors(self.model, *options, subsets=unscored, n_jobs=self.n_jobs)
            # Rounding error depends on what else was in the batch, and must not decide a tie.
            fractions, powers = np.frexp(np.maximum(errors, self._negligible))
            errors = np.ldexp(fractions.round(10), powers)
            self._known |= zip(new, zip(errors.min(1), errors.argmin(1), strict=True), strict=True)
        return np.array([self._known[key][0] for key in keys])

    def within(self, columns: Array) -> Self:
        """The same scorer, for masks over only these `columns`."""
        narrower = copy(self)
        narrower.data, narrower._known = self.data.with_columns(columns), {}
        return narrower

    def best_stage(self, subset: Array) -> Any:
        """The stage at which a subset scores best, or None if the model has no stages."""
        self(subset[None])
        position = self._known[subset_keys(subset[None])[0]][1]
        return None if self.stages is None else self.stages[position].item()


def subset_errors(
    model: Any,
    X: Any,
    y: Any,
    subsets: Any,
    *,
    cv: Any = 10,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> Array:
    """Cross-validate `model` on many subsets of the variables at once, all on the same folds.

    A staged model is scored at its best stage. The lowest of these errors is a search error, and so
    optimistic. See chapter 23.

    Parameters
    ----------
    model : estimator or Pipeline
    X, y : array-like
    subsets : array-like of bool, of shape (subsets, p)
        A row for each subset, with at least one variable in it.
    cv, groups, n_jobs, random_state
        As for `cross_validate`.

    Examples
    --------
    >>> from chemlib.datasets import load_wine
    >>> from chemlib.models import LDA
    >>> wine = load_wine()
    >>> alone = subset_errors(LDA(), wine.X, wine.y, np.eye(13, dtype=bool))
    >>> wine.X.columns[alone.argmin()]
    'flavanoids'
    """
    data, masks = Data.of(model, X, y, groups), as_matrix(subsets, "subsets")
    if masks.shape[1] != len(data.variables) or not np.isin(masks, (0, 1)).all():
        raise ValueError(
            f"subsets must have a True or False for all {len(data.variables)} variables."
        )
    if not masks.any(axis=1).all():
        raise ValueError(f"Subset {masks.any(axis=1).argmin()} has no variable in it.")
    return SubsetScorer(model, data, cv, random_state, n_jobs)(masks > 0)


def subset_keys(subsets: Array) -> list[bytes]:
    """A short name for each row of a mask."""
    return [row.tobytes() for row in np.packbits(subsets, axis=1)]
