"""Boosting, beside scikit-learn, LightGBM, and R's gbm and mboost."""

from functools import partial

import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import ensemble, inspection

from chemlib import boosting
from chemlib.resampling import Bootstrap, KFold, Tuned, cross_validate

from ..data import LARGE, all_over, classes, fold_numbers, spectra, through
from ..harness import InR, Job, Race
from .trees import (
    FIVE_FOLDS,
    WAGES,
    dependence,
    encoded,
    fitting,
    on,
    once_fitted,
    race,
    score,
    spread_of_predictions,
    table,
    validated,
)

ROUNDS, DEPTHS = [50, 100, 150], [1, 2, 3]
# With these, LightGBM grows the same trees as exact least squares, if no variable has many values.
PLAIN = {"min_child_samples": 10, "min_data_in_bin": 1, "n_jobs": 1, "verbose": -1}
CLASSIC, HISTOGRAMS = "scikit-learn", "scikit-learn histograms"


def stumps(data, n_rounds, interface="arrays"):
    if data == "130 × 13":  # the first two cultivars of the wines
        X, y = (values[:130] for values in classes("wine"))
    else:  # nested spheres in the first ten variables
        shape = [int(size.replace(",", "")) for size in data.split("×")]
        X = np.random.default_rng(0).normal(size=shape)
        y = (X[:, :10] ** 2).sum(axis=1) > 9.34
    X = X.astype(np.float32).astype(float)  # all the precision that scikit-learn's trees keep

    def errors(kind):
        model = kind(n_estimators=n_rounds, random_state=0)
        whole, given = through(interface, model, X)
        whole.fit(given, y)
        return model.estimator_errors_

    peers = {"scikit-learn": partial(errors, ensemble.AdaBoostClassifier)}
    return Race(partial(errors, boosting.AdaBoost), peers)


def adaboosts(n_rounds):
    kinds = boosting.AdaBoost, ensemble.AdaBoostClassifier
    return [kind(n_estimators=n_rounds, random_state=0) for kind in kinds]


def boosters(n_rounds, depth=3, kind="Regressor", without=()):
    """Ours and the peers. Histograms bin continuous variables, so there they agree only closely."""
    shared = {"max_depth": depth, "min_samples_leaf": 10, "random_state": 0}
    light = LGBMRegressor if kind == "Regressor" else LGBMClassifier
    peers = {
        CLASSIC: getattr(ensemble, f"GradientBoosting{kind}")(n_estimators=n_rounds, **shared),
        HISTOGRAMS: getattr(ensemble, f"HistGradientBoosting{kind}")(
            max_iter=n_rounds, early_stopping=False, **shared
        ),
        "LightGBM": light(n_estimators=n_rounds, max_depth=depth, **PLAIN),
    }
    peers = {name: peer for name, peer in peers.items() if name not in without}
    return getattr(boosting, f"GradientBoosting{kind}")(n_rounds, **shared), peers


def wage_stumps(data):
    """gbm counts splits where the others count levels, so it grows the same only for stumps."""
    (X, y), stumps = table("wage, encoded"), race(score, *boosters(150, 1), 1e-6, data)
    code = """fit <- gbm.fit(X, y, distribution = "gaussian", n.trees = 150,
                             shrinkage = 0.1, bag.fraction = 1, verbose = FALSE)
              1 - mean((predict(fit, X, 150) - y)^2) / mean((y - mean(y))^2)"""
    if data == "wage, encoded":
        stumps.peers["R gbm"] = InR("gbm", code, X=X, y=y)
    return stumps


def dependence_of_stumps(data):
    """For stumps alone, scikit-learn's "recursion" gives the same curve, less a constant."""
    (X, y), (ours, peers) = table(data), boosters(150, 1)
    ours, theirs, grid = ours.fit(X, y), peers[CLASSIC].fit(X, y), np.unique(X[:, 1])

    def curve():
        return inspection.partial_dependence(theirs, X, [1], custom_values={1: grid})["average"]

    call = partial(ours.partial_dependence, X, 1, grid)
    return Race(call, {CLASSIC: curve}, judged_by=np.diff)


