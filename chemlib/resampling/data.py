"""A user's X, y and groups, checked once and ready to be resampled."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import is_classifier

from chemlib._checks import (
    Array,
    as_classes,
    as_groups,
    as_matrix,
    as_response,
    check_aligned,
    column_labels,
    labels_or_positions,
    with_labels,
)
from chemlib.models.table import Table

from .splitters import rows_of


@dataclass(frozen=True)
class Data:
    """`X` stays as it was given, since a model may want its labels or its text columns."""

    X: Any
    y: Array  # numbers, (n,) or (n, m); or positions in `classes`
    groups: Array | None = None  # numbers from 0
    classes: Array | None = None
    index: pd.Index | None = None  # of the rows, if any input had one
    responses: pd.Index | None = None
    _tables: dict[Any, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, model: Any, X: Any, y: Any, groups: Any = None) -> Data:
        """Check the inputs of a public call, reading `y` as classes if `model` is a classifier."""
        if not hasattr(model, "fit"):
            raise TypeError(f"model must be an estimator, such as PLS(5); got {type(model)}.")
        check_aligned(X=X, y=y, groups=groups)
        index = next((v.index for v in (X, y) if isinstance(v, pd.Series | pd.DataFrame)), None)
        if not isinstance(X, pd.DataFrame):
            X = X.tocsr() if issparse(X) else np.asanyarray(X)
        one_column = y is not None and np.asarray(y).shape[1:] == (1,)
        if one_column:
            y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) else np.ravel(y)
        classes, values = as_classes(y) if is_classifier(model) else (None, as_response(y))
        groups = None if groups is None else as_groups(groups)
        return cls(X, values, groups, classes, index, column_labels(y))

    def __len__(self) -> int:
        return len(self.y)

    def table_for(self, step: Any) -> Any:
        """What the batched fits of `step` share: `X` centred, unless it has a `shared_table`."""
        make = getattr(type(step), "shared_table", _centred_table)
        if make not in self._tables:
            self._tables[make] = make(self.X)
        return self._tables[make]

    def with_response(self, y: Array) -> Data:
        """The same samples with other values of the response."""
        changed = replace(self, y=y)
        object.__setattr__(changed, "_tables", self._tables)
        return changed

    @property
    def variables(self) -> pd.Index:
        """What to call the columns of `X` in a result."""
        return labels_or_positions(column_labels(self.X), prod(self.X.shape[1:]))

    @property
    def Y(self) -> Array:
        """The response as a matrix; for classes, a 0/1 column for each."""
        if self.classes is None:
            return self.y.reshape(len(self), -1)
        return np.eye(len(self.classes))[self.y]

    @property
    def target(self) -> Array:
        """The response as a model's `fit` takes it."""
        return self.y if self.classes is None else self.classes[self.y]

    @property
    def units(self) -> Array:
        """What counts as independent: each sample's group, or else the sample itself."""
        return np.arange(len(self)) if self.groups is None else self.groups

    def rows_of_X(self, rows: Array) -> Any:
        """Some rows of `X`, of the same type as `X`."""
        if isinstance(self.X, pd.DataFrame):
            return self._compact_X.take(rows)
        return with_labels(self.X[rows], column_labels(self.X))

    def resample(self, counts: Array) -> Data:
        """The training set with `counts` of each row. Copies of a row count as one group."""
        rows = rows_of(counts)
        grouped = self.groups is not None or counts.max() > 1
        groups = as_groups(self.units[rows]) if grouped else None
        return replace(self, X=self.rows_of_X(rows), y=self.y[rows], groups=groups, index=None)

    def as_numbers(self) -> Data:
        """The same data with a DataFrame as a labelled array, whose rows are quicker to take."""
        if not isinstance(self.X, pd.DataFrame):
            return self
        return replace(self, X=with_labels(np.ascontiguousarray(as_matrix(self.X)), self.X.columns))

    def with_columns(self, mask: Array) -> Data:
        """The same samples with some of the variables."""
        X = self._compact_X.loc[:, mask] if isinstance(self.X, pd.DataFrame) else self.X[:, mask]
        return replace(self, X=X)

    @cached_property
    def _compact_X(self) -> pd.DataFrame:
        # A table fresh from a file stores each column apart; its copy slices far faster.
        return self.X.copy()


def _centred_table(X: Any) -> Table:
    return Table.of(as_matrix(X))
