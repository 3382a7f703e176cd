"""The lasso and the selectors, beside scikit-learn and R's glmnet and leaps."""

import warnings
from functools import partial
from operator import attrgetter

import numpy as np
from sklearn import feature_selection, inspection, linear_model
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import cross_val_predict

from chemlib import selection
from chemlib.models import PLS, ElasticNet, Lasso, lasso_path
from chemlib.resampling import Bootstrap, KFold, Tuned, cross_validate

from .. import selector_loops as loops
from ..data import LARGE, TABLES, all_over, as_table, spectra, through
from ..harness import InR, Job, Race
from ..loops import ikpls_coefficients

WIDE = LARGE[1]


def quietly(function, *args, **options):
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return function(*args, **options)


def standard(data, share=1.0):
    """X, y in the units that glmnet assumes, and a share of the penalty that keeps no variable."""
    X, y = spectra(data)
    y = (y - y.mean()) / y.std()
    return X, y, share * abs(y @ X).max() / len(y)


def path(l1_ratio, data, interface):
    """Coordinate descent stops short of the optimum, so paths are compared by their objective."""
    X, y, _ = standard(data)
    X, eps = X - X.mean(axis=0), 0.1 if (data, l1_ratio) == (WIDE, 0.5) else 1e-3
    ours = partial(lasso_path, as_table(interface, X), y, l1_ratio=l1_ratio, eps=eps)
    alphas = ours().alphas

    def objective(B):
        fit = ((y - B @ X.T) ** 2).mean(axis=1) / 2
        return fit + alphas * (
            l1_ratio * abs(B).sum(axis=1) + (1 - l1_ratio) / 2 * (B**2).sum(axis=1)
        )

    def descent():
        return quietly(linear_model.enet_path, X, y, alphas=alphas, l1_ratio=l1_ratio)[1].T

    def lars():
        knots, _, B = linear_model.lars_path(X, y, method="lasso", alpha_min=alphas[-1])
        return knots, B

    def at_alphas(result):
        if isinstance(result, tuple):
            result = np.array([np.interp(-alphas, -result[0], b) for b in result[1]]).T
        return objective(np.reshape(result, (len(alphas), -1)))

    code = f"as.matrix(glmnet(X, y, lambda = alphas, alpha = {l1_ratio}, standardize = FALSE)$beta)"
    peers = {"R glmnet": InR("glmnet", code, X=X, y=y, alphas=alphas)}
    if l1_ratio == 1:
        peers["scikit-learn LARS"] = lars
    if (data, l1_ratio) != (WIDE, 1):  # there it takes half a minute
        peers["scikit-learn descent"] = descent
    return Race(lambda: ours().coef.to_numpy(), peers, 1e-2, at_alphas)


def penalised(kind, data):
    """One of our two models, and scikit-learn's."""
    X, y, alpha = standard(data, 0.01 if kind is Lasso else 0.2)
    if kind is ElasticNet:
        return X, y, kind(alpha), {"scikit-learn descent": linear_model.ElasticNet(alpha)}
    peers = {"scikit-learn LARS": linear_model.LassoLars(alpha)}
    if data == "gasoline":  # on the others it is still far from the optimum when it gives up
        peers["scikit-learn descent"] = linear_model.Lasso(alpha)
    return X, y, kind(alpha), peers


def one_fit(kind, data, interface):
    """Coordinate descent stops short of the optimum, so the fits agree only roughly."""
    X, y, model, peers = penalised(kind, data)

    def call(model):
        model, table = through(interface, model, X)
        return lambda: quietly(model.fit, table, y).predict(table)

    return Race(call(model), {name: call(peer) for name, peer in peers.items()}, 2e-2)


def folds(kind, data, interface):
    X, y, model, peers = penalised(kind, data)
    model, table = through(interface, model, X)
    calls = {
        name: partial(quietly, cross_val_predict, peer, X, y, cv=KFold(10))
        for name, peer in peers.items()
    }
    return Race(lambda: cross_validate(model, table, y).predictions, calls, 2e-2)


