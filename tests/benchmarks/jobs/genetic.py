"""The genetic algorithm, beside a loop over ikpls and sklearn-genetic-opt."""

import random
from functools import partial

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.pipeline import make_pipeline

from chemlib.genetic import AnnealingSelector, GeneticSelector, anneal, evolve
from chemlib.models import PLS
from chemlib.resampling import KFold, Tuned, cross_validate
from chemlib.selection import subset_errors

from ..data import LARGE, all_over, spectra, through
from ..harness import Job, Race
from ..selector_loops import best_stage_error


def generation(size, data, interface):
    X, y = spectra(data)
    model, table = through(interface, PLS(5), X)
    subsets = np.random.default_rng(0).permuted(
        np.tile(np.arange(X.shape[1]) < size, (50, 1)), axis=1
    )
    return Race(
        partial(subset_errors, model, table, y, subsets),
        {"ikpls loop": lambda: [best_stage_error(X[:, subset], y, 5) for subset in subsets]},
    )


def search(selector, data, interface):
    """The peer is spared the search: it only scores the subsets that ours accepted."""
    X, y = spectra(data)
    model, table = through(interface, selector, X)
    subsets = np.unique(selector.fit(X, y).candidates().reshape(-1, X.shape[1]), axis=0)

    def ours():
        model.fit(table, y)
        return selector.search_error_

    return Race(ours, {"ikpls loop": lambda: min(best_stage_error(X[:, s], y, 5) for s in subsets)})


def alone(selector, data):
    return Race(partial(selector.fit, *spectra(data)), {})


def counting_ones(search, n_genes):
    """The search by itself, with a fitness that costs next to nothing."""
    start = np.random.default_rng(0).random((50, n_genes)) < 0.5
    return Race(partial(search, partial(np.count_nonzero, axis=1), start, batched=True), {})


def whole_run():
    """Two random searches cannot agree, so they are held to the same number of evaluations."""
    from sklearn_genetic import GAFeatureSelectionCV  # slow to import

    X, y = spectra("gasoline")
    fits = []

    class CountedPLS(PLSRegression):
        def fit(self, X, y):
            fits.append(None)
            return super().fit(X, y)

    def peer():
        fits.clear(), random.seed(0)
        options = {"population_size": 50, "generations": 3, "verbose": False, "refit": False}
        model, scoring = CountedPLS(5, scale=False), "neg_mean_squared_error"
        GAFeatureSelectionCV(model, cv=KFold(10), scoring=scoring, **options).fit(X, y)
        return len(fits) / 10

    ours = GeneticSelector(PLS(5), n_generations=round((peer() - 50) / 49))
    return Race(lambda: ours.fit(X, y).runs_["n_evaluations"], {"sklearn-genetic-opt": peer}, 0.1)


def nested():
    return Race(
        partial(
            cross_validate, make_pipeline(GeneticSelector(), Tuned(PLS(10))), *spectra("gasoline")
        ),
        {},
    )


JOBS = [
    *all_over("50 subsets of 20 × 10 folds × 5 components", partial(generation, 20)),
    Job(
        "50 subsets of 200 × 10 folds × 5 components",
        "gasoline",
        partial(generation, 200, "gasoline", "arrays"),
    ),
    *all_over(
        "GeneticSelector, 50 × 5 generations",
        partial(search, GeneticSelector(PLS(5), n_generations=5)),
        quick=False,
    ),
    *all_over(
        "AnnealingSelector, 10 × 30 steps",
        partial(search, AnnealingSelector(PLS(5), n_steps=30)),
        quick=False,
    ),
    *(
        Job(name, f"50 strings of {n_genes:,} bits", partial(counting_ones, search, n_genes))
        for name, search in (
            ("evolve, 100 generations", evolve),
            ("anneal, 100 steps", partial(anneal, n_steps=100)),
        )
        for n_genes in (400, 20_000)
    ),
    Job("GeneticSelector, equal evaluations", "gasoline", whole_run),
    *(
        Job("GeneticSelector, 50 × 100 generations", data, partial(alone, GeneticSelector(), data))
        for data in ("gasoline", *LARGE[:2])
    ),
    Job("AnnealingSelector", "gasoline", partial(alone, AnnealingSelector(), "gasoline")),
    Job("GeneticSelector, 50 × 100 generations, nested in 10 folds", "gasoline", nested),
]
