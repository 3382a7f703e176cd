"""Splitting, the bootstrap, the jackknife and nested loops, beside the fastest peer or a loop."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn import model_selection
from sklearn.linear_model import RidgeCV

from chemlib import resampling
from chemlib.models import PLS
from chemlib.resampling import Bootstrap, KFold, LeaveGroupOut, LeaveOneOut, MonteCarlo, Tuned

from ..data import LARGE, TABLES, all_over, as_table, spectra, through
from ..harness import Race
from ..loops import ikpls_coefficients, ikpls_losses, ikpls_nested

NOT_WIDE = [LARGE[0], LARGE[2]]  # for jobs that see only the response


def intervals(method, data, interface):
    X, y = spectra(data)
    (model, table), B = through(interface, PLS(5), X), 1000 if data == "gasoline" else 100

    def ours():
        result = resampling.bootstrap_coefficients(model, table, y, n_resamples=B, method=method)
        return result["std_error"] if method == "bca" else result[["lower", "upper"]].T

    def loop():  # it does no jackknife for BCa, which only makes it quicker
        draws = ikpls_coefficients(X, y, Bootstrap(B))
        if method == "bca":
            return draws.std(axis=0, ddof=1)
        return np.quantile(draws, [0.025, 0.975], axis=0)

    return Race(ours, {"ikpls loop": loop})


def jackknife(data, interface):
    (X, y), cv = spectra(data), KFold(60)
    model, table = through(interface, PLS(5), X)
    return Race(
        lambda: resampling.jackknife_coefficients(model, table, y, cv=cv)["variance"],
        {"ikpls loop": lambda: 59 * ikpls_coefficients(X, y, cv).var(axis=0)},
    )


def out_of_bag(data, interface):
    X, y = spectra(data)
    model, table = through(interface, PLS(5), X)

    def loop():
        totals, counts = np.zeros((2, len(y)))
        for test, losses in ikpls_losses(X, y, Bootstrap(100), 5):
            totals[test] += losses[-1]
            counts[test] += 1
        return np.mean(totals / counts) ** 0.5

    return Race(
        lambda: resampling.bootstrap_error(model, table, y, n_resamples=100).out_of_bag,
        {"ikpls loop": loop},
    )


def nested(tool, data, interface):
    (X, y), cv = spectra(data), KFold(5, n_repeats=10 if data == "gasoline" else 2)
    model, table = through(interface, Tuned(PLS(10), cv=5), X)
    return Race(
        lambda: tool(model, table, y, cv=cv).error, {"ikpls loop": partial(ikpls_nested, X, y, cv)}
    )


def shortcut(alphas, data, interface):
    X, y = spectra(data)
    table, peer = as_table(interface, X), RidgeCV(alphas, store_cv_results=True)

    def ours():
        if len(alphas) == 1:
            return resampling.hat_shortcut(table, y, alphas[0]).error ** 2
        return resampling.gcv(table, y, alphas)["loo"] ** 2

    return Race(ours, {"scikit-learn": lambda: peer.fit(X, y).cv_results_.mean(axis=0)})


def bootstrap_mean(data, interface):
    _, y = spectra(data)  # each draws its own resamples
    given, B = y if interface == "arrays" else pd.Series(y), 9999 if len(y) < 1000 else 999
    scipy = partial(stats.bootstrap, (y,), np.mean, n_resamples=B, batch=2**22 // len(y), rng=0)
    return Race(
        lambda: resampling.bootstrap_statistic(np.mean, given, n_resamples=B)[["lower", "upper"]],
        {"SciPy": lambda: scipy().confidence_interval},
        rtol=0.25 * y.std() / len(y) ** 0.5 / y.mean(),
    )


def jackknife_ratio(data, interface):
    X, y = spectra(data)
    given = (X[:, 0], y) if interface == "arrays" else (pd.Series(X[:, 0]), pd.Series(y))

    def ratio(a, b):
        return a.mean() / b.mean()

    def loop():
        rows = np.arange(len(y))
        values = [ratio(*(v.take(np.delete(rows, i)) for v in given)) for i in rows]
        return (len(y) - 1) * np.var(values)

    peer = {f"loop {TABLES.index(interface) + 1}": loop}  # a Series slows the statistic for both
    return Race(lambda: resampling.jackknife_statistic(ratio, *given)["variance"], peer)


def kennard_stone(data, interface):
    X, _ = spectra(data)
    table = as_table(interface, X)

    def plain():
        distances = cdist(X, X)
        chosen = list(np.unravel_index(distances.argmax(), distances.shape))
        nearest = distances[chosen].min(axis=0)
        while len(chosen) < len(X) // 2:
            chosen.append(nearest.argmax())
            nearest = np.minimum(nearest, distances[chosen[-1]])
        return chosen

    return Race(lambda: resampling.kennard_stone(table, 0.5)[0], {"SciPy cdist": plain})


SPLITTERS = {
    "KFold, 10 × 10": (KFold(10, n_repeats=10), model_selection.RepeatedKFold(n_splits=10)),
    "MonteCarlo, 100": (MonteCarlo(100), model_selection.ShuffleSplit(100, test_size=0.25)),
    "LeaveOneOut": (LeaveOneOut(), model_selection.LeaveOneOut()),
    "LeaveGroupOut": (LeaveGroupOut(), model_selection.LeaveOneGroupOut()),
}


def splitting(name, data, interface):
    """Each shuffles in its own way, so only the sizes are compared."""
    X, _ = spectra(data)
    table, groups = as_table(interface, X), np.arange(len(X)) // 5 if "Group" in name else None

    def sizes(splitter):
        return lambda: [(len(a), len(b)) for a, b in splitter.split(table, groups=groups)]

    ours, theirs = SPLITTERS[name]
    return Race(sizes(ours), {"scikit-learn": sizes(theirs)})


def holdout(data, interface):
    X, _ = spectra(data)
    table = as_table(interface, X)
    return Race(
        lambda: resampling.holdout(table),
        {"scikit-learn": lambda: model_selection.train_test_split(np.arange(len(X)))},
        judged_by=lambda parts: list(map(len, parts)),
    )


JOBS = [
    *(
        job
        for name in SPLITTERS
        for job in all_over(name, partial(splitting, name), sizes=NOT_WIDE, interfaces=TABLES)
    ),
    *all_over("holdout", holdout, sizes=NOT_WIDE, interfaces=TABLES),
    *all_over("kennard_stone", kennard_stone, interfaces=TABLES),
    *all_over("hat_shortcut", partial(shortcut, [0.01]), interfaces=TABLES),
    *all_over("gcv, 30 penalties", partial(shortcut, np.logspace(-4, 1, 30)), interfaces=TABLES),
    *all_over("bootstrap_error, PLS(5)", out_of_bag),
    *all_over("bootstrap_coefficients, PLS(5)", partial(intervals, "percentile"), quick=False),
    *all_over("bootstrap_coefficients, PLS(5), BCa", partial(intervals, "bca"), sizes=[]),
    *all_over("jackknife_coefficients, PLS(5), 60 segments", jackknife),
    *all_over("bootstrap_statistic, BCa", bootstrap_mean, sizes=NOT_WIDE, interfaces=TABLES),
    *all_over("jackknife_statistic", jackknife_ratio, sizes=NOT_WIDE, interfaces=TABLES),
    *all_over("cross_validate, tuned PLS", partial(nested, resampling.cross_validate)),
    *all_over(
        "double_cross_validate, tuned PLS", partial(nested, resampling.double_cross_validate)
    ),
]
