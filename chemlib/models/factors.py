"""Factorise stacks of symmetric matrices, each by the routine that is quickest at its size.

numpy and SciPy may each bring their own BLAS, whose idle threads hold up the other's. So SciPy's
routines run here on one thread.
"""

from contextlib import suppress

import numpy as np
import scipy.linalg
from scipy.sparse.linalg import ArpackError, eigsh

from chemlib._checks import Array
from chemlib._work import one_thread

from .batch import diagonal


def cholesky(matrices: Array, smallest_pivots: Array | float = 0.0) -> Array | None:
    """L with L Lᵀ equal to each matrix; None if one is singular, or has a smaller squared pivot."""
    with suppress(np.linalg.LinAlgError):
        L = np.linalg.cholesky(matrices)
        return L if (diagonal(L) ** 2 >= smallest_pivots).all() else None
    return None


def invert_triangles(L: Array) -> Array:
    """The inverse of each lower triangle. `L` itself may be overwritten."""
    if L.shape[-1] < 10:  # numpy ignores the zeros, but loops more quickly over tiny matrices
        return np.linalg.inv(L)
    with one_thread():
        for one in np.ndindex(L.shape[:-2]):
            L[one] = scipy.linalg.lapack.dtrtri(L[one].T, overwrite_c=True)[0].T
    return L


def largest_eigenvalues(matrices: Array, count: int) -> tuple[Array, Array]:
    """Eigenvalues of symmetric matrices, largest first, as a row; and their vectors, as rows."""
    *stack, size, _ = matrices.shape
    if size < 50 or count > size // 4:
        values, vectors = np.linalg.eigh(matrices)
    else:
        with one_thread():
            pairs = [_few_eigenvalues(one, count) for one in matrices.reshape(-1, size, size)]
        values = np.reshape([pair[0] for pair in pairs], (*stack, count))
        vectors = np.reshape([pair[1] for pair in pairs], (*stack, size, count))
    return values[..., None, ::-1][..., :count], vectors.mT[..., ::-1, :][..., :count, :].copy()


def _few_eigenvalues(matrix: Array, count: int) -> tuple[Array, Array]:
    size, total = len(matrix), matrix.trace()
    if size >= 150 + 20 * count and total > 0:
        with suppress(ArpackError):
            # Lanczos iteration. Its test of convergence suits eigenvalues near 1.
            values, vectors = eigsh(unit := matrix / total, count, which="LA", rng=0)
            # It can miss a repeated eigenvalue, which would leave this difference indefinite.
            difference = (vectors * values) @ vectors.T - unit
            diagonal(difference)[:] += values[0]
            if cholesky(difference) is not None:
                return values * total, vectors
    return scipy.linalg.eigh(matrix, subset_by_index=(size - count, size - 1), check_finite=False)
