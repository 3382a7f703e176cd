"""What all selectors share."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import Array, Transformer, as_matrix, check_choice, check_integer, with_labels
from chemlib.models import LDA, OLS
from chemlib.resampling.data import Data


class Selector(Transformer):
    """Base of the steps that keep some of the columns. At least one is always kept.

    A subclass supplies `_select`, which gets checked numbers and returns a mask.
    """

    support_: Array

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the variables. Samples with the same label in `groups` are never split apart."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # other settings may have left results that these do not give
        values = with_labels(self._training_matrix(X, y=y, groups=groups), self.columns_)
        check_enough_samples(len(values))
        self.support_ = self._select(Data.of(self._like(y), values, y, groups))
        return self

    def transform(self, X: Any) -> Array:
        """The selected columns of `X`."""
        return self._named(self._new_matrix(X)[:, self.support_])

    def inverse_transform(self, X: Any) -> Array:
        """Put the selected columns back in their places, with zeros between."""
        values = as_matrix(X)
        restored = np.zeros((len(values), self.n_features_in_))
        restored[:, self.support_] = values
        return restored

    def get_support(self, indices: bool = False) -> Array:
        """Which columns are kept: a mask or, with `indices`, their positions."""
        check_is_fitted(self)
        return np.flatnonzero(self.support_) if indices else self.support_

    @property
    def selected_(self) -> pd.Index:
        """The labels of the columns that are kept."""
        return self._variables[self.support_]

    def _select(self, data: Data) -> Array:
        raise NotImplementedError

    def _like(self, y: Any) -> Any:
        """A model for the same kind of response, which is that of `model` if one was given."""
        model, task = getattr(self, "model", None), getattr(self, "task", "auto")
        check_choice("task", task, ["auto", "regression", "classification"])
        if model is not None:
            return LDA() if is_classifier(model) else OLS()
        classes = looks_like_classes(y) if task == "auto" else task == "classification"
        return LDA() if classes else OLS()

    def _best(self, scores: Array, count: int, name: str = "n_variables") -> Array:
        """A mask of the `count` highest scores; of equal scores, the earlier."""
        check_count(name, count, len(scores))
        mask = np.zeros(len(scores), bool)
        mask[(-scores).argsort(kind="stable")[:count]] = True
        return mask

    def _passing(self, scores: Array, passed: Array) -> Array:
        """The variables that passed a test or, if none did, the one that came closest."""
        return passed if passed.any() else self._best(scores, 1)

    def _output_names(self, names: Array) -> Array:
        return names[self.support_]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def check_enough_samples(n: int) -> None:
    """Refuse so few samples that every variable fits them exactly."""
    if n < 3:
        raise ValueError(f"Selection needs at least 3 samples; got n_samples={n}.")


def check_count(name: str, count: Any, p: int) -> int:
    """Return `count` if that many of `p` variables can be chosen."""
    if check_integer(name, count) > p:
        raise ValueError(f"{name}={count} is more than X has (n_features={p}).")
    return int(count)


def allowed_sizes(n_variables: int | None, max_variables: int | None, p: int) -> range:
    """The sizes that a subset of `p` variables may have."""
    most = p if max_variables is None else min(check_integer("max_variables", max_variables), p)
    if n_variables is None:
        return range(1, most + 1)
    if check_count("n_variables", n_variables, p) > most:
        raise ValueError(f"n_variables={n_variables} is more than max_variables={max_variables}.")
    return range(n_variables, n_variables + 1)


def looks_like_classes(y: Any) -> bool:
    """Text, categories, or a few whole numbers that repeat: up to 20, or 10 if they are floats."""
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        return True
    values = np.asarray(y)
    if values.shape[1:] not in ((), (1,)) or y is None:
        return False
    if values.dtype.kind not in "iuf":
        # One stray word among numbers is a bad cell, which reading them as numbers will locate.
        return values.dtype == bool or all(isinstance(v, str | bool) for v in values.flat)
    found = np.unique(values)
    few = 2 <= len(found) <= min(len(values) / 2, 10 if values.dtype.kind == "f" else 20)
    return bool(few and np.isfinite(found).all() and not (found % 1).any())
