"""Boosters whose trees give real numbers: Real AdaBoost, Gentle AdaBoost and LogitBoost.

Each loop takes arrays with a row for each class, or a single row for two classes. `grow(z, v)`
fits a tree to each row of z by weighted least squares, and returns the trees with their values at
the training samples.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np

from chemlib._checks import Array
from chemlib.trees import TreeRegressor
from chemlib.trees.columns import Columns
from chemlib.trees.growing import Grower
from chemlib.trees.structure import Trees

from .classifier import (
    BoostedClassifier,
    ReweightingClassifier,
    class_indicators,
    class_probabilities,
    refuse_to_guess,
)
from .losses import LogLoss

Grow = Callable[[Array, Array], tuple[Trees, Array]]
Rounds = Iterator[tuple[Trees, Array, Array]]

SUREST = 1e-3  # Real AdaBoost keeps a leaf's probability this far from 0 and 1
LARGEST_Z = 4.0  # LogitBoost's limit on a working response


def real_adaboost(grow: Grow, y: Array, v: Array, rate: float = 1.0) -> Rounds:
    """Yield each round's tree, its values f and the weights v that it saw. `y` is ±1."""
    while True:
        v = v / v.sum(axis=-1, keepdims=True)
        tree, mean = grow(y, v)  # a leaf's weighted mean of y is 2p − 1
        f = half_log_odds(mean)
        yield replace(tree, value=half_log_odds(tree.value)), f, v
        v = v * np.exp(-rate * y * f)


def half_log_odds(mean: Array) -> Array:
    """½ log(p / (1 − p)) for p = (1 + mean) / 2, kept finite in a leaf with only one class."""
    return np.arctanh(mean.clip(2 * SUREST - 1, 1 - 2 * SUREST))


def gentle_boost(grow: Grow, y: Array, v: Array, rate: float = 1.0) -> Rounds:
    """Yield each round's tree, its values f and the weights v that it saw. `y` is ±1."""
    while True:
        v = v / v.sum(axis=-1, keepdims=True)
        tree, f = grow(y, v)  # the weighted mean is Newton's step for the exponential loss
        yield tree, f, v
        v = v * np.exp(-rate * y * f)


def logit_boost(grow: Grow, y: Array, weights: Array, G: int = 2, rate: float = 1.0) -> Rounds:
    """Yield each round's tree, its step f and the log-odds after it. `y` is 0 or 1."""
    F, scale = np.zeros(y.shape), (G - 1) / G
    to_log_odds = 2 if G == 2 else 1
    while True:
        p = class_probabilities(to_log_odds * F)[-len(y) :]
        v = variance(p)
        z = ((y - p) / v).clip(-LARGEST_Z, LARGEST_Z)  # the working response
        tree, f = grow(z, weights * v)  # Newton's step for the logistic loss
        F = F + rate * scale * f
        yield replace(tree, value=scale * tree.value), scale * f, to_log_odds * F


def variance(p: Array) -> Array:
    """p (1 − p), but never quite 0, so that a sample that is beyond doubt can be divided by."""
    return np.maximum(p * (1 - p), 1e-15)


