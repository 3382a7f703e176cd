"""Base classes that check an estimator's input once a call and remember its columns."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from .arrays import Array, as_classes, as_matrix, as_response
from .labels import (
    check_aligned,
    check_same_columns,
    column_labels,
    labels_or_positions,
    with_labels,
)


def is_unchanged(step: Any, *methods: str) -> bool:
    """Whether these methods are chemlib's own. A shortcut would bypass a subclass's."""
    return all(getattr(step, name).__module__.startswith("chemlib.") for name in methods)


class Estimator(BaseEstimator):
    """A scikit-learn estimator that also keeps, and compares, numeric column labels.

    Attributes
    ----------
    columns_ : pandas.Index or None
        The column labels seen in `fit`, of any type; None after a fit to an array.
    """

    columns_: pd.Index | None
    n_features_in_: int

    def _convert(self, X: Any) -> Array:
        return as_matrix(X)

    def _training_matrix(self, X: Any, **per_sample: Any) -> Array:
        """Check the `X` of a fit against the other per-sample inputs, and note its columns."""
        values = self._convert(X)
        check_aligned(X=X, **per_sample)
        self._remember_columns(X, values.shape[1])
        return values

    def _remember_columns(self, X: Any, n_columns: int) -> None:
        self.columns_, self.n_features_in_ = column_labels(X), n_columns
        if self.columns_ is not None and self.columns_.inferred_type == "string":
            self.feature_names_in_ = self.columns_.to_numpy(dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _new_matrix(self, X: Any) -> Array:
        """Check the `X` of a prediction or a transform against the columns of the fit."""
        self._check_columns(X)
        values = self._convert(X)
        if values.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {values.shape[1]} features, but {type(self).__name__} "
                f"is expecting {self.n_features_in_} features as input."
            )
        return values

    def _check_columns(self, X: Any) -> None:
        if not hasattr(self, "n_features_in_"):
            check_is_fitted(self)
        check_same_columns(self.columns_, column_labels(X))

    @property
    def _variables(self) -> pd.Index:
        return labels_or_positions(self.columns_, self.n_features_in_)


class Regressor(RegressorMixin, Estimator):
    """Base of models for a numeric response."""

    _several_responses = False

    def _training_data(self, X: Any, y: Any, **per_sample: Any) -> tuple[Array, Array]:
        values = self._training_matrix(X, y=y, **per_sample)
        return values, as_response(y, several=self._several_responses)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The coefficient of determination of the predictions for `X`."""
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        return super().score(X, y, sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._several_responses
        return tags


class Classifier(ClassifierMixin, Estimator):
    """Base of models for classes."""

    classes_: Array

    def _training_data(self, X: Any, y: Any, **per_sample: Any) -> tuple[Array, Array]:
        """The checked `X`, and each sample's position in `classes_`."""
        values = self._training_matrix(X, y=y, **per_sample)
        self.classes_, codes = as_classes(y)
        return values, codes

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The fraction of the samples in `X` that are given their true class."""
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        classes, codes = as_classes(y)
        return super().score(X, classes[codes], sample_weight)


class Transformer(TransformerMixin, Estimator):
    """Base of steps that turn one table into another."""

    def fit_transform(self, X: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit to `X`, and then transform it."""
        in_one_pass = getattr(self, "_fit_transform", None)
        if in_one_pass and is_unchanged(self, "fit", "transform"):
            return in_one_pass(X, y, **fit_params)
        return super().fit_transform(X, y, **fit_params)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The labels of the output columns. Wavelengths stay numbers, so they can index `X`."""
        check_is_fitted(self)
        if input_features is None and self.columns_ is None:
            input_features = [f"x{j}" for j in range(self.n_features_in_)]
        names = np.asarray(self.columns_ if input_features is None else input_features, object)
        if len(names) != self.n_features_in_:
            raise ValueError(
                f"input_features should have length equal to number of features "
                f"({self.n_features_in_}), got {len(names)}."
            )
        if self.columns_ is not None and not np.array_equal(names, self.columns_):
            raise ValueError("input_features is not equal to feature_names_in_.")
        return self._output_names(names)

    def _output_names(self, names: Any) -> Any:
        return names

    def _named(self, output: Array) -> Array:
        """An `output` whose columns are variables of X, carrying their labels to the next step."""
        return with_labels(
            output, None if self.columns_ is None else self._output_names(self.columns_)
        )
