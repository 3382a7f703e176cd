"""Gradient boosting: each tree is fitted to the slope of the loss, and a small step is taken."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import islice, repeat
from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.metaestimators import available_if

from chemlib._checks import Array, Seed, as_groups, check_choice, check_integer, check_number
from chemlib._work import pieces
from chemlib.models.batch import Batch
from chemlib.resampling import holdout
from chemlib.trees import TreeRegressor
from chemlib.trees.columns import Columns
from chemlib.trees.growing import Grower
from chemlib.trees.structure import Trees

from .base import BoostedRegressor, Booster, at_stages, one_response
from .classifier import BoostedClassifier, class_indicators, class_probabilities
from .losses import AbsoluteLoss, HuberLoss, LogLoss, Loss, SquaredLoss

Rounds = Iterator[tuple[Trees, Array]]


def gradient_boosting(
    growers: Iterable[Grower], loss: Loss, y: Array, F: Array, rate: float
) -> Rounds:
    """Starting from the scores F, yield each round's trees and the scores after it.

    A round's grower holds the weights v of the samples that it may use. Arrays have a row for each
    class and for each resample, so one pass serves them all.
    """
    for grower in growers:
        v = grower.weights
        z = loss.negative_gradient(y, F, v)  # for squared loss, the residuals
        trees, leaves = grower.grow_for_all(z)  # least squares chooses the leaves
        steps = loss.steps(trees, leaves, y, F, v)  # the loss chooses their values
        F = F + (rate * steps).take(leaves)
        yield replace(trees, value=steps[:, None]), F


def subsamples(copies: Array, fraction: float, random_state: Seed) -> Iterator[Array]:
    """Yield, without end, draws without replacement from each row's `copies` (K, n) of samples."""
    K, n = copies.shape
    pools = [np.arange(n).repeat(row) for row in copies]
    rngs = [np.random.default_rng(deepcopy(random_state)) for _ in range(K)]
    while True:
        drawn = (
            rng.choice(pool, max(1, int(fraction * len(pool))), replace=False, shuffle=False)
            for rng, pool in zip(rngs, pools, strict=True)
        )
        yield np.array([np.bincount(rows, minlength=n) for rows in drawn])


