"""Bagging, forests and their out-of-bag error."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from chemlib import _work
from chemlib.datasets import load_solubility
from chemlib.models import LDA, PLS, KNNClassifier
from chemlib.preprocessing import Autoscale
from chemlib.resampling import Bootstrap, Tuned
from chemlib.trees import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    TreeRegressor,
)
from chemlib.trees.columns import Columns


def test_each_tree_is_the_tree_of_its_bootstrap_sample(rng):
    X, y = rng.normal(size=(80, 1)), rng.normal(size=80)  # one variable, so no ties to break
    bag = BaggingRegressor(TreeRegressor(3), 6, oob_score=True).fit(X, y)
    rng = np.random.default_rng(0)
    counts = Bootstrap(6, random_state=rng).counts(X)
    alone = np.array([TreeRegressor(3).fit(X, y, row).predict(X) for row in counts])
    assert_allclose([tree.predict(X) for tree in bag.estimators_], alone)
    assert_array_equal(bag.in_bag_, counts)
    assert_allclose(list(bag.member_predictions(X)), alone[..., None])
    assert_allclose(bag.predict(X), alone.mean(axis=0))
    unseen = np.ma.array(alone, mask=counts > 0).mean(axis=0)
    assert_allclose(bag.oob_prediction_, unseen.filled(np.nan))
    assert bag.oob_error_ == pytest.approx(np.sqrt(((unseen - y) ** 2).mean()))
    first = counts[0] == 0
    assert bag.oob_curve_[1] == pytest.approx(np.sqrt(((alone[0] - y)[first] ** 2).mean()))


def test_a_forest_matches_scikit_learns_within_sampling_error():
    data = load_solubility()
    settings = {"n_estimators": 150, "max_features": 6, "oob_score": True, "random_state": 0}
    ours = RandomForestRegressor(**settings).fit(data.X, data.y)
    theirs = ensemble.RandomForestRegressor(**settings).fit(data.X, data.y)
    assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.005)
    assert_allclose(ours.importance_, theirs.feature_importances_, atol=0.06)
    assert ours.importance_.index.equals(data.X.columns)


def test_variables_are_drawn_evenly_and_until_one_can_split(rng):
    X = np.column_stack([rng.normal(size=(60, 4)), np.ones((60, 8))])
    forest = RandomForestRegressor(400, max_features=1, max_depth=1).fit(X[:, :4], X[:, 0])
    roots = [tree.nodes_.variable[0] for tree in forest.estimators_]
    assert np.bincount(roots).min() > 70
    forest = RandomForestRegressor(20, max_features=1, max_depth=1).fit(X, X[:, 0])
    assert {tree.get_n_leaves() for tree in forest.estimators_} == {2}


@pytest.mark.parametrize("min_leaf", [1, 3])
def test_every_way_of_searching_grows_the_same_forest(rng, every_way, min_leaf):
    X, y = rng.integers([5, 2, 2, 1, 5, 2, 9], size=(200, 7)), rng.integers(3, size=200)
    forest = RandomForestClassifier(5, min_samples_leaf=min_leaf)
    first, *others = every_way(lambda: forest.fit(X, y).predict_proba(X + 0.6))
    assert_array_equal(others, [first] * len(others))


@pytest.mark.parametrize("min_leaf", [1, 3])
def test_passing_over_constant_variables_changes_no_tree(rng, monkeypatch, min_leaf):
    X, y = 1 * (rng.random((300, 11)) < 0.1), rng.normal(size=300)
    forest = RandomForestRegressor(5, min_samples_leaf=min_leaf)
    expected = forest.fit(X, y).predict(X)
    monkeypatch.setattr(Columns, "words", None)
    assert_array_equal(forest.fit(X, y).predict(X), expected)


def test_a_few_drawn_from_many_indicators_split_as_when_sorted(rng, every_way):
    X, y = np.c_[rng.random((200, 40)) < 0.2, rng.integers(9, size=200)], rng.normal(size=200)
    forest = RandomForestRegressor(5, max_features=3)
    first, *others = every_way(lambda: forest.fit(X, y).predict(X + 0.3))
    assert_allclose(others, [first] * len(others))


def test_identical_variables_share_their_importance(rng):
    x = rng.normal(size=(60, 1))
    assert BaggingRegressor().fit(np.tile(x, 3), x[:, 0]).feature_importances_.min() > 0.2


@pytest.mark.parametrize("member", [None, KNNClassifier(1)])
def test_out_of_bag_error_respects_groups(rng, member):
    groups = np.arange(60).repeat(3)
    X = rng.normal(size=(60, 5))[groups] + rng.normal(0, 0.01, (180, 5))
    y = rng.integers(2, size=60)[groups]  # noise, which replicates give away
    bag = BaggingClassifier(member, 40, oob_score=True)
    assert bag.fit(X, y).oob_error_ < 0.1
    assert bag.fit(X, y, groups=groups).oob_error_ > 0.3
    assert bag.splits_samples and not BaggingClassifier().splits_samples


@pytest.mark.parametrize("grouped", [False, True])
def test_a_bagged_tuner_keeps_copies_and_groups_together(spy, triplicates, grouped):
    X, y, groups = triplicates
    if not grouped:
        X[:, 0], groups = np.arange(30), None
    BaggingRegressor(Tuned(spy, {"setting": [0, 1]}, cv=3), 5).fit(X, y, groups=groups)
    assert spy.crossings() == 0


@pytest.mark.parametrize("member", [None, LDA(), make_pipeline(Autoscale(), SVC())])
def test_a_class_that_some_samples_lack_keeps_its_column(rng, member):
    y = np.array(["a"] + ["b"] * 15 + ["c"] * 15)
    X = rng.normal(size=(31, 2)) + 20 * np.searchsorted(["a", "b", "c"], y)[:, None]
    bag = BaggingClassifier(member, 20).fit(X, y)
    assert_allclose(bag.predict_proba(X).sum(axis=1), 1)
    assert_array_equal(bag.predict(X[1:]), y[1:])


@pytest.mark.parametrize("model", [RandomForestRegressor(12), BaggingRegressor(PLS(3), 4)])
def test_results_repeat_with_any_number_of_jobs(gasoline, monkeypatch, model):
    monkeypatch.setattr(_work, "BUDGET", 40_000)  # several pieces, even of so small a job
    X, y, state = gasoline.X, gasoline.y, np.random.get_state()[1].copy()  # noqa: NPY002
    first = model.fit(X, y).predict(X)
    assert_array_equal(model.set_params(n_jobs=2).fit(X, y).predict(X), first)
    assert (model.set_params(n_jobs=1, random_state=1).fit(X, y).predict(X) != first).any()
    assert_array_equal(np.random.get_state()[1], state)  # noqa: NPY002


@pytest.mark.parametrize("model", [RandomForestClassifier(10), BaggingClassifier(LDA(), 5)])
def test_weight_zero_drops_a_sample(wine, rng, model):
    kept = rng.random(178) < 0.7
    weighted = model.fit(wine.X, wine.y, 1 * kept).predict_proba(wine.X)
    assert not model.in_bag_[:, ~kept].any()
    assert_array_equal(model.fit(wine.X[kept], wine.y[kept]).predict_proba(wine.X), weighted)


def test_unsuitable_members_and_weights_are_refused(wine):
    with pytest.raises(ValueError, match="must be a classifier"):
        BaggingClassifier(PLS()).fit(wine.X, wine.y)
    with pytest.raises(ValueError, match="whole numbers"):
        BaggingClassifier(LDA()).fit(wine.X, wine.y, np.full(178, 0.5))
