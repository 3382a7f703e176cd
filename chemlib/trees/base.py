"""What all tree models and boosters share: their input, importances and partial dependence."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import Array, Encoding, TakesText, as_weights, is_unchanged

from .columns import Columns
from .dependence import partial_dependence
from .structure import Trees
from .sweeping import sweep


@dataclass(frozen=True)
class SharedTable:
    """The data that all the fits of a batch share, with indicators in place of text."""

    X: Array
    source: Array  # the user's column behind each column of X
    masks: Array | None = None  # (S, columns of X): the subsets of the variables

    def select(self, subsets: Array) -> SharedTable:
        """The same table, to be fitted once for each row of a mask of the user's columns."""
        return replace(self, masks=subsets[:, self.source])

    @cached_property
    def columns(self) -> list[Columns]:
        """The ranked variables of each subset."""
        matrices = [self.X] if self.masks is None else [self.X[:, mask] for mask in self.masks]
        return [Columns(X) for X in matrices]


class TableModel(TakesText):
    """Base of the models that take text columns and say which columns matter."""

    _trees: Trees
    classes_: Array

    @staticmethod
    def shared_table(X: Any) -> SharedTable:
        """Prepare `X` once for all the fits of a cross-validation or a search."""
        encoding = Encoding.of(X)
        values = encoding.expanded(encoding.numbered(X))
        return SharedTable(values, encoding.source(np.arange(values.shape[1])))

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of all that the fit gained. A text column counts as one."""
        check_is_fitted(self)
        variables, gains = self._gains()
        totals = np.bincount(self._encoding.source(variables), gains, self.n_features_in_)
        return totals / (totals.sum() or 1)

    @property
    def importance_(self) -> pd.Series:
        """`feature_importances_` under the names of the columns."""
        return pd.Series(self.feature_importances_, self._variables, name="importance")

    def partial_dependence(self, X: Any, column: Any, grid: Any = 50) -> Any:
        """The mean prediction as `column` is varied: see `chemlib.trees.partial_dependence`."""
        return partial_dependence(self, X, column, grid)

    def _swept(self, X: Any, position: int, grid: Array) -> Array | None:
        """The (grid, m) partial dependence on a numeric column, if the model is a sum of trees."""
        values, encoding, terms = self._new_matrix(X), self._encoding, self._as_sum()
        ours = is_unchanged(self, "predict_proba" if is_classifier(self) else "predict")
        if terms is None or position in encoding.categories or not ours:
            return None
        j = encoding.source(np.arange(values.shape[1])).searchsorted(position)
        return terms[0] + terms[1] * sweep(self._trees, values, int(j), grid)

    def _as_sum(self) -> tuple[Any, float] | None:
        """a and b, if the model predicts a + b × the sum of its trees' values."""
        return None

    def _gains(self) -> tuple[Array, Array]:
        return self._trees.variable, self._trees.savings()

    def _weighted_data(
        self: Any, X: Any, y: Any, sample_weight: Any, groups: Any = None
    ) -> tuple[Array, Array, Array, Array]:
        """X, y and the weights of the samples whose weight is not 0, and their positions."""
        X, y = self._training_data(X, y, sample_weight=sample_weight, groups=groups)
        weights = as_weights(sample_weight, len(X))
        rows = np.flatnonzero(weights)
        if len(rows) < len(X):
            X, y, weights = X[rows], y[rows], weights[rows]
            if is_classifier(self):
                present, y = np.unique(y, return_inverse=True)
                self.classes_ = self.classes_[present]
        return X, y, weights, rows

    def _share_columns(self, part: Any) -> Any:
        """Let one of an ensemble's trees take the same input as the ensemble."""
        names = ("_encoding", "columns_", "n_features_in_", "feature_names_in_", "classes_")
        wanted = names if is_classifier(part) else names[:-1]
        vars(part).update({name: vars(self)[name] for name in wanted if name in vars(self)})
        return part