class GradientBoosting(Booster):
    """What gradient boosting for numbers and for classes share."""

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        learning_rate: float = 0.1,
        max_depth: int = 3,
        min_samples_leaf: int = 1,
        subsample: float = 1.0,
        n_iter_no_change: int | None = None,
        validation_fraction: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.subsample = subsample
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    @property
    def splits_samples(self) -> bool:
        """Whether `fit` judges the model on samples that it holds out, and so needs the groups."""
        return self.n_iter_no_change is not None

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Boost. Early stopping holds out whole `groups`. A weight of 2 counts a sample twice."""
        X, y, weights, rows = self._weighted_data(X, y, sample_weight, groups)
        self._note_settings()
        self.validation_rows_, patience = rows[:0], np.inf
        if self.splits_samples:
            patience = check_integer("n_iter_no_change", self.n_iter_no_change)
            self.validation_rows_ = self._hold_out(y, rows, groups)
        held_out = np.isin(rows, self.validation_rows_)
        Y = class_indicators(y, len(self.classes_)) if is_classifier(self) else y[None]
        loss, training, validation = self._loss(len(Y)), weights * ~held_out, weights * held_out
        self._start, rounds = self._boost(Columns(X), Y, 1 * ~held_out[None], weights, loss)

        trees, losses, checks, best = [], [], [], 0
        for r, (tree, F) in enumerate(islice(rounds, self._n_stages)):
            trees.append(tree)
            losses.append(loss.mean(Y, F, training))
            checks.append(loss.mean(Y, F, validation) if self.splits_samples else -r)
            best = r if checks[r] < checks[best] else best
            if r - best >= patience:
                break
        self._trees, self.n_estimators_ = Trees.join(trees[: best + 1]), best + 1
        self._record = {"loss": losses[: best + 1]}
        if self.splits_samples:
            self._record["validation_loss"] = checks[: best + 1]
        return self

    @property
    def estimators_(self) -> list[Any]:
        return self._regression_trees()

    @available_if(lambda self: not self.splits_samples)
    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        """Predict each fit's held-out rows at each stage: (S, K, rows, stages, m)."""
        stages = np.array([self.n_estimators]) if stages is None else stages
        table: Any = batch.table
        copies = batch.weights[:, 0].astype(int)
        fits = [self._predict_fits(c, Y, copies, batch.held_out, stages) for c in table.columns]
        return fits[0][None] if len(fits) == 1 else np.array(fits)

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        """Roughly how much memory one fit of a batch takes."""
        return n * (30 + p)

    def _boost(
        self, columns: Columns, Y: Array, copies: Array, weights: Any, loss: Loss
    ) -> tuple[Array, Rounds]:
        """The first scores and the rounds of a fit to each row of `copies` (K, n)."""
        tree = TreeRegressor(self.max_depth, min_samples_leaf=self.min_samples_leaf)
        limits, y = tree.limits(len(columns.ranks)), np.tile(Y, (len(copies), 1))

        def grower_for(counts: Array) -> Grower:
            return Grower(columns, (counts * weights).repeat(len(Y), axis=0), limits)

        everything, growers = grower_for(copies), None
        if check_number("subsample", self.subsample, 0, 1, strict=True) < 1:
            growers = map(grower_for, subsamples(copies, self.subsample, self.random_state))
        start = loss.start(y, everything.weights)
        F = start[:, None].repeat(y.shape[1], axis=1)
        return start, gradient_boosting(
            growers or repeat(everything), loss, y, F, self.learning_rate
        )

    def _held_out_scores(
        self, columns: Columns, Y: Array, copies: Array, held_out: Array, stages: Array
    ) -> Array:
        """The (stages, K, rows of Y, h) scores of the samples that each fit held out."""
        _, rounds = self._boost(columns, Y, copies, 1.0, self._loss(len(Y)))
        first_cells = np.arange(0, len(copies) * Y.size, Y.shape[1]).reshape(len(copies), -1, 1)
        cells = first_cells + held_out[:, None]
        return at_stages(rounds, stages, lambda F: F.take(cells))

    def _hold_out(self, y: Array, rows: Array, groups: Any) -> Array:
        size = check_number("validation_fraction", self.validation_fraction, 0, 1, strict=True)
        groups = None if groups is None else as_groups(groups)[rows]
        options: Any = {"stratify": is_classifier(self), "random_state": self.random_state}
        return rows[holdout(y, y, test_size=size, groups=groups, **options)[1]]

    def _predict_fits(
        self, columns: Columns, Y: Array, copies: Array, held_out: Array, stages: Array
    ) -> Array:
        raise NotImplementedError

    def _loss(self, rows_per_fit: int) -> Loss:
        raise NotImplementedError


