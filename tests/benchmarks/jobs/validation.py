"""The tools that ask whether a result can be trusted, and the figures of merit."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics as sklearn_metrics
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, permutation_test_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from chemlib import metrics, validation
from chemlib.models import PLS
from chemlib.resampling import KFold, Tuned

from ..data import TABLES, all_over, as_table, spectra, through
from ..harness import Race
from ..loops import ikpls_error, ikpls_nested
from .resampling import NOT_WIDE

FOLDS = KFold(6)  # the inner folds of gasoline are then of one size, so that all pool alike


def permutations(tuned, data, interface):
    (X, y), count = spectra(data), 49 if data == "gasoline" else 9
    model, table = through(interface, Tuned(PLS(10), cv=5) if tuned else PLS(5), X)
    error = (
        partial(ikpls_nested, X, cv=FOLDS)
        if tuned
        else partial(ikpls_error, X, cv=FOLDS, n_components=5)
    )

    def ours():
        result = validation.permutation_test(model, table, y, cv=FOLDS, n_permutations=count)
        return [result.error, *result.permuted_errors]

    def loop():
        rng = np.random.default_rng(0)
        return [error(y), *(error(y[rng.permutation(len(y))]) for _ in range(count))]

    return Race(ours, {"ikpls loop": loop})


def permutations_of_a_search(data, interface):
    """scikit-learn draws its own shuffles, so only the true response's error is compared."""
    (X, y), scoring = spectra(data), "neg_mean_squared_error"
    model, table = through(interface, Tuned(PLS(10), cv=5), X)
    grid, options = {"n_components": range(1, 11)}, {"cv": FOLDS, "n_permutations": 9}
    search = GridSearchCV(PLSRegression(scale=False), grid, cv=KFold(5), scoring=scoring)
    theirs = partial(permutation_test_score, search, X, y, scoring=scoring, **options)
    return Race(
        lambda: validation.permutation_test(model, table, y, **options).error,
        {"scikit-learn": lambda: (-theirs()[0]) ** 0.5},
    )


def comparison(data, interface):
    (X, y), cv = spectra(data), KFold(10, n_repeats=10 if data == "gasoline" else 3)
    table, models = as_table(interface, X), {A: through(interface, PLS(A), X)[0] for A in (3, 7)}
    return Race(
        lambda: validation.compare_models(models, table, y, cv=cv).errors["error"],
        {"ikpls loop": lambda: [ikpls_error(X, y, cv, A) for A in models]},
    )


def domain(method, data, interface):
    """Both learn the held-out distances, and then a model of all the samples."""
    X, _ = spectra(data)
    ours = validation.ApplicabilityDomain(method, n_components=3)
    model, table = through(interface, ours, X)

    def distances(train, test):
        scaler = StandardScaler()
        old, new = scaler.fit_transform(X[train]), scaler.transform(X[test])
        shrink = 1 - 1 / len(old)  # scikit-learn's variances are over n
        if method == "neighbours":
            return NearestNeighbors().fit(old).kneighbors(new)[0].mean(axis=1) * shrink**0.5
        pca = PCA(3, svd_solver="covariance_eigh" if len(X) > 4 * X.shape[1] else "arpack").fit(old)
        return ((new - pca.inverse_transform(pca.transform(new))) ** 2).sum(axis=1) * shrink

    def sklearn():
        distances(slice(None), [0])
        return np.concatenate([distances(*split) for split in KFold(10).split(X)])

    def fitted():
        model.fit(table)
        return ours.held_out_distances_.iloc[:, -1]

    return Race(fitted, {"scikit-learn": sklearn}, judged_by=np.sort)


def audit(data, interface):
    X, y = spectra(data)
    model, table = through(interface, Tuned(PLS(10)), X)
    return Race(lambda: validation.audit(model, table, y, n_permutations=19), {})


def pairs(data, interface, as_classes=False):
    """True values, and predictions of them."""
    _, y = spectra(data)
    both = y, y + np.random.default_rng(0).normal(0, y.std() / 2, len(y))
    both = [np.where(v > y.mean(), "high", "low") for v in both] if as_classes else both
    return both if interface == "arrays" else list(map(pd.Series, both))


METRICS = {
    "rmse": sklearn_metrics.root_mean_squared_error,
    "press": lambda *pair: sklearn_metrics.mean_squared_error(*pair) * len(pair[0]),
    "q2": sklearn_metrics.r2_score,
    "confusion_table": sklearn_metrics.confusion_matrix,
    "sensitivity": partial(sklearn_metrics.recall_score, average=None),
    "specificity": lambda *pair: sklearn_metrics.recall_score(*pair, average=None)[::-1],
    "figures_of_merit": None,  # bias, sep and rpd among them
}


def metric(name, data, interface):
    pair = pairs(data, interface, name in ("confusion_table", "sensitivity", "specificity"))
    peers = {"scikit-learn": partial(METRICS[name], *pair)} if METRICS[name] else {}
    return Race(partial(getattr(metrics, name), *pair), peers)


def coverage(data, interface):
    true, predicted = pairs(data, interface)
    return Race(lambda: validation.coverage_curve(true, predicted, abs(predicted)), {})


JOBS = [
    *all_over("permutation_test, PLS(5)", partial(permutations, False)),
    *all_over("permutation_test, tuned PLS", partial(permutations, True), quick=False),
    *all_over("permutation_test, grid search", permutations_of_a_search, sizes=[], quick=False),
    *all_over("compare_models", comparison),
    *all_over("ApplicabilityDomain, T² and Q", partial(domain, ("t2", "q"))),
    *all_over("ApplicabilityDomain, neighbours", partial(domain, "neighbours")),
    *all_over("audit, tuned PLS", audit, quick=False),
    *all_over("coverage_curve", coverage, sizes=NOT_WIDE, interfaces=TABLES),
    *(
        job
        for name in METRICS
        for job in all_over(name, partial(metric, name), sizes=NOT_WIDE, interfaces=TABLES)
    ),
]