def tuned_lasso(data, interface):
    """Their grids differ, and on wide data so do the penalties that they choose."""
    X, y, _ = standard(data)
    cv = KFold(10 if data == "gasoline" else 5)
    model, table = through(interface, Tuned(Lasso(), cv=cv), X)
    peer = linear_model.LassoLarsCV(cv=cv)
    return Race(
        lambda: model.fit(table, y).predict(table),
        {"scikit-learn LARS": lambda: quietly(peer.fit, X, y).predict(X)},
        3e-2,
    )


def selecting(setting, data, interface):
    """A race for `setting(X, y, is_small)`: a selector, what to read from it, and its peers."""
    X, y = spectra(data)
    selector, read, peers, *rtol = setting(X, y, data == "gasoline")
    model, table = through(interface, selector, X)

    def ours():
        model.fit(table, y)
        return read(selector)

    return Race(ours, peers, *rtol)


def kept(selector):
    return selector.get_support(indices=True)


SCORES = attrgetter("scores_")


def search_errors(selector):
    return selector.trace_["search_error"]


def univariate(X, y, is_small):
    peer = feature_selection.SelectKBest(feature_selection.f_regression, k=20)
    return selection.Univariate(20), kept, {"scikit-learn": lambda: kept(peer.fit(X, y))}


def stepwise_cv(X, y, is_small):
    size, cv = (5, KFold(10)) if is_small else (2, KFold(3))
    loop = partial(loops.stepwise, X, y, size, list(cv.split(X)))
    return selection.Stepwise(criterion="cv", n_variables=size, cv=cv), kept, {"numpy loop": loop}


def stepwise_bic(X, y, is_small):
    size = 10 if X.shape[1] < 1000 else 3
    peers = {"numpy loop": partial(loops.stepwise, X, y, size, [(slice(None), slice(None))])}
    return selection.Stepwise(n_variables=size), kept, peers


def best_pair(X, y, is_small):
    return selection.BestSubset(2), kept, {}


class RankingPLS(PLSRegression):
    def fit(self, X, y):
        self.ranks_ = super().fit(X, y).coef_[0] * X.std(axis=0)
        return self


def elimination(X, y, is_small):
    step = X.shape[1] // 40 if is_small else X.shape[1] // 20
    peer = feature_selection.RFE(
        RankingPLS(5, scale=False), n_features_to_select=10, step=step, importance_getter="ranks_"
    )
    peers = {
        "scikit-learn": lambda: kept(peer.fit(X, y)),
        "ikpls loop": partial(loops.eliminate, X, y, 10, step),
    }
    return selection.RecursiveElimination(PLS(5), n_variables=10, step=step), kept, peers


def by_vip(X, y, is_small):
    return selection.ByImportance(PLS(5)), SCORES, {"ikpls": partial(loops.vip, X, y)}


def significance(X, y, is_small):
    """The jackknife leaves out each sample in turn, so on tall data a bootstrap is the choice."""
    if len(X) > 1000:
        selector = selection.Significance(PLS(5), method="bootstrap", n_resamples=50)
        cv, factor = Bootstrap(50), 50 / 49
    else:
        selector, cv, factor = selection.Significance(PLS(5)), KFold(len(X)), len(X) - 1
    peers = {"ikpls loop": lambda: np.sqrt(factor * ikpls_coefficients(X, y, cv).var(axis=0))}
    return selector, lambda fitted: fitted.trace_["std_error"], peers


def intervals(X, y, is_small):
    peers = {"ikpls loop": partial(loops.interval_pls, X, y)}
    return selection.IntervalPLS(max_intervals=3), search_errors, peers


def lasso_stability(X, y, is_small):
    B, alpha = (100, 1e-3) if is_small else (20, 0.01 * abs((y - y.mean()) @ X).max() / len(y))
    peers = {"scikit-learn loop": partial(loops.lasso_votes, X, y, alpha, B)}
    return selection.StabilitySelection(Lasso(alpha), n_resamples=B), SCORES, peers


def entry_stability(X, y, is_small):
    B = 100 if is_small else 20
    peers = {"scikit-learn loop": partial(loops.entry_votes, X, y, B)}
    return selection.StabilitySelection(n_variables=10, n_resamples=B), SCORES, peers


