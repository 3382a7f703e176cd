"""What to take from each refitted model: held-out predictions, coefficients, or the model itself.

A task reads its result from a batch of fits or from one ordinary fit. Either way it returns a
tuple of arrays, each with the subsets of variables along its first axis.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

from chemlib._checks import Array
from chemlib.models import PCA
from chemlib.models.batch import Batch
from chemlib.preprocessing import MSC, Autoscale
from chemlib.preprocessing.rowwise import RowWise

from .data import Data
from .stages import at_stage
from .steps import is_batched, steps_of

Results = tuple[Array, ...]


@dataclass(frozen=True)
class Predictions:
    """Held-out predictions: numbers (S, rows, stages, m), or class positions (S, rows, stages, 1).

    With `probabilities`, also those of the last stage, (S, rows, G). With `apart`, each
    response gets fits of its own, which only a batch can do.
    """

    stages: Array | None = None
    probabilities: bool = False
    apart: bool = False

    def can_batch(self, step: Any) -> bool:
        return is_batched(step)

    def from_batch(self, step: Any, batch: Batch, real: Array, data: Data) -> Results:
        predict = step.predict_apart if self.apart else step.predict_batch
        scores = predict(batch, data.Y, self.stages)[:, real]
        if data.classes is None:
            return (scores,)
        winners = scores.argmax(axis=-1, keepdims=True)
        return (winners, scores[:, :, -1]) if self.probabilities else (winners,)

    def from_fit(self, step: Any, fit: Callable[[Any], Any], X: Any, data: Data) -> Results:
        if self.stages is None:
            predictions = [fit(step).predict(X)]
        elif hasattr(step, "staged_predict"):
            step = fit(at_stage(step, self.stages.max()))
            every = list(step.staged_predict(X))
            # A model that stopped early repeats its last stage.
            predictions = [every[min(stage, len(every)) - 1] for stage in self.stages]
        else:
            fits = [fit(at_stage(clone(step), stage)) for stage in self.stages]
            step, predictions = fits[-1], [one.predict(X) for one in fits]
        winners = predictions_of(predictions, data.classes)[None]
        if data.classes is None or not self.probabilities:
            return (winners,)
        aligned = np.zeros((1, X.shape[0], len(data.classes)))  # the fit may have lacked a class
        aligned[0][:, np.searchsorted(data.classes, step.classes_)] = step.predict_proba(X)
        return winners, aligned

    def through(self, head: list[Any], results: Results) -> Results:
        return results


@dataclass(frozen=True)
class Coefficients:
    """The coefficients of each fit, (S, K, m, p), for the columns that the pipeline was given."""

    stages, apart = None, False

    def can_batch(self, step: Any) -> bool:
        return is_batched(step) and hasattr(step, "coefficients_batch")

    def from_batch(self, step: Any, batch: Batch, real: Array, data: Data) -> Results:
        return (step.coefficients_batch(batch, data.Y),)

    def from_fit(self, step: Any, fit: Callable[[Any], Any], X: Any, data: Data) -> Results:
        coefficients = coefficients_of(fit(step))
        if data.classes is not None and len(step.classes_) < len(data.classes):
            present = np.isin(data.classes, step.classes_)
            if len(coefficients) != len(step.classes_):
                lost = data.classes[~present][0]
                raise ValueError(
                    f"A resample lacks class {lost}, so its coefficients do not compare."
                )
            coefficients = np.eye(len(present))[:, present] @ coefficients  # zeros, as in a batch
        return (coefficients[None, None],)

    def through(self, head: list[Any], results: Results) -> Results:
        return (before_steps(head, results[0]),)


@dataclass(frozen=True)
class Fits:
    """The fitted models, (S, K), or only what ``read(model, its held-out X)`` takes from each."""

    read: Callable[[Any, Any], Any] | None = field(default=None, kw_only=True)
    stages, apart = None, False

    def can_batch(self, step: Any) -> bool:
        return False

    def from_fit(self, step: Any, fit: Callable[[Any], Any], X: Any, data: Data) -> Results:
        holder = np.empty((1, 1), object)
        holder[0, 0] = fit(step) if self.read is None else self.read(fit(step), X)
        return (holder,)

    def through(self, head: list[Any], results: Results) -> Results:
        return results


Task = Predictions | Coefficients | Fits


def predictions_of(by_stage: list[Any], classes: Array | None) -> Array:
    """What `predict` gave at each stage, as (rows, stages, m) numbers or positions in `classes`."""
    stacked = np.reshape(by_stage, (len(by_stage), len(by_stage[0]), -1)).swapaxes(0, 1)
    return stacked.astype(float) if classes is None else np.searchsorted(classes, stacked)


def coefficients_of(model: Any) -> Array:
    """The (m, p) coefficients of a fitted model, pipeline or tuner."""
    *head, last = steps_of(model)
    if hasattr(last, "best_estimator_"):
        return before_steps(head, coefficients_of(last.best_estimator_))
    if not hasattr(last, "coef_"):
        raise ValueError(f"{type(last).__name__} has no coef_: this needs a linear model.")
    if np.shape(last.coef_)[-1] != last.n_features_in_:
        raise ValueError("This needs one coefficient for each column: encode text columns first.")
    return before_steps(head, np.reshape(last.coef_, (-1, last.n_features_in_)))


def before_steps(head: list[Any], coefficients: Array) -> Array:
    """Carry coefficients back through fitted steps, so that they compare between resamples."""
    for step in reversed(head):
        if hasattr(step, "get_support"):
            every = np.zeros((*coefficients.shape[:-1], step.n_features_in_))
            every[..., step.get_support()] = coefficients
            coefficients = every
        elif isinstance(step, Autoscale | StandardScaler):
            coefficients = coefficients / (1.0 if step.scale_ is None else step.scale_)
        elif isinstance(step, PCA):
            coefficients = coefficients @ step.components_ / step.x_scale_
        elif not isinstance(step, RowWise | MSC):
            raise ValueError(
                f"Coefficients cannot be traced back through {type(step).__name__} to the "
                "variables. Only autoscaling, PCA, selectors and corrections of spectra can "
                "come first."
            )
    return coefficients
