"""Transformers, alone and in a tuned pipeline, beside scikit-learn, SciPy and plain numpy."""

from functools import partial

import numpy as np
from scipy.signal import savgol_filter
from scipy.stats import zscore
from sklearn import decomposition, linear_model
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from chemlib.datasets import load_maldi
from chemlib.models import LDA, PCA, PLS, KNNClassifier, Ridge
from chemlib.preprocessing import MSC, SNV, Autoscale, PeakPicker, SavitzkyGolay
from chemlib.resampling import KFold, Tuned, cross_validate

from ..data import LARGE, TABLES, all_over, as_table, classes, spectra, through
from ..harness import Race
from ..loops import ikpls

snv = partial(zscore, axis=1, ddof=1)
derivative = partial(savgol_filter, window_length=11, polyorder=2, deriv=1)


def msc(X, reference=None):
    slopes, offsets = np.polyfit(X.mean(axis=0) if reference is None else reference, X.T, 1)[
        ..., None
    ]
    return (X - offsets) / slopes


def autoscale(X):
    return StandardScaler().fit_transform(X) * np.sqrt(1 - 1 / len(X))


STEPS = {
    "Autoscale": (Autoscale(), {"scikit-learn": autoscale}),
    "SNV": (SNV(), {"SciPy": snv}),
    "MSC": (MSC(), {"numpy polyfit": msc}),
    "SavitzkyGolay": (SavitzkyGolay(11, 2, 1), {"SciPy": derivative}),
}


def transform(name, data, interface):
    (X, _), (step, peers) = spectra(data), STEPS[name]
    step, table = through(interface, step, X)

    def theirs(function):
        def call(table):
            return function(np.asarray(table))

        call = (
            make_pipeline(FunctionTransformer(call)).fit_transform
            if interface == "Pipeline"
            else call
        )
        return partial(call, table)

    return Race(lambda: step.fit_transform(table), {k: theirs(f) for k, f in peers.items()})


def peaks(data, interface):
    X = load_maldi().X.to_numpy() if data == "MALDI" else spectra(data)[0]
    step, table = through(interface, PeakPicker(snr=0), X)
    return Race(lambda: step.fit_transform(table), {})


def tuned_pipeline(nested, data, interface):
    (X, y), cv = spectra(data), KFold(10)
    table, ours = (
        as_table(interface, X),
        make_pipeline(SNV(), SavitzkyGolay(11, 2, 1), Tuned(PLS(10))),
    )
    grid = {"n_components": range(1, 11)}
    search = GridSearchCV(PLSRegression(scale=False), grid, cv=cv, scoring="neg_mean_squared_error")
    peer = make_pipeline(FunctionTransformer(snv), FunctionTransformer(derivative), search)
    if not nested:
        return Race(
            lambda: ours.fit(table, y).predict(table),
            {"scikit-learn": lambda: peer.fit(X, y).predict(X)},
        )
    theirs = partial(cross_val_predict, peer, X, y, cv=KFold(6))  # leaves inner folds of one size
    return Race(lambda: cross_validate(ours, table, y, cv=6).predictions, {"scikit-learn": theirs})


def scaled_pls(X_old, y, X_new):
    return ikpls(X_old, y, 10, scale=True).predict(X_new, 10)


def corrected_pls(X_old, y, X_new):
    return ikpls(msc(X_old), y, 10).predict(msc(X_new, X_old.mean(axis=0)), 10)


def scaled_ridge(X_old, y, X_new):
    alpha = len(y) / (len(y) - 1)  # scikit-learn's variances are over n
    return fitted(StandardScaler(), linear_model.Ridge(alpha))(X_old, y, X_new)


def projected_lda(X_old, y, X_new):
    solver = "covariance_eigh" if len(y) > 4 * X_old.shape[1] else "arpack"
    lda = LinearDiscriminantAnalysis(priors=[1 / 3] * 3)
    return fitted(decomposition.PCA(5, svd_solver=solver), lda)(X_old, y, X_new)


def fitted(*steps):
    return lambda X_old, y, X_new: make_pipeline(*steps).fit(X_old, y).predict(X_new)


# name: our steps, the data at course size, the peer, and its predictions from one training set
LEARNT = {
    "Autoscale, PLS(10)": ([Autoscale(), PLS(10)], "gasoline", "ikpls loop", scaled_pls),
    "Autoscale, Ridge": ([Autoscale(), Ridge()], "gasoline", "scikit-learn", scaled_ridge),
    "Autoscale, k-NN": (
        [Autoscale(), KNNClassifier()],
        "wine",
        "scikit-learn",
        fitted(StandardScaler(), KNeighborsClassifier()),
    ),
    "MSC, PLS(10)": ([MSC(), PLS(10)], "gasoline", "ikpls loop", corrected_pls),
    "PCA(5), LDA": ([PCA(5), LDA("equal")], "wine", "scikit-learn", projected_lda),
}


def learnt_in_each_fold(name, data, interface):
    steps, course, peer, predict = LEARNT[name]
    X, y = (classes if course == "wine" else spectra)(data)
    ours, table = make_pipeline(*steps), as_table(interface, X)

    def theirs():
        predictions = np.empty(len(y))
        for train, test in KFold(10).split(X):
            predictions[test] = predict(X[train], y[train], X[test]).ravel()
        return predictions

    return Race(lambda: cross_validate(ours, table, y, cv=KFold(10)).predictions, {peer: theirs})


JOBS = [
    *(job for name in STEPS for job in all_over(name, partial(transform, name))),
    *all_over("PeakPicker", peaks, "MALDI", quick=False),
    *all_over(
        "SNV, derivative, tuned PLS", partial(tuned_pipeline, False), interfaces=TABLES, quick=False
    ),
    *all_over(
        "SNV, derivative, tuned PLS, nested",
        partial(tuned_pipeline, True),
        sizes=LARGE[:1],
        interfaces=TABLES,
        quick=False,
    ),
    *(
        job
        for name, (_, course, _, _) in LEARNT.items()
        for job in all_over(
            f"{name}, 10 folds", partial(learnt_in_each_fold, name), course, interfaces=TABLES
        )
    ),
]
