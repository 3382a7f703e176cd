"""One fit, and cross-validation, of each base model, beside scikit-learn and ikpls."""

from functools import partial

import numpy as np
from ikpls.numpy import PLS as IKPLS
from ikpls.sklearn import PLS as IKPLSStep
from sklearn import decomposition, linear_model
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from tensorly.regression import CP_PLSR

from chemlib import models
from chemlib.datasets import make_three_way
from chemlib.resampling import KFold, LeaveOneOut, Tuned, cross_validate

from ..data import LARGE, all_over, classes, spectra, through
from ..harness import Race
from ..loops import ikpls

# The default solver is only approximate on large data, unless they are tall.
PCAS = {
    f"scikit-learn {name}": decomposition.PCA(10, svd_solver=name, random_state=0)
    for name in ("arpack", "covariance_eigh")
}
NOT_WIDE = ["10,000 × 200"]
REFITTED = ["PCR(10)", "LDA", "QDA"]  # 10,000 fits of these take minutes
# name: ours, the peers, the data at course size, and the other sizes that the method suits
MODELS = {
    "OLS": (models.OLS(), {"scikit-learn": linear_model.LinearRegression()}, "gasoline", LARGE),
    "Ridge": (models.Ridge(0.01), {"scikit-learn": linear_model.Ridge(0.01)}, "gasoline", LARGE),
    "PCR(10)": (
        models.PCR(10),
        {name: make_pipeline(pca, linear_model.LinearRegression()) for name, pca in PCAS.items()},
        "gasoline",
        LARGE,
    ),
    "LDA": (models.LDA(), {"scikit-learn": LinearDiscriminantAnalysis()}, "wine", LARGE),
    "QDA": (models.QDA(), {"scikit-learn": QuadraticDiscriminantAnalysis(tol=0)}, "wine", NOT_WIDE),
    "KNNClassifier": (
        models.KNNClassifier(),
        {"scikit-learn": KNeighborsClassifier()},
        "wine",
        LARGE,
    ),
}


def suited(peers, X):
    return [
        (key, peer) for key, peer in peers.items() if "covariance" not in key or X.shape[1] < 1000
    ]


def tolerance(name):
    # scikit-learn divides by n, not by the degrees of freedom, which moves the odd sample across.
    return 1e-2 if name in ("LDA", "QDA") else 1e-6


def summary(name, predictions, y):
    return np.mean(predictions == y) if name in ("LDA", "QDA") else predictions


def one_fit(name, data, interface):
    ours, peers, course, _ = MODELS[name]
    X, y = (classes if course == "wine" else spectra)(data)

    def call(model):
        model, table = through(interface, clone(model), X)
        return lambda: summary(name, model.fit(table, y).predict(table[:1000]), y[:1000])

    return Race(call(ours), {key: call(peer) for key, peer in suited(peers, X)}, tolerance(name))


def resampled(name, cv, data, interface):
    ours, peers, course, _ = MODELS[name]
    X, y = (classes if course == "wine" else spectra)(data)
    model, table = through(interface, ours, X)

    def theirs(peer):  # given arrays, which it handles fastest
        return lambda: summary(name, cross_val_predict(peer, X, y, cv=cv), y)

    return Race(
        lambda: summary(name, cross_validate(model, table, y, cv=cv).predictions, y),
        {key: theirs(peer) for key, peer in suited(peers, X)},
        tolerance(name),
    )


def pls_fit(kind, data, interface):
    X, y = classes(data) if kind is models.PLSDA else spectra(data)
    Y = np.eye(3)[y] if kind is models.PLSDA else y
    model, table = through(interface, kind(10), X)

    def theirs(algorithm):
        options = {"algorithm": algorithm, "scale_X": False, "scale_Y": False}
        if interface == "Pipeline":
            step = make_pipeline(IKPLSStep(10, **options))
            scores = step.fit(table, Y).predict(table[:1000])
        else:
            scores = IKPLS(**options).fit(table, Y, 10).predict(table[:1000], 10)
        return scores.argmax(axis=1) if kind is models.PLSDA else scores

    peers = {f"ikpls {k}": partial(theirs, k) for k in (1, 2) if k == 1 or X.shape[1] < 1000}
    return Race(lambda: model.fit(table, y).predict(table[:1000]), peers)


