"""Savitzky–Golay smoothing and derivatives."""

from functools import lru_cache

import numpy as np
from numpy.polynomial import polynomial
from scipy.linalg import convolution_matrix

from chemlib._checks import Array, check_integer, check_number

from .rowwise import RowWise

BLOCK = 32  # channels of output that one matrix product makes


def savitzky_golay(X: Array, window_length: int, polyorder: int, deriv: int) -> Array:
    """Fit a polynomial in a window around each point, and read off its value or derivative."""
    filters = _filters(window_length, polyorder, deriv)
    half, p, result = window_length // 2, X.shape[1], np.empty_like(X, float)
    result[:, :half] = X[:, :window_length] @ filters[:, :half]
    result[:, p - half :] = X[:, -window_length:] @ filters[:, half + 1 :]

    # Each column of the band is the middle filter, moved on by one channel.
    band = convolution_matrix(filters[:, half], BLOCK)
    for start in range(0, p - 2 * half, BLOCK):
        window = X[:, start : start + len(band)]
        size = window.shape[1] - 2 * half
        np.matmul(window, band[: size + 2 * half, :size], out=result[:, half + start :][:, :size])
    return result


@lru_cache
def _filters(window_length: int, polyorder: int, deriv: int) -> Array:
    """Column j turns the values in a window into the result at its position j."""
    half = window_length // 2
    positions = np.arange(-half, half + 1) / max(half, 1)  # from −1 to 1, to keep the fit stable
    fit = np.linalg.pinv(polynomial.polyvander(positions, polyorder))
    return polynomial.polyval(positions, polynomial.polyder(fit, deriv, scl=1 / max(half, 1)))


class SavitzkyGolay(RowWise):
    """Smooth or differentiate each spectrum by fitting a polynomial in a moving window.

    The ends come from the first and last full windows, so no wavelength is lost and the result is
    that of SciPy's ``savgol_filter``. Channels are taken to be evenly spaced. See chapter 1.

    Parameters
    ----------
    window_length : int
        An odd number of channels.
    polyorder : int
        The degree of the polynomial, below `window_length`.
    deriv : int
        0 smooths; 1 and 2 give the first and second derivative. At most `polyorder`.
    delta : float
        The spacing of the channels. By default a derivative is per channel.

    Examples
    --------
    >>> SavitzkyGolay(3, deriv=1).fit_transform([[1, 4, 9, 16]]).round(6)
    array([[2., 4., 6., 8.]])
    """

    def __init__(
        self, window_length: int = 11, polyorder: int = 2, deriv: int = 0, *, delta: float = 1.0
    ) -> None:
        self.window_length = window_length
        self.polyorder = polyorder
        self.deriv = deriv
        self.delta = delta

    def _check_parameters(self) -> None:
        check_number("delta", self.delta, strict=True)
        deriv = check_integer("deriv", self.deriv, 0)
        polyorder = check_integer("polyorder", self.polyorder, deriv)
        window = check_integer("window_length", self.window_length, polyorder + 1)
        if window % 2 == 0:
            raise ValueError(f"window_length must be odd, to have a middle; got {window}.")
        if window > self.n_features_in_:
            raise ValueError(
                f"window_length={window} is longer than the spectra "
                f"(n_features={self.n_features_in_})."
            )

    def _transform_rows(self, X: Array) -> Array:
        result = savitzky_golay(X, self.window_length, self.polyorder, self.deriv)
        return result if self.delta == 1 else result / self.delta**self.deriv