def tuning(n_resamples):
    """Every candidate's out-of-bag RMSE, then the fit of the best. One fit gives all its stages."""
    (X, y), cv = table("wage"), Bootstrap(n_resamples)

    def search():
        numbers, squares, n_held_out = encoded(X), np.zeros((len(DEPTHS), len(ROUNDS))), 0
        for train, test in cv.split(y):
            n_held_out += len(test)
            for row, depth in zip(squares, DEPTHS, strict=True):
                model = LGBMRegressor(n_estimators=max(ROUNDS), max_depth=depth, **PLAIN)
                booster = model.fit(numbers[train], y[train]).booster_
                predictions = np.array([booster.predict(numbers[test], 0, r) for r in ROUNDS])
                row += ((predictions - y[test]) ** 2).sum(axis=1)
        d, r = np.unravel_index(squares.argmin(), squares.shape)
        LGBMRegressor(n_estimators=ROUNDS[r], max_depth=DEPTHS[d], **PLAIN).fit(numbers, y)
        return np.sqrt(squares / n_held_out)

    grid = {"max_depth": DEPTHS, "n_estimators": ROUNDS}
    tuned = Tuned(boosting.GradientBoostingRegressor(min_samples_leaf=10), grid, cv=cv)
    return Race(lambda: tuned.fit(X, y).results_.error, {"LightGBM": search}, rtol=1e-3)


def componentwise(data, n_rounds):
    (X, y), cv = spectra(data), KFold(10)
    code = f"""squares <- 0
        for (fold in unique(folds)) {{
          test <- folds == fold
          fit <- suppressWarnings(glmboost(X[!test, ], y[!test], center = TRUE,
                                           control = boost_control(mstop = {n_rounds})))
          squares <- squares + sum((predict(fit, X[test, ]) - y[test])^2)
        }}
        sqrt(squares / length(y))"""
    peers = {"R mboost": InR("mboost", code, X=X, y=y, folds=fold_numbers(cv, X))}
    model = boosting.ComponentwiseBoosting(n_rounds)
    return Race(lambda: cross_validate(model, X, y, cv=cv).error, peers)


def componentwise_fit(base, n_rounds, data, interface):
    """gamboost is slow with a term for each variable, so it runs only once, at course size."""
    (X, y), peers = spectra(data), {}
    control = f"control = boost_control(mstop = {n_rounds})"
    if base == "linear":
        code = f"fitted(glmboost(X, y - mean(y), center = TRUE, {control})) + mean(y)"
        code = f"suppressWarnings({code})"
        peers["R mboost"] = InR("mboost", code, X=X, y=y)
    elif interface == "arrays" and data == "gasoline":
        code = f"fitted(gamboost(y ~ ., data = data.frame(X, y), {control}))"
        peers["R mboost"] = InR("mboost", code, X=X, y=y)
    model, X = through(interface, boosting.ComponentwiseBoosting(n_rounds, base=base), X)
    return Race(lambda: model.fit(X, y).predict(X), peers, rtol=1e-5)


def without_peer(kind, data, interface):
    X, y = classes(data)
    model, X = through(interface, kind(20), X)
    return Race(partial(model.fit, X, y > 0), {})


def robust(loss, data):
    """Huber's loss and absolute error, with half the samples in each round."""
    options = {"n_estimators": 50, "loss": loss, "subsample": 0.5, "random_state": 0}
    pair = (side.GradientBoostingRegressor(**options) for side in (boosting, ensemble))
    return race(score, *pair, 0.05, data)


def looking_back(job, data):
    X, y = classes(data)
    return Race(partial(getattr(boosting.AdaBoost(n_estimators=50).fit(X, y), job), X, y), {})


