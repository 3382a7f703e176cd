"""Many fits to the same data, without a copy of the data for each.

A resample is a row of weights: 0 for a sample that is left out, 2 for one that is drawn twice.
Every array here has the shape (S, K, rows, columns), for S subsets of the variables and K
resamples. The last two axes are an ordinary matrix, so code that uses a `Batch` reads like the
algorithm for one fit, and numpy repeats it over the first two. A plain fit has S = K = 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from chemlib._checks import Array, as_weights
from chemlib._work import BUDGET

from .table import EPS, Table, padded_positions


@dataclass
class Batch:
    """A table seen through K rows of weights.

    Its methods act as if each fit's X had been centred, and with `scale` also scaled, using that
    fit's training samples alone.
    """

    table: Table
    weights: Array  # (K, 1, n)
    held_out: Array = field(default_factory=lambda: np.zeros((1, 0), int))  # (K, h) rows to predict
    scale: bool = False
    n_fits: int = 1  # in the whole job, of which this may be one piece

    @classmethod
    def of_one(cls, X: Array, sample_weight: object = None, scale: bool = False) -> Batch:
        """The batch of a plain fit."""
        return cls(Table.of(X), as_weights(sample_weight, len(X))[None, None], scale=scale)

    def scaled(self, scale: bool) -> Batch:
        """The same batch, with or without scaling to unit variance."""
        return self if scale == self.scale else replace(self, scale=scale)

    def each_resample(self) -> Iterator[Batch]:
        """One batch for each row of weights, for work that must copy X."""
        return (replace(self, weights=weights[None]) for weights in self.weights)

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """The numbers of subsets, resamples, samples and variables."""
        S, n, p = self.table.X.shape
        return S, len(self.weights), n, p

    @cached_property
    def sizes(self) -> Array:
        """The size of each training set."""
        return self.weights.sum(axis=-1, keepdims=True)

    @cached_property
    def left_out(self) -> tuple[Array, Array]:
        """The rows that each fit goes without, padded to one length, and which of them are real."""
        return padded_positions(self.weights[:, 0] == 0)

    @cached_property
    def has_no_copies(self) -> bool:
        """Whether every weight is 0 or 1, as in cross-validation."""
        return bool(((self.weights == 0) | (self.weights == 1)).all())

    @property
    def leaves_out_few(self) -> bool:
        """Whether a sum over a training set is best found as the total less the other rows."""
        positions, _ = self.left_out
        return (
            self.has_no_copies
            and positions.shape[1] < 0.6 * self.shape[2]
            and self.can_copy(positions)
        )

    def can_copy(self, positions: Array) -> bool:
        """Whether a copy of these rows fits in memory, or is no larger than the table itself."""
        S, _, n, p = self.shape
        return positions.size <= max(2 * BUDGET // (S * p), n + len(positions))

    @cached_property
    def is_unweighted(self) -> bool:
        """Whether this is one fit to which every sample counts once."""
        return len(self.weights) == 1 and bool((self.weights == 1).all())

    @property
    def predicts_all_left_out(self) -> bool:
        """False for the inner folds of a nested loop, in which the outer fold plays no part."""
        return np.array_equal(self.left_out[0], self.held_out)

    @cached_property
    def _shares(self) -> Array:
        return divide(self.weights, self.sizes)

    @cached_property
    def means(self) -> Array:
        """Each fit's mean, measured from the table's centre."""
        if self.is_unweighted:
            return np.zeros(self.table.centre.shape)
        return times(self._shares, self.table.X)

    @cached_property
    def variances(self) -> Array:
        """Each fit's variance of each column (over n), exactly 0 where the column is constant."""
        variances = self.table.variance
        if not self.is_unweighted:
            variances = times(self._shares, self.table.squares) - self.means**2
        return variances * self._varies(variances)

    @cached_property
    def scaling(self) -> Array:
        """What each column is multiplied by: 1, or with `scale` one over its standard deviation."""
        if not self.scale:
            return np.ones((1, 1, 1, self.shape[-1]))
        unbiased = self.sizes / np.where(self.sizes > 1, self.sizes - 1, self.sizes)
        return divide(1.0, np.sqrt(self.variances * unbiased))

    @cached_property
    def rounding(self) -> Array:
        """The norm of the rounding error in each fit's X. Nothing smaller is a component."""
        errors = self.table.rounding * self.scaling
        return np.sqrt(self.sizes * (errors @ errors.mT))

    def mean(self, F: Array) -> Array:
        """The training mean of each row of `F`, which has a column for each sample."""
        return F @ self._shares.mT

    def dot(self, F: Array, G: Array) -> Array:
        """F Gᵀ, summed over the training samples."""
        return F @ (self.weights * G).mT

    def centred(self, Y: Array) -> Array:
        """The (n, m) responses as rows, centred for each fit. A stack of them takes axis S."""
        first = Y[..., self.weights[:, 0].argmax(axis=1), :, None]
        F = Y.mT[..., None, :, :] - first  # leaves a constant response exactly zero
        return F - self.mean(F)

    def response_means(self, Y: Array) -> Array:
        """Each fit's mean responses, shaped to be added to (S, K, rows, stages, m) predictions."""
        return self.mean(Y.mT[..., None, :, :]).mT[..., None, :, :]

    def cross(self, F: Array) -> Array:
        """F X, summed over the training samples. The rows of `F` must be centred."""
        product = times(self.weights * F, self.table.X)
        return product * self.scaling if self.scale else product

    def scores(self, W: Array) -> Array:
        """W Xᵀ: every sample's score, held out or not, on each row of `W`."""
        T = times(W * self.scaling if self.scale else W, self.table.X.mT)
        T -= self.mean(T)
        return T

    @staticmethod
    def inner(A: Array, B: Array) -> Array:
        """A Bᵀ, for rows that run over the variables."""
        return A @ B.mT

    def in_variables(self, W: Array) -> Array:
        """Rows over the variables, as plain numbers. Only the stand-ins have work to do here."""
        return W

    def trusts(self, W: Array, T: Array) -> bool:
        """Whether these weights and scores are as accurate as the data allow."""
        return True

    def held_out_scores(self, W: Array) -> Array:
        """X Wᵀ for the rows that each fit is to predict."""
        if self.held_out.shape[1] * 20 >= W.shape[-2] * self.shape[2]:
            # Copying a row costs about 20 products, so it is cheaper to score them all.
            return self.at_held_out(Batch.scores(self, W))
        W = W * self.scaling if self.scale else W
        return self._held_out_X @ W.mT - self.means @ W.mT

    def at_held_out(self, T: Array) -> Array:
        """The columns of `T` that each fit is to predict, as rows."""
        return T.mT[:, np.arange(len(self.held_out))[:, None], self.held_out]

    def held_out_rows(self) -> Array:
        """The rows to predict, centred and scaled as their fit's training samples were."""
        rows = self._held_out_X - self.means
        return rows * self.scaling if self.scale else rows

    @cached_property
    def _held_out_X(self) -> Array:
        return self.table.rows(self.held_out)

    def rows(self) -> Array:
        """A copy of X for each fit, each row times the root of its weight. The costly way."""
        rows = self.table.X[:, None] - self.means
        if self.scale:
            rows *= self.scaling
        if not self.is_unweighted:
            rows *= np.sqrt(self.weights.mT)
        return rows

    def scatter(self) -> Array:
        """Xᵀ X for each fit."""
        scatter = self.table.scatter.copy() if self.is_unweighted else self._weighted_scatter()
        factors = self.scaling * self._varies(divide(diagonal(scatter), self.sizes))
        if not (factors == 1).all():
            scatter *= factors
            scatter *= factors.mT
        return scatter

    def _weighted_scatter(self) -> Array:
        if self.leaves_out_few:
            positions, real = self.left_out
            same = real.all() and self.predicts_all_left_out
            rows = self._held_out_X if same else self.table.rows(positions)
            rows[:, ~real] = 0
            scatter = rows.mT @ rows
            is_partition = (self.weights.sum(axis=0) == len(self.weights) - 1).all()
            total = scatter.sum(axis=1, keepdims=True) if is_partition else self.table.scatter
            np.subtract(total, scatter, out=scatter)
        else:
            copies = (self.table.X[:, v > 0] * np.sqrt(v[v > 0, None]) for v in self.weights[:, 0])
            scatter = np.stack([rows.mT @ rows for rows in copies], axis=1)
        scatter -= (self.sizes * self.means).mT * self.means
        return scatter

    def gram(self) -> Array:
        """X Xᵀ for each fit, each row of X times the root of its weight."""
        if self.scale:
            return np.concatenate([self._scaled_gram(k) for k in range(self.shape[1])], axis=1)
        to_mean = times(self._shares, self.table.gram[:, 0])
        to_mean -= self.mean(to_mean) / 2
        roots = np.sqrt(self.weights)
        gram = self.table.gram - to_mean
        gram -= to_mean.mT
        gram *= roots
        gram *= roots.mT
        return gram

    def _scaled_gram(self, k: int) -> Array:
        rows, roots = self.table.X - self.means[:, k], np.sqrt(self.weights[k])
        rows *= self.scaling[:, k]
        return (rows @ rows.mT * roots * roots.T)[:, None]

    def _varies(self, variances: Array) -> Array:
        lost_in_sums = 4 * self.shape[2] * EPS * (self.table.variance + self.means**2)
        return variances > lost_in_sums + self.table.rounding**2


def divide(numerator: Array | float, denominator: Array) -> Array:
    """A quotient that is 0 where the denominator is: an empty component contributes nothing."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


def diagonal(matrices: Array) -> Array:
    """The diagonal of each matrix, as a row that can be written to."""
    return np.einsum("...ii->...i", matrices)[..., None, :]


def times(rows: Array, X: Array) -> Array:
    """Multiply the rows of all K fits by the same X, in a single matrix product."""
    K, r, size = rows.shape[-3:]
    stacked = rows.reshape(1, -1, size) if len(X) == 1 else rows.reshape(-1, K * r, size)
    # So few rows are quicker one by one, which spares BLAS from rearranging X.
    product = stacked[:, :, None] @ X[:, None] if 1 < stacked.shape[1] < 5 else stacked @ X
    return product.reshape(-1, K, r, X.shape[-1])
