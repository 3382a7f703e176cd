"""Intervals and tests from the values that a statistic took in resamples (along the first axis)."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from chemlib._checks import Array, check_choice, check_number


def bca_levels(estimate: Array, replicates: Array, jackknifed: Array, levels: Array) -> Array:
    """Move the quantile `levels` to allow for the statistic's bias and changing spread."""
    B = len(replicates)
    tie = 1e-12 * np.abs(replicates).max(axis=0)  # the order of a sum moves its last digits
    below = ((replicates < estimate - tie).sum(0) + (replicates <= estimate + tie).sum(0)) / 2
    bias = ndtri(np.clip(below, 0.5, B - 0.5) / B)  # ties count half
    influence = jackknifed[0] - jackknifed  # exactly zero for a constant statistic
    influence -= influence.mean(axis=0)
    spread = (influence**2).sum(axis=0) ** 1.5
    acceleration = (influence**2 * influence).sum(axis=0) / np.where(spread > 0, 6 * spread, 1)
    z = bias + ndtri(levels)
    return ndtr(bias + z / np.maximum(1 - acceleration * z, 1e-9))


def quantiles(replicates: Array, levels: Array) -> Array:
    """Linearly interpolated quantiles, where each column may have levels of its own."""
    ordered = np.sort(np.ascontiguousarray(replicates.T), axis=1).T
    position = np.broadcast_to(levels * (len(ordered) - 1), (len(levels), ordered.shape[1]))
    low, high = (
        np.take_along_axis(ordered, end(position).astype(int), axis=0)
        for end in (np.floor, np.ceil)
    )
    return low + (position % 1) * (high - low)


def check_interval(method: str, level: float) -> None:
    """Refuse an unknown method or an impossible level, before any resampling is spent on it."""
    check_choice("method", method, ["percentile", "basic", "bca"])
    check_level(level)


def check_level(level: float) -> float:
    """The share of the distribution that an interval leaves out at each end."""
    if check_number("level", level, 0, 1, strict=True) == 1:
        raise ValueError("level must be below 1, such as 0.95.")
    return (1 - level) / 2


def bootstrap_table(
    estimate: Array, replicates: Array, jackknife: Callable[[], Array], method: str, level: float
) -> pd.DataFrame:
    """Each column's estimate, interval, standard error and bias. Only BCa calls `jackknife`."""
    tail = check_level(level)
    levels = np.array([[tail], [1 - tail]])
    if method == "bca":
        levels = bca_levels(estimate, replicates, jackknife(), levels)
    lower, upper = quantiles(replicates, levels)
    if method == "basic":
        lower, upper = 2 * estimate - upper, 2 * estimate - lower
    columns = {"estimate": estimate, "lower": lower, "upper": upper}
    spread = {
        "std_error": replicates.std(axis=0, ddof=1),
        "bias": replicates.mean(axis=0) - estimate,
    }
    return pd.DataFrame(columns | spread)


def jackknife_table(estimate: Array, replicates: Array, level: float) -> pd.DataFrame:
    """The jackknife's bias and variance of each column, with a t interval and a test against 0."""
    K, changes = len(replicates), replicates - estimate
    variance = (K - 1) * changes.var(axis=0)
    std_error = np.sqrt(variance)
    with np.errstate(divide="ignore"):
        t = estimate / np.where(estimate == 0, 1, std_error)
    margin = stdtrit(K - 1, 1 - check_level(level)) * std_error
    return pd.DataFrame(
        {
            "estimate": estimate,
            "bias": (K - 1) * changes.mean(axis=0),
            "variance": variance,
            "std_error": std_error,
            "lower": estimate - margin,
            "upper": estimate + margin,
            "p_value": 2 * stdtr(K - 1, -np.abs(t)),
        }
    )
