"""Checks that look at the data alone."""

from math import lgamma, log
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from chemlib._checks import Array
from chemlib.preprocessing import Autoscale
from chemlib.resampling.data import Data
from chemlib.selection.partial import unit_columns

from .replicates import probable_replicates
from .report import Finding

GIVEN_AWAY = 0.002  # the share of the response's variance that such a column leaves unexplained
MOST_LEVELS = 30  # of a text column; one with more is a name, and is left out of distances


def as_table(data: Data) -> pd.DataFrame:
    """Whatever the model was given, as a table with the samples' names."""
    if isinstance(data.X, pd.DataFrame):
        return data.X.infer_objects()
    values = data.X.toarray() if hasattr(data.X, "toarray") else data.X
    return pd.DataFrame(values.reshape(len(data), -1), data.index).infer_objects()


def numbers_in(table: pd.DataFrame) -> Array:
    """The table as numbers: a 0/1 column for each category, and the mean for a gap."""
    numeric = table.select_dtypes(["number", "bool"]).to_numpy(float, na_value=np.nan)
    text = [
        pd.factorize(column)[0]
        for _, column in table.select_dtypes(None, ["number", "bool"]).items()
    ]
    indicators = [codes[:, None] == np.unique(codes) for codes in text if codes.max() < MOST_LEVELS]
    if np.isnan(numeric).any():
        numeric = np.nan_to_num(np.where(np.isnan(numeric), pd.DataFrame(numeric).mean(), numeric))
    return np.hstack([numeric, *indicators, np.zeros((len(table), 1))])


def copies_in(table: pd.DataFrame) -> Array:
    """A number for each row, from 0 in order of appearance, which identical rows share."""
    # pandas hashes one column at a time, so the thousands of a spectrum are made into one.
    floats = table.select_dtypes(float).to_numpy(float, na_value=np.nan) + 0.0  # −0 becomes 0
    rest = table.select_dtypes(exclude=float).reset_index(drop=True)
    parts = [pd.Series(pd.factorize(np.array([row.tobytes() for row in floats], object))[0]), rest]
    return pd.factorize(pd.util.hash_pandas_object(pd.concat(parts, axis=1), index=False))[0]


def _has_few_levels(table: pd.DataFrame, n_distinct_rows: int) -> bool:
    return all(column.nunique() < n_distinct_rows / 2 for _, column in table.items())


def duplicates(table: pd.DataFrame, copies: Array, data: Data) -> Finding:
    """Identical rows of X, which share a label in `copies`, that no group holds together."""
    sets = _crossing_sets(copies, data, table.index)
    extra = sum(len(rows) - 1 for rows in sets)
    evidence = {"extra copies": extra, "rows": sets}
    if not sets:
        return Finding("duplicates", "passed", "No row of X is repeated across folds.", {}, 10)
    if _has_few_levels(table, copies.max() + 1):
        sentence = f"{extra} rows repeat another, but with so few levels in X that may be chance."
        return Finding("duplicates", "note", sentence, evidence, 10)
    sentence = (
        f"{extra} rows of X are exact copies of another, so a fold can be tested on rows that it "
        "was trained on. Drop the copies, or give them one label in groups."
    )
    return Finding("duplicates", "warning", sentence, evidence, 10)


