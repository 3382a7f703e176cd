"""Quadratic discriminant analysis."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import softmax

from chemlib._checks import Array, check_number

from .batch import Batch, diagonal, divide
from .gaussian import GaussianClassifier, log_priors, whiten
from .table import Table

MAX_VARIABLES = 5_000  # each class holds a p × p matrix


class Normal(NamedTuple):
    """One class's distribution in each fit of a batch."""

    mean: Array
    whitening: Array
    log_determinant: Array

    def log_density(self, X: Array) -> Array:
        """−½ (log |Σ| + the squared Mahalanobis distance), for each row of `X`."""
        white = (X - self.mean) @ self.whitening.mT
        return -(self.log_determinant + np.vecdot(white, white)[..., None]) / 2


def class_normal(batch: Batch, members: Array, reg_param: float) -> Normal:
    """Estimate the mean and covariance of one class, relative to the centred X."""
    p = batch.shape[-1]
    own = Batch(Table.of(batch.table.rows(members)), batch.weights[..., members])
    ignored = (batch.variances == 0) | (own.sizes == 0)  # a constant column, or an absent class
    needed = np.count_nonzero(~ignored, axis=-1, keepdims=True)
    if p > MAX_VARIABLES:
        raise ValueError(f"QDA takes at most {MAX_VARIABLES} variables; got {p}. Try PCA first.")
    if reg_param or ((own.sizes > needed) | (needed == 0)).all():
        covariance = (1 - reg_param) * divide(own.scatter(), own.sizes - 1)
        variances = diagonal(covariance)
        variances += reg_param + ignored
        if variances.all():
            whitening, factors = whiten(covariance, np.sqrt(variances))
            if factors.all():
                log_determinant = np.log(factors * variances).sum(axis=-1, keepdims=True)
                mean = own.table.centre + own.means - batch.means
                return Normal(mean, whitening * ~ignored, log_determinant)
    raise ValueError(
        f"QDA cannot invert the covariance matrix of {p} variables in a class with "
        f"n_samples={own.sizes[own.sizes > 0].min():g}: it has too few samples, or its variables "
        "are constant or collinear. Use fewer variables (PCA), set reg_param above 0, or use LDA."
    )


class QDA(GaussianClassifier):
    r"""Quadratic discriminant analysis: normal classes, each with its own covariance matrix.

    .. math::

        d_g(x) = -\tfrac12 (x - \mu_g)^\top \Sigma_g^{-1} (x - \mu_g)
                 - \tfrac12 \log |\Sigma_g| + \log \pi_g

    Each covariance is divided by the class's size less one, as in R's MASS. Unless `reg_param` is
    set, every class needs more samples than there are variables. At most 5,000 variables.
    See chapter 3.

    Parameters
    ----------
    priors : "equal" or sequence of float, optional
        In the order of the sorted classes. By default, the classes' shares of the training set.
    reg_param : float from 0 to 1
        Each covariance becomes ``(1 - reg_param) * Σ + reg_param * I``, as in scikit-learn.

    Attributes
    ----------
    classes_, priors_ : ndarray of shape (G,)
    means_ : ndarray of shape (G, p)

    Examples
    --------
    A narrow class inside a wide one, which no straight boundary can separate:

    >>> model = QDA().fit([[-1], [1], [-9], [9]], ["narrow", "narrow", "wide", "wide"])
    >>> model.predict([[-5], [0], [5]]).tolist()
    ['wide', 'narrow', 'wide']
    """

    def __init__(self, priors: Any = None, *, reg_param: float = 0.0) -> None:
        self.priors = priors
        self.reg_param = reg_param

    def fit(self, X: Any, y: Any) -> Self:
        """Estimate each class's mean and covariance."""
        X, codes = self._training_data(X, y)
        batch, Y = Batch.of_one(X), np.eye(len(self.classes_))[codes]
        self._normals = self._class_normals(batch, Y)
        self.x_mean_ = (batch.table.centre + batch.means).ravel()
        self.means_ = np.array([normal.mean.ravel() for normal in self._normals]) + self.x_mean_
        self.priors_ = np.exp(log_priors(batch, Y, self.priors)).ravel()
        return self

    def predict_batch(self, batch: Batch, Y: Array, stages: None) -> Array:
        densities = _log_densities(self._class_normals(batch, Y), batch.held_out_rows())
        return softmax(densities + log_priors(batch, Y, self.priors), axis=-1)[..., None, :]

    def _class_normals(self, batch: Batch, Y: Array) -> list[Normal]:
        reg_param = check_number("reg_param", self.reg_param, 0, 1)
        return [class_normal(batch, np.flatnonzero(column), reg_param) for column in Y.T]

    def _discriminants(self, X: Any) -> Array:
        centred = self._new_matrix(X) - self.x_mean_
        return _log_densities(self._normals, centred)[0, 0] + np.log(self.priors_)


def _log_densities(normals: list[Normal], X: Array) -> Array:
    return np.concatenate([normal.log_density(X) for normal in normals], axis=-1)
