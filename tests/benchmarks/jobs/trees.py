"""Trees and forests, beside scikit-learn."""

from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn import ensemble, inspection, linear_model, tree
from sklearn.base import is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_predict

from chemlib import datasets, models, trees
from chemlib.resampling import KFold, Tuned, cross_validate

from ..data import LARGE, all_over, classes, spectra, through
from ..harness import Job, Race

BOOK = ["wine", "olive_oils", "mayonnaise", "phenyl", "gasoline", "tecator", "solubility", "wage"]
WAGES = ["wage", "wage, encoded"]


@cache
def table(name, of_classes=False):
    """X and y. Only "wage" is a DataFrame, since it has text."""
    if name == "wage, encoded":
        X, y = table("wage")
        return encoded(X), y
    if name in BOOK:
        data = getattr(datasets, f"load_{name}")()
        X, y = data.X, data.y.to_numpy()
    else:
        X, y = classes(name) if of_classes else spectra(name)
    # Single precision is all that scikit-learn's trees keep.
    return X if name == "wage" else np.array(X, np.float32).astype(float), y


def encoded(X):
    """What the peers' users must do to text columns. It counts towards their time, once a job."""
    has_text = isinstance(X, pd.DataFrame) and "education" in X
    return pd.get_dummies(X).to_numpy(float) if has_text else X


def race(job, ours, peers, rtol, data, interface="arrays"):
    """`job(model, X, y)` on each side. Peers get large tables as arrays, which suits them best."""
    X, y = table(data, is_classifier(ours))
    ours_job = partial(job, *through(interface, ours, X), y)

    def theirs(model, X):
        return job(model, encoded(X), y)

    way = "arrays" if data in LARGE else interface
    peers = peers if isinstance(peers, dict) else {"scikit-learn": peers}
    calls = {name: partial(theirs, *through(way, model, X)) for name, model in peers.items()}
    return Race(ours_job, calls, rtol)


def on(name, race, *data):
    """Jobs for `race(data)`."""
    return [Job(name, one, partial(race, one)) for one in data]


def score(model, X, y):
    return model.fit(X, y).score(X, y)


def fitting(ours, peers, rtol):
    """The race to fit and score, still to be given its data."""
    return partial(race, score, ours, peers, rtol)


def is_ours(model):
    return type(model[-1] if hasattr(model, "steps") else model).__module__.startswith("chemlib")


def validated(model, X, y, n_folds=10):
    """The RMSE, or the accuracy."""
    cv = KFold(n_folds)
    if is_ours(model):
        error = cross_validate(model, X, y, cv=cv).error
        return 1 - error if is_classifier(model) else error
    predicted = cross_val_predict(model, X, y, cv=cv)
    return np.mean(predicted == y) if is_classifier(model) else np.mean((predicted - y) ** 2) ** 0.5


def tuned(grid, model, X, y):
    """Each candidate's RMSE in five folds, then the fit of the best."""
    if is_ours(model):
        return Tuned(model, grid, cv=KFold(5)).fit(X, y).results_.error
    search = GridSearchCV(model, grid, scoring="neg_mean_squared_error", cv=KFold(5))
    return np.sqrt(-search.fit(X, y).cv_results_["mean_test_score"])


def out_of_bag(model, X, y):
    """Each of 100 samples has about eleven random voters, so the accuracies agree only roughly."""
    model.fit(X, y)
    return (model[-1] if hasattr(model, "steps") else model).oob_score_


def pruning_path(model, X, y):
    """Equally good splits differ in the twigs, so only the last five cuts are compared."""
    if is_ours(model):
        return model.fit(X, y).pruning_path().index[-5:]
    return model.cost_complexity_pruning_path(X, y).ccp_alphas[-5:]


def once_fitted(job, ours, peers, rtol, data, interface="arrays", n_rows=None):
    """A race of `job(model, X)` without the fits, on X or on `n_rows` drawn from it."""

    def prepared(model, X, y):
        rows = np.random.default_rng(0).integers(len(X), size=n_rows)
        return partial(job, model.fit(X, y), X if n_rows is None else X.take(rows, axis=0))

    fits = race(prepared, ours, peers, rtol, data, interface)
    return Race(fits.ours(), {name: fit() for name, fit in fits.peers.items()}, rtol)


def spread_of_predictions(model, X):
    return model.predict(X).std()


def dependence(model, X):
    """On the second column. scikit-learn's quicker "recursion" gives another, conditional, mean."""
    grid = np.unique(np.quantile(np.asarray(X)[:, 1], np.linspace(0, 1, 50)))
    if is_ours(model):
        return trees.partial_dependence(model, X, 1, grid)
    options = {"custom_values": {1: grid}, "method": "brute"}
    return inspection.partial_dependence(model, X, [1], **options)["average"]


def forests(kind, n_trees, **options):
    """Forests are random, so they agree only in how well they fit."""
    options |= {"max_features": 1 / 3 if kind == "Regressor" else "sqrt", "random_state": 0}
    return [getattr(side, f"RandomForest{kind}")(n_trees, **options) for side in (trees, ensemble)]