class AdditiveBooster(ReweightingClassifier):
    """What the three share. As it stands, it is a booster of the exponential loss."""

    _loop: Callable[..., Rounds]

    def __init__(
        self,
        n_estimators: int = 50,
        *,
        max_depth: int = 1,
        min_samples_leaf: int = 1,
        learning_rate: float = 1.0,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.learning_rate = learning_rate

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Boost. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, y, weights, _ = self._weighted_data(X, y, sample_weight)
        self._note_settings()
        Y = class_indicators(y, len(self.classes_))
        tree = TreeRegressor(self.max_depth, min_samples_leaf=self.min_samples_leaf)
        weights = np.tile(weights, (len(Y), 1))
        grow = partial(_grow, Grower(Columns(X), weights, tree.limits(X.shape[1])))
        trees, self._record = self._boost(grow, Y, weights)
        if np.abs(trees[0].value).max() < 1e-12:
            refuse_to_guess()
        self._trees, self._start, self.n_estimators_ = (
            Trees.join(trees),
            np.zeros(len(Y)),
            len(trees),
        )
        return self

    @property
    def estimators_(self) -> list[Any]:
        return self._regression_trees()

    def _boost(self, grow: Grow, Y: Array, weights: Array) -> tuple[list[Trees], dict[str, Any]]:
        y, trees, errors, factors = 2 * Y - 1, [], [], []
        for tree, f, v in islice(self._loop(grow, y, weights, self._rate), self._n_stages):
            trees.append(tree)
            errors.append(np.vdot(v, (f > 0) != (y > 0)) / len(y))
            factors.append((v * np.exp(-self._rate * y * f)).sum(axis=1))
        return trees, {"error": errors, "bound": np.cumprod(factors, axis=0).sum(axis=1)}

    def _as_probabilities(self, F: Array) -> Array:
        # Each of several scores sets one class against the rest, so their probabilities are pooled.
        return super()._as_probabilities(F if len(F) == 1 else -np.logaddexp(0, -2 * F) / 2)


class RealAdaBoost(AdditiveBooster):
    r"""AdaBoost in which each leaf votes with half the log-odds of its weighted classes.

    .. math:: f_r = \tfrac12 \log\frac{p}{1-p}, \qquad v_i \leftarrow v_i\, e^{-y_i f_r(x_i)}

    A leaf's p is kept between 0.001 and 0.999, so that a pure leaf has a finite vote. With more
    than two classes, each is boosted against the rest. Text columns are read as by
    `TreeClassifier`. See chapter 16.

    Parameters
    ----------
    n_estimators : int
        The number of rounds.
    max_depth, min_samples_leaf : int
        Of each tree. A depth of 1 is a stump.
    learning_rate : float
        Multiplies each round's step. At most 2.

    Attributes
    ----------
    classes_ : ndarray of shape (G,)
    rounds_ : pandas.DataFrame
        The weighted `error` of the sign of each round's tree, and the `bound` on the training
        error, which is the mean exponential loss.
    estimators_ : list
        Each round's `TreeRegressor`, which predicts f; with more classes, a list of them.
    importance_ : pandas.Series
        Each column's share of the trees' gain. `feature_importances_` is the same as an array.

    Examples
    --------
    >>> model = RealAdaBoost(1).fit([[0], [0], [0], [1], [1], [1]], list("aababb"))
    >>> model.predict_proba([[1]]).round(3)
    array([[0.333, 0.667]])
    """

    _loop = staticmethod(real_adaboost)


class GentleBoost(AdditiveBooster):
    r"""AdaBoost by Newton steps: each leaf votes with its weighted mean of y = ±1.

    .. math:: f_r = p - (1-p), \qquad v_i \leftarrow v_i\, e^{-y_i f_r(x_i)}

    No step exceeds 1, however pure the leaf. Parameters and attributes are those of
    `RealAdaBoost`. See chapter 16.

    Examples
    --------
    >>> model = GentleBoost(1).fit([[0], [0], [0], [1], [1], [1]], list("aababb"))
    >>> model.decision_function([[1]]).round(3)
    array([0.333])
    """

    _loop = staticmethod(gentle_boost)


class LogitBoost(AdditiveBooster):
    r"""Additive logistic regression, fitted by Newton steps with trees.

    Each round fits a tree to a working response, with weights, for y = 0 or 1:

    .. math:: z_i = \frac{y_i - p_i}{p_i (1 - p_i)}, \qquad v_i = p_i (1 - p_i)

    and adds half of it to F, where :math:`p = 1 / (1 + e^{-2F})`. A working response is cut off at
    ±4. With G > 2 classes, each has a tree, (G − 1) / G of which is added, and p is the softmax of
    the scores. Parameters and attributes are those of `RealAdaBoost`, except that `rounds_` holds
    the training `loss`, the mean of −log p. See chapter 16.

    Examples
    --------
    >>> model = LogitBoost(20).fit([[0], [0], [0], [1], [1], [1]], list("aababb"))
    >>> model.predict_proba([[1]]).round(3)
    array([[0.333, 0.667]])
    """

    def _boost(self, grow: Grow, Y: Array, weights: Array) -> tuple[list[Trees], dict[str, Any]]:
        G, trees, losses = max(len(Y), 2), [], []
        self._to_log_odds = 2 if G == 2 else 1
        for tree, _, F in islice(logit_boost(grow, Y, weights, G, self._rate), self._n_stages):
            trees.append(tree)
            losses.append(LogLoss(len(Y)).mean(Y, F, weights[0]))
        return trees, {"loss": losses}

    def _as_decision(self, F: Array) -> Array:
        return super()._as_decision(F if len(F) == 1 else F - F.mean(axis=0))

    def _as_probabilities(self, F: Array) -> Array:
        return BoostedClassifier._as_probabilities(self, F)

    def _pull(self, F: Array, y: Array) -> Array:
        return BoostedClassifier._pull(self, F, y)

    def _log_weights(self, F: Array, y: Array) -> Array:
        return np.log(variance(class_probabilities(self._to_log_odds * F)[-len(F) :]))


def _grow(grower: Grower, z: Array, v: Array) -> tuple[Trees, Array]:
    trees, leaves = grower.grow_for_all(z, v)
    return trees, trees.value.take(leaves)
