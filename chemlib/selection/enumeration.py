"""The best small subsets of many variables, by trying them all.

With more variables than samples every large set fits exactly, so no bound can rule anything out.
"""

from math import comb

import numpy as np

from chemlib._checks import Array
from chemlib._work import pieces

COLLINEAR = 1e-12


def enumeration_cost(p: int, max_size: int) -> int:
    """The work in trying every subset, in units of one subset. Each call costs about 3,000."""
    return sum(comb(p, k) + 3000 * comb(p, k - 2) for k in range(2, max_size + 1))


def enumerate_subsets(X: Array, y: Array, max_size: int) -> dict[int, tuple[int, ...]]:
    """The best columns for each size. The columns of `X` and `y` have length 1."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {}

    def offer(rss: float, subset: tuple[int, ...]) -> None:
        if rss < best.get(len(subset), (np.inf,))[0]:
            best[len(subset)] = rss, subset

    def extend(taken: tuple[int, ...], first: int, E: Array, f: Array) -> None:
        """Try one and two more of the columns from `first` on; E and f are what `taken` leaves."""
        lengths = np.einsum("ij,ij->j", E, E)
        U = E / np.sqrt(np.where(lengths > COLLINEAR, lengths, np.inf))
        r, rss = f @ U, f @ f
        offer(rss - (r**2).max(), (*taken, first + int((r**2).argmax())))
        if len(taken) + 2 > max_size:
            return
        for rows in pieces(len(r) - 1, 8 * len(r)):
            later = slice(rows.start + 1, None)
            cosines = U[:, rows].T @ U[:, later]
            gains = np.square(r[later] - cosines * r[rows, None])
            gains /= np.maximum(1 - np.square(cosines, out=cosines), COLLINEAR, out=cosines)
            gains += r[rows, None] ** 2
            gains[np.tril_indices(len(gains), -1)] = -1  # each pair once
            i, j = divmod(int(gains.argmax()), gains.shape[1])
            pair = first + rows.start + i, first + later.start + j
            offer(rss - gains[i, j], (*taken, *pair))
        for j in range(len(r) - 2 if len(taken) + 2 < max_size else 0):
            u, rest = U[:, j], E[:, j + 1 :]
            extend((*taken, first + j), first + j + 1, rest - np.outer(u, u @ rest), f - r[j] * u)

    extend((), 0, X, y)
    return {size: subset for size, (_, subset) in best.items()}
