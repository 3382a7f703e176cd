"""Batched fits equal a plain loop, by every route."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from chemlib import _work
from chemlib.models import (
    LDA,
    OLS,
    PCA,
    PCR,
    PLS,
    PLSDA,
    QDA,
    ElasticNet,
    KNNClassifier,
    Lasso,
    Ridge,
)
from chemlib.preprocessing import MSC, SNV, Autoscale, SavitzkyGolay
from chemlib.resampling import Bootstrap, KFold, LeaveOneOut, MonteCarlo, cross_validate
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import plan
from chemlib.resampling.tasks import Coefficients, Predictions

REGRESSORS = [PLS(4), PLS(4, scale=True), PCR(4), PCR(4, scale=True), OLS(), Ridge(0.3)]
CLASSIFIERS = [LDA(), QDA(reg_param=0.1), KNNClassifier(4), PLSDA(3)]
PIPELINES = [
    make_pipeline(SNV(), SavitzkyGolay(3, 1), PLS(3)),
    make_pipeline(MSC(), SNV(), Ridge()),
    make_pipeline(make_pipeline(StandardScaler(), "passthrough"), KNNClassifier(3)),
    *(make_pipeline(Autoscale(), last) for last in (PLS(3), PCR(3), Ridge(), OLS(), *CLASSIFIERS)),
    *(make_pipeline(Autoscale(), last) for last in (Lasso(0.05), ElasticNet(0.05))),
    make_pipeline(Autoscale(scale=False), Ridge()),
    make_pipeline(PCA(4), LDA()),
    make_pipeline(PCA(4, scale=True), Autoscale(), Ridge()),
]
SPLITTERS = [KFold(7), LeaveOneOut(), Bootstrap(12), MonteCarlo(4, test_size=0.4)]


def problem(rng, model, n, p, m=1):
    X = rng.normal(size=(n, p)) * rng.uniform(0.5, 2, p) + rng.normal(size=p) * 3
    if is_classifier(model):
        return X, np.arange(n) % 3
    return X, (X[:, :m] + rng.normal(size=(n, m))).squeeze()


def loop(model, X, y, cv):
    fits = ((clone(model).fit(X[train], y[train]), test) for train, test in cv.split(X))
    return np.concatenate([fitted.predict(X[test]) for fitted, test in fits])


def batched(model, X, y, cv, task=None, **options):
    data = Data.of(model, X, y)
    return refit(model, data, plan(cv, data), task or Predictions(), **options)[0]


@pytest.mark.parametrize("model", REGRESSORS + CLASSIFIERS + PIPELINES, ids=repr)
@pytest.mark.parametrize("cv", SPLITTERS, ids=lambda cv: type(cv).__name__)
@pytest.mark.parametrize("shape", [(24, 70), (30, 25), (60, 6)], ids=["wide", "square", "tall"])
def test_predictions(rng, model, cv, shape):
    X, y = problem(rng, model, *shape)
    assert_allclose(batched(model, X, y, cv).ravel(), loop(model, X, y, cv), atol=1e-7)


@pytest.mark.parametrize("model", REGRESSORS, ids=repr)
@pytest.mark.parametrize("shape", [(24, 70), (30, 25), (60, 6)], ids=["wide", "square", "tall"])
def test_several_responses_and_coefficients(rng, model, shape):
    (X, Y), cv = problem(rng, model, *shape, m=3), Bootstrap(40)
    assert_allclose(batched(model, X, Y, cv)[0, :, 0], loop(model, X, Y, cv), atol=1e-7)
    expected = [clone(model).fit(X[train], Y[train]).coef_ for train, _ in cv.split(X)]
    assert_allclose(batched(model, X, Y, cv, Coefficients())[0], expected, atol=1e-7)


@pytest.mark.parametrize(
    "model", [*REGRESSORS, LDA(), KNNClassifier(), *PIPELINES[2:4], PIPELINES[-1]], ids=repr
)
@pytest.mark.parametrize("shape", [(24, 70), (80, 9)], ids=["wide", "tall"])
def test_subsets_of_variables(rng, model, shape):
    (X, y), cv = problem(rng, model, *shape), KFold(5)
    subsets = rng.random((5, shape[1])) < np.array([0, 0.1, 0.3, 0.6, 1])[:, None]
    subsets[:, :2] = True
    expected = [loop(model, X[:, subset], y, cv) for subset in subsets]
    assert_allclose(batched(model, X, y, cv, subsets=subsets)[..., 0, 0], expected, atol=1e-7)


def test_a_small_subset_repeats_its_last_stage(gasoline):
    subset, task = np.isin(np.arange(401), [7, 150])[None], Predictions(np.arange(1, 6))
    stages = batched(PLS(5), gasoline.X, gasoline.y, 10, task, subsets=subset)[0, :, :, 0].T
    assert_array_equal(stages[2:], [stages[1]] * 3)


@pytest.mark.parametrize("model", [PLS(4), LDA(), KNNClassifier(), PIPELINES[1]], ids=repr)
def test_the_memory_budget_and_n_jobs_change_nothing(rng, monkeypatch, model):
    (X, y), subsets = problem(rng, model, 40, 12), rng.random((4, 12)) < 0.7
    whole = batched(model, X, y, KFold(5), subsets=subsets)
    monkeypatch.setattr(_work, "BUDGET", 1500)
    in_pieces = batched(model, X, y, KFold(5), subsets=subsets)
    assert_allclose(in_pieces, whole)
    assert_array_equal(batched(model, X, y, KFold(5), subsets=subsets, n_jobs=2), in_pieces)


@pytest.mark.parametrize("first", [Autoscale(), PCA(3, scale=True)], ids=repr)
def test_coefficients_come_back_through_the_steps(rng, first):
    model = make_pipeline(first, PLS(2))
    X, y = problem(rng, model, 30, 5)
    train, _ = next(KFold(3).split(X))
    fitted = clone(model).fit(X[train], y[train])
    expected = fitted.predict(np.eye(5)) - fitted.predict(np.zeros((1, 5)))
    assert_allclose(batched(model, X, y, KFold(3), Coefficients())[0, 0, 0], expected)


def test_a_subclass_is_not_bypassed(gasoline):
    class Doubling(PLS):
        def fit(self, X, y):
            return super().fit(X, 2 * y)

    plain, doubled = (cross_validate(k(3), gasoline.X, gasoline.y) for k in (PLS, Doubling))
    assert_allclose(doubled.predictions, 2 * plain.predictions)


def test_long_work_shows_one_bar(monkeypatch):
    bars = []
    monkeypatch.setattr("tqdm.tqdm", lambda steps, name, *_, **__: bars.append(name) or steps)

    def outer():
        return _work.run(lambda k: _work.run(abs, [-k, k], None, "inner"), [1, 2, 3], None, "outer")

    assert outer() == [[1, 1], [2, 2], [3, 3]]
    assert bars == []
    monkeypatch.setattr(_work, "PATIENCE", -1)
    assert outer() == [[1, 1], [2, 2], [3, 3]]
    assert bars == ["outer"]


@pytest.mark.parametrize("model", [PLS(5), PLS(5, scale=True), make_pipeline(Autoscale(), Ridge())])
@pytest.mark.parametrize("cells", [0, (0, 7)], ids=["row", "cell"])
def test_a_wild_held_out_value_costs_the_fit_no_digits(gasoline, model, cells):
    X, y, cv = gasoline.X.to_numpy(copy=True), gasoline.y.to_numpy(), KFold(3, order="contiguous")
    X[cells] = -999_999_999
    assert_allclose(batched(model, X, y, cv).ravel()[:20], loop(model, X, y, cv)[:20], rtol=1e-7)
