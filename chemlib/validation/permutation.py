"""Could the whole procedure have done as well on a shuffled response?"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from chemlib._checks import Array, Seed, check_choice, check_integer
from chemlib._work import BUDGET, pieces, run
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.layout import means_by_label, metric_name
from chemlib.resampling.losses import as_error, held_out_errors, losses_of
from chemlib.resampling.plan import Resamples, plan
from chemlib.resampling.routes import before_splitting, fits_responses_apart
from chemlib.resampling.splitters import Splitter
from chemlib.resampling.tasks import Predictions

TOGETHER = 25  # shuffles that share the work on X, where the model allows


@dataclass(frozen=True, repr=False, eq=False)
class PermutationTest:
    """What `permutation_test` found.

    Attributes
    ----------
    error : float
        The cross-validated error with the true response. Several responses are pooled.
    permuted_errors : ndarray
        The same with each shuffled response.
    p_value : float
        The share of all these errors, the true one included, that are no larger than `error`.
    shuffled : {"samples", "between", "within"}
        What was shuffled: the samples, whole groups, or the samples within each group.
    metric : str
    """

    error: float
    permuted_errors: Array
    p_value: float
    shuffled: str
    metric: str

    def __repr__(self) -> str:
        errors = self.permuted_errors
        return (
            f"PermutationTest({self.metric} {self.error:.3g}; median of {len(errors)} shuffles "
            f"{np.median(errors):.3g}; p = {self.p_value:.3g})"
        )


def permutation_test(
    model: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 10,
    n_permutations: int = 199,
    groups: Any = None,
    shuffle: str = "auto",
    n_jobs: int | None = None,
    random_state: Seed = 0,
) -> PermutationTest:
    """Test whether `model` predicts better than it would if X and y were unrelated.

    The whole of `model` is cross-validated again for each shuffle, tuning and selection included.
    A choice that was made from `y` before this call is not shuffled, and makes the test worthless.
    See chapter 9.

    Parameters
    ----------
    model : estimator or Pipeline
    X, y : array-like
    cv : int, splitter or list of (train, test) positions
    n_permutations : int
        The smallest possible p-value is 1 / (n_permutations + 1).
    groups : array-like, optional
        They are kept whole in every split, and decide how the response is shuffled.
    shuffle : {"auto", "between", "within"}
        "between" gives each group the responses of another, in random order, and repeated or cut
        to its size. That suits replicates. "within" only shuffles inside each group, which suits
        batches, and asks whether X says more about y than the batch does. "auto" goes by where
        most of the variance of the response lies.
    n_jobs : int, optional
    random_state : int, Generator or None

    Returns
    -------
    PermutationTest

    Examples
    --------
    >>> from chemlib.datasets import load_gasoline
    >>> from chemlib.models import PLS
    >>> gasoline = load_gasoline()
    >>> permutation_test(PLS(3), gasoline.X, gasoline.y, n_permutations=99).p_value
    0.01
    """
    check_choice("shuffle", shuffle, ["auto", "between", "within"])
    check_integer("n_permutations", n_permutations)
    data = Data.of(model, X, y, groups)
    resamples = plan(cv, data, random_state)
    options: dict[str, Any] = {"count": n_permutations, "n_jobs": n_jobs, "seed": random_state}
    return against_shuffles(model, data, cv, resamples, shuffle=shuffle, **options)


def against_shuffles(
    model: Any,
    data: Data,
    cv: Any,
    resamples: Resamples,
    *,
    count: int,
    n_jobs: int | None,
    seed: Seed,
    shuffle: str = "auto",
    error: float | None = None,
) -> PermutationTest:
    """Set the true response's `error` on `resamples`, found if not given, beside `count` others."""
    model, prepared = before_splitting(model, data)
    error = _error(model, (prepared, resamples)) if error is None else error
    scheme, rng = _scheme(data, shuffle), np.random.default_rng(seed)
    shuffled = np.array([data.y[donors(data, scheme, rng)] for _ in range(count)])
    if _has_fixed_splits(cv) and fits_responses_apart(model, prepared, resamples):
        many = pieces(count, 1, min(TOGETHER, BUDGET // (30 * len(resamples.rows)) + 1))
        jobs = [(prepared.with_response(shuffled[piece].T), resamples) for piece in many]
        permuted = np.concatenate(run(partial(_errors_apart, model), jobs, n_jobs, "Shuffling"))
    else:  # stratified folds depend on the response, so splitting is part of what must be rerun
        splits = (
            resamples if np.iterable(cv) else plan(cv, data.with_response(y), seed)
            for y in shuffled
        )
        jobs = list(zip(map(prepared.with_response, shuffled), splits, strict=True))
        permuted = np.array(run(partial(_error, model), jobs, n_jobs, "Shuffling"))
    as_good = int(np.count_nonzero(permuted <= error * (1 + 1e-9)))
    return PermutationTest(error, permuted, (1 + as_good) / (1 + count), scheme, metric_name(data))


def donors(data: Data, scheme: str, rng: np.random.Generator) -> Array:
    """For each sample, the sample whose response it takes in one shuffle."""
    units, n = data.units, len(data)
    if scheme == "samples":
        return rng.permutation(n)
    sizes = np.bincount(units)
    starts = sizes.cumsum() - sizes
    place = units.argsort(kind="stable").argsort() - starts[units]  # of each row in its group
    source = units if scheme == "within" else rng.permutation(len(sizes))[units]
    shuffled = np.lexsort((rng.random(n), units))
    return shuffled[starts[source] + place % sizes[source]]


def _scheme(data: Data, shuffle: str) -> str:
    if data.groups is None:
        return "samples"
    Y = data.Y
    within = ((Y - means_by_label(Y, data.groups, len(Y))[data.groups]) ** 2).mean(axis=0).sum()
    if shuffle == "within" and within <= 1e-12 * Y.var(axis=0).sum():
        raise ValueError(
            "Every group has a single response, so shuffling within them does nothing."
        )
    mostly = "within" if within > Y.var(axis=0).sum() / 2 else "between"
    return mostly if shuffle == "auto" else shuffle


def _error(model: Any, job: tuple[Data, Resamples]) -> float:
    return held_out_errors(model, *job).item()


def _errors_apart(model: Any, job: tuple[Data, Resamples]) -> Array:
    data, resamples = job
    (predictions,) = refit(model, data, resamples, Predictions(apart=True))
    return as_error(losses_of(predictions[0], data, resamples.rows).mean(axis=(0, 1)), data)


def _has_fixed_splits(cv: Any) -> bool:
    """Whether the splits owe nothing to a numeric response. Another library's splitter may."""
    return not cv.stratify if isinstance(cv, Splitter) else not hasattr(cv, "split")
