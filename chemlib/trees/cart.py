"""Classification and regression trees."""

from dataclasses import replace
from math import log2, sqrt
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from chemlib._checks import (
    Array,
    Classifier,
    Regressor,
    Seed,
    check_choice,
    check_integer,
    check_number,
)
from chemlib.models.batch import Batch

from .base import TableModel
from .columns import Columns
from .growing import ClassGrower, Grower, Limits
from .pruning import keep_best_leaves, prune, weakest_links
from .splits import heaviest
from .structure import Trees


class Tree(TableModel):
    """What trees for classes and for numbers share."""

    def __init__(
        self,
        max_depth: int | None = None,
        *,
        min_samples_leaf: int = 1,
        min_samples_split: int = 2,
        max_leaf_nodes: int | None = None,
        ccp_alpha: float = 0.0,
        max_features: int | float | str | None = None,
        random_state: Seed = 0,
    ) -> None:
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_samples_split = min_samples_split
        self.max_leaf_nodes = max_leaf_nodes
        self.ccp_alpha = ccp_alpha
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, then prune it. A weight of 2 counts a sample twice, and 0 omits it."""
        X, y, weights, _ = self._weighted_data(X, y, sample_weight)
        seed = int(np.random.default_rng(self.random_state).integers(2**63))
        trees = self.grow(Columns(X), self._as_matrix(y), weights[None], seed)
        return self._holding(trees, y.shape[1:])

    def apply(self, X: Any) -> Array:
        """The leaf that each row of `X` reaches, numbered as in `nodes_`."""
        X = self._new_matrix(X)
        return self._trees.leaves(X)[0]

    def get_depth(self) -> int:
        """The number of questions on the way to the deepest leaf."""
        check_is_fitted(self)
        return len(self._trees.levels()) - 1

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        check_is_fitted(self)
        return int(self._trees.is_leaf.sum())

    @property
    def nodes_(self) -> pd.DataFrame:
        check_is_fitted(self)
        tree, encoding = self._trees.summarised(), self._encoding
        splits, levels = np.flatnonzero(~tree.is_leaf), tree.levels()
        names = self._variables[encoding.source(tree.variable[splits])]
        categories = [encoding.category(j) for j in tree.variable[splits]]
        is_text = np.array([category is not None for category in categories], int)
        questions = {
            "variable": pd.array(names.to_flat_index(), object),
            "threshold": np.where(is_text, np.nan, tree.threshold[splits]),
            "category": pd.array(categories, object),
            "yes": pd.array(tree.left[splits] + is_text, "Int64"),  # an indicator of 1 goes right
            "no": pd.array(tree.left[splits] + 1 - is_text, "Int64"),
            "gain": tree.gain[splits],
        }
        depth = np.arange(len(levels)).repeat(list(map(len, levels)))
        nodes = pd.DataFrame({"depth": depth, "weight": tree.weight}).assign(
            **self._described(tree.value)
        )
        return nodes.join(pd.DataFrame(questions, splits)).rename_axis("node")

    def pruning_path(self) -> pd.DataFrame:
        """The subtrees that pruning gives, indexed by the `ccp_alpha` at which each takes over.

        `n_leaves` is the size of each, and `excess_impurity` how much more impure than this tree's
        own leaves its leaves are, on average.
        """
        check_is_fitted(self)
        alphas, n_leaves, excess = map(np.array, zip(*weakest_links(self._trees), strict=True))
        columns = {"n_leaves": n_leaves, "excess_impurity": excess}
        return pd.DataFrame(columns, pd.Index(alphas, name="ccp_alpha"))

    def limits(self, n_variables: int) -> Limits:
        """The checked limits on growth."""
        return Limits(
            2**31 if self.max_depth is None else check_integer("max_depth", self.max_depth),
            check_integer("min_samples_leaf", self.min_samples_leaf),
            check_integer("min_samples_split", self.min_samples_split, 2),
            _n_candidates(self.max_features, n_variables),
        )

    def grow(self, columns: Columns, Y: Array, weights: Array, seed: int = 0) -> Trees:
        """A pruned tree for each row of `weights`. `Y` is (n, m), or (n, G) class indicators."""
        limits, alpha = self.limits(len(columns.ranks)), check_number("ccp_alpha", self.ccp_alpha)
        max_leaves = self.max_leaf_nodes
        if max_leaves is not None:
            deepest = check_integer("max_leaf_nodes", max_leaves, 2) - 1
            limits = replace(limits, max_depth=min(limits.max_depth, deepest))
        trees = self._grow_fully(Grower(columns, weights, limits, seed), Y)
        trees = trees if max_leaves is None else keep_best_leaves(trees, max_leaves)
        return prune(trees, alpha) if alpha else trees

    @available_if(lambda self: self.max_features is None)  # random draws differ in a batch
    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        """Predict each fit's held-out rows: (S, K, rows, 1, m)."""
        table: Any = batch.table
        fits = []
        for columns in table.columns:
            trees = self.grow(columns, Y, batch.weights[:, 0])
            fits.append(trees.value[trees.leaves(columns.X, rows=batch.held_out)])
        return self._settled(np.array(fits))[:, :, :, None]

    def check_training_size(self, n_samples: int) -> None:
        """A tree can be grown on any number of samples."""

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        """Roughly how much memory one fit of a batch takes."""
        return n * (40 + 2 * p)

    def _holding(self, trees: Trees, response_shape: tuple[int, ...] = (), number: int = 0) -> Self:
        self._trees = trees.only([number]) if len(trees) > 1 else trees
        self._response_shape = response_shape
        return self

    def _values(self, X: Any) -> Array:
        leaves = self.apply(X)
        return self._trees.value[leaves]

    def _settled(self, values: Array) -> Array:
        return values

    def _as_sum(self) -> tuple[Any, float]:
        return 0, 1

    def _as_matrix(self, y: Array) -> Array:
        return np.eye(len(self.classes_))[y] if is_classifier(self) else y.reshape(len(y), -1)

    def _grow_fully(self, grower: Grower, Y: Array) -> Trees:
        raise NotImplementedError

    def _described(self, values: Array) -> dict[str, Any]:
        raise NotImplementedError


