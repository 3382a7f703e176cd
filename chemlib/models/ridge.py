"""Two ways to the coefficients of ridge regression, and so of least squares."""

from typing import NamedTuple

import numpy as np

from chemlib._checks import Array

from .axes import WELL_CONDITIONED, principal_axes
from .batch import Batch, diagonal, divide
from .factors import cholesky, invert_triangles


class NormalEquations(NamedTuple):
    """XᵀX + λI for each fit or, for wide data, XXᵀ + λI."""

    root: Array  # its Cholesky factor
    used: Array  # False for the rows of constant columns, and of samples that are left out


def normal_equations(batch: Batch, penalty: float) -> NormalEquations | None:
    """The factorised equations, or None if solving them would lose digits."""
    _, _, n, p = batch.shape
    if p < n:
        system = batch.scatter()
    else:  # the direction that centring took away is filled in
        system, roots = batch.gram(), np.sqrt(batch.weights)
        system += (diagonal(system).mean(-1, keepdims=True) / batch.sizes * roots).mT @ roots
    entries = diagonal(system)
    used = entries > (0 if p < n else batch.rounding**2)
    entries += penalty + ~used
    root = cholesky(system, 1e3 * WELL_CONDITIONED * entries)
    return None if root is None else NormalEquations(root, used)


def ridge_coefficients(batch: Batch, F: Array, penalties: Array) -> Array:
    r"""Coefficients at each penalty, from one decomposition of X.

    .. math:: b = \sum_a \frac{s_a}{s_a^2 + \lambda} (u_a^\top y) \, v_a

    With no penalty this is least squares, or the shortest of its solutions if there are many.
    For a single penalty it is quicker to solve the normal equations.
    """
    if len(penalties) == 1 and (equations := normal_equations(batch, penalties[0])):
        return _solve(batch, F, equations)[:, :, None]
    s, V, FU = principal_axes(batch, F, min(batch.shape[2:]))
    shrinkage = divide(s, s**2 + penalties[:, None])
    return (FU[:, :, None] * shrinkage[..., None, :]) @ V[:, :, None]


def _solve(batch: Batch, F: Array, equations: NormalEquations) -> Array:
    _, _, n, p = batch.shape
    inverse, roots = invert_triangles(equations.root), np.sqrt(batch.weights)
    right = batch.cross(F) if p < n else F * roots
    solution = (right * equations.used) @ inverse.mT @ inverse
    if p < n:
        return solution
    dual = divide(solution, roots)
    return batch.cross(dual - batch.mean(dual))
