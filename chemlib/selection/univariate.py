"""Judge each variable on its own."""

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from chemlib._checks import Array
from chemlib.models.batch import divide
from chemlib.models.table import Table
from chemlib.resampling.data import Data

from .base import Selector
from .partial import squares_along


def f_statistics(X: Array, Y: Array) -> tuple[Array, int, int]:
    """The F statistic of each column of `X` on the columns of `Y`, and its degrees of freedom.

    For 0/1 class columns this is one-way analysis of variance. For one numeric response it is the
    squared t statistic of the correlation.
    """
    U, s, _ = np.linalg.svd(Table.of(Y).X[0], full_matrices=False)
    basis = U[:, s > 1e-10 * s[0]]
    between, within = max(basis.shape[1], 1), len(X) - 1 - basis.shape[1]
    total, parts = squares_along(X, basis.T)
    explained = divide(parts.sum(axis=0), total)
    return explained / between * within / np.maximum(1 - explained, 1e-16), between, within


class Univariate(Selector):
    """Keep the variables that are each most related to the response, by an F test.

    Outside a cross-validated `Pipeline` this finds a fine model in pure noise. See chapter 9.

    Parameters
    ----------
    k : int
        How many to keep.
    task : {"auto", "regression", "classification"}
        "auto" follows the last step of the Pipeline, in all of chemlib's resampling tools and in
        `resampling.fit`. Elsewhere it takes for classes: text, categories, and a few whole numbers
        that repeat (up to 20, or 10 if they are floats).

    Attributes
    ----------
    selected_ : pandas.Index
    scores_, p_values_ : pandas.Series
        The F statistic of each variable, and its p-value for independent samples.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> Univariate(3).fit(gasoline.X, gasoline.y).selected_.tolist()
    [1206, 1208, 1210]
    """

    splits_samples = False

    def __init__(self, k: int = 10, *, task: str = "auto") -> None:
        self.k = k
        self.task = task

    @property
    def scores_(self) -> pd.Series:
        return pd.Series(self._test[0], self._variables, name="F")

    @property
    def p_values_(self) -> pd.Series:
        F, between, within = self._test
        return pd.Series(fdtrc(between, within, F), self._variables, name="p-value")

    def _select(self, data: Data) -> Array:
        self._test = f_statistics(data.X, data.Y)
        return self._best(self._test[0], self.k, "k")
