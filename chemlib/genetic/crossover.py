"""Ways to cross parents. Each turns rows of mothers and of fathers into rows of children."""

import numpy as np
from numpy.random import Generator

from chemlib._checks import Array


def one_point(mothers: Array, fathers: Array, rng: Generator) -> Array:
    """The mother's genes up to a random cut, and the father's after it.

    Examples
    --------
    >>> one_point(np.zeros((1, 2), int), np.ones((1, 2), int), np.random.default_rng(0))
    array([[0, 1]])
    """
    count, length = mothers.shape
    cuts = rng.integers(1, max(length, 2), size=(count, 1))
    return np.where(np.arange(length) < cuts, mothers, fathers)


def two_point(mothers: Array, fathers: Array, rng: Generator) -> Array:
    """The father's genes between two random cuts, and the mother's outside them."""
    count, length = mothers.shape
    start, stop = np.sort(rng.integers(length + 1, size=(2, count, 1)), axis=0)
    return np.where((start <= np.arange(length)) & (np.arange(length) < stop), fathers, mothers)


def uniform(mothers: Array, fathers: Array, rng: Generator) -> Array:
    """Each gene from either parent, at the toss of a coin."""
    heads = rng.integers(2, size=mothers.shape, dtype=bool)
    return np.where(heads & (mothers != fathers), mothers, fathers)  # far quicker if few differ


def blend(mothers: Array, fathers: Array, rng: Generator) -> Array:
    """A random point on the line between two real-valued parents. Mixtures stay mixtures."""
    return mothers + rng.random((len(mothers), 1)) * (fathers - mothers)
