"""Discrete AdaBoost, and SAMME, its form for several classes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import exp, log
from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from chemlib._checks import Array, Estimator, Seed
from chemlib.models.table import EPS
from chemlib.trees import TreeClassifier
from chemlib.trees.bagging import seeded
from chemlib.trees.columns import Columns
from chemlib.trees.growing import ClassGrower, Grower
from chemlib.trees.splits import heaviest
from chemlib.trees.structure import Trees

from .classifier import ReweightingClassifier, refuse_to_guess

Learn = Callable[[Array], tuple[Any, Array]]


def adaboost(
    learn: Learn, y: Array, v: Array, G: int = 2, rate: float = 1.0
) -> Iterator[tuple[Any, float, float]]:
    """Yield each round's weak learner f, its weighted error and its vote alpha.

    `learn(v)` fits a classifier with the weights v, and returns it and its predictions of `y`.
    """
    while True:
        v = v / v.sum()
        f, predicted = learn(v)
        wrong = predicted != y
        error = v @ wrong
        if error > 1 - 1 / G - 1e-12:  # no better than guessing
            return
        alpha = rate * (log((1 - error) / max(error, EPS)) + log(G - 1)) / 2
        yield f, error, alpha
        if error == 0:  # nothing is left to learn
            return
        v = v * np.where(wrong, exp(alpha), exp(-alpha))  # up if wrong, down if right


def training_error_bound(errors: Array, alphas: Array) -> Array:
    """The running product of the factors by which each round shrinks the total weight."""
    factors = (1 - errors) * np.exp(-alphas) + errors * np.exp(alphas)
    return np.exp(np.minimum(np.log(factors).cumsum(), 700))  # with many classes it can grow


class AdaBoost(ReweightingClassifier):
    r"""A weighted vote of weak classifiers, each fitted to what the earlier ones got wrong.

    A learner with weighted error :math:`\varepsilon_r` among G classes gets the vote

    .. math:: \alpha_r = \tfrac12 \log\frac{1-\varepsilon_r}{\varepsilon_r} + \tfrac12 \log(G-1)

    and each sample's weight is multiplied by :math:`e^{\alpha_r}` if it was wrong, and by
    :math:`e^{-\alpha_r}` if not. For two classes, :math:`F = \sum_r \alpha_r f_r` with
    :math:`f_r = \pm 1`; for more (SAMME), a class's score is the sum of its votes.

    Boosting stops after a learner that makes no error, whose vote is large but finite, or before
    one that is no better than chance. If that is the first, `fit` raises an error; but as one of
    the many fits of a resampling or a search, it gives every class the same score. Text columns
    are read as by `TreeClassifier`. See chapters 14 and 15.

    Parameters
    ----------
    estimator : classifier, optional
        Any whose `fit` takes `sample_weight`; by default a `TreeClassifier`. The weights sum to 1,
        or for chemlib's other models, which read weights as counts, to the number of samples.
    n_estimators : int
        The number of rounds.
    max_depth : int
        Of the default tree. 1 is a stump.
    learning_rate : float
        Multiplies each vote. At most 2.
    random_state : int, Generator or None
        Seeds a weak learner that draws random numbers.

    Attributes
    ----------
    classes_ : ndarray of shape (G,)
    n_estimators_ : int
        The number of rounds that were fitted.
    rounds_ : pandas.DataFrame
        Each round's weighted `error`, its vote `alpha`, and the `bound` on the training error.
    estimators_ : list
        Each round's weak learner.
    estimator_errors_, estimator_weights_ : ndarray
        The errors, and the votes on scikit-learn's scale, which is twice `alpha`.
    importance_ : pandas.Series
        Each column's share of the votes. `feature_importances_` is the same as an array.

    Examples
    --------
    >>> model = AdaBoost(n_estimators=3).fit([[0], [1], [2], [3], [4]], list("aabba"))
    >>> model.rounds_.round(3)  # doctest: +NORMALIZE_WHITESPACE
           error  alpha  bound
    round
    1      0.200  0.693  0.800
    2      0.250  0.549  0.693
    3      0.167  0.805  0.516
    """

    def __init__(
        self,
        estimator: Any = None,
        n_estimators: int = 50,
        *,
        max_depth: int = 1,
        learning_rate: float = 1.0,
        random_state: Seed = 0,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.learning_rate = learning_rate
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Boost. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, y, weights, _ = self._weighted_data(X, y, sample_weight)
        self._note_settings()
        G, self._learner = max(len(self.classes_), 2), self._weak_learner()
        rng, is_tree = np.random.default_rng(self.random_state), _is_unpruned_tree(self._learner)
        if is_tree:  # the variables need then be sorted only once
            limits = self._learner.limits(X.shape[1])
            grower = Grower(Columns(X), weights[None], limits, int(rng.integers(2**31)))
            learn = partial(_learn_tree, ClassGrower(grower, y, G))
        else:
            total = weights.sum() if isinstance(self._learner, Estimator) else 1
            learn = partial(self._learn_any, X, y, total, rng)

        rounds = list(islice(adaboost(learn, y, weights, G, self._rate), self._n_stages))
        if not rounds:
            refuse_to_guess()
            rounds = [(learn(weights / weights.sum())[0], 1 - 1 / G, 0.0)]
        learners, *figures = zip(*rounds, strict=True)
        errors, alphas = np.array(figures)
        self._members = [] if is_tree else list(learners)
        if is_tree:
            self._trees = Trees.join(learners)
        self.n_estimators_, self._start = len(rounds), np.zeros(G if G > 2 else 1)
        self.estimator_errors_, self.estimator_weights_ = errors, 2 * alphas
        bound = training_error_bound(errors, alphas)
        self._record = {"error": errors, "alpha": alphas, "bound": bound}
        return self

    @property
    def estimators_(self) -> list[Any]:
        check_is_fitted(self)
        return self._members or [
            self._share_columns(clone(self._learner))._holding(self._trees, number=r)
            for r in range(self.n_estimators_)
        ]

    def _weak_learner(self) -> Any:
        learner = self.estimator
        if learner is None:
            return TreeClassifier(self.max_depth)
        takes_weights = hasattr(learner, "fit") and has_fit_parameter(learner, "sample_weight")
        if not takes_weights or not is_classifier(learner):
            raise ValueError(
                f"estimator must be a classifier whose fit takes sample_weight; got {learner!r}. "
                "For a number of rounds, write n_estimators=."
            )
        return learner

    def _learn_any(
        self, X: Array, y: Array, total: float, rng: np.random.Generator, v: Array
    ) -> tuple[Any, Array]:
        f = seeded(self._learner, int(rng.integers(2**31)))
        f.fit(X, self.classes_[y], sample_weight=total * v)
        return f, np.searchsorted(self.classes_, f.predict(X))

    def _steps(self, X: Array) -> Iterator[Array]:
        if self._members:
            choices: Any = (np.searchsorted(self.classes_, f.predict(X)) for f in self._members)
        else:
            choices = (c[0] for c in self._trees.each_prediction(X, heaviest(self._trees.value)))
        votes = np.eye(len(self._start)) if len(self._start) > 1 else np.array([[-1.0, 1.0]])
        for alpha, chosen in zip(self._record["alpha"], choices, strict=True):
            yield (alpha * votes).take(chosen, axis=1)

    def _log_weights(self, F: Array, y: Array) -> Array:
        return super()._log_weights(F, y) if len(F) == 1 else -2 * F[y, np.arange(len(y))][None]

    def _margins(self, F: Array, y: Array, n_rounds: int) -> Array:
        return super()._margins(F, y, n_rounds) / (self._record["alpha"][:n_rounds].sum() or 1)

    def _gains(self) -> tuple[Array, Array]:
        alphas = self._record["alpha"]
        if self._members:
            gains = alphas @ [f.feature_importances_ for f in self._members]
            return np.arange(len(gains)), gains
        (variables, gains), roots = super()._gains(), self._trees.roots
        totals = np.add.reduceat(gains, roots)  # each round's nodes follow its root
        votes = alphas / np.where(totals > 0, totals, np.inf)
        return variables, gains * votes.repeat(np.diff(roots, append=len(gains)))


def _learn_tree(grower: ClassGrower, v: Array) -> tuple[Any, Array]:
    tree, leaf = grower.grow(v)
    return tree, heaviest(tree.value).take(leaf)


def _is_unpruned_tree(model: Any) -> bool:
    return type(model) is TreeClassifier and model.ccp_alpha == 0 and model.max_leaf_nodes is None
