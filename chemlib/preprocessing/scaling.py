"""Centring and scaling of columns."""

from typing import Any, Self

import numpy as np

from chemlib._checks import Array, Transformer, as_matrix


def standardise(X: Array, axis: int) -> tuple[Array, Array, Array]:
    """The centred `X`, its mean, and its standard deviation (n − 1), 0 if it is only rounding."""
    first, size = X[:1] if axis == 0 else X[:, :1], X.shape[axis]
    centred = X - first  # leaves a constant exactly zero
    along = centred.T if axis == 0 else centred
    shift = (along @ np.ones(size) / size).reshape(first.shape)
    centred -= shift
    sd = np.sqrt(np.einsum("ij,ij->i", along, along) / max(1, size - 1)).reshape(first.shape)
    return centred, first + shift, sd * (sd > 4 * np.finfo(float).eps * np.abs(first))


class Autoscale(Transformer):
    r"""Centre each variable and scale it to unit variance: :math:`(x_j - \bar x_j) / s_j`.

    The means and standard deviations (n − 1, as in R) are learnt from the training samples, so
    this step belongs inside a `Pipeline`. A constant variable is only centred. See chapter 1.

    Parameters
    ----------
    scale : bool
        False only centres.

    Attributes
    ----------
    mean_, scale_ : ndarray of shape (p,)

    Examples
    --------
    >>> Autoscale().fit([[1, 100], [2, 200], [3, 300]]).transform([[4, 150]])
    array([[ 2. , -0.5]])
    """

    def __init__(self, *, scale: bool = True) -> None:
        self.scale = scale

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's mean and standard deviation. `y` is ignored."""
        self._centre(X, y)
        return self

    def _fit_transform(self, X: Any, y: Any) -> Array:
        centred = self._centre(X, y)
        centred *= 1 / self.scale_
        return self._named(centred)

    def transform(self, X: Any) -> Array:
        """Centre and scale `X` with the training samples' values."""
        centred = self._new_matrix(X) - self.mean_
        centred *= 1 / self.scale_
        return self._named(centred)

    def inverse_transform(self, X: Any) -> Array:
        """Return scaled values to their original units."""
        return as_matrix(X) * self.scale_ + self.mean_

    def _centre(self, X: Any, y: Any) -> Array:
        centred, mean, sd = standardise(self._training_matrix(X, y=y), axis=0)
        self.mean_, self.scale_ = mean[0], np.where((sd[0] > 0) & self.scale, sd[0], 1.0)
        return centred
