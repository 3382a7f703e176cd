"""What adding or dropping one variable does to a least squares fit, for all variables at once."""

import numpy as np
from scipy.linalg import solve_triangular

from chemlib._checks import Array
from chemlib.models.batch import Batch, divide
from chemlib.models.table import Table
from chemlib.resampling.data import Data

COLLINEAR = 1e-14  # a variable with less than this share of its variance unexplained adds nothing


def unit_columns(X: Array) -> Array:
    """Centre each column and give it length 1. A constant column becomes zeros."""
    return Batch.of_one(X, scale=True).rows()[0, 0] / np.sqrt(len(X) - 1)


def squares_along(X: Array, T: Array) -> tuple[Array, Array]:
    """Each column's sum of squares about its mean, and the part along each centred row of `T`."""
    products = np.vstack([np.ones(len(X)), T]) @ X
    raw = np.einsum("ij,ij->j", X, X)
    total, products = raw - products[0] ** 2 / len(X), products[1:]
    # Only a column whose mean dwarfs its spread loses digits that way, and needs a centred copy.
    if (unsafe := total < 1e-6 * raw).any():
        table = Table.of(X[:, unsafe])
        total[unsafe], products[:, unsafe] = len(X) * table.variance.ravel(), T @ table.X[0]
    return total, divide(products**2, np.vecdot(T, T)[:, None])


def triangular_factor(X: Array) -> Array:
    """R in X = QR: at most p rows that have the same inner products as the n of `X`."""
    return np.asarray(np.linalg.qr(X, mode="r"))


def whitened_response(data: Data) -> Array:
    """An orthonormal basis of the centred response: one column, or for G classes G − 1."""
    U, s, _ = np.linalg.svd(unit_columns(data.Y), full_matrices=False)
    if not s[0]:
        raise ValueError("y is constant, or has only one class, so no variable can explain it.")
    return U[:, s > 1e-10]


def wilks_after(X: Array, Y: Array, chosen: Array) -> tuple[float, Array]:
    """Wilks' Λ of the `chosen` variables, and what it becomes when each one is added or dropped.

    Λ is the determinant of the residual sums of squares and products, over that of the total ones.
    For one response it is RSS / TSS. Adding a variable that the others explain gives infinity.
    """
    Q, R = np.linalg.qr(X[:, chosen])
    E, F = X - Q @ (Q.T @ X), Y - Q @ (Q.T @ Y)
    residual = F.T @ F + COLLINEAR * np.eye(Y.shape[1])  # an exact fit is not improved by rounding

    # z holds the responses' parts along the direction that only variable j provides.
    lengths, z = (E**2).sum(axis=0), E.T @ F
    if chosen.any():
        inverse = solve_triangular(R, np.eye(len(R)))
        lengths[chosen], z[chosen] = (inverse**2).sum(axis=1), inverse @ (Q.T @ Y)
    useful = lengths > COLLINEAR
    share = (z * np.linalg.solve(residual, z.T).T).sum(axis=1) / np.where(useful, lengths, 1)
    ratios = np.where(chosen, 1 + share, np.maximum(1 - share, COLLINEAR))
    wilks = float(np.linalg.det(residual))
    return wilks, np.where(useful, wilks * ratios, np.inf)


def information(criterion: str, n: int, log_rss: Array | float, n_parameters: Array | int) -> Array:
    """AIC or BIC of a least squares fit, as R's ``extractAIC`` counts them."""
    return n * (log_rss - np.log(n)) + (2 if criterion == "aic" else np.log(n)) * n_parameters