JOBS = [
    *(
        Job(f"AdaBoost, {R} stumps", data, partial(stumps, data, R), quick=data == "130 × 13")
        for data, R in [
            ("130 × 13", 100),
            ("2,000 × 10", 400),
            ("250 × 1,000", 100),
            ("20,000 × 50", 20),
        ]
    ),
    *(
        Job(f"AdaBoost, 100 stumps, {way}", "130 × 13", partial(stumps, "130 × 13", 100, way))
        for way in ("DataFrame", "Pipeline")
    ),
    *on("AdaBoost of three classes, 10 stumps", fitting(*adaboosts(10), 0.05), *LARGE),
    *on("AdaBoost, 50 stumps, 10 folds", partial(race, validated, *adaboosts(50), 0.02), "wine"),
    *(
        job
        for kind in (boosting.RealAdaBoost, boosting.GentleBoost, boosting.LogitBoost)
        for job in all_over(f"{kind.__name__}, 20 stumps", partial(without_peer, kind), "wine")
    ),
    *on("Margins of 50 stumps", partial(looking_back, "margins"), "wine", LARGE[2]),
    *on("Error after each of 50 stumps", partial(looking_back, "staged_error"), "wine", LARGE[2]),
    *on("Suspects of 50 stumps", partial(looking_back, "suspects"), "wine", LARGE[2]),
    *on("Gradient boosting, 150 stumps", wage_stumps, *WAGES),
    Job(
        "Gradient boosting, 150 trees of depth 3",
        "wage",
        partial(race, score, *boosters(150), 1e-6, "wage"),
        True,
    ),
    *on("Gradient boosting, 150 trees of depth 3", fitting(*boosters(150), 1e-6), WAGES[1]),
    *all_over(
        "Gradient boosting, 30 trees of depth 3", fitting(*boosters(30), 0.02), sizes=LARGE[:1]
    ),
    # A peer is left out only where it takes many seconds and another is quicker.
    *on(
        "Gradient boosting, 30 trees of depth 3",
        fitting(*boosters(30, without=[CLASSIC, HISTOGRAMS]), 0.02),
        LARGE[1],
    ),
    *on(
        "Gradient boosting, 30 trees of depth 3",
        fitting(*boosters(30, without=[CLASSIC]), 0.02),
        LARGE[2],
    ),
    *all_over(
        "Gradient boosting of three classes, 10 rounds",
        fitting(*boosters(10, 3, "Classifier"), 0.05),
        "wine",
        LARGE[:1],
    ),
    *on(
        "Gradient boosting of three classes, 3 rounds",
        fitting(*boosters(3, 3, "Classifier", without=[HISTOGRAMS, "LightGBM"]), 0.1),
        LARGE[1],
    ),
    *on(
        "Gradient boosting of three classes, 10 rounds",
        fitting(*boosters(10, 3, "Classifier", without=[CLASSIC]), 0.05),
        LARGE[2],
    ),
    *on(
        "Gradient boosting, Huber's loss, subsamples", partial(robust, "huber"), "gasoline", "wage"
    ),
    *on(
        "Gradient boosting, absolute error, subsamples",
        partial(robust, "absolute_error"),
        "solubility",
    ),
    *on(
        "Gradient boosting, 100 trees, predicting 50,000 rows",
        partial(once_fitted, spread_of_predictions, *boosters(100), 0.02, n_rows=50_000),
        "solubility",
        WAGES[1],
    ),
    *on("Partial dependence of 150 stumps", dependence_of_stumps, WAGES[1]),
    *all_over(
        "Partial dependence of 30 boosted trees",
        partial(once_fitted, dependence, *boosters(30), 0.05),
        sizes=LARGE[:1],
    ),
    *on(
        "Gradient boosting, 30 trees, 5 folds",
        partial(race, FIVE_FOLDS, *boosters(30), 0.15),
        "gasoline",
        "solubility",
        "wage",
    ),
    *on(
        "Gradient boosting, 30 trees, 5 folds",
        partial(race, FIVE_FOLDS, *boosters(30, without=[CLASSIC]), 0.15),
        LARGE[0],
    ),
    Job("Gradient boosting, trees × depth tuned on 25 resamples", "wage", partial(tuning, 25)),
    *all_over("Componentwise boosting, 100 lines", partial(componentwise_fit, "linear", 100)),
    *all_over("Componentwise boosting, 100 splines", partial(componentwise_fit, "spline", 100)),
    *(
        Job("Componentwise boosting, 500 rounds, 10 folds", data, partial(componentwise, data, 500))
        for data in ("gasoline", "600 × 400")
    ),
]