class GradientBoostingRegressor(GradientBoosting, BoostedRegressor):
    r"""A sum of small trees, each fitted to what the earlier ones left unexplained.

    .. math:: F_r = F_{r-1} + \nu f_r

    The tree :math:`f_r` is fitted by least squares to the negative gradient of the loss, and each
    leaf is then given the value that is best for the loss itself. Splits are exact, not binned.
    Text columns are read as by `TreeClassifier`: a category that the fit never saw is answered
    "no" at each question about that column. See chapters 17 and 18.

    Parameters
    ----------
    n_estimators : int
        The number of rounds.
    loss : {"squared_error", "absolute_error", "huber"}
    alpha : float
        For Huber's loss, the quantile of the absolute residuals beyond which it is linear.
    learning_rate : float
        The shrinkage ν. At most 2.
    max_depth, min_samples_leaf : int
        Of each tree.
    subsample : float
        The fraction of the samples that each round draws, without replacement.
    n_iter_no_change : int, optional
        Stop once the loss of some held-out samples has not fallen for this many rounds, and keep
        the rounds up to its lowest. Those samples are not trained on.
    validation_fraction : float
        The fraction of the samples, or of the groups, to hold out for that.
    random_state : int, Generator or None
        Seeds the subsamples and the held-out samples.

    Attributes
    ----------
    n_estimators_ : int
        The number of rounds that were kept. Later stages repeat the last of them.
    rounds_ : pandas.DataFrame
        The training `loss` after each round, and with early stopping the `validation_loss`: the
        mean squared error for squared loss, and otherwise the mean absolute error.
    validation_rows_ : ndarray
        The positions of the samples that early stopping held out.
    estimators_ : list of TreeRegressor
        Each round's tree, before shrinkage.
    importance_ : pandas.Series
        Each column's share of the trees' gain. `feature_importances_` is the same as an array.

    Examples
    --------
    >>> from chemlib.datasets import load_wage
    >>> wage = load_wage()
    >>> GradientBoostingRegressor(50).fit(wage.X, wage.y).importance_.idxmax()
    'education'
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        loss: str = "squared_error",
        alpha: float = 0.9,
        learning_rate: float = 0.1,
        max_depth: int = 3,
        min_samples_leaf: int = 1,
        subsample: float = 1.0,
        n_iter_no_change: int | None = None,
        validation_fraction: float = 0.1,
        random_state: Seed = 0,
    ) -> None:
        super().__init__(
            n_estimators,
            learning_rate=learning_rate,
            max_depth=max_depth,
            min_samples_leaf=min_samples_leaf,
            subsample=subsample,
            n_iter_no_change=n_iter_no_change,
            validation_fraction=validation_fraction,
            random_state=random_state,
        )
        self.loss = loss
        self.alpha = alpha

    def _as_sum(self) -> tuple[Any, float]:
        return self._start, self._rate

    def _loss(self, rows_per_fit: int) -> Loss:
        name = check_choice("loss", self.loss, ["squared_error", "absolute_error", "huber"])
        if name == "huber":
            return HuberLoss(check_number("alpha", self.alpha, 0, 1, strict=True))
        return SquaredLoss() if name == "squared_error" else AbsoluteLoss()

    def _predict_fits(
        self, columns: Columns, Y: Array, copies: Array, held_out: Array, stages: Array
    ) -> Array:
        scores = self._held_out_scores(columns, one_response(Y)[None], copies, held_out, stages)
        return scores.transpose(1, 3, 0, 2)


class GradientBoostingClassifier(GradientBoosting, BoostedClassifier):
    """Gradient boosting of the log-odds of two classes or more.

    Each round fits a tree to the residuals y − p, one for each class if there are more than two,
    and gives each leaf one Newton step on the loss −log p. Parameters and attributes are those of
    `GradientBoostingRegressor`, without `loss` and `alpha`. Early stopping holds out each class in
    proportion. See chapter 17.

    Examples
    --------
    >>> from chemlib.datasets import load_wine
    >>> wine = load_wine()
    >>> GradientBoostingClassifier(20).fit(wine.X, wine.y).predict_proba(wine.X).shape
    (178, 3)
    """

    _to_log_odds = 1.0

    def _loss(self, rows_per_fit: int) -> Loss:
        return LogLoss(rows_per_fit)

    def _predict_fits(
        self, columns: Columns, Y: Array, copies: Array, held_out: Array, stages: Array
    ) -> Array:
        probabilities = np.zeros((*held_out.shape, len(stages), Y.shape[1]))
        # Fits that lack a class have fewer trees in a round, so they are boosted apart.
        sets, set_of_fit = np.unique(copies @ Y > 0, axis=0, return_inverse=True)
        for number, present in enumerate(sets):
            alike, G = np.flatnonzero(set_of_fit == number), present.sum()
            y = class_indicators(Y[:, present].argmax(axis=1), G)
            for piece in pieces(
                len(alike), len(y) * self.numbers_per_fit(len(Y), len(columns.ranks), 0)
            ):
                fits = alike[piece]
                F = self._held_out_scores(columns, y, copies[fits], held_out[fits], stages)
                found = class_probabilities(F)[:, :, :G] if G > 1 else np.ones(F.shape)
                probabilities[fits] = found.transpose(1, 3, 0, 2) @ np.eye(len(present))[present]
        return probabilities.round(12)  # so that rounding error cannot break a tie
