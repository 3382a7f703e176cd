"""From a booster's scores to classes, probabilities, margins and suspect samples."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Classifier, as_classes, as_weights, check_aligned, count_rows
from chemlib._work import is_one_of_many
from chemlib.trees.splits import first_best

from .base import Booster


def for_every_class(F: Array) -> Array:
    """Scores with a row for each class. A single row is the second class's lead over the first."""
    return F if F.shape[-2] > 1 else np.concatenate([np.zeros_like(F), F], axis=-2)


def class_probabilities(F: Array) -> Array:
    """The softmax of log-odds `F`, with a row for each class."""
    F = for_every_class(F)
    odds = np.exp(F - F.max(axis=-2, keepdims=True))
    return odds / odds.sum(axis=-2, keepdims=True)


def class_indicators(y: Array, n_classes: int) -> Array:
    """A row of zeros and ones for each class; with two classes, only for the second."""
    return 1.0 * (y == (np.arange(n_classes)[:, None] if n_classes > 2 else [[1]]))


def refuse_to_guess() -> None:
    """Raise the error of a booster whose first round has nothing to add, if it is a fit on its own.

    One of the many fits of a longer job guesses instead. That is a true result for its shuffle,
    fold or subset of variables, and no reason to lose the others.
    """
    if not is_one_of_many():
        raise ValueError(
            "No weak learner beats chance on these samples, so there is nothing to boost. If the "
            "classes differ only in a combination of variables, try a larger max_depth."
        )


class BoostedClassifier(Booster, Classifier):
    """Base of the boosters for classes."""

    _to_log_odds = 2.0  # the exponential loss is least at half the log-odds

    def decision_function(self, X: Any) -> Array:
        """The scores F: positive for the second of two classes, or a column for each of more."""
        return self._as_decision(self._scores(X))

    def predict_proba(self, X: Any) -> Array:
        """The probabilities that the scores imply, in the order of `classes_`."""
        return self._as_probabilities(self._scores(X))

    def predict(self, X: Any) -> Array:
        """The class with the highest score. A tie goes to the first."""
        winners = self._winners(self._scores(X))
        return self.classes_[winners]

    def staged_decision_function(self, X: Any) -> Iterator[Array]:
        """Yield the scores after 1, 2, … `n_estimators` rounds."""
        return map(self._as_decision, self._stages(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Array]:
        """Yield the probabilities after 1, 2, … `n_estimators` rounds."""
        return map(self._as_probabilities, self._stages(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the classes after 1, 2, … `n_estimators` rounds."""
        return (self.classes_[self._winners(F)] for F in self._stages(X))

    def staged_margins(self, X: Any, y: Any) -> Iterator[Array]:
        """Yield the `margins` after 1, 2, … `n_estimators` rounds."""
        check_aligned(X=X, y=y)
        y = self._observed(y)
        return (self._margins(F, y, r) for r, F in enumerate(self._stages(X), 1))

    def margins(self, X: Any, y: Any) -> Array:
        """The true class's score less the best other score: y F for two classes, with y = ±1.

        It is negative for a sample that is classified wrongly. `AdaBoost` divides it by the sum of
        its votes, so that it lies between −1 and 1.
        """
        check_aligned(X=X, y=y)
        return self._margins(self._scores(X), self._observed(y), self.n_estimators_)

    def suspects(self, X: Any, y: Any) -> pd.DataFrame:
        """The training samples, those that drew the most weight first: check their labels.

        `weight` is a sample's share of the weight, averaged over the rounds, as a multiple of an
        equal share. Under logistic loss it is the share of the residuals 1 − p. The table also has
        each sample's `label`, its `predicted` class and its `margin`. See chapter 18.
        """
        check_aligned(X=X, y=y)
        codes, total = self._observed(y), np.zeros(count_rows(y))
        for F in islice(self._running_scores(X), 1, None):
            total += self._pull(F, codes)
        columns = {
            "weight": total * len(codes) / self.n_estimators_,
            "label": self.classes_[codes],
            "predicted": self.classes_[self._winners(F)],
            "margin": self._margins(F, codes, self.n_estimators_),
        }
        table = pd.DataFrame(columns, _row_labels(X))
        return table.sort_values("weight", ascending=False, kind="stable")

    def _pull(self, F: Array, y: Array) -> Array:
        """Each sample's share of the slope of the loss."""
        probabilities = class_probabilities(self._to_log_odds * F)
        probabilities[y, np.arange(len(y))] = 0
        residuals = probabilities.sum(axis=0) + np.finfo(float).tiny
        return residuals / residuals.sum()

    def _margins(self, F: Array, y: Array, n_rounds: int) -> Array:
        F, is_true = for_every_class(F), y == np.arange(max(len(F), 2))[:, None]
        return (F * is_true).sum(axis=0) - np.where(is_true, -np.inf, F).max(axis=0)

    def _winners(self, F: Array) -> Array:
        return first_best(F.T) if len(F) > 1 else 1 * (F[0] > 1e-12)  # beyond rounding error

    def _as_decision(self, F: Array) -> Array:
        return F[0] if len(F) == 1 else F.T

    def _as_probabilities(self, F: Array) -> Array:
        if len(self.classes_) == 1:
            return np.ones((F.shape[1], 1))
        return class_probabilities(self._to_log_odds * F).T

    def _observed(self, y: Any) -> Array:
        self._check_columns(None)
        labels, codes = as_classes(y)
        positions = pd.Index(self.classes_).get_indexer(labels)
        if (positions < 0).any():
            raise ValueError(
                f"y holds the class {labels[positions.argmin()]}, which the fit lacked."
            )
        return positions[codes]

    def _error(self, F: Array, y: Array) -> float:
        return np.mean(self._winners(F) != y)


class ReweightingClassifier(BoostedClassifier):
    """Base of the boosters that give each round's learner new sample weights."""

    def sample_weights(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """The weights that each round was fitted with, given the arguments of `fit` again.

        There is a row for each round, which sums to 1, and a last row for the round that would
        come next. Where each class has a learner of its own, their weights are averaged.
        """
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        codes = self._observed(y)
        first = as_weights(sample_weight, len(codes))
        rows = [self._weights(F, codes, first) for F in self._running_scores(X)]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="round"), _row_labels(X))

    def _pull(self, F: Array, y: Array) -> Array:
        return self._weights(F, y, np.ones(len(y)))

    def _weights(self, F: Array, y: Array, first: Array) -> Array:
        exponents = np.where(first > 0, self._log_weights(F, y), -np.inf)
        v = first * np.exp(exponents - exponents.max(axis=1, keepdims=True))
        return (v / v.sum(axis=1, keepdims=True)).mean(axis=0)

    def _log_weights(self, F: Array, y: Array) -> Array:
        return F * (1 - 2 * class_indicators(y, len(self.classes_)))


def _row_labels(X: Any) -> pd.Index | None:
    return X.index if isinstance(X, pd.DataFrame) else None