def bags(kind, n_members):
    return [
        getattr(side, f"Bagging{kind}")(None, n_members, random_state=0)
        for side in (trees, ensemble)
    ]


def regression_trees(**options):
    """Equally good splits predict new samples differently, so the errors agree only closely."""
    options |= {"min_samples_leaf": 5, "random_state": 0}
    return trees.TreeRegressor(**options), tree.DecisionTreeRegressor(**options)


CLASS_TREES = trees.TreeClassifier(), tree.DecisionTreeClassifier(random_state=0)
BAGGED_RIDGE = (
    trees.BaggingRegressor(models.Ridge(), 20),
    ensemble.BaggingRegressor(linear_model.Ridge(), 20, random_state=0),
)
DEPTHS = {"max_depth": [2, 3, 4, 5, 6]}
ALPHAS = {"ccp_alpha": [0.001, 0.003, 0.01, 0.03, 0.1]}
DRAWN = {"max_features": [2, 4, 8]}
FIVE_FOLDS = partial(validated, n_folds=5)

JOBS = [
    *all_over("Classification tree", fitting(*CLASS_TREES, 1e-6), "wine"),
    *all_over("Regression tree", fitting(*regression_trees(), 1e-3), "tecator"),
    *on("Regression tree", fitting(*regression_trees(), 1e-3), "solubility", *WAGES),
    *all_over(
        "Tree of depth 8 and its pruning path",
        partial(race, pruning_path, *regression_trees(max_depth=8), 1e-6),
        "tecator",
        interfaces=["arrays", "DataFrame"],
    ),
    *all_over(
        "10 bagged classification trees", fitting(*bags("Classifier", 10), 0.05), "wine", LARGE[:2]
    ),
    *on("3 bagged classification trees", fitting(*bags("Classifier", 3), 0.05), LARGE[2]),
    *all_over(
        "50 bagged regression trees", fitting(*bags("Regressor", 50), 0.02), sizes=[], quick=False
    ),
    *on("3 bagged regression trees", fitting(*bags("Regressor", 3), 0.05), *LARGE),
    *all_over("20 bagged ridge models", fitting(*BAGGED_RIDGE, 0.1), quick=False),
    *all_over("Forest of 100 trees", fitting(*forests("Classifier", 100), 0.02), "wine", []),
    *on("Forest of 100 trees", fitting(*forests("Classifier", 100), 0.02), *BOOK[1:4]),
    *all_over(
        "Forest of 100 trees", fitting(*forests("Regressor", 100), 0.02), sizes=[], quick=False
    ),
    *on("Forest of 100 trees", fitting(*forests("Regressor", 100), 0.02), *BOOK[5:7], *WAGES),
    *on("Forest of 10 trees", fitting(*forests("Regressor", 10), 0.02), *LARGE),
    *all_over(
        "Forest of 30 trees, out-of-bag accuracy",
        partial(race, out_of_bag, *forests("Classifier", 30, oob_score=True), 0.2),
        "wine",
    ),
    *on(
        "Forest of 100 trees, predicting 50,000 rows",
        partial(
            once_fitted, spread_of_predictions, *forests("Regressor", 100), 0.02, n_rows=50_000
        ),
        "solubility",
        "wage, encoded",
    ),
    *on(
        "Regression tree, predicting 50,000 rows",
        partial(once_fitted, spread_of_predictions, *regression_trees(), 1e-3, n_rows=50_000),
        "solubility",
        LARGE[0],
    ),
    *all_over(
        "Partial dependence of a tree of depth 4",
        partial(once_fitted, dependence, *regression_trees(max_depth=4), 0.05),
        "tecator",
    ),
    *on(
        "Partial dependence of a forest of 100 trees",
        partial(once_fitted, dependence, *forests("Regressor", 100), 0.05),
        "wage, encoded",
    ),
    *all_over(
        "Regression tree, 10 folds",
        partial(race, validated, *regression_trees(), 0.1),
        "tecator",
        LARGE[:1],
    ),
    *on(
        "Regression tree, 10 folds",
        partial(race, validated, *regression_trees(), 0.03),
        "solubility",
        "wage",
    ),
    *on(
        "Tree of depth 3, 5 folds",
        partial(race, FIVE_FOLDS, *regression_trees(max_depth=3), 0.1),
        *LARGE[1:],
    ),
    *on(
        "Tree, depth tuned",
        partial(race, partial(tuned, DEPTHS), *regression_trees(), 0.03),
        "solubility",
        "wage",
    ),
    *on(
        "Tree, pruning tuned",
        partial(race, partial(tuned, ALPHAS), *regression_trees(), 0.03),
        "solubility",
    ),
    *on(
        "Forest of 100 trees, 5 folds",
        partial(race, FIVE_FOLDS, *forests("Classifier", 100), 0.05),
        "wine",
    ),
    *on(
        "Forest of 100 trees, 5 folds",
        partial(race, FIVE_FOLDS, *forests("Regressor", 100), 0.1),
        "gasoline",
        "solubility",
        "wage",
    ),
    *on(
        "Forest of 30 trees, variables drawn tuned",
        partial(race, partial(tuned, DRAWN), *forests("Regressor", 30), 0.05),
        "solubility",
    ),
]
