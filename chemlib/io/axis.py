"""Judge whether numbers are an axis, and put spectra on an ascending one."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from chemlib._checks import Array

from .labels import Label
from .numbers import Notation, to_numbers
from .options import Options, as_positions
from .spectra import Spectra

WHOLE = re.compile(r"\d{3}|\d[.,]\d{3}")


def rough_positions(labels: Iterable[Label | None]) -> Array:
    """The numbers in those cells that have one."""
    numbers = _ungrouped([label.number for label in labels if label])
    return np.array(list(map(_roughly, numbers)))


def _roughly(number: str) -> float:
    """Near enough to judge a layout: the last mark is taken as the decimal one."""
    try:
        return float(number)
    except ValueError:
        return float(re.sub(r"[ ']|[.,](?=.*[.,])", "", number).replace(",", "."))


def _ungrouped(numbers: list[str]) -> list[str]:
    """In an axis that runs 998, 1.000, 1.002, the mark can only separate thousands."""
    if all(map(WHOLE.fullmatch, numbers)) and any(re.fullmatch(r"9\d\d", n) for n in numbers):
        return [re.sub("[.,]", "", number) for number in numbers]
    return numbers


def is_ordered(values: Array, share: float = 0.75) -> bool:
    """Whether most steps go the same way. An axis with a fault in it must still be recognised."""
    steps = np.diff(values)
    return len(steps) > 1 and bool(max(np.mean(steps > 0), np.mean(steps < 0)) >= share)


def is_regular(values: Array) -> bool:
    """Whether most steps are much like the step before, as an instrument's are."""
    steps = np.diff(values)
    alike = np.abs(np.diff(steps)) <= 0.25 * np.abs(steps[1:] + steps[:-1])
    return is_ordered(values) and bool(alike.mean() >= 0.8)


def is_counting(values: Array) -> bool:
    """Whether the values are 0, 1, 2, … or 1, 2, 3, …, perhaps with a few left out."""
    ordered = np.unique(values)
    is_whole = len(ordered) > 1 and not (ordered % 1).any()
    return is_whole and 0 <= ordered[0] <= 2 and ordered[-1] <= 2 * len(ordered)


def resembles(values: Array, spectrum: Array) -> bool:
    """Whether numbers with no name could be one more spectrum, and not the axis."""
    if not len(spectrum):
        return False
    small, large = sorted([np.abs(values).max(), np.abs(spectrum).max()])
    is_even = np.allclose(np.diff(values), values[1] - values[0], rtol=1e-6)
    if is_even and not (values % 1).any():
        return bool(large < 1.5 * small and is_regular(spectrum))
    return large < 10 * small and (is_ordered(spectrum) or not is_regular(values))


def read_axis(
    labels: list[Label], notation: Notation, place: Callable[[int], str], options: Options
) -> tuple[Array, Array]:
    """Which labels belong to the spectrum, and their positions. `place(k)` names label k."""
    exact = replace(notation, missing=frozenset())
    positions = to_numbers(_ungrouped([label.number for label in labels]), exact, place)
    if options.axis is not None:
        positions = given_axis(options, len(labels))
    kept = within_range(positions, options)
    check_distinct(positions[kept], lambda k: place(kept[k]))
    if options.axis is None and len(labels) > 2 and not isinstance(options.spectrum, tuple | list):
        _check_none_far(positions, place)
        _check_ends_in_order(positions, place)
    return kept, positions[kept]


def given_axis(options: Options, p: int) -> Array:
    """The caller's `axis=`, for spectra of `p` points."""
    positions = as_positions(options.axis, "axis")
    if len(positions) != p:
        raise ValueError(f"axis has {len(positions)} positions, but the spectra have {p} points.")
    return positions


def within_range(positions: Array, options: Options) -> Array:
    """The indices of the positions that `spectrum=(first, last)` keeps."""
    if not isinstance(options.spectrum, tuple | list):
        return np.arange(len(positions))
    low, high = sorted(as_positions(options.spectrum, "spectrum"))
    kept = np.flatnonzero((low <= positions) & (positions <= high))
    if not len(kept):
        raise ValueError(
            f"spectrum={options.spectrum} keeps nothing of an axis that runs from "
            f"{positions.min():g} to {positions.max():g}."
        )
    return kept


def check_distinct(positions: Array, place: Callable[[int], str]) -> None:
    """Refuse an axis on which a position occurs twice."""
    order = np.argsort(positions, kind="stable")
    for k in np.flatnonzero(np.diff(positions[order]) == 0)[:1]:
        raise ValueError(
            f"{place(order[k + 1])}: the axis has {positions[order[k]]:g} twice; see also "
            f"{place(order[k])}. Remove one, or keep a range without it by spectrum=(first, last)."
        )


def _check_none_far(positions: Array, place: Callable[[int], str]) -> None:
    """A column headed 2023 or 25 beside a spectrum is a year or a temperature, not a wavelength."""
    order = np.argsort(positions)
    steps = np.diff(positions[order])
    usual = np.percentile(steps, 90 if len(steps) > 30 else 50, method="lower")
    gaps = np.flatnonzero(steps > 10 * usual).tolist()
    few = min(3, len(positions) // 3)  # more points than this beyond a gap are a band of their own
    first = max((k + 1 for k in gaps if k < few), default=0)
    last = min((k for k in gaps if k >= len(steps) - few), default=len(steps))
    if first > 0 or last < len(steps):
        stray = order[0 if first else -1]
        low, high = positions[order[[first, last]]]
        raise ValueError(
            f"{place(stray)}: {positions[stray]:g} lies far from the rest of the axis, and may not "
            f"be part of the spectrum. Pass spectrum=({low:.12g}, {high:.12g}) to leave it out, "
            "or a range that includes it."
        )


def _check_ends_in_order(positions: Array, place: Callable[[int], str]) -> None:
    """So is a number at either end that falls between the points, such as 2023 after 2500."""
    steps, sorted_steps = np.diff(positions), np.diff(np.sort(positions))
    if np.allclose(sorted_steps, sorted_steps[0], rtol=0.1):
        return
    for k in 0, -1:
        if np.sign(steps[k]) != np.sign(np.median(steps)):
            raise ValueError(
                f"{place(k)}: {positions[k]:g} is out of order, and may not be part of the "
                "spectrum. Rename it, or pass a range, spectrum=(first, last), to accept it."
            )


def ascending(spectra: Spectra, interpolate: Array | None) -> Spectra:
    """Sort the axis, so that a model serves a file whichever way it ran; then interpolate."""
    axis, values = spectra.axis, spectra.values
    if (np.diff(axis) < 0).any():
        order = np.argsort(axis)
        axis, values = axis[order], values[:, order]
        spectra.notes.append("The axis was put in ascending order.")
    if interpolate is not None:
        wanted = np.sort(interpolate)
        if wanted[0] < axis[0] or wanted[-1] > axis[-1]:
            raise ValueError(
                f"interpolate= runs from {wanted[0]:g} to {wanted[-1]:g}, but {spectra.name} "
                f"covers only {axis[0]:g} to {axis[-1]:g}. Spectra are never extrapolated."
            )
        axis, values = wanted, np.array([np.interp(wanted, axis, row) for row in values])
        spectra.notes.append("The spectra were interpolated linearly.")
    return replace(spectra, axis=axis, values=values)
