"""Is a new sample enough like the training samples for its prediction to be trusted?"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from chemlib._checks import (
    Array,
    Estimator,
    Seed,
    check_choice,
    check_components,
    check_integer,
    check_number,
)
from chemlib.models import OLS, PCA
from chemlib.resampling import fit
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.plan import plan
from chemlib.resampling.tasks import Fits

from .distances import MEASURES, Distances, has_scores


class ApplicabilityDomain(Estimator):
    """The region in which a model was trained, and so the only one where its error is known.

    The limits are quantiles of *held-out* distances, since a training sample is always closer to
    the training set than a new one would be. Being inside does not make a prediction right.
    To judge preprocessed spectra, put this last in a `Pipeline`. See chapter 12.

    Parameters
    ----------
    method : str or sequence of str
        "t2" (Hotelling's T², the distance within a projection), "q" (the squared distance from
        it), "leverage" (1/n + T² / (n − 1)), "neighbours" (the mean distance to the nearest
        samples) or "spread" (how much the members of an ensemble disagree). With several, a sample
        must be within the limits of all.
    model : estimator, optional
        For T², Q and leverage: a `PLS`, `PCR` or `PCA`, perhaps tuned, to use in place of the
        default PCA. For "spread": a forest or bagged model; any other model is bagged 30 times.
    coverage : float
        The share of new samples from the training population that should fall inside. It cannot
        be reached if it is above n / (n + 1).
    n_components : int, optional
        For the default PCA. By default, enough for 95% of the variance, leaving a residual for Q.
    n_neighbors : int
    scale : bool
        Whether the default PCA and the neighbours work on autoscaled variables.
    cv : int, splitter or list of (train, test) positions
    random_state : int, Generator or None

    Attributes
    ----------
    limits_ : pandas.Series
        The limit of each measure.
    held_out_distances_ : pandas.DataFrame
        Each training sample's measures, from a fit that did not see it.

    Examples
    --------
    >>> from chemlib.datasets import load_temperature
    >>> mixtures = load_temperature()
    >>> temperature = mixtures.meta["temperature"]
    >>> domain = ApplicabilityDomain().fit(mixtures.X[temperature == 30])
    >>> float(domain.inside(mixtures.X[temperature == 70]).mean())
    0.0
    """

    def __init__(
        self,
        method: str | Sequence[str] = ("t2", "q"),
        *,
        model: Any = None,
        coverage: float = 0.95,
        n_components: int | None = None,
        n_neighbors: int = 5,
        scale: bool = True,
        cv: Any = 10,
        random_state: Seed = 0,
    ) -> None:
        self.method = method
        self.model = model
        self.coverage = coverage
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.scale = scale
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Learn the domain. `y` is needed only by a `model` that needs it."""
        coverage = check_number("coverage", self.coverage, 0, 1, strict=True)
        values = self._training_matrix(X, y=y, groups=groups)
        distances = self._distances(values)
        if self.model is None or isinstance(self.model, PCA):
            data = Data.of(OLS(), values, np.zeros(len(values)), groups)
        else:
            data = Data.of(self.model, values, y, groups)
        resamples = plan(self.cv, data, self.random_state)
        measured = refit(distances, data, resamples, Fits(read=_measure))[0][0]
        held_out = np.vstack(list(measured))
        self._fitted = fit(clone(distances), values, data.target, groups=data.groups)

        # Each measure gets its own quantile, and then all move together until enough are inside.
        rank = min(1, coverage * (len(held_out) + 1) / len(held_out))
        limits = np.maximum(np.quantile(held_out, coverage, axis=0), 1e-150)
        limits *= np.quantile((held_out / limits).max(axis=1), rank, method="inverted_cdf") or 1
        self.limits_ = pd.Series(limits, distances.measures, name="limit")
        index = X.index if isinstance(X, pd.DataFrame) else np.arange(len(values))
        order = resamples.rows.argsort(kind="stable")
        self.held_out_distances_ = pd.DataFrame(
            held_out[order], index[resamples.rows[order]], distances.measures
        )
        return self

    def distances(self, X: Any) -> pd.DataFrame:
        """Each measure (column) of each row of `X`."""
        values = self._new_matrix(X)
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self._fitted.measure(values), index, self.limits_.index)

    def distance(self, X: Any) -> Array:
        """Each row's largest measure as a multiple of its limit: above 1 is outside."""
        return (self.distances(X) / self.limits_).max(axis=1).to_numpy()

    def inside(self, X: Any) -> Array:
        """Whether each row of `X` lies in the domain."""
        return self.distance(X) <= 1

    def predict(self, X: Any) -> Array:
        """The same as `inside`, under the name that a `Pipeline` passes on."""
        return self.inside(X)

    def _distances(self, X: Array) -> Distances:
        names = [self.method] if isinstance(self.method, str) else list(self.method) or [""]
        measures = [check_choice("method", name, MEASURES) for name in names]
        if "spread" in measures and self.model is None:
            raise ValueError("The spread of an ensemble needs a model, such as a random forest.")
        if "spread" not in measures and not (self.model is None or has_scores(self.model)):
            hint = (
                " Put this domain last in the Pipeline instead."
                if isinstance(self.model, Pipeline)
                else ""
            )
            raise ValueError(f"For these measures, model must be PLS, PCR or PCA.{hint}")
        n_components = self.n_components
        if n_components is not None:
            check_components(n_components, len(X))
        elif {"t2", "q", "leverage"} & set(measures) and not has_scores(self.model):
            shares = PCA(scale=self.scale).fit(X).explained_variance_ratio_
            most = np.count_nonzero(shares) - ("q" in measures)
            n_components = max(1, min(int(np.searchsorted(shares.cumsum(), 0.95)) + 1, int(most)))
        k = check_integer("n_neighbors", self.n_neighbors)
        return Distances(measures, self.model, n_components, k, self.scale)


def _measure(fitted: Distances, X: Array) -> Array:
    return fitted.measure(X) if len(X) else np.empty((0, len(fitted.measures)))
