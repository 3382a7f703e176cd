"""Bagging: the average of one model's fits to many bootstrap samples."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.metrics import r2_score
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import Array, Classifier, Regressor, Seed, as_groups, check_integer, count_rows
from chemlib._work import pieces, run
from chemlib.resampling import Bootstrap, fit
from chemlib.resampling.data import Data
from chemlib.resampling.losses import as_error, losses_of

from .base import TableModel
from .cart import Tree, TreeClassifier, TreeRegressor
from .columns import Columns
from .structure import Trees


def out_of_bag_means(predictions: Iterator[Array], counts: Array) -> Iterator[Array]:
    """Yield, after each member, every sample's mean prediction by the members that lacked it.

    `counts` (B, n) says how often each member drew each sample. A sample that every member so far
    has drawn gets NaN.
    """
    total: Any = 0.0
    voters: Any = 0
    for predicted, drawn in zip(predictions, counts, strict=True):
        unseen = (drawn == 0)[:, None]
        total, voters = total + unseen * predicted, voters + unseen
        yield total / np.where(voters > 0, voters, np.nan)


def seeded(model: Any, seed: int) -> Any:
    """An unfitted copy of `model` in which every `random_state` is `seed`."""
    names = [name for name in model.get_params() if name.rpartition("__")[2] == "random_state"]
    return clone(model).set_params(**dict.fromkeys(names, seed))


class Bagging(TableModel):
    """What bagged models and forests share."""

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 100,
        *,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def splits_samples(self) -> bool:
        """Whether `fit` judges the model on samples that it holds out, and so needs the groups."""
        return bool(self.oob_score)

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit a member to each bootstrap sample. With `groups`, whole groups are drawn."""
        values, y, weights, rows = self._weighted_data(X, y, sample_weight, groups)
        groups = None if groups is None else as_groups(groups)[rows]
        member, rng = self._member(), np.random.default_rng(self.random_state)
        B = check_integer("n_estimators", self.n_estimators)
        counts = Bootstrap(B, random_state=rng).counts(y, groups=groups)
        self.in_bag_ = np.zeros((B, count_rows(X)), counts.dtype)
        self.in_bag_[:, rows] = counts
        seeds, self._response_shape = rng.integers(2**31, size=B), y.shape[1:]
        Y = np.eye(len(self.classes_))[y] if is_classifier(self) else y.reshape(len(y), -1)

        self._members: list[Any] = []
        if type(member) in (TreeClassifier, TreeRegressor):
            if member.max_features is None:  # ties then fall at random, not on the first variable
                member = clone(member).set_params(max_features=1.0)
            self._tree, m = member, member.limits(values.shape[1]).n_candidates
            parts = pieces(B, len(y) * (30 + 8 * Y.shape[1] + m))
            work = partial(_grow, member, Columns(values), Y, weights)
            jobs = [(counts[part], seeds[part.start]) for part in parts]
            self._trees = Trees.join(run(work, jobs, self.n_jobs, "Growing trees"))
        else:
            if (weights % 1).any():
                raise ValueError("Unless trees are bagged, sample weights must be whole numbers.")
            values = X.take(rows) if isinstance(X, pd.DataFrame) else values
            data = Data.of(member, values, self.classes_[y] if is_classifier(self) else y, groups)
            work = partial(_fit_member, member, data, weights.astype(int))
            self._members = run(work, list(zip(counts, seeds, strict=True)), self.n_jobs, "Bagging")

        for name in [name for name in vars(self) if name.startswith("oob_") and name[-1] == "_"]:
            delattr(self, name)
        if self.oob_score:
            self._judge(self._each_prediction(values), counts, y, weights)
        return self

    @property
    def estimators_(self) -> list[Any]:
        check_is_fitted(self)
        return self._members or [
            self._share_columns(clone(self._tree))._holding(self._trees, self._response_shape, b)
            for b in range(len(self._trees))
        ]

    def member_predictions(self, X: Any) -> Iterator[Array]:
        """Yield each member's (n, m) predictions for `X`, or its (n, G) probabilities."""
        values = self._new_matrix(X)
        if self._members and self.columns_ is not None:  # they read the user's own table
            values = pd.DataFrame(X).set_axis(self.columns_, axis=1)
        return self._each_prediction(values)

    def _mean_prediction(self, X: Any) -> Array:
        total: Any = sum(self.member_predictions(X))
        return total / len(self.in_bag_)

    def _each_prediction(self, X: Any) -> Iterator[Array]:
        if not self._members:
            yield from (one[0] for one in self._trees.each_prediction(X, self._trees.value))
        for member in self._members:
            if not is_classifier(self):
                yield np.reshape(member.predict(X), (len(X), -1))
            elif hasattr(member, "predict_proba"):  # its sample may have lacked a class
                yield member.predict_proba(X) @ (member.classes_[:, None] == self.classes_)
            else:
                yield 1.0 * (member.predict(X)[:, None] == self.classes_)

    def _judge(self, predictions: Iterator[Array], counts: Array, y: Array, weights: Array) -> None:
        data, curve = Data(None, y, classes=self.classes_ if is_classifier(self) else None), []
        for means in out_of_bag_means(predictions, counts):
            judged = np.flatnonzero(~np.isnan(means[:, 0]))
            curve.append(_error(means[judged], data, judged, weights) if len(judged) else None)
        if not len(judged):
            raise ValueError("No sample was left out of any bootstrap sample: raise n_estimators.")
        self.oob_curve_ = pd.Series(curve, pd.RangeIndex(1, len(curve) + 1, name="n_estimators"))
        self.oob_curve_.name, self.oob_error_ = "out-of-bag error", float(self.oob_curve_.iloc[-1])
        if is_classifier(self):
            self.oob_decision_function_, self.oob_score_ = means, 1 - self.oob_error_
        else:
            self.oob_prediction_ = means.reshape(y.shape)
            self.oob_score_ = r2_score(y[judged], means[judged], sample_weight=weights[judged])

    def _as_sum(self) -> tuple[Any, float] | None:
        return None if self._members else (0, 1 / len(self._trees))

    def _gains(self) -> tuple[Array, Array]:
        if self._members:
            raise AttributeError("Only bagged chemlib trees have importances.")
        return super()._gains()

    def _member(self) -> Any:
        if self.estimator is None:
            return TreeClassifier() if is_classifier(self) else TreeRegressor()
        if not hasattr(self.estimator, "fit") or is_classifier(self.estimator) != is_classifier(
            self
        ):
            kind = "classifier" if is_classifier(self) else "regression model"
            raise ValueError(f"estimator must be a {kind}; got {self.estimator!r}.")
        return self.estimator


