"""Leave-one-out errors of least squares and ridge regression, without refitting."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, as_matrix, as_response, check_aligned, check_number
from chemlib.models.hat import residual_maker
from chemlib.models.table import Table


@dataclass(frozen=True, eq=False)
class HatShortcut:
    """What `hat_shortcut` found.

    Attributes
    ----------
    leverage : ndarray of shape (n,)
        The diagonal of the hat matrix, intercept included.
    residuals : ndarray of shape (n,)
        Observed less fitted, from the one fit to all the samples.
    predictions : ndarray of shape (n,)
        What a fit without each sample would predict for it.
    error : float
        Their RMSE, the leave-one-out RMSECV.
    """

    leverage: Array
    residuals: Array
    predictions: Array
    error: float


def hat_shortcut(X: Any, y: Any, alpha: float = 0.0) -> HatShortcut:
    r"""Exact leave-one-out predictions of `OLS`, or of `Ridge`, from a single fit.

    .. math:: y_i - \hat y_{(i)} = \frac{y_i - \hat y_i}{1 - h_i}

    It holds only where the fitted values are a fixed linear function of y, so not for PLS, nor
    for PCR, whose axes move when a sample is left out. It knows nothing of groups. See chapter 5.

    Parameters
    ----------
    X : array-like of shape (n, p)
    y : array-like of shape (n,)
    alpha : float
        The ridge penalty; 0 for least squares.

    Returns
    -------
    HatShortcut

    Examples
    --------
    >>> hat_shortcut([[0], [1], [2]], [0, 2, 1]).predictions.round(6)
    array([3. , 0.5, 4. ])
    """
    y, (leverage,), (residuals,) = _checked_fit(X, y, [alpha])
    left_out = residuals / (1 - leverage)
    return HatShortcut(leverage, residuals, y - left_out, float(np.sqrt(np.mean(left_out**2))))


def gcv(X: Any, y: Any, alphas: Any = 0.0) -> pd.DataFrame:
    r"""Generalised cross-validation of ridge regression, beside exact leave-one-out.

    GCV replaces each leverage by their mean:

    .. math:: \mathrm{GCV} = \frac{\mathrm{RMSEC}}{1 - \operatorname{tr}(H) / n}

    It is given as a root, in the units of y. See chapter 5.

    Parameters
    ----------
    X : array-like of shape (n, p)
    y : array-like of shape (n,)
    alphas : float or sequence of float
        The penalties; 0 for least squares.

    Returns
    -------
    pandas.DataFrame
        Indexed by penalty, with `df` (the trace of H), `rmsec`, `loo` and `gcv`.

    Examples
    --------
    >>> gcv([[0], [1], [2]], [0, 2, 1]).round(3)
            df  rmsec    loo    gcv
    alpha
    0.0    2.0  0.707  2.598  2.121
    """
    alphas = np.atleast_1d(alphas).tolist()
    _, leverages, residuals = _checked_fit(X, y, alphas)
    rmsec = np.sqrt((residuals**2).mean(axis=1))
    columns = {
        "df": leverages.sum(axis=1),
        "rmsec": rmsec,
        "loo": np.sqrt(((residuals / (1 - leverages)) ** 2).mean(axis=1)),
        "gcv": rmsec / (1 - leverages.mean(axis=1)),
    }
    return pd.DataFrame(columns, pd.Index(alphas, name="alpha"))


def _checked_fit(X: Any, y: Any, alphas: list[Any]) -> tuple[Array, Array, Array]:
    values, response = as_matrix(X), as_response(y).squeeze()
    check_aligned(X=X, y=y)
    if response.ndim != 1:
        raise ValueError("The shortcut takes one response and at least two samples.")
    penalties = np.array([check_number("alpha", alpha) for alpha in alphas])
    maker = residual_maker(Table.of(values), penalties)
    leverages, residuals = maker.leverages()[0, 0], maker.residuals(response)[0, 0]
    if (leverages > 1 - 1e-9).any():
        penalty, row = np.argwhere(leverages > 1 - 1e-9)[0]
        raise ValueError(
            f"With alpha={penalties[penalty]:g}, sample {row} has a leverage of 1: it is fitted "
            "exactly, so the shortcut would divide by zero. Use fewer variables or a larger alpha."
        )
    return response, leverages, residuals
