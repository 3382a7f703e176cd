"""Partial dependence: what a model predicts, on average, as one variable changes."""

from itertools import product
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier

from chemlib._checks import Array, Encoding, check_integer


def partial_dependence(model: Any, X: Any, column: Any, grid: Any = 50) -> Any:
    r"""Give every sample the same value of a variable, and average the predictions.

    .. math:: \bar F_j(x) = \frac1n \sum_i F(x_{i1}, \dots, x_{ij} = x, \dots, x_{ip})

    Where variables are strongly correlated, as wavelengths are, this asks the model about samples
    that could not exist. See chapter 17.

    Parameters
    ----------
    model : fitted estimator, Pipeline or Tuned
    X : array-like of shape (n, p)
        The samples to average over, usually those of the fit.
    column : label, or list of labels
        For an array, a position. A list varies several columns together.
    grid : int or sequence
        The values to try (for a list of columns, a sequence for each), or at most how many: a
        column's own values if it has so few, and otherwise that many of its quantiles. Every
        category of a text column is tried.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        Indexed by the values tried. A classifier gives a column of probabilities for each class,
        and a model of several responses a column for each.

    Examples
    --------
    >>> from chemlib.trees import TreeRegressor
    >>> X = pd.DataFrame({"solvent": ["water", "ethanol"] * 2, "hours": [1, 1, 2, 2]})
    >>> partial_dependence(TreeRegressor().fit(X, [10, 20, 30, 40]), X, "solvent").to_dict()
    {'ethanol': 30.0, 'water': 20.0}
    """
    table, several = pd.DataFrame(X, copy=False), isinstance(column, list)
    names = column if several else [column]
    for name in names:
        if list(table.columns).count(name) != 1:
            raise ValueError(f"X must have exactly one column called {name!r}.")
    if isinstance(grid, Integral):
        axes = [_values_to_try(table[[name]], check_integer("grid", grid, 2)) for name in names]
    else:
        axes = [pd.Index(values) for values in (grid if several else [grid])]
    if not all(map(len, axes)):
        raise ValueError("grid holds no values to try.")

    means, is_numeric = None, axes[0].dtype.kind in "if" and np.isfinite(axes[0]).all()
    if hasattr(model, "_swept") and is_numeric and not several:  # a sum of trees has a quick way
        means = model._swept(X, table.columns.get_loc(column), axes[0].to_numpy(float))
    if means is None:
        means = _mean_predictions(model, X, names, axes)
    index = pd.MultiIndex.from_product(axes, names=names) if several else axes[0].rename(column)
    if is_classifier(model):
        return pd.DataFrame(means, index, model.classes_)
    if means.shape[1] > 1:
        return pd.DataFrame(means, index)
    return pd.Series(means[:, 0], index, name="partial dependence")


def _mean_predictions(model: Any, X: Any, names: list[Any], axes: list[pd.Index]) -> Array:
    table, means = pd.DataFrame(X).copy(), []
    predict = model.predict_proba if is_classifier(model) else model.predict
    for point in product(*axes):
        for name, value in zip(names, point, strict=True):
            table[name] = value
        means.append(predict(table if isinstance(X, pd.DataFrame) else table.to_numpy()).mean(0))
    return np.reshape(means, (len(means), -1))


def _values_to_try(column: pd.DataFrame, size: int) -> pd.Index:
    encoding = Encoding.of(column)
    values: Array = encoding.numbered(column)
    if isinstance(column.dtypes.iloc[0], pd.CategoricalDtype):  # in the user's own order
        return column.iloc[:, 0].cat.remove_unused_categories().cat.categories
    if encoding.categories:
        return pd.Index(list(encoding.categories[0]))
    if len(np.unique(values)) > size:
        values = np.quantile(values, np.linspace(0, 1, size), method="inverted_cdf")
    return pd.Index(np.unique(values))
