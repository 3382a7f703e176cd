"""The cases that break boosters, tried on each of them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

from chemlib import boosting
from chemlib.resampling import LeaveGroupOut, LeaveOneOut, Tuned, cross_validate
from chemlib.validation import permutation_test

pytestmark = pytest.mark.filterwarnings("error")

REWEIGHTING = [boosting.AdaBoost, boosting.RealAdaBoost, boosting.GentleBoost, boosting.LogitBoost]
CLASSIFIERS = [*REWEIGHTING, boosting.GradientBoostingClassifier]
REGRESSORS = [
    boosting.GradientBoostingRegressor(10, min_samples_leaf=3),
    boosting.GradientBoostingRegressor(10, loss="absolute_error"),
    boosting.GradientBoostingRegressor(10, loss="huber"),
    boosting.ComponentwiseBoosting(10),
    boosting.ComponentwiseBoosting(10, base="spline"),
]
EVERY = [*(kind(n_estimators=10) for kind in CLASSIFIERS), *REGRESSORS]


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@pytest.mark.parametrize("kind", REWEIGHTING)
def test_stumps_cannot_learn_xor(kind):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    with pytest.raises(ValueError, match="No weak learner beats chance"):
        kind().fit(X, y)
    assert kind(max_depth=2).fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("kind", REWEIGHTING)
def test_a_fold_or_a_shuffle_with_nothing_to_learn_guesses(kind):
    X, y = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (2, 1)), np.tile([0, 1, 1, 0], 2)
    result = cross_validate(kind(), X, y, cv=LeaveGroupOut(), groups=np.arange(8) // 4)
    assert result.error == 0.5
    assert_allclose(result.probabilities, 0.5)
    test = permutation_test(kind(n_estimators=3), X[:, :1], X[:, 0], cv=2, n_permutations=19)
    assert test.p_value < 0.3
    with pytest.raises(ValueError, match="No weak learner beats chance"):
        kind().fit(X, y)


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize(("n_wrong", "R"), [(0, 1000), (1, 2000)])
def test_long_runs_stay_finite(rng, kind, n_wrong, R):
    X = rng.normal(size=(30, 2))
    y = (X[:, 0] > 0) ^ (np.arange(30) < n_wrong)
    model = kind(n_estimators=R, max_depth=1, learning_rate=1.0).fit(X, y)
    results = [model.decision_function(X), model.predict_proba(X), model.rounds_, model.importance_]
    results += [model.suspects(X, y).weight]
    if kind in REWEIGHTING:
        results.append(model.sample_weights(X, y))
    assert all(np.isfinite(np.asarray(result)).all() for result in results)
    assert_array_equal(model.predict(X), y)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_a_tied_vote_goes_to_the_first_class(kind):
    X, y, v = [[0], [0], [0], [1], [2]], list("abbab"), [0.3, 0.1, 0.2, 1, 1]
    assert kind(n_estimators=1, max_depth=2).fit(X, y, v).predict([[0]]) == ["a"]


@pytest.mark.parametrize("model", EVERY, ids=repr)
@given(seed=st.integers(0, 999), G=st.integers(2, 3))
def test_weights_are_copies(model, seed, G):
    rng = np.random.default_rng(seed)
    X, y, v = rng.normal(size=(40, 3)), rng.integers(G, size=40), rng.integers(3, size=40)
    y = y if hasattr(model, "predict_proba") else y + X[:, 0]
    weighted = clone(model).fit(X, y, v)
    repeated = clone(model).fit(X.repeat(v, axis=0), y.repeat(v))
    assert_allclose(scores(weighted, X), scores(repeated, X), atol=1e-6)


@pytest.mark.parametrize("model", EVERY, ids=repr)
def test_each_stage_is_a_shorter_fit(wine, model):
    X, y = wine.X, wine.y.factorize()[0]
    stages = list(clone(model).fit(X, y).staged_predict(X))
    assert len(stages) == 10
    shorter = clone(model).set_params(n_estimators=4)
    assert_allclose(stages[3], shorter.fit(X, y).predict(X), atol=1e-12)
    curve = cross_validate(model, X, y, cv=3).curve
    assert curve[4] == pytest.approx(cross_validate(shorter, X, y, cv=3).error)
    assert Tuned(model, cv=3).fit(X, y).best_params_ == {"n_estimators": curve.round(9).idxmin()}


@pytest.mark.parametrize("model", EVERY, ids=repr)
def test_units_do_not_matter(rng, model):
    X, new = rng.normal(size=(2, 60, 3))
    y = 1 * (X[:, 0] + rng.normal(size=60) > 0)
    expected = scores(clone(model).fit(X, y), new)
    for factor, offset in (1e-8, 0), (1e8, 0), (1, 1e6):
        changed = clone(model).fit(X * factor + offset, y)
        assert_allclose(scores(changed, new * factor + offset), expected, atol=1e-6)


@pytest.mark.parametrize("model", EVERY, ids=repr)
def test_a_constant_response_is_predicted(rng, model):
    X, value = rng.normal(size=(12, 2)), "a" if hasattr(model, "predict_proba") else 0.1
    assert clone(model).fit(X, [value] * 12).predict(X).tolist() == pytest.approx([value] * 12)


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("labels", ["abbbbccccc", "abbbbbbbbb"])
def test_a_class_missing_from_a_fold(kind, labels):
    y = list(labels)
    X = 10.0 * pd.factorize(np.array(y))[0][:, None] + np.arange(10)[:, None] / 10
    result = cross_validate(kind(n_estimators=10), X, y, cv=LeaveOneOut())
    assert result.predictions.tolist() == ["b", *y[1:]]
    assert result.probabilities.loc[0, "a"] == 0
    assert_allclose(result.probabilities.sum(axis=1), 1)


@pytest.mark.parametrize("wrapper", [OneVsRestClassifier, OneVsOneClassifier])
@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_inside_scikit_learns_wrappers(wine, kind, wrapper):
    model = wrapper(kind(n_estimators=30, max_depth=1))
    assert cross_validate(model, wine.X, wine.y, cv=3).error < 0.12


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize("G", [2, 3])
def test_wrong_labels_head_the_suspects(rng, kind, G):
    y = np.arange(150) % G
    X = pd.DataFrame(rng.normal(size=(150, 2)) + 5 * y[:, None], [f"s{i}" for i in range(150)])
    y[[3, 40, 77]] = (y[[3, 40, 77]] + 1) % G
    suspects = kind(n_estimators=40, max_depth=1).fit(X, y).suspects(X, y)
    assert set(suspects.index[:3]) == {"s3", "s40", "s77"}
    assert suspects.weight.mean() == pytest.approx(1)


@pytest.mark.parametrize("model", EVERY, ids=repr)
@pytest.mark.parametrize("setting", [{"n_estimators": 0}, {"learning_rate": 0}], ids=str)
def test_a_bad_setting_is_named(wine, model, setting):
    model, y = clone(model).set_params(**setting), wine.y.factorize()[0]
    for call in (lambda: model.fit(wine.X, y), lambda: cross_validate(model, wine.X, y)):
        with pytest.raises(ValueError, match=next(iter(setting))):
            call()
