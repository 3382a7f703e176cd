"""Text columns, names, partial dependence and batched fits, for trees and boosters alike."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import inspection
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor

from chemlib import boosting, trees
from chemlib.datasets import load_wage
from chemlib.resampling import Bootstrap, cross_validate, engine, tasks
from chemlib.resampling.data import Data
from chemlib.resampling.plan import plan

REGRESSORS = [
    trees.TreeRegressor(4),
    trees.RandomForestRegressor(5),
    boosting.GradientBoostingRegressor(10),
    boosting.ComponentwiseBoosting(60),
    boosting.ComponentwiseBoosting(60, base="spline"),
]
BATCHED = [
    trees.TreeRegressor(min_samples_leaf=3, ccp_alpha=2.0),
    trees.TreeClassifier(max_leaf_nodes=8),
    boosting.GradientBoostingRegressor(8, min_samples_leaf=4),
    boosting.GradientBoostingRegressor(8, loss="huber", subsample=0.6),
    boosting.GradientBoostingClassifier(6, max_depth=2),
    boosting.ComponentwiseBoosting(30),
]


@pytest.fixture(scope="module")
def wage():
    data = load_wage()
    return data.X[:400], data.y[:400]


@pytest.mark.parametrize("model", REGRESSORS, ids=repr)
def test_text_goes_in_as_it_is(wage, model):
    X, y = wage
    expected = clone(model).fit(X, y).predict(X)
    for kind in str, object:
        text = X.astype(dict.fromkeys(X.columns[2:], kind))
        fitted = clone(model).fit(text, y)
        assert_array_equal(fitted.predict(text), expected)
        assert_array_equal(fitted.predict(X), expected)
        assert_allclose(fitted.predict(text[7:8]), expected[7:8])
    assert fitted.importance_.index.equals(X.columns)
    assert fitted.importance_.sum() == pytest.approx(1)
    assert np.isfinite(fitted.predict(X.assign(education="apprenticeship"))).all()


def test_categories_are_split_as_their_indicators_are(wage):
    X, y = wage
    dummies = pd.get_dummies(X)
    theirs = DecisionTreeRegressor(min_samples_leaf=20, random_state=0).fit(dummies, y)
    ours = trees.TreeRegressor(min_samples_leaf=20).fit(X, y)
    assert_allclose(ours.predict(X), theirs.predict(dummies))


def test_an_unseen_category_is_answered_no():
    tree = trees.TreeRegressor(1).fit(pd.DataFrame({"acid": list("aabbcc")}), [1, 1, 9, 9, 2, 2])
    root = tree.nodes_.loc[0]
    assert (root.variable, root.category) == ("acid", "b")
    assert tree.nodes_.prediction[[root.yes, root.no]].tolist() == [9, 1.5]
    assert tree.predict(pd.DataFrame({"acid": ["z"]})) == [1.5]


@pytest.mark.parametrize("model", REGRESSORS, ids=repr)
@pytest.mark.parametrize("column", ["age", "race"])
def test_a_missing_value_is_located(wage, model, column):
    X, y = wage
    holed = X.assign(**{column: X[column].where(X.index != X.index[17])})
    for call in (
        lambda: clone(model).fit(holed, y),
        lambda: clone(model).fit(X, y).predict(holed),
        lambda: cross_validate(model, holed, y, cv=2),
    ):
        with pytest.raises(ValueError, match=f"NaN.* row {X.index[17]}, column {column}"):
            call()


def test_stray_text_and_sample_names_are_not_taken_for_categories():
    with pytest.raises(ValueError, match=r"'n\.d\.'.* row 1, column lead"):
        trees.TreeRegressor().fit(pd.DataFrame({"lead": ["0.1", "n.d.", "0.3"]}), [1, 2, 3])
    names = pd.DataFrame({"name": [f"s{i}" for i in range(300)]})
    with pytest.raises(ValueError, match="name of X has 300 categories; the limit is 200"):
        trees.TreeRegressor().fit(names, np.arange(300))


def test_partial_dependence_agrees_with_scikit_learn(wage):
    X, y = wage[0].astype({"age": float}), wage[1]
    model = boosting.GradientBoostingRegressor(10).fit(X, y)
    for column in "age", "education":
        ours = model.partial_dependence(X, column, 100)
        theirs = inspection.partial_dependence(
            model, X, [column], categorical_features=X.columns[2:]
        )
        assert ours.index.name == column
        assert_allclose(ours.loc[theirs["grid_values"][0]], theirs["average"][0])
    assert ours.index.equals(X.education.cat.categories)
    both = model.partial_dependence(X, ["age", "health"], 5)
    assert both.unstack().shape == (5, 2)
    age, health = both.index[3]
    assert both.iloc[3] == pytest.approx(model.predict(X.assign(age=age, health=health)).mean())


@pytest.mark.parametrize("grid", [7, [60.5, 18, 33.5, 33.5, -1e9, 1e9]], ids=str)
@pytest.mark.parametrize("model", [*REGRESSORS[:3], trees.RandomForestClassifier(5)], ids=repr)
def test_one_pass_down_the_trees_equals_a_prediction_for_each_value(wage, model, grid):
    X, y = wage[0].iloc[:, ::-1], wage[1]  # so that indicators come before the varied column
    model = clone(model).fit(X, y // 60 if hasattr(model, "predict_proba") else y)
    swept = model.partial_dependence(X, "age", grid)
    assert np.ptp(swept.to_numpy(), axis=0).max() > 0
    assert_allclose(swept, trees.partial_dependence(make_pipeline(model), X, "age", grid))


def test_predictions_do_not_depend_on_how_X_lies_in_memory(rng):
    X = rng.normal(size=(50, 40))
    tree = trees.TreeRegressor().fit(X, X[:, 3])
    for same in X, np.asfortranarray(X), X.repeat(2, axis=1)[:, ::2]:
        assert_allclose(tree.predict(same), X[:, 3])


def test_partial_dependence_of_classes_on_an_array(wine):
    X = wine.X.to_numpy()
    tree = trees.TreeClassifier(2).fit(X, wine.y)
    table = trees.partial_dependence(tree, X, 12, [400, 1200])
    assert table.columns.tolist() == tree.classes_.tolist()
    assert_allclose(table.sum(axis=1), 1)
    with pytest.raises(ValueError, match="column called 'proline'"):
        tree.partial_dependence(X, "proline")
    with pytest.raises(ValueError, match="grid holds no values"):
        tree.partial_dependence(X, 12, [])


@pytest.mark.parametrize("cv", [4, Bootstrap(6)], ids=str)
@pytest.mark.parametrize("model", BATCHED, ids=repr)
def test_batched_fits_equal_separate_ones(wage, monkeypatch, model, cv):
    X, y = wage
    if hasattr(model, "predict_proba"):
        y = pd.Series(np.where(y > 110, "high", "low"), y.index).mask(y.index == y.index[0], "rare")
    data, subsets = Data.of(model, X, y), np.arange(8) % [[2], [3]] == 1
    task = tasks.Predictions(probabilities=data.classes is not None)

    def results():
        whole = cross_validate(model, X, y, cv=cv)
        piped = cross_validate(make_pipeline(FunctionTransformer(), model), X, y, cv=cv)
        parts = engine.refit(model, data, plan(cv, data), task, subsets=subsets)
        return whole.split_errors, piped.split_errors, whole.curve, whole.probabilities, *parts

    assert task.can_batch(model)
    batched = results()
    monkeypatch.setattr(tasks, "is_batched", lambda step: False)
    for ours, separate in zip(batched, results(), strict=True):
        if ours is not None:
            assert_allclose(ours, separate, atol=1e-9)
    assert not hasattr(model, "n_features_in_")
