"""Componentwise boosting: each round improves the model in only one variable."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import Array, check_choice, check_integer, check_number
from chemlib.models.batch import Batch, divide
from chemlib.models.table import Table
from chemlib.trees.splits import first_best

from .base import BoostedRegressor, at_stages, one_response
from .losses import SquaredLoss
from .splines import SplineBasis, smoothers

Rounds = Iterator[tuple[Any, Array, Array]]


def linear_boosting(batch: Batch, y: Array, rate: float) -> Rounds:
    """Yield each round's variable j, the step b in its coefficient, and the centred fit F.

    There is a row of each for every subset of variables and every resample in the batch.
    """
    e, F = batch.centred(y[:, None]), 0.0  # the residuals, and what has been fitted
    per_square = divide(1.0, batch.variances * batch.sizes)
    while True:
        covariances = batch.cross(e)
        slopes = covariances * per_square  # of the residuals on each variable alone
        j = first_best(slopes * covariances)[..., None]  # the one that explains most
        b = rate * np.take_along_axis(slopes, j, axis=-1)
        step = b * centred_column(batch, j)
        e, F = e - step, F + step
        yield j, b, F


def centred_column(batch: Batch, j: Array) -> Array:
    """Each fit's own column j of X, as a row, centred as that fit's training samples are."""
    subsets = np.arange(len(j))[:, None, None]
    return batch.table.X[subsets, :, j[..., 0]] - np.take_along_axis(batch.means, j, axis=-1)


def spline_boosting(bases: list[Any], e: Array, v: Array, df: float, rate: float) -> Rounds:
    """Yield each round's variable j, the step b in its spline, and the residuals e after it."""
    scatter = np.array([(B.T * v) @ B for B in (basis.toarray() for basis in bases)])
    smoother, every_basis = smoothers(scatter, df), hstack(bases).T.tocsr()
    while True:
        covariances = (every_basis @ (v * e)).reshape(len(bases), -1)
        b = np.matvec(smoother, covariances)  # a spline through the residuals, for each variable
        j = first_best(np.vecdot(b, 2 * covariances - np.matvec(scatter, b)))  # explains most
        e = e - rate * (bases[j] @ b[j])
        yield j, rate * b[j], e


