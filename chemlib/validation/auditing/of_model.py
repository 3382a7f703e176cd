"""Checks that refit the model."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import median_abs_deviation

from chemlib._checks import Array, Seed
from chemlib.resampling import KFold
from chemlib.resampling.data import Data
from chemlib.resampling.engine import refit
from chemlib.resampling.losses import UnitLosses, as_error, losses_of
from chemlib.resampling.plan import Resamples, plan
from chemlib.resampling.tasks import Predictions

from ..domain import ApplicabilityDomain
from ..permutation import PermutationTest
from .report import Finding, in_words

MUCH_WORSE = 1.3
FAR_OUT = 5  # robust standard deviations
STABLE = 0.4


def sample_losses(model: Any, data: Data, resamples: Resamples, n_jobs: int | None = None) -> Array:
    """Each sample's held-out loss, in the order of the samples."""
    (predictions,) = refit(model, data, resamples, Predictions(), n_jobs=n_jobs)
    return losses_by_sample(predictions[0], data, resamples.rows)


def losses_by_sample(predictions: Array, data: Data, rows: Array) -> Array:
    """The mean loss of each sample, from predictions of `rows` that cover them all."""
    losses = losses_of(predictions, data, rows).mean(axis=(1, 2))
    return np.bincount(rows, losses) / np.bincount(rows)


def skill(losses: Array, baseline: Array, data: Data) -> Finding:
    """Whether the model beats a guess that ignores X."""
    rows = np.arange(len(data))
    ours, guess = (UnitLosses.of(values, data, rows) for values in (losses, baseline))
    gain = replace(UnitLosses.of(baseline - losses, data, rows), squared=False)
    name = "the mean" if data.classes is None else "the commonest class"
    evidence = {
        "nested": float(ours.error),
        "standard error": float(ours.std_error),
        "baseline": float(guess.error),
    }
    figures = f"The nested error, {ours.error:.3g}, is"
    if gain.error > gain.std_error:
        sentence = f"{figures} below the {guess.error:.3g} of predicting {name}."
        return Finding("skill", "passed", sentence, evidence, 8)
    sentence = f"{figures} not clearly below the {guess.error:.3g} of simply predicting {name}."
    return Finding("skill", "warning", sentence, evidence, 8)


def chance(test: PermutationTest) -> Finding:
    """Whether shuffled responses do as well."""
    as_good = round(test.p_value * (len(test.permuted_errors) + 1)) - 1
    evidence = {
        "p-value": test.p_value,
        "median shuffled error": float(np.median(test.permuted_errors)),
    }
    where = {"samples": "", "between": " between groups", "within": " within groups"}[test.shuffled]
    count = f"{as_good or 'None'} of {len(test.permuted_errors)} shuffles of the response{where}"
    if test.p_value <= 0.05:
        return Finding("chance", "passed", f"{count} did as well as the true one.", evidence, 9)
    sentence = f"{count} did as well as the true one, so this result could be chance."
    return Finding("chance", "warning", sentence, evidence, 9)


def dependence(
    model: Any,
    data: Data,
    losses: Array,
    suspected: Array | None,
    folds: int,
    n_jobs: int | None,
    seed: Seed,
) -> Finding:
    """Random folds against folds of whole groups, of suspected replicates, or of adjacent rows."""
    if data.groups is not None:
        kind, advice = "whole groups", "Samples of one group are alike: quote the grouped error."
        alone = replace(data, groups=None)
        random, apart = sample_losses(model, alone, plan(folds, alone, seed), n_jobs), losses
    elif suspected is not None:
        kind, advice = "whole sets of probable replicates", "The nested error is too low."
        grouped = replace(data, groups=suspected)
        random, apart = losses, sample_losses(model, grouped, plan(folds, grouped, seed), n_jobs)
    else:
        kind = "blocks of adjacent rows"
        advice = "If the rows are in order of batch, day or producer, pass that as groups."
        # Blocks of rows that are sorted by the response would only test extrapolation.
        trend = data.y.ndim == 1 and abs(np.corrcoef(data.y, np.arange(len(data)))[0, 1]) > 0.7
        blocks = KFold(
            min(folds, 4), order="contiguous", stratify=trend or data.classes is not None
        )
        ordered = plan(blocks, data), plan(blocks.n_splits, data, seed)
        apart, random = (sample_losses(model, data, splits, n_jobs) for splits in ordered)

    errors = [float(as_error(values.mean(), data)) for values in (random, apart)]
    excess = apart - random
    clear = excess.mean() > 2.5 * excess.std(ddof=1) / np.sqrt(len(excess))
    evidence = {"random folds": errors[0], kind: errors[1]}
    sentence = "The error is {:.3g} with random folds, and {:.3g} when {} are left out."
    sentence = sentence.format(*errors, kind)
    if clear and errors[1] > MUCH_WORSE * errors[0]:
        return Finding("batches", "warning", f"{sentence} {advice}", evidence, 10)
    return Finding("batches", "passed", sentence, evidence, 10)


def outliers(X: Array, losses: Array, data: Data, names: pd.Index) -> Finding:
    """Samples that lie far from the rest, or that are predicted far worse."""
    distances = ApplicabilityDomain().fit(X).held_out_distances_.to_numpy()
    roots = np.cbrt(distances + 1e-9)  # the cube root of a squared distance is close to normal
    middle, spread = np.median(roots, axis=0), median_abs_deviation(roots, scale="normal")
    remote = (roots > np.maximum(middle + FAR_OUT * spread, 2 * middle)).any(axis=1)
    misses = np.sqrt(losses)
    typical = max(1.4826 * np.median(misses), 1e-8 * data.y.std())
    mispredicted = (misses > FAR_OUT * typical) & (data.classes is None)
    evidence = {
        "unusual X": names[remote].tolist(),
        "unusual response": names[mispredicted].tolist(),
    }
    if not (remote | mispredicted).any():
        return Finding("outliers", "passed", "No sample stands far apart from the rest.", {}, 2)
    suspects = names[remote | mispredicted].tolist()
    sentence = (
        f"These samples stand far apart from the rest: {in_words(suspects)}. "
        "Check their records. Do not drop one just because it is hard to predict."
    )
    return Finding("outliers", "warning", sentence, evidence, 2)


def stability(supports: Array | None, variables: pd.Index) -> Finding:
    """Whether the folds select alike, by Nogueira's index: 1 if they all do, 0 for chance."""
    if supports is None:
        return Finding("stability", "note", "The model selects no variables itself.", {}, 21)
    frequency = supports.mean(axis=0)
    by_chance = frequency.mean() * (1 - frequency.mean())
    index = float(1 - supports.var(axis=0, ddof=1).mean() / by_chance) if by_chance else 1.0
    evidence = {
        "stability": index,
        "variables in a fold": float(supports.sum(axis=1).mean()),
        "in every fold": variables[frequency == 1].tolist(),
    }
    sentence = f"The folds' selections agree with a stability of {index:.2f}, where 1 is complete."
    if index >= STABLE:
        return Finding("stability", "passed", sentence, evidence, 21)
    advice = "The predictions may be sound, but do not interpret the list of variables."
    return Finding("stability", "warning", f"{sentence} {advice}", evidence, 21)
