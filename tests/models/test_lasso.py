import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from chemlib.datasets import load_tecator
from chemlib.models import ElasticNet, Lasso, lasso_path
from chemlib.preprocessing import Autoscale
from chemlib.resampling import Bootstrap, KFold, Tuned, cross_validate
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import Resamples
from chemlib.resampling.tasks import Coefficients

pytestmark = pytest.mark.filterwarnings("error")


def worst_violation(X, y, path, l1_ratio):
    """How far the optimality conditions are from holding, as a share of the penalty."""
    X, y, B, alphas = np.asarray(X), np.asarray(y), path.coef.to_numpy(), path.alphas[:, None]
    residuals = y - B @ X.T - path.intercept.to_numpy()[:, None]
    slopes = residuals @ (X - X.mean(axis=0)) / len(y) - alphas * (1 - l1_ratio) * B
    limit = alphas * l1_ratio
    return (np.where(B != 0, abs(slopes - limit * np.sign(B)), abs(slopes) - limit) / alphas).max()


@pytest.mark.parametrize("l1_ratio", [1, 0.5])
def test_the_whole_path_is_optimal_on_collinear_spectra(gasoline, l1_ratio):
    for data in gasoline, load_tecator():
        path = lasso_path(data.X, data.y, eps=1e-5, l1_ratio=l1_ratio)
        assert worst_violation(data.X, data.y, path, l1_ratio) < 1e-6
        assert not path.coef.iloc[0].any() and path.coef.iloc[1].any()
        assert path.coef.columns.equals(data.X.columns)


@settings(max_examples=200)
@given(st.integers(3, 25), st.integers(1, 40), st.sampled_from([1, 0.7]), st.integers(0, 9999))
def test_ties_duplicates_and_constants_do_not_derail_it(n, p, l1_ratio, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(2, size=(n, p)) * 0.3, rng.integers(4, size=n) * 1.0
    X = np.column_stack([X, X[:, 0], -X[:, -1], np.full(n, 0.1)])
    assert worst_violation(X, y, lasso_path(X, y, alphas=20, l1_ratio=l1_ratio), l1_ratio) < 1e-7


def test_the_order_of_the_columns_does_not_matter(gasoline, rng):
    X, order = gasoline.X.to_numpy(), rng.permutation(401)
    a, b = lasso_path(X, gasoline.y), lasso_path(X[:, order], gasoline.y)
    assert_allclose(a.coef @ X.T, b.coef @ X[:, order].T, atol=1e-8)


def test_agrees_with_glmnet(gasoline, r_answers):
    r = r_answers("selection")
    for key, l1_ratio in ("lasso", 1), ("elastic_net", 0.5):
        y = gasoline.y / gasoline.y.std(ddof=0)  # glmnet's ridge part assumes this scale
        path = lasso_path(gasoline.X, y, alphas=r["penalties"], l1_ratio=l1_ratio)
        assert_allclose((path.coef @ gasoline.X.T).add(path.intercept, axis=0).T, r[key], atol=1e-4)


@given(st.integers(5, 40), st.integers(1, 40), st.sampled_from([1, 0.3]), st.integers(0, 999))
def test_agrees_with_scikit_learn(n, p, l1_ratio, seed):
    rng = np.random.default_rng(seed)
    X, Y, weights = rng.normal(size=(n, p)) + 3, rng.normal(size=(n, 2)), rng.uniform(1, 2, n)
    peer = linear_model.ElasticNet(0.1, l1_ratio=l1_ratio, tol=1e-12, max_iter=10**6)
    ours = ElasticNet(0.1, l1_ratio=l1_ratio).fit(X, Y, weights)
    assert_allclose(ours.predict(X), peer.fit(X, Y, weights).predict(X), atol=1e-7)


@pytest.mark.parametrize(
    "model", [Lasso(1e-3), make_pipeline(Autoscale(), ElasticNet(0.05))], ids=repr
)
@pytest.mark.parametrize("step", [1, 40], ids=["wide", "tall"])
def test_one_path_a_fold_gives_the_curve(gasoline, model, step):
    X, y = gasoline.X.to_numpy()[:, ::step], gasoline.y.to_numpy()
    result = cross_validate(model, X, y, cv=4)
    assert_allclose(result.predictions, cross_val_predict(model, X, y, cv=KFold(4)))
    assert result.curve.index.name == "alpha" and result.curve.index.is_monotonic_decreasing
    train, test = next(Bootstrap(1).split(X))
    resampled = cross_validate(model, X, y, cv=Bootstrap(1)).predictions[test]
    assert_allclose(resampled, model.fit(X[train], y[train]).predict(X[test]))


def test_tuning_finds_its_own_range_of_penalties(gasoline):
    tuned = Tuned(Lasso()).fit(gasoline.X, gasoline.y)
    alpha = tuned.best_params_["alpha"]
    assert tuned.curve_.index.min() < alpha < tuned.curve_.index.max()
    assert tuned.search_error_ == pytest.approx(
        cross_validate(Lasso(alpha), gasoline.X, gasoline.y).error
    )


def test_a_constant_response_has_no_coefficients(gasoline):
    assert not Tuned(Lasso()).fit(gasoline.X, np.full(60, 0.1)).coef_.any()


@pytest.mark.parametrize("model", [Lasso(2e-4), ElasticNet(2e-3)], ids=repr)
@pytest.mark.parametrize("size", [8, 70], ids=["tall", "wide"])
def test_paths_followed_in_step_are_those_followed_alone(gasoline, rng, model, size):
    X, y = gasoline.X.to_numpy(), gasoline.y.to_numpy()
    subsets = rng.random((3, 401)) < size / 401
    data, folds = Data.of(model, X, y), Bootstrap(4).counts(X)
    together = refit(model, data, Resamples(folds, folds == 0), Coefficients(), subsets=subsets)[0]
    for subset, by_fold in zip(subsets, together, strict=True):
        for counts, b in zip(folds, by_fold, strict=True):
            expected = model.fit(X[:, subset], y, counts).coef_
            assert_allclose(b[0, : subset.sum()], expected, atol=1e-6)


@settings(max_examples=100)
@given(st.integers(3, 20), st.integers(1, 30), st.integers(0, 9999))
def test_no_penalty_gives_a_least_squares_fit(n, p, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(n, p)), rng.normal(size=n)
    expected = linear_model.LinearRegression().fit(X, y).predict(X)
    assert_allclose(Lasso(0).fit(X, y).predict(X), expected, atol=1e-7)


def test_an_elastic_net_path_can_end_at_no_penalty_on_wide_data(rng):
    X = rng.normal(size=(20, 40))
    y, cv = X[:, 0] + 0.3 * rng.normal(size=20), KFold(5)
    expected = cross_val_predict(ElasticNet(0), X, y, cv=cv)
    assert_allclose(cross_validate(ElasticNet(0), X, y, cv=cv).predictions, expected, atol=1e-7)


def test_tied_variables_enter_alike_in_a_batch_and_alone(rng):
    X = 1.0 * (rng.random((40, 200)) < 0.08)
    y, cv = X[:, :10].sum(axis=1) + 0.3 * rng.normal(size=40), KFold(40)
    model = make_pipeline(Autoscale(), Lasso(0.05))
    expected = cross_val_predict(model, X, y, cv=cv)
    assert_allclose(cross_validate(model, X, y, cv=cv).predictions, expected, atol=1e-9)