class ComponentwiseBoosting(BoostedRegressor):
    r"""Least-squares boosting in which each round fits the residuals with a single variable.

    .. math:: F_r = F_{r-1} + \nu f_r(x_j)

    Only the variable that lowers the sum of squares most is updated, so stopping early both
    shrinks and selects. With lines, the results are those of `glmboost` in R's mboost, and with
    splines those of its `gamboost`. A text column becomes an indicator for each category (with two
    categories, for the first), and an unseen category has none of them. See chapter 17.

    Parameters
    ----------
    n_estimators : int
        The number of rounds. Choose it with `Tuned`.
    base : {"linear", "spline"}
        Fit a straight line, or a cubic spline with a penalty on its second differences. Splines go
        straight on beyond the range of the training samples.
    learning_rate : float
        The shrinkage ν. At most 2.
    n_knots : int
        The number of interior knots of each spline.
    df : float
        The degrees of freedom of each spline: at least 2, a line, and less than `n_knots` + 4. A
        variable with no more distinct values than this gets a line.

    Attributes
    ----------
    coef_ : ndarray of shape (p,)
    intercept_ : float
        With lines, ``X @ coef_ + intercept_`` is ``predict(X)``. A text column has a coefficient
        for each of its indicators; `terms_` names them.
    coef_path_ : pandas.DataFrame
        With lines, the coefficients after each round, of the variables that were ever chosen.
    rounds_ : pandas.DataFrame
        The `variable` that each round chose, and the mean squared error, `loss`, after it.
    importance_ : pandas.Series
        Each column's share of the fall in that loss; `feature_importances_` as an array.

    Examples
    --------
    >>> X = [[0, 1], [1, 0], [2, 0], [3, 1]]
    >>> ComponentwiseBoosting(200).fit(X, [1, 3, 5, 7]).coef_.round(3)
    array([2., 0.])
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        base: str = "linear",
        learning_rate: float = 0.1,
        n_knots: int = 20,
        df: float = 4.0,
    ) -> None:
        self.n_estimators = n_estimators
        self.base = base
        self.learning_rate = learning_rate
        self.n_knots = n_knots
        self.df = df

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Boost. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, y, v, _ = self._weighted_data(X, y, sample_weight)
        self._note_settings()
        self._start, self._n_terms = SquaredLoss().start(y[None], v[None]), X.shape[1]
        e, varying = y - self._start, np.flatnonzero(np.ptp(X, axis=0))
        self._basis = None
        if check_choice("base", self.base, ["linear", "spline"]) == "spline" and len(varying):
            self._basis = basis = SplineBasis(X, check_integer("n_knots", self.n_knots))
            df = check_number("df", self.df, 2, basis.size - 0.5)
            fits = spline_boosting(
                [basis.design(X, j) for j in varying.tolist()], e, v, df, self._rate
            )
            rounds = ((varying[j], b, left) for j, b, left in fits)
        else:
            batch = Batch.of_one(X, v)
            self._means = (batch.table.centre + batch.means).ravel()
            fits = linear_boosting(batch, y, self._rate)
            rounds = ((j.item(), b.item(), e - F.ravel()) for j, b, F in fits)

        found = [(j, b, v @ left**2 / v.sum()) for j, b, left in islice(rounds, self._n_stages)]
        self._chosen, self._changes, losses = map(np.array, zip(*found, strict=True))
        self._falls = -np.diff(losses, prepend=v @ e**2 / v.sum())
        self.n_estimators_ = len(found)
        self._record = {"variable": self.terms_[self._chosen], "loss": losses}
        return self

    @property
    def terms_(self) -> pd.Index:
        check_is_fitted(self)
        encoding, terms = self._encoding, np.arange(self._n_terms)
        names = self._variables[encoding.source(terms)]
        if not encoding.categories:
            return names
        pairs = zip(names, map(encoding.category, terms), strict=True)
        return pd.Index([name if kind is None else f"{name} = {kind}" for name, kind in pairs])

    @property
    def coef_(self) -> Array:
        check_is_fitted(self)
        if self._basis is not None:
            raise AttributeError("Splines have no coef_: draw them with partial_dependence.")
        return np.bincount(self._chosen, self._changes, self._n_terms)

    @property
    def intercept_(self) -> float:
        return float(self._start[0] - self.coef_ @ self._means)

    @property
    def coef_path_(self) -> pd.DataFrame:
        used = np.flatnonzero(self.coef_)
        path = (self._changes[:, None] * (self._chosen[:, None] == used)).cumsum(axis=0)
        return pd.DataFrame(path, self.rounds_.index, self.terms_[used])

    @available_if(lambda self: self.base == "linear")  # knots depend on the training samples
    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        """Predict each fit's held-out rows at each stage: (S, K, rows, stages, 1)."""
        stages = np.array([self.n_estimators]) if stages is None else stages
        shared: Any = batch.table
        table = (
            Table.of(shared.X) if shared.masks is None else Table.of(shared.X).select(shared.masks)
        )
        batch = Batch(table, batch.weights, batch.held_out)
        held_out = np.arange(len(batch.held_out))[:, None], 0, batch.held_out
        rounds = linear_boosting(batch, one_response(Y), self.learning_rate)
        F = at_stages(rounds, stages, lambda F: F[:, *held_out])
        return (np.moveaxis(F, 0, -1) + batch.mean(Y.T))[..., None]

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        """Roughly how much memory one fit of a batch takes."""
        return 8 * (n + p)

    def _steps(self, X: Array) -> Iterator[Array]:
        basis = self._basis
        designs = {j: basis.design(X, j) for j in set(self._chosen)} if basis else {}
        for j, b in zip(self._chosen, self._changes, strict=True):
            yield (designs[j] @ b if basis else b * (X[:, j] - self._means[j]))[None]

    def _scores(self, X: Any) -> Array:
        X = self._new_matrix(X)
        if self._basis is None:
            return (self._start + (X - self._means) @ self.coef_)[None]
        splines = {j: self._changes[self._chosen == j].sum(axis=0) for j in set(self._chosen)}
        return (self._start + sum(self._basis.design(X, j) @ b for j, b in splines.items()))[None]

    def _gains(self) -> tuple[Array, Array]:
        return self._chosen, np.maximum(self._falls, 0)
