"""Best-subset regression."""

from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, as_matrix, check_choice
from chemlib.models import OLS
from chemlib.models.table import EPS
from chemlib.resampling.data import Data

from .base import Selector, allowed_sizes
from .branch_and_bound import Records, branch_and_bound
from .enumeration import enumerate_subsets, enumeration_cost
from .partial import information, triangular_factor, unit_columns, whitened_response

MOST_VARIABLES = 40  # for branch and bound
MOST_WIDE_VARIABLES = 24  # for branch and bound when its bounds are useless
MOST_ENUMERATED = 1_500_000_000


def best_subsets(X: Any, y: Any, max_size: int | None = None) -> pd.DataFrame:
    """The variables that give the best least squares fit, for each size. See chapter 20.

    The optimum is exact. Up to 40 variables (24 if there are no more samples than that) can be
    searched at all sizes, by branch and bound. Beyond that, only sizes small enough to try every
    subset: about 4 of 401 variables, or 2 of 50,000. Anything larger is refused at once.

    Parameters
    ----------
    X : array-like of shape (n, p)
    y : array-like of shape (n,)
    max_size : int, optional
        By default, and at most, the smaller of p and n − 2.

    Returns
    -------
    pandas.DataFrame
        Indexed by size, with the `variables` (a tuple of labels), their `rss`, Mallows' `cp`
        (NaN unless n > p + 1), and `aic` and `bic` as R's ``extractAIC`` counts them.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> best_subsets(gasoline.X, gasoline.y, 2)["variables"].to_dict()
    {1: (1208,), 2: (1234, 1360)}
    """
    data = Data.of(OLS(), X, y)
    sizes = _sizes(data, None, max_size)
    return _best_of_each_size(data, sizes, data.variables)[1]


class BestSubset(Selector):
    """Keep the subset that is best for least squares, of a fixed size or under a penalty.

    The search is that of `best_subsets`, and has its limits. See chapter 20.

    Parameters
    ----------
    n_variables : int, optional
        A fixed size. Without it, `criterion` chooses the size.
    criterion : {"bic", "aic", "cp"}
    max_variables : int, optional

    Attributes
    ----------
    selected_ : pandas.Index
    trace_ : pandas.DataFrame
        The table of `best_subsets`, for the sizes that were allowed.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(30, 8))
    >>> BestSubset().fit(X, X[:, 2] - X[:, 5]).selected_.tolist()
    [2, 5]
    """

    task = "auto"
    splits_samples = False

    def __init__(
        self,
        n_variables: int | None = None,
        *,
        criterion: str = "bic",
        max_variables: int | None = None,
    ) -> None:
        self.n_variables = n_variables
        self.criterion = criterion
        self.max_variables = max_variables

    def _like(self, y: Any) -> Any:
        numbers = np.asarray(y).dtype.kind in "iuf" and self.task != "classification"
        return OLS() if numbers else super()._like(y)

    def _select(self, data: Data) -> Array:
        if data.classes is not None and len(data.classes) > 2:
            raise ValueError("BestSubset takes a numeric response or two classes. Use Stepwise.")
        check_choice("criterion", self.criterion, ["bic", "aic", "cp"])
        n, p = data.X.shape
        if self.criterion == "cp" and n <= p + 1:
            raise ValueError("Mallows' Cp needs more samples than variables; use 'aic' or 'bic'.")
        sizes = _sizes(data, self.n_variables, self.max_variables)
        subsets, self.trace_ = _best_of_each_size(data, sizes, self._variables)
        return np.isin(np.arange(p), subsets[self.trace_[self.criterion].idxmin()])


def _sizes(data: Data, n_variables: int | None, most: int | None) -> range:
    n, p = as_matrix(data.X).shape
    if data.y.ndim > 1:
        raise ValueError("Best-subset regression takes one response.")
    sizes = allowed_sizes(n_variables, most, p)
    if sizes[0] > n - 2:
        raise ValueError(
            f"{sizes[0]} variables are too many for n_samples={n}: the limit is {n - 2}."
        )
    return range(sizes[0], min(sizes[-1], n - 2) + 1)


def _best_of_each_size(
    data: Data, sizes: range, variables: pd.Index
) -> tuple[dict[int, Any], pd.DataFrame]:
    n, p = data.X.shape
    cost = enumeration_cost(p, min(sizes[-1], 12))
    can_bound = p <= (MOST_VARIABLES if n > p + 1 else MOST_WIDE_VARIABLES)
    if not can_bound and cost > MOST_ENUMERATED:
        raise ValueError(
            f"An exact search of {p} variables for subsets of up to {sizes[-1]} would not finish. "
            f"The limit is {MOST_VARIABLES} variables, with more samples than that, or a size of "
            f"{max(k for k in range(1, 13) if enumeration_cost(p, k) <= MOST_ENUMERATED)} here. "
            "Use Stepwise, Lasso, IntervalPLS or GeneticSelector instead."
        )
    X, y = unit_columns(as_matrix(data.X)), whitened_response(data)[:, 0]
    if n > p + 1:  # only inner products matter, and p + 1 rows can hold those
        R = triangular_factor(np.column_stack([X, y]))
        X, y = R[:, :-1], R[:, -1]
    subsets = _search(X, y, sizes, can_bound)
    return subsets, _table(X, y * np.sqrt(n * data.y.var()), n, subsets, variables)


def _search(X: Array, y: Array, sizes: range, can_bound: bool) -> dict[int, Any]:
    p = X.shape[1]
    if not can_bound or sizes[-1] <= 2:
        found = enumerate_subsets(X, y, sizes[-1])
        return {size: list(found[size]) for size in sizes}
    records = Records(p, sizes)
    branch_and_bound(X, y, records)
    return {size: np.flatnonzero(records.members[size] >> np.arange(p) & 1) for size in sizes}


def _table(
    X: Array, y: Array, n: int, subsets: dict[int, Any], variables: pd.Index
) -> pd.DataFrame:
    p = X.shape[1]

    def rss_of(columns: Any) -> float:
        residuals = y - X[:, columns] @ np.linalg.lstsq(X[:, columns], y, n * EPS)[0]
        return float(max(residuals @ residuals, 1e-20 * (y @ y)))  # exact fits tie

    rss, n_parameters = np.array([rss_of(c) for c in subsets.values()]), np.array(list(subsets)) + 1
    variance = rss_of(slice(None)) / (n - p - 1) if n > p + 1 else np.nan
    columns = {
        "variables": [tuple(variables[subset].tolist()) for subset in subsets.values()],
        "rss": rss,
        "cp": rss / variance - n + 2 * n_parameters,
        **{name: information(name, n, np.log(rss), n_parameters) for name in ("aic", "bic")},
    }
    return pd.DataFrame(columns, pd.Index(list(subsets), name="size"))
