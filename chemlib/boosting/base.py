"""What all boosters share: a score that is a sum over rounds, and so a stage for each round."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import (
    Array,
    Regressor,
    as_response,
    check_aligned,
    check_integer,
    check_number,
)
from chemlib.trees import TreeRegressor
from chemlib.trees.base import TableModel


class Booster(TableModel):
    """Base of the boosters. Scores have a row for each class, or one for two or for a number."""

    stage_parameter = "n_estimators"
    n_estimators: int
    learning_rate: float
    n_estimators_: int
    _start: Array  # (T,): the scores before the first round
    _record: dict[str, Any]

    @property
    def rounds_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return pd.DataFrame(self._record, pd.RangeIndex(1, self.n_estimators_ + 1, name="round"))

    def staged_error(self, X: Any, y: Any) -> pd.Series:
        """The error rate, or the RMSE, of the predictions for `X` after each round."""
        check_aligned(X=X, y=y)
        observed = self._observed(y)
        errors = [self._error(F, observed) for F in self._stages(X)]
        return pd.Series(errors, pd.RangeIndex(1, len(errors) + 1, name="round"), name="error")

    def check_training_size(self, n_samples: int) -> None:
        """Refuse invalid parameters. Boosting can use any number of samples."""
        check_integer("n_estimators", self.n_estimators)
        check_number("learning_rate", self.learning_rate, 0, 2, strict=True)

    def _note_settings(self) -> None:
        """Keep what predictions need, so that `set_params` cannot change a finished fit."""
        self.check_training_size(0)
        self._n_stages, self._rate = int(self.n_estimators), float(self.learning_rate)

    def _steps(self, X: Array) -> Iterator[Array]:
        """Yield what each round adds to the (T, n) scores."""
        values = self._rate * self._trees.value[:, 0]
        return self._trees.each_prediction(X, values, len(self._start))

    def _running_scores(self, X: Any) -> Iterator[Array]:
        """Yield the scores before the first round, and after each that was fitted."""
        X = self._new_matrix(X)
        F = self._start[:, None].repeat(len(X), axis=1)
        yield F
        for step in self._steps(X):
            yield (F := F + step)

    def _stages(self, X: Any) -> Iterator[Array]:
        """Yield the scores at every stage. A fit that stopped early repeats its last."""
        for F in islice(self._running_scores(X), 1, None):
            yield F
        yield from [F] * (self._n_stages - self.n_estimators_)

    def _scores(self, X: Any) -> Array:
        return deque(self._running_scores(X), maxlen=1)[0]

    def _regression_trees(self) -> list[Any]:
        """Each round's tree or, with more than two classes, its list of one for each class."""
        check_is_fitted(self)
        T = len(self._start)
        trees = [
            self._share_columns(TreeRegressor())._holding(self._trees, number=number)
            for number in range(len(self._trees))
        ]
        return trees if T == 1 else [trees[r : r + T] for r in range(0, len(trees), T)]

    def _observed(self, y: Any) -> Array:
        raise NotImplementedError

    def _error(self, F: Array, y: Array) -> float:
        raise NotImplementedError


class BoostedRegressor(Booster, Regressor):
    """Base of the boosters for a numeric response."""

    def predict(self, X: Any) -> Array:
        """The predicted response of each row of `X`."""
        return self._scores(X)[0]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the predictions after 1, 2, … `n_estimators` rounds."""
        return (F[0] for F in self._stages(X))

    def _observed(self, y: Any) -> Array:
        return as_response(y, several=False)

    def _error(self, F: Array, y: Array) -> float:
        return np.sqrt(np.mean((F[0] - y) ** 2))


def at_stages(
    rounds: Iterator[tuple[Any, ...]], stages: Array, read: Callable[[Array], Array]
) -> Array:
    """At each of the `stages`, `read` the scores, which a round yields last. Stack the results."""
    wanted, kept = set(stages.tolist()), {}
    for r, (*_, F) in enumerate(islice(rounds, max(wanted)), 1):
        if r in wanted:
            kept[r] = read(F)
    return np.array([kept[r] for r in stages.tolist()])


def one_response(Y: Array) -> Array:
    """The only column of `Y`."""
    if Y.shape[1] > 1:
        raise ValueError(f"Boosting takes one response; y has {Y.shape[1]} columns.")
    return Y[:, 0]
