"""Bootstrap errors, and bootstrap and jackknife intervals."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from chemlib.datasets import load_olive_sensory
from chemlib.models import LDA, OLS, PLS, PLSDA, KNNClassifier
from chemlib.resampling import (
    Bootstrap,
    KFold,
    Tuned,
    bootstrap_coefficients,
    bootstrap_error,
    bootstrap_statistic,
    e632_plus,
    jackknife_coefficients,
    jackknife_statistic,
)
from chemlib.selection import Univariate

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        ((0, 0.5, 0.5), 0.5),
        ((0.1, 0.2, 0.5), 0.169604),
        ((0.3, 0.2, 0.5), 0.2368),
        ((0.5, 0.6, 0.5), 0.5632),
        ((0.1, 1.5, 0.5), 1.132),
    ],
)
def test_632_plus_is_clipped_as_efron_and_tibshirani_say(errors, expected):
    assert e632_plus(*errors) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("model", [PLS(4), LDA(), KNNClassifier(3)], ids=repr)
def test_errors_equal_the_definitions(gasoline, wine, model):
    numeric = isinstance(model, PLS)
    X, y = (
        part.to_numpy() for data in [gasoline if numeric else wine] for part in (data.X, data.y)
    )
    loss = (lambda a, b: (a - b) ** 2) if numeric else (lambda a, b: 1.0 * (a != b))
    losses = np.full((30, len(y)), np.nan)
    for b, (train, test) in enumerate(Bootstrap(30).split(X)):
        losses[b, test] = loss(model.fit(X[train], y[train]).predict(X[test]), y[test])
    fitted = model.fit(X, y).predict(X)
    three = loss(fitted, y).mean(), np.nanmean(losses, 0).mean(), loss(fitted, y[:, None]).mean()
    expected = np.array([*three, 0.368 * three[0] + 0.632 * three[1], e632_plus(*three)])

    r = bootstrap_error(model, X, y, n_resamples=30)
    found = r.apparent, r.out_of_bag, r.no_information, r.e632, r.e632_plus
    assert_allclose(found, expected**0.5 if numeric else expected)


def test_632_plus_sees_through_memorised_noise(rng):
    result = bootstrap_error(KNNClassifier(1), rng.normal(size=(200, 5)), np.arange(200) % 2)
    assert (result.apparent, result.e632 < 0.36) == (0, True)
    assert result.e632_plus == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
def test_intervals_are_scipys_on_the_same_resamples(gasoline, method):
    X, y = gasoline.X.to_numpy()[:, ::50], gasoline.y.to_numpy()

    def coefficients(rows):
        return PLS(3).fit(X[rows], y[rows]).coef_

    draws = np.array([coefficients(train) for train, _ in Bootstrap(200).split(X)])
    done = SimpleNamespace(bootstrap_distribution=draws.T)
    expected = stats.bootstrap(
        (np.arange(60),), coefficients, n_resamples=0, bootstrap_result=done, method=method
    )
    options = {"n_resamples": 200, "method": method}
    for table in (
        bootstrap_coefficients(PLS(3), X, y, **options),
        bootstrap_statistic(coefficients, np.arange(60), **options),
    ):
        assert_allclose(table[["lower", "upper"]].T, expected.confidence_interval, rtol=1e-7)
        assert_allclose(table["std_error"], expected.standard_error)


def test_the_jackknife_agrees_with_r(gasoline, r_answers):
    X, y, r = gasoline.X, gasoline.y, r_answers("resampling")
    table = jackknife_coefficients(PLS(4), X, y)
    assert table.index.equals(X.columns)
    assert_allclose(table["variance"][::20], r["variance"], rtol=1e-8)
    assert_allclose(table["p_value"][::20], r["p_value"], rtol=1e-6, atol=1e-14)
    folds = jackknife_coefficients(PLS(4), X, y, cv=KFold(6, order="interleaved"))
    assert_allclose(folds["variance"][::20], r["variance_of_folds"], rtol=1e-8)
    with pytest.raises(ValueError, match="exactly once"):
        jackknife_coefficients(PLS(4), X, y, cv=KFold(6, n_repeats=2))


@given(st.integers(3, 30), st.integers(0, 999))
def test_the_jackknife_removes_the_bias_of_a_variance(n, seed):
    x = np.random.default_rng(seed).normal(size=n)
    for statistic in np.var, lambda values: values.var():
        row = jackknife_statistic(statistic, x).iloc[0]
        assert row["estimate"] - row["bias"] == pytest.approx(x.var(ddof=1))


@pytest.mark.parametrize("statistic", [np.mean, np.median, np.std])
@pytest.mark.parametrize("tool", [bootstrap_statistic, jackknife_statistic])
def test_whole_blocks_of_resamples_equal_one_at_a_time(rng, statistic, tool):
    values = rng.exponential(size=400)
    assert_allclose(tool(statistic, values), tool(lambda v: statistic(v), values), atol=1e-10)


def test_constant_and_tied_statistics_get_finite_intervals(rng):
    X = rng.normal(size=(40, 3))
    model, y = make_pipeline(Univariate(1), OLS()), X[:, 1] + rng.normal(size=40) / 10
    table = bootstrap_coefficients(model, X, y, n_resamples=50, method="bca")
    assert not table.loc[[0, 2], ["estimate", "lower", "upper"]].any(axis=None)
    assert table.loc[1, "lower"] < table.loc[1, "estimate"] < table.loc[1, "upper"]
    assert jackknife_coefficients(model, X, y)["p_value"].round(9).tolist() == [1, 0, 1]
    assert bootstrap_statistic(np.mean, [0.1] * 9).loc[0, "lower"] == pytest.approx(0.1)
    median = bootstrap_statistic(np.median, [1, 2, 2, 2, 2, 2, 3, 3, 9]).iloc[0]
    assert 1 <= median["lower"] <= 2 <= median["upper"] <= 9


def test_replicates_do_not_narrow_a_grouped_interval(rng):
    X, y = rng.normal(size=(20, 2)), rng.normal(size=20)
    thrice, groups = (X.repeat(3, 0), y.repeat(3)), np.arange(20).repeat(3)
    for method in bootstrap_coefficients, jackknife_coefficients:
        assert_allclose(method(OLS(), *thrice, groups=groups), method(OLS(), X, y))
    assert_allclose(
        bootstrap_statistic(np.mean, thrice[1], groups=groups), bootstrap_statistic(np.mean, y)
    )


def test_foreign_tuned_and_multivariate_models_are_labelled(wine):
    oils = load_olive_sensory()
    ours, peer = (jackknife_coefficients(m, oils.X, oils.y) for m in (OLS(), LinearRegression()))
    pd.testing.assert_frame_equal(ours, peer)
    assert ours.loc[("green", "K232"), "estimate"] == pytest.approx(
        OLS().fit(oils.X, oils.y).coef_[1, 2]
    )
    table = bootstrap_coefficients(
        Tuned(PLSDA(2), cv=2), wine.X, wine.y, n_resamples=5, method="basic"
    )
    assert table.loc["Barolo"].index.equals(wine.X.columns)
    with pytest.raises(ValueError, match="linear model"):
        jackknife_coefficients(KNNClassifier(), wine.X, wine.y)


def test_a_statistic_keeps_its_names_and_reports_failure(wine):
    table = bootstrap_statistic(lambda X: X.mean(), wine.X, n_resamples=20)
    assert table.index.equals(wine.X.columns)
    with pytest.raises(ValueError, match="not finite in"):
        bootstrap_statistic(lambda x: 1.0 if x.max() > 2 else np.nan, [1, 2, 3])


def test_a_series_statistic_is_matched_by_label():
    letters = pd.Series(list("a" * 21 + "b" * 20 + "c" * 19))
    table = bootstrap_statistic(lambda s: s.value_counts(normalize=True), letters, n_resamples=300)
    assert_allclose(table["std_error"], np.sqrt(2 / 9 / 60), rtol=0.15)


def test_coefficients_stay_with_their_class_when_one_goes_missing(wine):
    y = wine.y.mask(wine.y.index == 0, "Arneis")
    plain, batch = (jackknife_coefficients(m, wine.X, y) for m in (Tuned(PLSDA(1), cv=2), PLSDA(1)))
    pd.testing.assert_frame_equal(plain, batch)