def replicates(
    table: pd.DataFrame, X: Array, copies: Array, data: Data
) -> tuple[Finding, Array | None]:
    """Rows that look like replicates and that no group holds together, and labels that would."""
    first = np.unique(copies, return_index=True)[1]
    discrete = _has_few_levels(table, len(first))
    y = data.Y[first] if data.classes is None else None
    # Scaling suits variables in unlike units, but drowns a spectrum in its empty channels' noise.
    views = (np.asarray(Autoscale(scale=scale).fit_transform(X[first])) for scale in (True, False))
    found = [probable_replicates(Z, y) for Z in views if not discrete]
    labels = min(found, key=np.max, default=np.arange(len(first)))
    sets = _crossing_sets(
        labels, data.resample(np.bincount(first, minlength=len(data))), table.index[first]
    )
    count = sum(map(len, sets))
    are_classes = data.classes is not None and len(sets) <= len(data.classes)
    if len(sets) < 3 or are_classes or count < len(first) / 10:
        sentence = "There is no sign of replicates that cross folds."
        return Finding(
            "replicates", "passed", sentence, {"suspiciously close rows": count}, 10
        ), None
    sentence = (
        f"{count} rows fall into {len(sets)} tight sets that look like repeated measurements of "
        "one sample, and folds cut through them. Pass each row's sample as groups."
    )
    return Finding("replicates", "warning", sentence, {"rows": sets}, 10), labels[copies]


def giveaway(table: pd.DataFrame, data: Data) -> Finding:
    """A column that alone reproduces the response, where hardly any other comes near."""
    unexplained = np.ones(table.shape[1])
    numeric = np.array([pd.api.types.is_numeric_dtype(dtype) for dtype in table.dtypes])
    if numeric.any():
        values = table.loc[:, numeric].to_numpy(float, na_value=np.nan)
        unexplained[numeric] = _left_by_numbers(np.nan_to_num(values), data)
    for j in np.flatnonzero(~numeric):
        unexplained[j] = _left_by_levels(
            pd.factorize(table.iloc[:, j], use_na_sentinel=False)[0], data.Y
        )
    # A band of wavelengths that all follow the response is chemistry. A lone column is suspect.
    rivals = unexplained <= max(10 * unexplained.min(), GIVEN_AWAY)
    best = table.columns[unexplained.argmin()]
    if unexplained.min() > GIVEN_AWAY or rivals.sum() > min(3, len(rivals) - 1):
        return Finding("giveaway", "passed", "No single column gives the response away.", {}, 9)
    sentence = (
        f"Column {best} predicts the response almost perfectly on its own. If it was computed from "
        "the response, or will not be known for new samples, remove it."
    )
    evidence = {
        "columns": table.columns[rivals].tolist(),
        "explained": f"{1 - unexplained.min():.1%}",
    }
    return Finding("giveaway", "warning", sentence, evidence, 9)


def _left_by_numbers(X: Array, data: Data) -> Array:
    if data.classes is None:  # a straight line, or any curve that only rises or only falls
        pairs = (X, data.Y), (rankdata(X, axis=0), rankdata(data.Y, axis=0))
        return 1 - np.max(
            [((unit_columns(a).T @ unit_columns(b)) ** 2).max(1) for a, b in pairs], 0
        )
    order, sizes = X.argsort(axis=0), np.bincount(data.y)
    changes = np.diff(data.y[order], axis=0) != 0
    tied = np.diff(np.take_along_axis(X, order, axis=0), axis=0) == 0
    separates = (changes.sum(axis=0) == len(sizes) - 1) & ~(changes & tied).any(axis=0)
    orderings = lgamma(len(sizes) + 1) + sum(map(lgamma, sizes + 1)) - lgamma(len(X) + 1)
    return 1.0 - (
        separates & (orderings + log(X.shape[1]) < log(0.01))
    )  # unless chance could do it


def _left_by_levels(codes: Array, Y: Array) -> float:
    if codes.max() > len(codes) / 5:
        return 1.0
    residuals = Y - pd.DataFrame(Y).groupby(codes).transform("mean").to_numpy()
    return (residuals**2).sum() / (Y.var(axis=0).sum() * len(Y))


def _crossing_sets(labels: Array, data: Data, names: pd.Index) -> list[tuple[Any, ...]]:
    """The names of the rows that share a label but not a group."""
    sets = pd.Series(labels).groupby(labels).indices.values()
    units = data.units
    return [
        tuple(names[rows].tolist()) for rows in sets if len(rows) > 1 and np.ptp(units[rows]) > 0
    ]
