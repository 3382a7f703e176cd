"""Principal axes of every fit in a batch: the arithmetic behind PCA, PCR and ridge regression."""

import numpy as np

from chemlib._checks import Array

from .batch import Batch, divide
from .factors import largest_eigenvalues

# Cross-products square the condition number. Below this ratio of smallest to largest eigenvalue
# they would keep fewer than seven digits, so the slower route through X itself is taken.
WELL_CONDITIONED = 1e-9


def principal_axes(batch: Batch, F: Array, n_axes: int) -> tuple[Array, Array, Array]:
    """The leading terms of X = U diag(s) V, for each fit.

    Returns the singular values s (1, A), the axes V (A, p), and F U (m, A), the centred responses
    `F` on the left singular vectors. An axis beyond the rank of X has s = 0 and V = 0.
    """
    s, V, FU = _from_cross_products(batch, F, n_axes) or _from_rows(batch, F, n_axes)
    real = s > batch.rounding
    missing = [(0, 0)] * 3 + [(0, n_axes - s.shape[-1])]
    if n_axes > s.shape[-1]:
        s, V, FU, real = (np.pad(part, missing) for part in (s, V.mT, FU, real))
        V = V.mT
    return (s, V, FU) if real.all() else (s * real, V * real.mT, FU * real)


def left_axes(batch: Batch) -> tuple[Array, Array]:
    """Every singular value s (1, A) of an unweighted fit, and its left vector (A, n)."""
    _, _, n, p = batch.shape
    if p >= n and (found := _eigenvectors(batch, n)):
        return found[0], found[1] - batch.mean(found[1])
    s, V, _ = principal_axes(batch, np.zeros((1, 1, n)), max(1, min(n - 1, p)))
    return s, divide(batch.scores(V), s.mT)


def _eigenvectors(batch: Batch, n_axes: int) -> tuple[Array, Array] | None:
    """s, and V or U, from the smaller of the two cross-products; None if that would lose digits."""
    _, _, n, p = batch.shape
    most = np.minimum(np.count_nonzero(batch.weights, axis=-1, keepdims=True) - 1, p)
    n_axes = max(1, min(n_axes, int(most.max())))
    eigenvalues, vectors = largest_eigenvalues(batch.scatter() if p < n else batch.gram(), n_axes)
    expected = np.arange(n_axes) < most
    if (expected & (eigenvalues <= WELL_CONDITIONED * eigenvalues[..., :1])).any():
        return None
    return np.sqrt(eigenvalues * expected), vectors


def _from_cross_products(batch: Batch, F: Array, n_axes: int) -> tuple[Array, Array, Array] | None:
    if not (found := _eigenvectors(batch, n_axes)):
        return None
    (s, vectors), (_, _, n, p) = found, batch.shape
    if p < n:
        return s, vectors, divide(batch.cross(F) @ vectors.mT, s)
    U = divide(vectors, np.sqrt(batch.weights))
    return s, batch.cross(divide(U - batch.mean(U), s.mT)), batch.dot(F, U)


def _from_rows(batch: Batch, F: Array, n_axes: int) -> tuple[Array, Array, Array]:
    fits = []
    for k, one in enumerate(batch.each_resample()):
        U, s, V = np.linalg.svd(one.rows(), full_matrices=False)
        FU = (F[k] * np.sqrt(one.weights)) @ U[..., :n_axes]
        fits.append((s[..., None, :n_axes], V[..., :n_axes, :], FU))
    s, V, FU = (np.concatenate(parts, axis=1) for parts in zip(*fits, strict=True))
    return s, V, FU


def signs(V: Array) -> Array:
    """The sign of the largest entry in each row. Axes are multiplied by it to be repeatable."""
    rows = V.reshape(-1, V.shape[-1])
    largest = rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)]
    return np.sign(largest).reshape(*V.shape[:-1], 1)
