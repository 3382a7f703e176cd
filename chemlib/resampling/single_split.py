"""Set one test set aside."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array, Seed, as_groups, as_matrix, check_aligned
from chemlib._work import pieces

from .splitters import MonteCarlo, part_size


def holdout(
    X: Any,
    y: Any = None,
    *,
    test_size: float = 0.25,
    stratify: bool = False,
    groups: Any = None,
    random_state: Seed = 0,
) -> tuple[Array, Array]:
    """Draw one random test set. See chapter 4.

    Parameters
    ----------
    X, y : array-like
        `y` is needed only to stratify.
    test_size : float or int
        The fraction (rounded up), or the number, of the samples or groups to hold out.
    stratify : bool
        Whether each class, or each range of a numeric response, is held out in proportion.
    groups : array-like, optional
        Samples with the same label stay on the same side.
    random_state : int, Generator or None

    Returns
    -------
    train, test : ndarray
        Row positions, for ``X.iloc[train]`` or ``X[train]``.

    Examples
    --------
    >>> train, test = holdout(range(60), test_size=0.3)
    >>> len(train), len(test)
    (42, 18)
    """
    splitter = MonteCarlo(1, test_size=test_size, stratify=stratify, random_state=random_state)
    return next(splitter.split(X, y, groups))


def kennard_stone(X: Any, train_size: float = 0.75, *, groups: Any = None) -> tuple[Array, Array]:
    """Choose training samples that span the data: each is the farthest from those before it.

    The samples left over lie inside the training set, so their error tends to flatter the model.
    See chapter 4.

    Parameters
    ----------
    X : array-like of shape (n, p)
        Distances are Euclidean, on `X` as given.
    train_size : float or int
        The fraction (rounded up), or the number, of the samples or groups to choose.
    groups : array-like, optional
        Groups are chosen whole, by their mean spectrum.

    Returns
    -------
    train, test : ndarray
        Row positions; those of `train` in the order chosen.

    Examples
    --------
    >>> kennard_stone([[0], [1], [4], [6], [10]], 3)
    (array([0, 4, 2]), array([1, 3]))
    """
    points = as_matrix(X)
    check_aligned(X=X, groups=groups)
    units = np.arange(len(points)) if groups is None else as_groups(groups)
    means = points - points[0]  # an offset would cost digits
    if groups is not None:
        means = pd.DataFrame(means).groupby(units).mean().to_numpy()

    count = part_size("train_size", train_size, len(means))
    chosen = _farthest_first(*_distances_and_start(means), count)
    turn = np.full(len(means), len(means))
    turn[chosen] = np.arange(len(chosen))
    rows = turn[units].argsort(kind="stable")
    n_train = np.count_nonzero(turn[units] < len(means))
    return rows[:n_train], rows[n_train:]


def _farthest_first(distances: Callable[[int], Array], first: int, count: int) -> list[int]:
    chosen, to_nearest = [first], distances(first)
    while len(chosen) < count:
        to_nearest = np.minimum(to_nearest, distances(chosen[-1]))
        to_nearest[chosen[-1]] = -np.inf
        chosen.append(_first_largest(to_nearest))
    return chosen


def _distances_and_start(X: Array) -> tuple[Callable[[int], Array], int]:
    """A function for a row's squared distances to all the rows, and one end of the longest."""
    lengths = np.einsum("np,np->n", X, X)

    def distances(rows: Any) -> Array:
        return lengths[rows, None] - 2 * (X[rows] @ X.T) + lengths

    if len(blocks := pieces(len(X), len(X))) == 1:  # few enough to keep them all
        table = distances(blocks[0])
        reach, of_row = table.max(axis=1), table.__getitem__
    else:
        # Only rows that lie far from the mean can end the longest distance.
        radii, of_row = np.linalg.norm(X - X.mean(axis=0), axis=1), distances
        reach = np.zeros(len(X))
        far = np.flatnonzero(radii + radii.max() >= 0.999 * distances(radii.argmax()).max() ** 0.5)
        for piece in pieces(len(far), len(X)):
            reach[far[piece]] = distances(far[piece]).max(axis=1)
    return of_row, _first_largest(reach)


def _first_largest(values: Array) -> int:
    """Of values that differ only by rounding, such as at the two ends of a distance, the first."""
    largest = values.max()
    return int((values >= largest - 1e-12 * abs(largest)).argmax())
