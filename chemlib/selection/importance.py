"""Rank variables by how much a fitted model makes of them."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from chemlib._checks import (
    Array,
    Seed,
    as_matrix,
    check_choice,
    check_number,
    check_same_columns,
    column_labels,
    labels_or_positions,
)
from chemlib.models.batch import divide
from chemlib.models.table import Table
from chemlib.resampling.data import Data
from chemlib.resampling.steps import final_model
from chemlib.resampling.tasks import coefficients_of

from .base import Selector
from .partial import squares_along
from .permutation import permutation_importance
from .scoring import fitted_model

MEASURES = {
    "coefficient": "|coefficient| × standard deviation",
    "vip": "VIP",
    "selectivity_ratio": "selectivity ratio",
    "permutation": "rise in error",
    "gain": "share of the gain",
}


def selectivity_ratio(model: Any, X: Any) -> pd.Series:
    """Each variable's variance that follows the predictions, over the variance that does not.

    X is projected on the fitted values t = Xb of a linear `model`, and each column is split into
    the part along t and the rest. Of several responses, the largest ratio counts. For a Pipeline,
    X is taken as its last step sees it. See chapter 22.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> from chemlib.models import PLS
    >>> gasoline = load_gasoline()
    >>> int(selectivity_ratio(PLS(3).fit(gasoline.X, gasoline.y), gasoline.X).idxmax())
    1206
    """
    model, X = final_model(model, X)
    check_same_columns(getattr(model, "columns_", None), column_labels(X))
    values = as_matrix(X)
    t = Table.of(values @ coefficients_of(model).T).X[0]
    total, parts = squares_along(values, t.T)
    explained = parts.max(axis=0)
    ratios = divide(explained, np.maximum(total - explained, 1e-16 * total))
    return pd.Series(
        ratios, labels_or_positions(column_labels(X), len(ratios)), name="selectivity ratio"
    )


def standardised(coefficients: Array, deviations: Array) -> Array:
    """The size of (m, p) coefficients per standard deviation, so that units cannot decide."""
    return np.linalg.norm(coefficients, axis=0) * deviations


def importances(measure: str, fitted: Any, data: Data, random_state: Seed, block: int = 1) -> Array:
    """One of the `MEASURES` for each column of `data`, to which the model was fitted."""
    check_choice("importance", measure, MEASURES)
    if measure == "permutation":
        options: dict[str, Any] = {
            "block": block,
            "groups": data.groups,
            "random_state": random_state,
        }
        cv = "oob" if hasattr(fitted, "in_bag_") else 5
        table = permutation_importance(clone(fitted), data.X, data.target, cv=cv, **options)
        return table["importance"].to_numpy()
    model, X = final_model(fitted, data.X)
    name = {"vip": "vip_", "gain": "feature_importances_"}.get(measure, "coef_")
    if not hasattr(model, name) or X.shape[1] != data.X.shape[1]:
        raise ValueError(
            f"importance={measure!r} needs a model with {name} for each variable. 'coefficient' "
            "suits linear models, 'gain' trees, and 'permutation' any model."
        )
    if measure == "coefficient":
        return standardised(coefficients_of(model), np.asarray(X).std(axis=0))
    return np.asarray(selectivity_ratio(model, X) if name == "coef_" else getattr(model, name))


class ByImportance(Selector):
    """Fit a model once, and keep the variables that matter most to it. See chapter 22.

    Parameters
    ----------
    model : estimator, optional
        By default PLS, with its components chosen by cross-validation.
    importance : {"vip", "coefficient", "selectivity_ratio", "permutation", "gain"}
        "coefficient" is its size times the variable's standard deviation. "permutation" is held
        out (out of bag for a forest), and "gain" is a tree model's ``feature_importances_``.
    n_variables : int, optional
        Keep this many.
    threshold : float, optional
        Or keep those above this: by default 1 for VIP, and otherwise the mean importance. If none
        is above it, the most important is kept.
    block : int
        For "permutation", how many neighbouring columns are scrambled together.
    task : {"auto", "regression", "classification"}
        As for `Univariate`.
    random_state : int, Generator or None

    Attributes
    ----------
    selected_ : pandas.Index
    scores_ : pandas.Series
        Each variable's importance.
    threshold_ : float
    model_ : estimator
        The fitted model.

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> gasoline = load_gasoline()
    >>> ByImportance(n_variables=3).fit(gasoline.X, gasoline.y).selected_.tolist()
    [1206, 1208, 1670]
    """

    splits_samples = True

    def __init__(
        self,
        model: Any = None,
        *,
        importance: str = "vip",
        n_variables: int | None = None,
        threshold: float | None = None,
        block: int = 1,
        task: str = "auto",
        random_state: Seed = 0,
    ) -> None:
        self.model = model
        self.importance = importance
        self.n_variables = n_variables
        self.threshold = threshold
        self.block = block
        self.task = task
        self.random_state = random_state

    def _select(self, data: Data) -> Array:
        if self.n_variables is not None and self.threshold is not None:
            raise ValueError("Give n_variables or threshold, not both.")
        self.model_ = fitted_model(self.model, data, self.random_state)
        scores = importances(self.importance, self.model_, data, self.random_state, self.block)
        self.scores_ = pd.Series(scores, self._variables, name=MEASURES[self.importance])
        if self.n_variables is not None:
            support = self._best(scores, self.n_variables)
            self.threshold_ = float(scores[support].min())
            return support
        default = 1.0 if self.importance == "vip" else float(scores.mean())
        given = self.threshold
        self.threshold_ = default if given is None else check_number("threshold", given, -np.inf)
        return self._passing(scores, scores > self.threshold_)