class TreeClassifier(Tree, Classifier):
    r"""A tree of yes-or-no questions, each chosen to make the classes purer (CART).

    Each split is the one, of all variables and thresholds, that most lowers the Gini impurity
    :math:`1 - \sum_g \pi_g^2`. Thresholds lie halfway between neighbouring values. Of equally good
    splits, that on the first variable wins, and a tied leaf goes to the first class.

    A DataFrame's text and categorical columns are split as one category against the rest. A
    category that the fit never saw is answered "no" at each such question. See chapter 13.

    Parameters
    ----------
    max_depth : int, optional
    min_samples_leaf, min_samples_split : int
        The fewest samples in a leaf, and in a node that is split. Whole-number sample weights
        count as copies here; with any others, each sample counts once.
    max_leaf_nodes : int, optional
        Keep this many leaves, making the splits with the greatest gain first.
    ccp_alpha : float
        Prune to the subtree with the least impurity + `ccp_alpha` × leaves. See `pruning_path`.
    max_features : int, float, "sqrt" or "log2", optional
        How many variables, or what fraction of them, to draw at random for each split.
    random_state : int, Generator or None
        Used only with `max_features`.

    Attributes
    ----------
    classes_ : ndarray of shape (G,)
    nodes_ : pandas.DataFrame
        A row for each node: its `depth`, `weight` and `prediction`, the `share` of that class, its
        question (`variable` ≤ `threshold`, or `variable` is `category`), the nodes that `yes` and
        `no` lead to, and the `gain` in impurity.
    importance_ : pandas.Series
        Each column's share of the total gain. `feature_importances_` is the same as an array.

    Examples
    --------
    >>> tree = TreeClassifier().fit([[0], [1], [2], [3]], list("aabb"))
    >>> tree.nodes_.threshold[0].item(), tree.predict([[1.4], [1.6]]).tolist()
    (1.5, ['a', 'b'])
    """

    def predict_proba(self, X: Any) -> Array:
        """Each class's share of the weight in the leaf, in the order of `classes_`."""
        return self._settled(self._values(X))

    def predict(self, X: Any) -> Array:
        """The heaviest class in the leaf that each row of `X` reaches."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _grow_fully(self, grower: Grower, Y: Array) -> Trees:
        return ClassGrower(grower, Y.argmax(axis=1), Y.shape[1]).grow()[0]

    def _settled(self, values: Array) -> Array:
        return values.round(14)  # so that rounding error cannot break a tie

    def _described(self, values: Array) -> dict[str, Any]:
        return {"prediction": self.classes_[heaviest(values)], "share": values.max(axis=1)}


class TreeRegressor(Tree, Regressor):
    """A tree of yes-or-no questions that predicts the mean of each leaf (CART).

    Each split is the one that most lowers the sum of squares, summed over the responses if there
    are several. Parameters, ties and text columns are as for `TreeClassifier`. See chapter 13.

    Attributes
    ----------
    nodes_ : pandas.DataFrame
        A row for each node, as for `TreeClassifier`. The `gain` is in variance.
    importance_ : pandas.Series
        Each column's share of the total gain. `feature_importances_` is the same as an array.

    Examples
    --------
    >>> TreeRegressor(max_depth=1).fit([[0], [1], [2], [3]], [1, 2, 7, 9]).predict([[0], [3]])
    array([1.5, 8. ])
    """

    _several_responses = True

    def predict(self, X: Any) -> Array:
        """The mean response of the leaf that each row of `X` reaches."""
        return self._values(X).reshape(-1, *self._response_shape)

    def _grow_fully(self, grower: Grower, Y: Array) -> Trees:
        origin = Y[(grower.weights > 0).argmax(axis=1)]  # so that an offset costs no digits
        trees, leaf = grower.grow(np.ascontiguousarray((Y[grower.row] - origin[grower.tree]).T))
        tree_of = np.zeros(len(trees.left), int)
        tree_of[leaf] = grower.tree
        return replace(trees, value=trees.value + origin[tree_of])

    def _described(self, values: Array) -> dict[str, Any]:
        return {"prediction": values[:, 0] if values.shape[1] == 1 else list(map(tuple, values))}


def _n_candidates(max_features: Any, p: int) -> int | None:
    if max_features is None:
        return None
    if isinstance(max_features, Integral):
        return min(check_integer("max_features", max_features), p)
    if isinstance(max_features, str):
        rule = check_choice("max_features", max_features, ["sqrt", "log2"])
        return max(1, int(sqrt(p) if rule == "sqrt" else log2(p)))
    return max(1, int(check_number("max_features", max_features, 0, 1, strict=True) * p))