def plsda_folds(data, interface):
    X, y = classes(data)
    model, table = through(interface, models.PLSDA(10), X)

    def loop():
        winners = np.empty(len(y))
        for train, test in KFold(10).split(X):
            winners[test] = ikpls(X[train], np.eye(3)[y[train]], 10).predict(X[test], 10).argmax(1)
        return winners

    return Race(
        lambda: cross_validate(model, table, y, cv=KFold(10)).predictions, {"ikpls loop": loop}
    )


def pca_fit(data, interface):
    X, _ = spectra(data)

    def call(model):
        model, table = through(interface, model, X)
        return lambda: np.linalg.norm(model.fit_transform(table), axis=0)

    return Race(call(models.PCA(10)), {key: call(pca) for key, pca in suited(PCAS, X)})


def leave_one_out(name, data, interface):
    """Beyond course size the peer is timed on 20 of the folds, and its time scaled up to all."""
    ours, peers, course, _ = MODELS[name]
    X, y = (classes if course == "wine" else spectra)(data)
    if data == course:
        return resampled(name, LeaveOneOut(), data, interface)
    (model, table), some = through(interface, ours, X), range(0, len(y), len(y) // 20)

    def theirs(peer):
        fits = (peer.fit(np.delete(X, i, axis=0), np.delete(y, i)) for i in some)
        return [fitted.predict(X[[i]])[0] for i, fitted in zip(some, fits, strict=True)]

    return Race(
        lambda: np.asarray(cross_validate(model, table, y, cv=LeaveOneOut()).predictions)[some],
        {key: partial(theirs, peer) for key, peer in suited(peers, X)},
        peer_share=len(some) / len(y),
    )


def tuned_ridge(data, interface):
    (X, y), alphas = spectra(data), np.logspace(-4, 1, 30)
    ours, table = through(interface, Tuned(models.Ridge(), {"alpha": alphas}), X)
    peer = linear_model.RidgeCV(alphas, cv=KFold(10), scoring="neg_mean_squared_error")
    return Race(
        lambda: ours.fit(table, y).predict(table[:10]),
        {"scikit-learn": lambda: peer.fit(X, y).predict(X[:10])},
    )


def npls(data, interface):
    """Each row of the simulated spectra is folded into a matrix of 20 rows."""
    if data in LARGE:
        X, y = spectra(data)
        X = X.reshape(len(X), 20, -1)
    else:
        landscapes = make_three_way(random_state=0)
        X, y = landscapes.to_three_way(), landscapes.y.to_numpy()
    model, table = through(interface, models.NPLS(4, shape=X.shape[1:]), X.reshape(len(X), -1))

    def tensorly():
        predictions = np.empty(len(y))
        for train, test in KFold(10).split(X):
            predictions[test] = CP_PLSR(4).fit(X[train], y[train, None]).predict(X[test]).ravel()
        return predictions

    return Race(lambda: cross_validate(model, table, y).predictions, {"tensorly": tensorly}, 1e-5)


JOBS = [
    *(
        job
        for name, (_, _, course, sizes) in MODELS.items()
        for work, race in [
            ("one fit", partial(one_fit, name)),
            ("10 folds", partial(resampled, name, KFold(10))),
            ("leave-one-out", partial(leave_one_out, name)),
        ]
        for job in all_over(f"{name}, {work}", race, course, sizes, quick="leave" not in work)
        if not ("leave" in work and name in REFITTED and job.data in NOT_WIDE)
    ),
    *all_over("Tuned(Ridge), 30 penalties", tuned_ridge, quick=False),
    *all_over("PCA(10), one fit", pca_fit),
    *all_over("PLS(10), one fit", partial(pls_fit, models.PLS)),
    *all_over("PLSDA(10), one fit", partial(pls_fit, models.PLSDA), "wine"),
    *all_over("PLSDA(10), 10 folds", plsda_folds, "wine"),
    *all_over("NPLS(4), 10 folds", npls, "three-way"),
]
