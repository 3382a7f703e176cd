"""How a bit string stands for a subset of variables, and which subsets are allowed."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from chemlib._checks import Array, check_integer
from chemlib.selection.base import allowed_sizes

from .mutation import balanced_flip

# Small subsets are quick to score, and grow if that pays. So the first have at most this many
# variables, or this many windows if that is more.
FIRST_VARIABLES, FIRST_WINDOWS = 30, 10


@dataclass(frozen=True)
class Genome:
    """A gene switches one window of neighbouring variables. Some variables are fixed on or off."""

    gene_of: Array  # (p,) each variable's gene; −1 if it is fixed
    included: Array  # (p,)
    n_genes: int
    fewest: int  # genes that must be on
    most: int

    @classmethod
    def of(
        cls,
        variables: pd.Index,
        window: int,
        include: Any,
        exclude: Any,
        n_variables: int | None,
        max_variables: int | None,
    ) -> Self:
        """Check a selector's settings against the `variables`, and against each other."""
        p, window = len(variables), check_integer("window", window)
        included, excluded = (
            _mask(variables, include, "include"),
            _mask(variables, exclude, "exclude"),
        )
        if (included & excluded).any():
            raise ValueError(f"{variables[included & excluded][0]} is in both include and exclude.")
        free, gene_of = ~included & ~excluded, np.full(p, -1)
        windows, gene_of[free] = np.unique(np.flatnonzero(free) // window, return_inverse=True)

        n_included, limit = int(included.sum()), allowed_sizes(n_variables, max_variables, p)[-1]
        most = (
            len(windows)
            if limit >= p - excluded.sum()
            else min((limit - n_included) // window, len(windows))
        )
        if most < 1:
            raise ValueError(
                f"Nothing is left to search: of at most {limit} variables, {n_included} are "
                f"included, {free.sum()} are free, and they come in windows of {window}."
            )
        if n_variables is not None and n_included + min(most * window, free.sum()) != n_variables:
            raise ValueError(
                f"n_variables={n_variables} cannot be made of the {n_included} included variables "
                f"and whole windows of {window} from the {free.sum()} free ones."
            )
        fewest = most if n_variables is not None else int(not n_included)
        return cls(gene_of, included, len(windows), fewest, most)

    def variables(self, genes: Array) -> Array:
        """The mask of variables that each bit string stands for."""
        return np.where(self.gene_of < 0, self.included, genes.take(self.gene_of, axis=-1))

    def first_generation(self, count: int, rng: Generator) -> Array:
        """Random bit strings, of sizes spread evenly over the smaller ones allowed."""
        window = np.count_nonzero(self.gene_of >= 0) / self.n_genes
        small = max(int(FIRST_VARIABLES / window), FIRST_WINDOWS)
        largest = max(self.fewest, min(self.most, small))
        sizes = rng.integers(self.fewest, largest + 1, size=(count, 1))
        return rng.permuted(np.arange(self.n_genes) < sizes, axis=1)

    def repair(self, genes: Array, rng: Generator) -> Array:
        """Switch random genes on or off, in place, until each row is of an allowed size."""
        sizes = np.count_nonzero(genes, axis=1)
        excess = sizes - sizes.clip(self.fewest, self.most)
        for row in np.flatnonzero(excess):
            candidates = np.flatnonzero(genes[row] == (excess[row] > 0))
            genes[row, rng.permutation(candidates)[: abs(excess[row])]] ^= True
        return genes

    def mutate(self, genes: Array, rng: Generator) -> Array:
        """Balanced flips that stay within the allowed sizes."""
        return self.repair(balanced_flip(genes, rng), rng)


def _mask(variables: pd.Index, labels: Any, name: str) -> Array:
    labels = [] if labels is None else [labels] if np.ndim(labels) == 0 else list(labels)
    if labels and np.asarray(labels).dtype == bool and len(labels) == len(variables):
        return np.array(labels)
    unknown = [
        label for label in labels if isinstance(label, bool | np.bool_) or label not in variables
    ]
    if unknown:
        raise ValueError(
            f"{name} has {unknown[0]!r}, but the columns of X run from {variables[0]} to "
            f"{variables[-1]}. An array, such as the output of a scikit-learn step, has "
            "positions for labels. A mask with a True or False for each column always works."
        )
    return variables.isin(labels)
