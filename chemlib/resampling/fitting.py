"""Fit any model so that every split inside it keeps groups whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from sklearn.base import is_classifier
from sklearn.utils.validation import has_fit_parameter

from chemlib._checks import as_groups, check_aligned

from .data import Data
from .plan import plan
from .steps import estimators_in, steps_of

Model = TypeVar("Model")


def fit(model: Model, X: Any, y: Any, *, groups: Any = None) -> Model:
    """Fit `model` in place, handing `groups` to every step that splits the samples.

    ``Pipeline.fit`` refuses `groups`; this walks the steps instead. A scikit-learn step with a
    `cv` parameter, such as ``GridSearchCV``, gets grouped splits. One that splits where groups
    cannot reach is refused.

    scikit-learn's steps do not compare numeric column labels. For a pipeline that refuses spectra
    on another axis, make its first step one of chemlib's, such as `Autoscale`.

    Parameters
    ----------
    model : estimator or Pipeline
    X, y : array-like
    groups : array-like, optional
        Samples with the same label are never on both sides of a split.

    Returns
    -------
    The fitted `model`.

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from chemlib.datasets import load_pectin
    >>> from chemlib.models import PLS
    >>> from chemlib.preprocessing import SNV
    >>> from chemlib.resampling import Tuned
    >>> pectin = load_pectin()
    >>> model = make_pipeline(SNV(), Tuned(PLS(5)))
    >>> fit(model, pectin.X, pectin.y, groups=pectin.groups).predict(pectin.X).shape
    (37,)
    """
    check_aligned(X=X, y=y, groups=groups)
    groups = None if groups is None else as_groups(groups)
    *head, last = steps_of(model)
    for step in head:
        X = fit_step(step, X, y, groups, transform=True, task=last)
    fit_step(last, X, y, groups)
    return model


def fit_step(
    step: Any, X: Any, y: Any, groups: Any, *, transform: bool = False, task: Any = None
) -> Any:
    """Fit one step, and with `transform` return its output. `task` is the pipeline's model."""

    settings: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    if getattr(step, "task", None) == "auto" and hasattr(task, "predict"):
        settings["task"] = "classification" if is_classifier(task) else "regression"
    if groups is not None and _takes_groups(step):
        extra["groups"] = groups
    elif groups is not None:
        _refuse_hidden_splits(step)
        if not isinstance(cv := getattr(step, "cv", "prefit"), str):
            data = Data.of(step if task is None else task, X, y, groups)
            settings["cv"] = plan(5 if cv is None else cv, data).pairs()

    with _set_for_now(step, settings):
        if transform and hasattr(step, "fit_transform"):
            return step.fit_transform(X, y, **extra)
        step.fit(X, y, **extra)
        return step.transform(X) if transform else step


def _takes_groups(step: Any) -> bool:
    """scikit-learn's own `groups` only reach a splitter, which may well ignore them."""
    return has_fit_parameter(step, "groups") and not type(step).__module__.startswith("sklearn.")


@contextmanager
def _set_for_now(step: Any, settings: dict[str, Any]) -> Iterator[None]:
    before = {name: getattr(step, name) for name in settings}
    vars(step).update(settings)
    try:
        yield
    finally:
        vars(step).update(before)


def _refuse_hidden_splits(step: Any) -> None:
    inner = estimators_in(step.get_params(deep=False))
    hidden = [part for part in inner if _splits_samples(part) or _holds_out_alone(part)]
    if hidden or _holds_out_alone(step):
        name = type(step).__name__
        who = f"{type(hidden[0]).__name__}, inside {name}," if hidden else name
        raise ValueError(
            f"{who} splits the samples where groups cannot reach, so a group (or the copies of a "
            "bootstrapped sample) could lie on both sides. Make it a step of the Pipeline itself, "
            "tune with chemlib's Tuned, or turn off its early stopping or oob_score."
        )


def _splits_samples(step: Any) -> bool:
    has_folds = not isinstance(getattr(step, "cv", "prefit"), str)
    return getattr(step, "splits_samples", has_folds or hasattr(step, "n_resamples"))


def _holds_out_alone(step: Any) -> bool:
    if getattr(step, "oob_score", False):
        return True
    if hasattr(step, "early_stopping"):
        return step.early_stopping is True
    return hasattr(step, "validation_fraction") and bool(getattr(step, "n_iter_no_change", None))
