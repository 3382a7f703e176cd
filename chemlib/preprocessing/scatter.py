"""Corrections for light scattering, which shifts and stretches whole spectra."""

from typing import Any, Self

import numpy as np

from chemlib._checks import Array, Transformer

from .rowwise import RowWise
from .scaling import standardise


def snv(X: Array) -> Array:
    """Give each row a mean of 0 and a standard deviation of 1. A flat row becomes zeros."""
    centred, _, sd = standardise(X, axis=1)
    centred *= 1 / np.where(sd > 0, sd, np.inf)
    return centred


def msc(X: Array, reference: Array) -> Array:
    """Fit x = offset + slope × reference to each row, and undo the offset and the slope."""
    shape = reference - reference.mean()
    centred = X - X.mean(axis=1, keepdims=True)
    slopes = (centred @ shape)[:, None] / (shape @ shape or 1.0)
    # A row with nothing of the reference in it has no slope to undo.
    centred /= np.where(np.abs(slopes) > 1e-10, slopes, 1.0)
    centred += reference.mean()
    return centred


class SNV(RowWise):
    r"""Standard normal variate: :math:`(x - \bar x) / s`, over the wavelengths of each spectrum.

    A flat spectrum becomes all zeros. See chapter 1.

    Examples
    --------
    >>> SNV().fit_transform([[1, 2, 3], [30, 50, 70]])
    array([[-1.,  0.,  1.],
           [-1.,  0.,  1.]])
    """

    def _transform_rows(self, X: Array) -> Array:
        return snv(X)


class MSC(Transformer):
    r"""Multiplicative scatter correction: :math:`(x - a) / b`, where :math:`x \approx a + b\,r`.

    The reference r is the mean training spectrum, so this step belongs inside a `Pipeline`.
    A spectrum with no slope on the reference is only shifted. See chapter 1.

    Attributes
    ----------
    reference_ : ndarray of shape (p,)

    Examples
    --------
    >>> MSC().fit([[1, 2, 4], [1, 2, 4]]).transform([[12, 14, 18]]).round(6)
    array([[1., 2., 4.]])
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the reference spectrum. `y` is ignored."""
        self._learn(X, y)
        return self

    def _fit_transform(self, X: Any, y: Any) -> Array:
        return self._named(msc(self._learn(X, y), self.reference_))

    def transform(self, X: Any) -> Array:
        """Correct each row of `X` towards the reference."""
        return self._named(msc(self._new_matrix(X), self.reference_))

    def _learn(self, X: Any, y: Any) -> Array:
        X = self._training_matrix(X, y=y)
        self.reference_ = X.mean(axis=0)
        return X
