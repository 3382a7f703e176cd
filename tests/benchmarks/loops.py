"""What users of ikpls, the fastest PLS in Python, would write for the jobs that it lacks."""

import numpy as np
from ikpls.numpy import PLS as IKPLS

from chemlib.resampling import KFold


def ikpls(X, y, n_components, scale=False):
    algorithm = 2 if len(X) > 4 * X.shape[1] else 1
    return IKPLS(algorithm, scale_X=scale, scale_Y=False).fit(X, y, n_components)


def ikpls_coefficients(X, y, cv):
    return np.array([ikpls(X[rows], y[rows], 5).B[-1, :, 0] for rows, _ in cv.split(X)])


def ikpls_losses(X, y, cv, n_components):
    """Each split's held-out rows, and their squared errors at every stage."""
    for train, test in cv.split(X):
        predictions = ikpls(X[train], y[train], n_components).predict(X[test])[..., 0]
        yield test, (predictions - y[test]) ** 2


def ikpls_error(X, y, cv, n_components):
    losses = [losses[-1] for _, losses in ikpls_losses(X, y, cv, n_components)]
    return np.sqrt(np.concatenate(losses).mean())


def ikpls_nested(X, y, cv):
    """The error of choosing from 1 to 10 components by five inner folds."""
    residuals = []
    for train, test in cv.split(X):
        inner = ikpls_losses(X[train], y[train], KFold(5), 10)
        best = int(sum(losses.sum(axis=1) for _, losses in inner).argmin()) + 1
        residuals.append(ikpls(X[train], y[train], best).predict(X[test], best)[:, 0] - y[test])
    return np.sqrt(np.mean(np.concatenate(residuals) ** 2))
