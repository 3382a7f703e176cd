"""Look inside a model: its steps, and which shortcuts each may take."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from chemlib._checks import Array, is_unchanged
from chemlib.preprocessing import Autoscale


def steps_of(model: Any) -> list[Any]:
    """The estimators of a pipeline, however nested, in order. Anything else is its only step."""
    if not isinstance(model, Pipeline):
        return [model]
    used = (step for _, step in model.steps if step is not None and step != "passthrough")
    return [inner for step in used for inner in steps_of(step)]


def estimators_in(value: Any) -> list[Any]:
    """Every estimator within a parameter's value, at any depth, and in a grid too."""
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return [found for part in parts for found in estimators_in(part)]
    is_estimator = hasattr(value, "get_params") and not isinstance(value, type)
    return [value, *estimators_in(value.get_params(deep=False))] if is_estimator else []


def chosen_steps(fitted: Any) -> list[Any]:
    """The steps of a fitted model, with each tuner placed after the steps that it chose."""
    steps = []
    for step in steps_of(fitted):
        inner = chosen_steps(step.best_estimator_) if hasattr(step, "best_estimator_") else []
        steps += [*inner, step]
    return steps


def final_model(fitted: Any, X: Any = None) -> tuple[Any, Any]:
    """The model at the bottom of any pipelines and tuners, and `X` as it reaches that model."""
    *head, last = (s for s in chosen_steps(fitted) if not hasattr(s, "best_estimator_"))
    for step in head if X is not None else []:
        X = step.transform(X)
    return last, X


def is_batched(step: Any) -> bool:
    """Whether `step` can fit many resamples in one call."""
    return hasattr(step, "predict_batch") and is_unchanged(step, "fit", "predict")


def tunes_in_a_batch(step: Any) -> bool:
    """Whether `step` only chooses the stage of a batched model, from stages known beforehand."""
    return getattr(step, "only_picks_a_stage", False) and is_unchanged(step, "fit", "predict")


def treats_rows_alone(step: Any) -> bool:
    """Whether `step` learns nothing, so that it can be applied before the samples are split."""
    return getattr(step, "treats_rows_alone", False) and is_unchanged(step, "fit", "transform")


def are_all_ours(steps: list[Any]) -> bool:
    """Whether every estimator in `steps` is chemlib's own. Others may want a DataFrame's index."""
    kinds = {type(one) for one in estimators_in(steps) if not isinstance(one, Pipeline)}
    return all(kind.__module__.startswith("chemlib.") for kind in kinds)


def scales_for(step: Any, model: Any) -> bool:
    """Whether `step` only autoscales, which the batched fits of `model` can do themselves."""
    return type(step) is Autoscale and step.scale and getattr(model, "scales_in_a_batch", False)


def supports_of(fits: Any, p: int) -> Array | None:
    """Which of `p` variables each fitted model (row) uses; None if the models do not select."""
    return supports_from([masks_of(fitted) for fitted in fits], p)


def supports_from(masks: Sequence[list[Array]], p: int) -> Array | None:
    """The same, from the `masks_of` each model."""
    supports = np.ones((len(masks), p), bool)
    for support, in_turn in zip(supports, masks, strict=True):
        for mask in in_turn:
            if len(mask) != support.sum():  # an earlier step made other variables
                return None
            support[support.copy()] = mask
    return supports if any(masks) else None


def masks_of(fitted: Any) -> list[Array]:
    """What each selector in turn keeps. A model with an L1 penalty keeps its non-zero terms."""
    masks = []
    for step in chosen_steps(fitted):
        if hasattr(step, "get_support"):
            masks.append(step.get_support())
        elif getattr(step, "l1_ratio", 0) and hasattr(step, "coef_"):
            masks.append(np.count_nonzero(np.atleast_2d(step.coef_), axis=0) > 0)
    return masks