def uve(X, y, is_small):
    """Each draws its own faint noise."""
    cv = KFold(60 if is_small else 20)
    return selection.UVE(PLS(5), cv=cv), SCORES, {"ikpls loop": partial(loops.uve, X, y, cv)}, 1e-3


def cars(X, y, is_small):
    rounds = 50 if is_small else 20
    peers = {"ikpls loop": partial(loops.cars, X, y, rounds)}
    return selection.CARS(PLS(5), n_rounds=rounds), search_errors, peers


def subsets(count, step):
    X, y = spectra("gasoline")
    X = X[:, ::step][:, :count]
    leaps = InR("leaps", f"summary(regsubsets(X, y, nvmax = {count}))$rss", X=X, y=y)
    return Race(lambda: selection.best_subsets(X, y)["rss"], {"R leaps": leaps})


def backward():
    X, y = spectra("gasoline")
    X = X[:, ::10]
    code = "d <- data.frame(X, y); step(lm(y ~ ., d), trace = 0)$anova$AIC[-1]"
    return Race(
        lambda: selection.Stepwise("backward", "aic").fit(X, y).trace_["aic"],
        {"R step": InR("stats", code, X=X, y=y)},
    )


def scrambling(data, interface):
    """Each draws its own shuffles. On wide data scikit-learn takes minutes, so it is left out."""
    (X, y), repeats = spectra(data), 5 if data == "gasoline" else 2
    model, table = through(interface, PLS(5), X)
    options = {"n_repeats": repeats, "random_state": 0}
    ours = partial(selection.permutation_importance, model.fit(table, y), table, y, cv="prefit")
    peer = PLSRegression(5, scale=False).fit(X, y)
    theirs = partial(inspection.permutation_importance, scoring="neg_root_mean_squared_error")
    peers = {"scikit-learn": lambda: theirs(peer, X, y, **options).importances_mean.sum()}
    return Race(lambda: ours(**options)["importance"].sum(), {} if data == WIDE else peers, 0.2)


def selectivity(data, interface):
    X, y = spectra(data)
    model, table = through(interface, PLS(5), X)
    ours = partial(selection.selectivity_ratio, model.fit(table, y), table)
    return Race(ours, {"numpy": partial(loops.selectivity, X, PLS(5).fit(X, y).coef_)})


SELECTORS = {
    "Univariate": univariate,
    "Stepwise, forward by cross-validation": stepwise_cv,
    "Stepwise, forward by BIC": stepwise_bic,
    "BestSubset of two": best_pair,
    "RecursiveElimination, PLS(5)": elimination,
    "ByImportance, VIP of PLS(5)": by_vip,
    "Significance, PLS(5)": significance,
    "IntervalPLS, 3 of 20": intervals,
    "StabilitySelection, one penalty": lasso_stability,
    "StabilitySelection, first ten to enter": entry_stability,
    "UVE, PLS(5)": uve,
    "CARS, PLS(5)": cars,
}
JOBS = [
    *all_over("lasso_path", partial(path, 1.0), interfaces=TABLES),
    *all_over("lasso_path, elastic net", partial(path, 0.5), interfaces=TABLES, quick=False),
    *(
        job
        for kind in (Lasso, ElasticNet)
        for name, race in (("one fit", one_fit), ("10 folds", folds))
        for job in all_over(f"{kind.__name__}, {name}", partial(race, kind))
    ),
    *all_over("Tuned(Lasso)", tuned_lasso, quick=False),
    *(job for name, one in SELECTORS.items() for job in all_over(name, partial(selecting, one))),
    Job("Stepwise, backward by AIC", "41 of gasoline", backward),
    *(
        Job(
            "best_subsets, every size",
            f"gasoline, {count} wavelengths {2 * step} nm apart",
            partial(subsets, count, step),
        )
        for count, step in ((30, 1), (30, 7), (30, 13), (40, 10))
    ),
    *all_over("permutation_importance", scrambling, quick=False),
    *all_over("selectivity_ratio", selectivity),
]
