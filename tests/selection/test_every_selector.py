"""What holds for all the selectors, the stochastic ones included."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from chemlib import genetic, selection
from chemlib.datasets import make_mixtures
from chemlib.models import OLS, PLS
from chemlib.resampling import Bootstrap, Tuned, cross_validate, engine

SELECTORS = [
    selection.Univariate(3),
    selection.Significance(),
    selection.Significance(method="bootstrap", n_resamples=40),
    selection.Stepwise(max_variables=3),
    selection.Stepwise("both", "cv", max_variables=3),
    selection.RecursiveElimination(step=0.5),
    selection.ByImportance(),
    selection.ByImportance(importance="selectivity_ratio", n_variables=3),
    selection.ByImportance(importance="permutation", block=2, n_variables=3),
    selection.IntervalPLS(5),
    selection.UVE(),
    selection.CARS(n_rounds=8),
    selection.StabilitySelection(n_resamples=10),
    genetic.GeneticSelector(population_size=20, n_generations=10, n_runs=2, cv=4, penalty=0.01),
    genetic.AnnealingSelector(n_steps=30, n_chains=4, cv=4, max_variables=4),
]
pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.parametrize("selector", SELECTORS, ids=lambda s: type(s).__name__),
]


def test_it_prefers_the_known_bands_and_names_them(selector):
    data = make_mixtures(80, 50, interference=0.1, random_state=0)
    selector = clone(selector).fit(data.X, data.y)
    assert data.informative[selector.get_support()].mean() > data.informative.mean()
    assert_array_equal(selector.transform(data.X), data.X[selector.get_feature_names_out()])


def test_it_takes_classes_and_constant_columns(selector, wine):
    selected = clone(selector).fit(wine.X.assign(constant=0.1), wine.y).selected_
    assert {"flavanoids", "proline", "color_intensity", "od280/od315_of_diluted_wines"} & set(
        selected
    )


def test_it_repeats_whatever_n_jobs_is(selector, gasoline):
    X, before = gasoline.X.iloc[:, ::20], np.random.get_state()[1].copy()  # noqa: NPY002
    parallel = clone(selector).set_params(**{"n_jobs": 2} if hasattr(selector, "n_jobs") else {})
    assert (
        clone(selector).fit(X, gasoline.y).selected_.equals(parallel.fit(X, gasoline.y).selected_)
    )
    assert_array_equal(np.random.get_state()[1], before)  # noqa: NPY002


@pytest.mark.parametrize("grouped", [True, False], ids=["replicates", "bootstrap copies"])
def test_no_split_inside_it_cuts_a_group(selector, monkeypatch, rng, grouped):
    """Every refit passes through one of two functions. y tells which group a row belongs to."""
    crossings = []

    def watch(function):
        def watched(step, data, task, job, **options):
            for counts in job[1].counts:
                crossings.append(set(data.y[counts > 0]) & set(data.y[counts == 0]))
            return function(step, data, task, job, **options)

        return watched

    for name in "fit_batch", "fit_one":
        monkeypatch.setattr(engine, name, watch(getattr(engine, name)))
    groups = rng.permutation(np.arange(60) // (3 if grouped else 1))
    X, y = rng.normal(size=(60, 6)), rng.normal(size=60)[groups]
    model = make_pipeline(selector, Tuned(PLS(2), cv=3))
    cross_validate(model, X, y, **{"cv": 2, "groups": groups} if grouped else {"cv": Bootstrap(2)})
    assert len(crossings) > 6 and not any(crossings)


def test_pure_noise_still_leaves_a_model(selector, rng):
    X, y = rng.normal(size=(24, 8)), rng.normal(size=24)
    assert np.isfinite(cross_validate(make_pipeline(selector, OLS()), X, y, cv=2).error)
