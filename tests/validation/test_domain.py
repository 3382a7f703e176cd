import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.pipeline import make_pipeline

from chemlib.datasets import make_mixtures
from chemlib.models import LDA, OLS, PLS
from chemlib.preprocessing import SNV
from chemlib.resampling import KFold, Tuned, fit
from chemlib.trees import RandomForestRegressor
from chemlib.validation import ApplicabilityDomain, coverage_curve


def test_the_measures_equal_their_definitions(rng):
    X, new = rng.normal(size=(2, 30, 4)) * [1, 2, 5, 9]
    found = (
        ApplicabilityDomain(["t2", "leverage", "neighbours"], n_components=4).fit(X).distances(new)
    )
    mahalanobis = cdist(new, [X.mean(axis=0)], "mahalanobis", VI=np.linalg.inv(np.cov(X.T)))
    assert_allclose(found["t2"], mahalanobis[:, 0] ** 2)
    design, rows = np.c_[np.ones(30), X], np.c_[np.ones(30), new]
    assert_allclose(found["leverage"], np.diag(rows @ np.linalg.solve(design.T @ design, rows.T)))
    assert_allclose(
        found["neighbours"], np.sort(cdist(new, X, "seuclidean", V=X.var(0, ddof=1)))[:, :5].mean(1)
    )
    q = ApplicabilityDomain("q", n_components=3).fit(X).distances(X)["q"]
    assert q.sum() == pytest.approx(np.linalg.svd(zscore(X, ddof=1)).S[-1] ** 2)


@pytest.mark.parametrize("p", [6, 80])
@pytest.mark.parametrize("scale", [False, True])
def test_held_out_distances_are_those_of_a_fit_to_the_rest(rng, p, scale):
    X = rng.normal(size=(31, p)) + 5
    X[:, 0] = np.arange(31) == 4  # constant within one training set
    domain = ApplicabilityDomain(["t2", "q", "leverage"], n_components=2, scale=scale, cv=4)
    held_out = domain.fit(X).held_out_distances_.to_numpy()
    for train, test in KFold(4).split(X):
        assert_allclose(held_out[test], domain.fit(X[train]).distances(X[test]))


def test_spread_is_that_of_the_members(rng):
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    members = [tree.predict(X) for tree in RandomForestRegressor(8).fit(X, y).estimators_]
    domain = ApplicabilityDomain("spread", model=RandomForestRegressor(8), cv=2).fit(X, y)
    assert_allclose(domain.distances(X)["spread"], np.std(members, axis=0, ddof=1))
    assert not ApplicabilityDomain("spread", model=OLS(), cv=2).fit(X, y).inside(X[:3] + 20).any()
    votes = ApplicabilityDomain("spread", model=LDA(), cv=2).fit(X, X[:, 0] > 0)
    assert votes.distance([[0, 0, 0]]) > votes.distance([[3, 0, 0]])


@pytest.mark.parametrize(
    "domain",
    [
        ApplicabilityDomain(),
        ApplicabilityDomain(model=Tuned(PLS(4), cv=3)),
        ApplicabilityDomain("neighbours"),
    ],
)
def test_new_samples_fall_inside_as_often_as_promised(domain):
    new, model = make_mixtures(500, 50, random_state=99).X, make_pipeline(SNV(), domain)
    sets = [make_mixtures(40, 50, n_replicates=2, random_state=seed) for seed in range(10)]
    shares = [fit(model, d.X, d.y, groups=d.groups).predict(new).mean() for d in sets]
    assert np.mean(shares) == pytest.approx(0.95, abs=0.03)
    assert model.predict(new + 0.5 * (np.arange(50) % 7 == 0)).mean() < 0.05


def test_the_coverage_curve_equals_a_loop(rng):
    y, predicted, distance = rng.normal(size=30), rng.normal(size=30), rng.integers(8, size=30)
    for coverage, row in coverage_curve(y, predicted, distance).iloc[:-1].iterrows():
        inside, squares = distance <= row["limit"], (y - predicted) ** 2
        expected = inside.mean(), squares[inside].mean() ** 0.5, squares[~inside].mean() ** 0.5
        assert (coverage, row["error"], row["error_outside"]) == pytest.approx(expected)
    assert coverage_curve(list("abab"), list("abaa"), [1, 2, 3, 4])["error"].tolist() == [
        0,
        0,
        0,
        0.25,
    ]
