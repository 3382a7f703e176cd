"""Cross-validation of PLS, beside ikpls, scikit-learn and R's pls."""

import contextlib
import io
from functools import partial

import numpy as np
import pandas as pd
from ikpls.fast_cross_validation.numpy import PLS as FastIKPLS
from ikpls.numpy import PLS as IKPLS
from sklearn.cross_decomposition import PLSRegression
from sklearn.pipeline import make_pipeline

from chemlib.models import PLS
from chemlib.resampling import KFold, LeaveOneOut, cross_validate

from ..data import LARGE, all_over, fold_numbers, spectra
from ..harness import InR, Race

UNSCALED = {"scale_X": False, "scale_Y": False}


def ikpls_curve(kind, algorithm, X, y, folds, n_components):
    def press(observed, predicted):
        return ((predicted - observed) ** 2).sum(axis=(1, 2))

    with contextlib.redirect_stdout(io.StringIO()):
        by_fold = kind(algorithm, **UNSCALED).cross_validate(
            X, y, n_components, folds, press, n_jobs=1, verbose=0
        )
    return np.sqrt(sum(by_fold.values()) / len(y))


def sklearn_curve(X, y, folds, n_components):
    """One fit a fold: the scores give the smaller models too."""
    errors = np.empty((len(y), n_components))
    for test in folds == np.unique(folds)[:, None]:
        model = PLSRegression(n_components, scale=False).fit(X[~test], y[~test])
        stages = (model.transform(X[test]) * model.y_loadings_).cumsum(axis=1) + y[~test].mean()
        errors[test] = stages - y[test, None]
    return np.sqrt((errors**2).mean(axis=0))


def curve(cv, n_components, data, interface):
    X, y = spectra(data)
    folds = fold_numbers(cv, X)
    model = make_pipeline(PLS(n_components)) if interface == "Pipeline" else PLS(n_components)
    given = (X, y) if interface == "arrays" else (pd.DataFrame(X), pd.Series(y))
    peers = {"scikit-learn": partial(sklearn_curve, X, y, folds, n_components)}
    for algorithm in (1, 2) if X.shape[1] <= 1000 else (1,):  # the second forms XᵀX
        for name, kind in ("ikpls", IKPLS), ("ikpls fast", FastIKPLS):
            call = partial(ikpls_curve, kind, algorithm, X, y, folds, n_components)
            peers[f"{name} {algorithm}"] = call
    peers["R pls"] = InR(
        "pls",
        f"""fit <- plsr(y ~ X, ncomp = {n_components}, validation = "CV",
                        segments = split(seq_along(y), folds))
            sqrt(fit$validation$PRESS / length(y))""",
        X=X,
        y=y,
        folds=folds,
    )
    return Race(lambda: cross_validate(model, *given, cv=cv).curve, peers)


JOBS = [
    *all_over("PLS(10), leave-one-out", partial(curve, LeaveOneOut(), 10), sizes=LARGE[:2]),
    *all_over("PLS(20), 10 folds", partial(curve, KFold(10), 20), quick=False),
    *all_over("PLS(20), 10 folds", partial(curve, KFold(10), 20), "500 × 1,000", [], quick=False),
]
