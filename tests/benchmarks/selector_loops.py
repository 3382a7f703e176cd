"""The selectors that no Python library has, as loops over the fastest library's models."""

import numpy as np
from sklearn.linear_model import LassoLars, lars_path

from chemlib.resampling import KFold, MonteCarlo

from .loops import ikpls, ikpls_coefficients, ikpls_losses


def best_stage_error(X, y, n_components, n_folds=10):
    losses = ikpls_losses(X, y, KFold(n_folds), min(n_components, X.shape[1]))
    return np.sqrt(sum(squares.sum(axis=1) for _, squares in losses).min() / len(y))


def forward(score, n_items, n_steps):
    """The items that a forward search takes, and the score after each."""
    chosen, scores = [], []
    for _ in range(n_steps):
        lowest, best = min((score([*chosen, k]), k) for k in range(n_items) if k not in chosen)
        chosen, scores = [*chosen, best], [*scores, lowest]
    return chosen, scores


def stepwise(X, y, n_steps, splits):
    """Least squares by the normal equations, which is far quicker than scikit-learn's search."""

    def squares(columns):
        Z, total = np.column_stack([np.ones(len(y)), X[:, columns]]), 0.0
        for train, test in splits:
            part = Z[train]
            residuals = y[test] - Z[test] @ np.linalg.solve(part.T @ part, y[train] @ part)
            total += residuals @ residuals
        return total

    return np.sort(forward(squares, X.shape[1], n_steps)[0])


def interval_pls(X, y):
    interval_of = np.arange(X.shape[1]) * 20 // X.shape[1]
    return forward(lambda k: best_stage_error(X[:, np.isin(interval_of, k)], y, 10), 20, 3)[1]


def lasso_votes(X, y, alpha, B):
    halves = MonteCarlo(B, test_size=0.5).split(X)
    return np.mean([abs(LassoLars(alpha).fit(X[i], y[i]).coef_) > 1e-10 for i, _ in halves], axis=0)


def entry_votes(X, y, B):
    """The share of the halves in which each variable is among the first ten on the path."""
    votes = np.zeros(X.shape[1])
    for rows, _ in MonteCarlo(B, test_size=0.5).split(X):
        Z = X[rows] - X[rows].mean(axis=0)
        Z /= Z.std(axis=0)
        path = lars_path(Z, y[rows] - y[rows].mean(), method="lasso", max_iter=20)[2]
        first_step = np.where(path.any(axis=1), (path != 0).argmax(axis=1), np.inf)
        votes[np.argsort(first_step)[:10]] += 1
    return votes / B


def uve(X, y, cv):
    noise = 1e-7 * np.random.default_rng(0).normal(size=X.shape)
    b = ikpls_coefficients(np.hstack([X, noise]), y, cv)[:, : X.shape[1]]
    return abs(b.mean(axis=0)) / b.std(axis=0, ddof=1)


def vip(X, y):
    model = ikpls(X, y, 5)
    explained = ((X - X.mean(axis=0)) @ model.R).var(axis=0) * model.Q[0] ** 2
    return np.sqrt(X.shape[1] * model.W**2 @ explained / explained.sum())


def selectivity(X, b):
    centred = X - X.mean(axis=0)
    t = centred @ b
    explained = (t @ centred) ** 2 / (t @ t)
    return explained / (np.einsum("ij,ij->j", centred, centred) - explained)


def eliminate(X, y, n_variables, step):
    alive, spread = np.arange(X.shape[1]), X.std(axis=0)
    while len(alive) > n_variables:
        strength = abs(ikpls(X[:, alive], y, 5).B[-1, :, 0]) * spread[alive]
        alive = np.sort(alive[np.argsort(-strength)[: max(n_variables, len(alive) - step)]])
    return alive


def cars(X, y, rounds):
    """It draws the same random numbers as `CARS`, so that the results can be compared."""
    rng, p = np.random.default_rng(0), X.shape[1]
    samples = list(MonteCarlo(rounds, test_size=0.2, random_state=rng).split(X))
    alive, errors = np.arange(p), []
    for (rows, _), quota in zip(samples, np.geomspace(p, 2, rounds).round(), strict=True):
        model = ikpls(X[np.ix_(rows, alive)], y[rows], min(5, len(alive)))
        strength = abs(model.B[-1, :, 0])
        best = np.argsort(-strength)[: int(quota)]
        alive = alive[np.unique(rng.choice(best, p, p=strength[best] / strength[best].sum()))]
        errors.append(best_stage_error(X[:, alive], y, 5))
    return errors
