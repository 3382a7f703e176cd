"""The lasso and the elastic net."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import (
    Array,
    as_matrix,
    as_response,
    check_aligned,
    check_integer,
    check_number,
    column_labels,
)

from .active_set import ActiveSet, numbers_per_path, products_of
from .batch import Batch, diagonal
from .homotopy import elastic_net_path
from .linear import LinearModel


class ElasticNet(LinearModel):
    r"""Least squares with a blend of the lasso's penalty and ridge's.

    .. math::

        \frac{1}{2n} \lVert y - b_0 - Xb \rVert^2
        + \lambda \rho \lVert b \rVert_1 + \frac{\lambda (1 - \rho)}{2} \lVert b \rVert^2

    The solution is exact, however collinear the variables: there is no tolerance to set. They are
    not scaled. ``Tuned(ElasticNet())`` chooses λ from one path per fold. See chapter 21.

    Parameters
    ----------
    alpha : float
        The penalty λ, as in scikit-learn.
    l1_ratio : float
        The lasso's share ρ, above 0 and at most 1. For 0, use `Ridge`.

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses, each fitted on its own
    intercept_ : float, or ndarray of shape (m,)

    Examples
    --------
    Identical variables share their coefficient, where the lasso would take just one:

    >>> ElasticNet(0.5).fit([[-1, -1], [1, 1]], [-2, 2]).coef_.round(3)
    array([0.778, 0.778])
    """

    stage_parameter = "alpha"
    larger_is_simpler = scales_in_a_batch = True

    def __init__(self, alpha: float = 1.0, *, l1_ratio: float = 0.5) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio

    def check_training_size(self, n_samples: int) -> None:
        check_number("alpha", self.alpha)
        check_number("l1_ratio", self.l1_ratio, 0, 1, strict=True)

    def stages(self, X: Any, y: Any) -> Array:
        """The penalties that a fit passes on its way down to `alpha`."""
        self.check_training_size(len(y))
        passed = self.candidate_stages(X, y)
        return np.append(passed[passed > self.alpha], self.alpha)

    def candidate_stages(self, X: Any, y: Any) -> Array:
        """Penalties for `Tuned`: twenty a decade, down from the least that keeps no variable."""
        self.check_training_size(len(y))
        return _largest_penalty(Batch.of_one(as_matrix(X)), y, self.l1_ratio) * np.logspace(
            0, -5, 101
        )

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return numbers_per_path(n, p, n_held_out, self._most_members(n, p))

    def _most_members(self, n: int, p: int) -> int:
        # Roughly: the more ridge there is, the more variables it lets in beyond n.
        return int(min(n if self.l1_ratio == 1 else 2 * n / self.l1_ratio, p))

    def _coefficients(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        alphas = np.array([self.alpha]) if stages is None else stages
        S, K, n, p = batch.shape
        products = products_of(batch, self._most_members(n, p))
        totals = np.tile(alphas * batch.sizes[:, 0], (S, 1))
        l1, l2 = totals * self.l1_ratio, totals * (1 - self.l1_ratio)
        FX = covariances(batch, Y).reshape(S * K, -1, p)
        paths = np.zeros((S * K, len(alphas), Y.shape[1], p))
        for m in range(Y.shape[1]):
            for fits, stages, j, b in elastic_net_path(ActiveSet(products), FX[:, m], l1, l2):
                paths[fits, stages, m, j] += b
        return paths.reshape(S, K, *paths.shape[1:])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # the default penalty suits no data in particular
        return tags


class Lasso(ElasticNet):
    r"""Least squares with a penalty that sets coefficients exactly to zero.

    .. math:: \frac{1}{2n} \lVert y - b_0 - Xb \rVert^2 + \lambda \lVert b \rVert_1

    The solution is exact, however collinear the variables: there is no tolerance to set. They are
    not scaled. ``Tuned(Lasso())`` chooses λ from one path per fold. See chapter 21.

    Parameters
    ----------
    alpha : float
        The penalty λ, as in scikit-learn.

    Attributes
    ----------
    coef_ : ndarray of shape (p,), or (m, p) for several responses, each fitted on its own
    intercept_ : float, or ndarray of shape (m,)

    Examples
    --------
    >>> Lasso(0.5).fit([[-1, 0], [1, 0], [0, -1], [0, 1]], [-3, 3, -0.5, 0.5]).coef_
    array([2., 0.])
    """

    l1_ratio = 1.0

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha


@dataclass(frozen=True, eq=False)
class LassoPath:
    """What `lasso_path` found.

    Attributes
    ----------
    alphas : ndarray
        The penalties, largest first.
    coef : pandas.DataFrame
        A row for each penalty and a column for each variable.
    intercept : pandas.Series
    """

    alphas: Array
    coef: pd.DataFrame
    intercept: pd.Series

    def __repr__(self) -> str:
        sizes, ends = np.count_nonzero(self.coef, axis=1), self.alphas[[0, -1]]
        return (
            f"LassoPath({len(sizes)} penalties from {ends[0]:.3g} to {ends[1]:.3g}; "
            f"{sizes[0]} to {sizes[-1]} of {self.coef.shape[1]} variables)"
        )


def lasso_path(
    X: Any, y: Any, *, alphas: Any = 100, eps: float = 1e-3, l1_ratio: float = 1.0
) -> LassoPath:
    """The coefficients of `Lasso`, or of `ElasticNet`, at many penalties. See chapter 21.

    Unlike scikit-learn's function of this name, it centres the data and fits an intercept.

    Parameters
    ----------
    X : array-like of shape (n, p)
    y : array-like of shape (n,)
    alphas : int or sequence of float
        The penalties, or how many to space logarithmically below the least that keeps no variable.
    eps : float
        The ratio of the smallest of those to the largest.
    l1_ratio : float
        Below 1, the path is the elastic net's.

    Returns
    -------
    LassoPath

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> lasso_path(gasoline.X, gasoline.y).coef.shape
    (100, 401)
    """
    values, response = as_matrix(X), as_response(y, several=False)
    check_aligned(X=X, y=y)
    model = ElasticNet(l1_ratio=l1_ratio)
    model.check_training_size(len(values))
    batch = Batch.of_one(values)
    if np.ndim(alphas) == 0:
        ratios = np.geomspace(
            1, check_number("eps", eps, 0, 1, strict=True), check_integer("alphas", alphas)
        )
        penalties = _largest_penalty(batch, response, l1_ratio) * ratios
    else:
        penalties = np.array(sorted((check_number("alpha", a) for a in alphas), reverse=True))
    coef = model._coefficients(batch, response[:, None], penalties)[0, 0, :, 0]
    index = pd.Index(penalties, name="alpha")
    intercept = pd.Series(
        response.mean() - coef @ batch.table.centre.ravel(), index, name="intercept"
    )
    return LassoPath(penalties, pd.DataFrame(coef, index, column_labels(X), copy=False), intercept)


def covariances(batch: Batch, Y: Array) -> Array:
    """YᵀX for each fit, and exactly 0 where it is no more than rounding error."""
    F = batch.centred(Y)
    FX, rounding = batch.cross(F), batch.table.rounding * batch.scaling
    noise = rounding**2 * batch.sizes * diagonal(batch.dot(F, F)).mT
    return FX * (np.square(FX) > noise)


def _largest_penalty(batch: Batch, y: Array, l1_ratio: float) -> float:
    largest = np.abs(covariances(batch, y.reshape(len(y), -1))).max()
    return (1 + 1e-12) * largest / (len(y) * l1_ratio) or 1.0
