"""Trees against scikit-learn, rpart and brute force."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from chemlib.datasets import load_wage
from chemlib.trees import TreeClassifier, TreeRegressor, search

LIMITS = [
    {"max_depth": 3},
    {"min_samples_leaf": 15},
    {"min_samples_split": 60},
    {"max_leaf_nodes": 9},
    {"ccp_alpha": 0.01},
]


def simulated(rng, n=400, levels=None):
    """scikit-learn rounds X to single precision, so the data are given no more than that."""
    X = rng.normal(size=(n, 6)).astype(np.float32).astype(float)
    if levels:
        X[:, :4] = rng.integers(levels, size=(n, 4))
    return X, np.sin(X[:, 0]) + X[:, 1] * X[:, 5] / 3 + rng.normal(0, 0.3, n)


@pytest.mark.parametrize("levels", [None, 5])
@pytest.mark.parametrize("limits", LIMITS, ids=str)
def test_regression_agrees_with_scikit_learn(rng, limits, levels):
    (X, y), v = simulated(rng, levels=levels), rng.uniform(0.2, 3, 400)
    ours = TreeRegressor(**limits).fit(X, y, v)
    theirs = DecisionTreeRegressor(random_state=0, **limits).fit(X, y, v)
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-12)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("levels", [None, 5])
def test_classes_agree_with_scikit_learn_on_new_samples(rng, levels, n_classes):
    (X, y), v, new = simulated(rng, levels=levels), rng.uniform(0.2, 3, 400), simulated(rng)[0]
    y = pd.qcut(y, n_classes).codes
    ours = TreeClassifier(4, min_samples_leaf=15).fit(X, y, v)
    theirs = DecisionTreeClassifier(max_depth=4, min_samples_leaf=15, random_state=0).fit(X, y, v)
    assert_allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-12)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-12)


def test_several_responses(rng):
    X, y = simulated(rng)
    Y = np.column_stack([y, X[:, 2] + rng.normal(size=400)])
    theirs = DecisionTreeRegressor(max_depth=4, random_state=0).fit(X, Y)
    assert_allclose(TreeRegressor(4).fit(X, Y).predict(X), theirs.predict(X), atol=1e-12)


def test_pruning_path_agrees_with_scikit_learn_and_with_pruning(rng):
    X, y = simulated(rng, 120)
    path = TreeRegressor(min_samples_leaf=3).fit(X, y).pruning_path()
    theirs = DecisionTreeRegressor(min_samples_leaf=3).cost_complexity_pruning_path(X, y)
    assert_allclose(path.index, theirs.ccp_alphas, atol=1e-12)
    assert_allclose(path.excess_impurity, theirs.impurities - theirs.impurities[0], atol=1e-12)
    for alpha, n_leaves in path.n_leaves.items():
        pruned = TreeRegressor(min_samples_leaf=3, ccp_alpha=alpha).fit(X, y)
        assert pruned.get_n_leaves() == n_leaves


@given(st.integers(0, 999))
def test_pruning_path_of_classes_has_the_sizes_that_pruning_gives(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(40, 3)), rng.integers(3, size=40)  # many links are equally weak
    path = TreeClassifier().fit(X, y).pruning_path()
    assert path.index.is_unique and path.n_leaves.iloc[-1] == 1
    for alpha, n_leaves in path.n_leaves.items():
        assert TreeClassifier(ccp_alpha=alpha).fit(X, y).get_n_leaves() == n_leaves


def test_agrees_with_rpart(wine, r_answers):
    answers, wage = r_answers("boosting"), load_wage()
    tree = TreeClassifier(2, min_samples_leaf=5).fit(wine.X, wine.y)
    assert_allclose(tree.predict_proba(wine.X), answers["rpart_wine"], atol=1e-10)
    variance = wage.y.var(ddof=0)  # rpart's cp is alpha as a share of it
    tree = TreeRegressor(min_samples_leaf=20, ccp_alpha=0.004 * variance).fit(wage.X, wage.y)
    assert_allclose(tree.predict(wage.X[:40]), answers["rpart_wage"])
    cp, n_splits = np.transpose(answers["rpart_wage_cp"])[:, ::-1]
    assert_array_equal(tree.pruning_path().n_leaves, n_splits + 1)
    assert_allclose(tree.pruning_path().index[1:], cp[1:] * variance)


@given(st.integers(0, 999), st.integers(2, 60), st.integers(2, 6), st.integers(1, 4))
def test_a_stump_is_the_best_of_all_splits(seed, n, levels, min_leaf):
    rng = np.random.default_rng(seed)
    X, y, v = rng.integers(levels, size=(n, 3)), rng.normal(size=n), rng.integers(1, 4, n)

    def squares(part):
        return v[part] @ (y[part] - np.average(y[part], weights=v[part])) ** 2

    sides = [column <= cut for column in X.T for cut in range(levels)]
    allowed = [side for side in sides if min(v[side].sum(), v[~side].sum()) >= min_leaf]
    best = min((squares(side) + squares(~side) for side in allowed), default=squares(v > 0))
    stump = TreeRegressor(1, min_samples_leaf=min_leaf).fit(X, y, v)
    assert v @ (y - stump.predict(X)) ** 2 == pytest.approx(best)


@given(st.integers(0, 999), st.sampled_from([TreeClassifier, TreeRegressor]), st.integers(1, 3))
def test_weights_are_copies(seed, kind, min_leaf):
    rng = np.random.default_rng(seed)
    X, y, v = rng.integers(6, size=(50, 4)), rng.integers(3, size=50), rng.integers(3, size=50)
    weighted = kind(min_samples_leaf=min_leaf).fit(X, y, v)
    repeated = kind(min_samples_leaf=min_leaf).fit(X.repeat(v, axis=0), y.repeat(v))
    new = rng.uniform(-1, 6, (200, 4))
    assert_allclose(weighted.predict(new), repeated.predict(new), atol=1e-12)


@pytest.mark.parametrize("kind", [TreeClassifier, TreeRegressor])
@pytest.mark.parametrize(
    "weights", [None, [1, 2, 3] * 100, [0.5, 1.1] * 150], ids=["no", "whole", "real"]
)
def test_every_way_of_searching_grows_the_same_tree(rng, every_way, kind, weights):
    X, y = rng.integers([7, 2, 300, 2, 1, 7, 2], size=(300, 7)), rng.integers(3, size=300)
    first, *others = every_way(lambda: kind(min_samples_leaf=2).fit(X, y, weights).nodes_)
    for other in others:
        pd.testing.assert_frame_equal(first, other)


@given(st.integers(0, 999), st.integers(1, 4))
def test_equal_weights_take_a_short_cut_to_the_same_tree(seed, min_leaf):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(30, size=(60, 4)), rng.normal(size=60)
    tree = TreeRegressor(min_samples_leaf=min_leaf)
    plain, halved = (tree.fit(X, y, v).nodes_.drop(columns="weight") for v in (None, [0.5] * 60))
    pd.testing.assert_frame_equal(plain, halved)


@given(st.integers(0, 9999), st.integers(2, 200), st.integers(1, 6), st.sampled_from([1, 3, 10**9]))
def test_screening_never_loses_the_best_split(seed, n, min_leaf, most_copies):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 1)) + rng.normal(0, rng.choice([0.02, 1]), (n, 12))
    X = np.column_stack([X[:, :4], X[:, 4:8].round(1), X[:, 8:].clip(0), -X[:, 0], np.ones(n)])
    y = rng.choice([X[:, 5] + rng.standard_t(2, n), rng.integers(2, size=n), np.sin(9 * X[:, 9])])
    v, tables = rng.integers(most_copies, size=n) + 1, []
    for large in 2, np.inf:
        with patch.object(search, "smallest_to_screen", return_value=large):
            tables.append(TreeRegressor(4, min_samples_leaf=min_leaf).fit(X, y, v).nodes_)
    pd.testing.assert_frame_equal(*tables)


def test_screening_rules_out_most_variables_of_tall_data(rng):
    X = rng.normal(size=(5000, 40)).astype(np.float32).astype(float)
    y = np.sin(X[:, :3]).sum(axis=1) + rng.normal(size=5000)
    with patch.object(search, "could_be_best", wraps=search.could_be_best) as screen:
        ours = TreeRegressor(3).fit(X, y)
    assert search.could_be_best(*screen.call_args_list[0].args).sum() <= 3
    assert_allclose(ours.predict(X), DecisionTreeRegressor(max_depth=3).fit(X, y).predict(X))


def test_many_rows_reach_the_leaves_that_a_few_do(rng):
    (X, y), new = simulated(rng), np.asfortranarray(simulated(rng, 9000)[0])
    tree = TreeRegressor(4, min_samples_leaf=40).fit(X, y)
    assert_array_equal(tree.apply(new), np.concatenate([tree.apply(x) for x in np.split(new, 20)]))


def test_a_split_that_gains_nothing_can_open_the_way():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert TreeClassifier().fit(X, y).predict(X).tolist() == y


def test_ties_go_to_the_first_variable_and_the_first_class():
    assert TreeClassifier().fit([[0, 1], [1, 0]], ["a", "b"]).nodes_.variable[0] == 0
    assert TreeClassifier().fit([[0]] * 3, list("baa"), [0.3, 0.1, 0.2]).predict([[0]]) == ["a"]


@pytest.mark.parametrize("change", [lambda X: X * 1e-8, lambda X: X * 1e8, lambda X: X + 1e6])
def test_units_do_not_matter(rng, change):
    (X, y), new = simulated(rng), simulated(rng)[0]
    expected = TreeRegressor(6).fit(X, y).predict(new)
    assert_allclose(TreeRegressor(6).fit(change(X), y).predict(change(new)), expected)
    assert_allclose(TreeRegressor(6).fit(X, change(y)).predict(new), change(expected), rtol=1e-9)


def test_neighbouring_floats_can_be_told_apart():
    X = 1 + np.arange(4)[:, None] * np.finfo(float).eps
    assert TreeClassifier().fit(X, list("abab")).predict(X).tolist() == list("abab")


def test_constant_data_give_one_leaf(rng):
    flat = TreeRegressor().fit(rng.normal(size=(9, 2)), np.full(9, 0.1))
    assert (flat.get_n_leaves(), flat.predict([[0, 0]])[0]) == (1, 0.1)
    blind = TreeRegressor().fit(np.ones((4, 2)), [1, 2, 3, 6])
    assert (blind.get_depth(), blind.predict([[0, 0]])[0]) == (0, 3)
    assert not blind.feature_importances_.any()


@pytest.mark.parametrize(
    "setting",
    [{"max_depth": 0}, {"min_samples_leaf": 0.5}, {"ccp_alpha": -1}, {"max_features": "half"}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        TreeRegressor(**setting).fit([[0], [1]], [0, 1])