class BaggingClassifier(Bagging, Classifier):
    """The mean vote of one classifier's fits to many bootstrap samples.

    Members vote with their probabilities, if they have any, and a tie goes to the first class. A
    member that splits its own samples, such as `Tuned`, keeps the copies of a row together.
    See chapter 13.

    Parameters
    ----------
    estimator : classifier or Pipeline, optional
        By default an unpruned `TreeClassifier`.
    n_estimators : int
    oob_score : bool
        Whether to predict each training sample from the members that did not draw it.
    n_jobs : int, optional
        The number of processes, as in joblib. It does not change the result.
    random_state : int, Generator or None

    Attributes
    ----------
    classes_ : ndarray of shape (G,)
    estimators_ : list
        The fitted members.
    in_bag_ : ndarray of shape (B, n)
        How often each member drew each sample.
    importance_ : pandas.Series
        For trees, each column's share of the total gain; `feature_importances_` as an array.
    oob_error_, oob_score_ : float
        With `oob_score`, the out-of-bag error rate and accuracy.
    oob_curve_ : pandas.Series
        That error with the first 1, 2, … members.
    oob_decision_function_ : ndarray of shape (n, G)
        The out-of-bag probabilities of the samples whose weight is not 0; NaN for one that every
        member drew.

    Examples
    --------
    >>> from chemlib.datasets import load_wine
    >>> wine = load_wine()
    >>> BaggingClassifier(oob_score=True).fit(wine.X, wine.y).oob_error_ < 0.06
    True
    """

    def predict_proba(self, X: Any) -> Array:
        """The members' mean probability of each class, in the order of `classes_`."""
        return self._mean_prediction(X).round(14)  # so that rounding error cannot break a tie

    def predict(self, X: Any) -> Array:
        """The class with the most votes for each row of `X`."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


class BaggingRegressor(Bagging, Regressor):
    """The mean prediction of one model's fits to many bootstrap samples.

    The parameters are those of `BaggingClassifier`; the default `estimator` is an unpruned
    `TreeRegressor`. See chapter 13.

    Attributes
    ----------
    estimators_ : list
        The fitted members.
    in_bag_ : ndarray of shape (B, n)
        How often each member drew each sample.
    importance_ : pandas.Series
        For trees, each column's share of the total gain; `feature_importances_` as an array.
    oob_error_, oob_score_ : float
        With `oob_score`, the out-of-bag RMSE and R².
    oob_curve_ : pandas.Series
        That RMSE with the first 1, 2, … members.
    oob_prediction_ : ndarray
        The out-of-bag predictions of the samples whose weight is not 0; NaN for one that every
        member drew.

    Examples
    --------
    >>> from chemlib.models import OLS
    >>> X = np.arange(20.0)[:, None]
    >>> BaggingRegressor(OLS(), 10).fit(X, 2 * X[:, 0]).predict([[30]]).round(6)
    array([60.])
    """

    _several_responses = True

    def predict(self, X: Any) -> Array:
        """The members' mean prediction for each row of `X`."""
        return self._mean_prediction(X).reshape(-1, *self._response_shape)


def _error(means: Array, data: Data, rows: Array, weights: Array) -> float:
    if data.classes is not None:
        means = means.round(14).argmax(axis=1, keepdims=True)
    losses = losses_of(means[:, None], data, rows).mean(axis=(1, 2))
    return as_error(losses @ weights[rows] / weights[rows].sum(), data)


def _grow(tree: Tree, columns: Columns, Y: Array, weights: Array, job: Any) -> Any:
    counts, seed = job
    return tree.grow(columns, Y, counts * weights, seed)


def _fit_member(member: Any, data: Data, copies: Array, job: Any) -> Any:
    counts, seed = job
    sample = data.resample(counts * copies)
    return fit(seeded(member, int(seed)), sample.X, sample.target, groups=sample.groups)
