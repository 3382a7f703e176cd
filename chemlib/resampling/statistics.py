"""The bootstrap and the jackknife for any statistic."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed, check_aligned, check_complete, check_integer
from chemlib._work import CACHE, pieces, run

from .intervals import bootstrap_table, check_interval, jackknife_table
from .splitters import Bootstrap, LeaveOneOut, draws, rows_of

# These take all the resamples in one call. No other function can be assumed to.
ALONG_AN_AXIS = (np.mean, np.median, np.std, np.var, np.sum, np.min, np.max)


def bootstrap_statistic(
    statistic: Callable[..., Any],
    *data: Any,
    n_resamples: int = 2000,
    method: str = "bca",
    level: float = 0.95,
    groups: Any = None,
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> pd.DataFrame:
    """A bootstrap interval for any statistic. See chapter 6.

    Parameters
    ----------
    statistic : callable
        Takes one argument for each of `data`, and returns a number, an array or a Series.
    *data : array-like
        Their rows are resampled together, so pairs stay paired.
    n_resamples : int
    method : {"bca", "percentile", "basic"}
    level : float
    groups : array-like, optional
        Whole groups are drawn.
    n_jobs : int, optional
    random_state : int, Generator or None

    Returns
    -------
    pandas.DataFrame
        A row for each value of the statistic, with `estimate`, `lower`, `upper`, `std_error`
        and `bias`.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> bootstrap_statistic(np.mean, load_gasoline().y)[["estimate", "std_error"]].round(1)
       estimate  std_error
    0      87.2        0.2
    """
    check_interval(method, level)
    estimate, replicate = _prepare(statistic, data, groups, n_jobs)
    splitter = Bootstrap(check_integer("n_resamples", n_resamples, 2), random_state=random_state)
    replicates = replicate(splitter)
    table = bootstrap_table(
        estimate.to_numpy(), replicates, lambda: replicate(LeaveOneOut()), method, level
    )
    return table.set_axis(estimate.index)


def jackknife_statistic(
    statistic: Callable[..., Any],
    *data: Any,
    level: float = 0.95,
    groups: Any = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """The jackknife's bias, variance and t interval for any smooth statistic. See chapter 6.

    The arguments are those of `bootstrap_statistic`, and the columns those of
    `jackknife_coefficients`. The jackknife fails for statistics that jump, such as the median.

    Examples
    --------
    For a mean it gives the familiar s² / n:

    >>> jackknife_statistic(np.mean, [2, 4, 6, 8])["variance"].round(4).item()
    1.6667
    """
    estimate, replicate = _prepare(statistic, data, groups, n_jobs)
    table = jackknife_table(estimate.to_numpy(), replicate(LeaveOneOut()), level)
    return table.set_axis(estimate.index)


def _prepare(
    statistic: Callable[..., Any], data: tuple[Any, ...], groups: Any, n_jobs: int | None
) -> tuple[pd.Series, Callable[[Any], Array]]:
    """The statistic of all the data, and a function that gives its value in each resample."""
    if not data or not callable(statistic):
        raise TypeError("Give a function and then its data, as in bootstrap_statistic(np.mean, y).")
    named = {f"data {k + 1}": values for k, values in enumerate(data)}
    check_aligned(**named, groups=groups)
    for name, values in named.items():
        check_complete(values, name)
    arrays = [v if isinstance(v, pd.Series | pd.DataFrame) else np.asarray(v) for v in data]
    value = statistic(*arrays)
    estimate = value if isinstance(value, pd.Series) else pd.Series(np.ravel(value))

    one_variable = [a.ndim for a in arrays] == [1] and len(arrays[0]) > 1 and groups is None

    def replicate(splitter: Any) -> Array:
        if one_variable and statistic in ALONG_AN_AXIS:
            blocks = _resampled(np.asarray(arrays[0]), splitter)
            replicates = np.hstack([statistic(b, axis=1) for b in blocks]).astype(float)[:, None]
        else:
            counts = splitter.counts(arrays[0], groups=groups)
            work = partial(_one, statistic, arrays, estimate.index)
            replicates = np.vstack(run(work, counts, n_jobs, "Resampling"))
        if not np.isfinite(replicates).all():
            failed = np.count_nonzero(~np.isfinite(replicates).all(axis=1))
            share = f"{failed} of {len(replicates)}"
            raise ValueError(f"The statistic is missing or not finite in {share} resamples.")
        return replicates

    return estimate.astype(float), replicate


def _one(
    statistic: Callable[..., Any], arrays: list[Any], labels: pd.Index, counts: Array
) -> Array:
    rows = rows_of(counts)
    value = statistic(*(values.take(rows, axis=0) for values in arrays))
    if isinstance(value, pd.Series) and not value.index.equals(labels):
        value = value.reindex(labels)  # counts and groups come out in any order
    return np.ravel(value).astype(float)


def _resampled(values: Array, splitter: Any) -> Iterator[Array]:
    """The resamples of one ungrouped variable, as rows, without the detour through counts."""
    n = len(values)
    if isinstance(splitter, Bootstrap):
        rng = np.random.default_rng(splitter.random_state)
        yield from map(values.take, draws(splitter.n_resamples, n, rng))
    else:
        for piece in pieces(n, n, CACHE):
            is_before = np.arange(n - 1) < np.arange(n)[piece, None]
            yield np.where(is_before, values[:-1], values[1:])
