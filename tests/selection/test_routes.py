"""Each quicker route gives what the plain one gives."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import pearsonr
from sklearn.linear_model import lars_path
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from chemlib.datasets import load_wine
from chemlib.models import LDA, OLS, PLS, PLSDA, ElasticNet, Lasso, Ridge
from chemlib.resampling import MonteCarlo
from chemlib.selection import (
    RecursiveElimination,
    StabilitySelection,
    Stepwise,
    Univariate,
    greedy,
    permutation_importance,
)


def plainly(model):
    """A step that chemlib cannot see through rules out every shortcut."""
    return make_pipeline(FunctionTransformer(), model)


@pytest.mark.parametrize("model", [Lasso(1e-3), ElasticNet(5e-3)], ids=repr)
@pytest.mark.parametrize("step", [1, 20], ids=["wide", "tall"])
def test_halves_in_a_batch_select_as_they_do_alone(gasoline, model, step):
    X, y = gasoline.X.iloc[:, ::step], gasoline.y
    quick, plain = (StabilitySelection(m, n_resamples=8).fit(X, y) for m in (model, plainly(model)))
    assert_array_equal(quick.scores_, plain.scores_)


@pytest.mark.parametrize("shape", [(30, 60), (200, 60), (200, 20)])
def test_the_first_to_enter_are_those_of_lars(rng, shape):
    X, votes = rng.normal(size=shape) * rng.uniform(1, 9, shape[1]), np.zeros(shape[1])
    y = rng.normal(size=len(X))
    for rows, _ in MonteCarlo(6, test_size=0.5).split(X):
        Z = (X[rows] - X[rows].mean(axis=0)) / X[rows].std(axis=0)
        votes[lars_path(Z, y[rows] - y[rows].mean(), max_iter=3)[1]] += 1 / 6
    assert_allclose(StabilitySelection(n_variables=3, n_resamples=6).fit(X, y).scores_, votes)


@pytest.mark.parametrize(
    "model", [PLS(3), PLS(3, scale=True), Ridge(), Lasso(0.01), PLSDA(2), LDA()], ids=repr
)
def test_elimination_on_one_table_is_that_of_plain_fits(model):
    wine = load_wine()
    X, y = wine.X.iloc[:, 1:], wine.y if isinstance(model, PLSDA | LDA) else wine.X.iloc[:, 0]
    quick, plain = (RecursiveElimination(m, step=1).fit(X, y) for m in (model, plainly(model)))
    assert_array_equal(quick.scores_, plain.scores_)
    assert_allclose(quick.trace_, plain.trace_)


@pytest.mark.parametrize("direction", ["forward", "both", "backward"])
def test_moves_scored_in_parts_are_those_scored_at_once(gasoline, monkeypatch, direction):
    X, selector = gasoline.X.iloc[:, ::20], Stepwise(direction, "cv")
    at_once = selector.fit(X, gasoline.y).trace_
    monkeypatch.setattr(greedy, "MOVES_AT_ONCE", 4)
    pd.testing.assert_frame_equal(selector.fit(X, gasoline.y).trace_, at_once)


def test_an_offset_costs_the_f_test_no_digits(rng):
    X, y = rng.normal(size=(40, 10)), rng.normal(size=40)
    r = pearsonr(X, y[:, None]).statistic
    shifted = np.column_stack([X + 10.0 ** np.arange(10), np.full(40, 0.1), np.zeros(40)])
    assert_allclose(Univariate().fit(shifted, y).scores_, [*38 * r**2 / (1 - r**2), 0, 0], 1e-4)


def test_a_pipeline_of_one_linear_step_is_scrambled_as_any_model_is(gasoline):
    X, y = gasoline.X.iloc[:, ::40], gasoline.y
    quick, plain = (permutation_importance(m, X, y) for m in (make_pipeline(OLS()), plainly(OLS())))
    assert_allclose(quick, plain, atol=1e-9)


def test_the_test_set_may_lack_a_class_that_the_model_knows():
    wine = load_wine()
    model, rest = LDA().fit(wine.X, wine.y), wine.y != wine.y.iloc[-1]
    X, y = wine.X[rest], wine.y[rest]
    table = permutation_importance(model, X, y, cv="prefit", block=13, n_repeats=1)
    donors = np.random.default_rng(0).permutation(len(y))
    rise = model.score(X, y) - np.mean(model.predict(X.iloc[donors]) == y)
    assert_allclose(table["importance"], rise)
