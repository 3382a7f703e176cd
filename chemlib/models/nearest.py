"""The search for nearest neighbours, by matrix products."""

import numpy as np

from chemlib._checks import Array
from chemlib._work import CACHE, pieces

from .batch import Batch

SINGLE_EPS = float(np.finfo(np.float32).eps)


def nearest(queries: Array, X: Array, k: int) -> Array:
    """For each query, the positions of the `k` closest rows of the centred `X`, closest first."""
    return _search(
        queries, X, _halves(np.einsum("np,np->n", X, X)[None]), np.zeros(len(queries), int), k
    )


def neighbours_and_distances(queries: Array, X: Array, k: int) -> tuple[Array, Array]:
    """The `nearest` rows, and the distances to them."""
    found, squares = nearest(queries, X, k), np.empty((len(queries), k))
    for piece in pieces(len(queries), k * X.shape[1], CACHE):
        differences = X[found[piece]] - queries[piece, None]
        squares[piece] = np.vecdot(differences, differences)
    return found, np.sqrt(squares)


def nearest_in_training(batch: Batch, k: int) -> Array:
    """For each held-out row, the `k` closest in its fit's training set: (S, K, rows, k)."""
    (S, K, _, p), X = batch.shape, batch.table.X
    queries = batch.table.rows(batch.held_out)
    if batch.scale:  # only the queries need it, twice over, so X is still shared
        queries *= batch.scaling**2
        lengths = batch.scaling[:, :, 0] ** 2 @ batch.table.squares.mT
    else:
        lengths = np.einsum("snp,snp->sn", X, X)[:, None]
    halves = np.where(batch.weights[:, 0] > 0, _halves(lengths), np.inf)
    fits = np.repeat(np.arange(K), batch.held_out.shape[1])
    return _search(queries.reshape(S, -1, p), X, halves, fits, k).reshape(S, K, -1, k)


def _halves(lengths: Array) -> Array:
    """Half of each squared length, with a tilt that settles ties in favour of the earlier row."""
    just_above_rounding = 1e-14 * np.median(lengths, axis=-1, keepdims=True)
    return (lengths + just_above_rounding * np.arange(lengths.shape[-1])) / 2


def _search(queries: Array, X: Array, halves: Array, fits: Array, k: int) -> Array:
    """Search large data in single precision, and again in double wherever that leaves any doubt."""
    n, p = X.shape[-2:]
    if len(fits) < 100 or n < 10 * p or n < 1000 or k > 10:
        return _closest(queries, X, halves, fits, k)[0]
    unit = np.abs(X).max() or 1.0
    with np.errstate(all="ignore"):  # whatever overflows is in doubt
        pairs = (queries, unit), (X, unit), (halves, unit**2)
        rough_queries, rough_X, rough_halves = ((a / u).astype(np.float32) for a, u in pairs)
        found, closeness = _closest(rough_queries, rough_X, rough_halves, fits, k + 1)
        lengths = [np.linalg.norm(a, axis=-1) for a in (rough_queries, rough_X)]
        largest = lengths[0][..., None] * lengths[1].max()  # that any q·x can be
        rounding = SINGLE_EPS * (
            (p + 6) * largest + 4 * np.abs(closeness).max(axis=-1, keepdims=True)
        )
        clear = -np.diff(closeness) > rounding + 1e-30
    again = ~clear.reshape(-1, len(fits), k).all(axis=(0, 2))
    found[..., again, :k] = _closest(queries[..., again, :], X, halves, fits[again], k)[0]
    return found[..., :k]


def _closest(queries: Array, X: Array, halves: Array, fits: Array, k: int) -> tuple[Array, Array]:
    """The `k` rows with the largest q·x − |x|²/2, which falls as |q − x| grows; and those values.

    Each query uses the row of `halves` that belongs to its fit.
    """
    found = np.empty((*queries.shape[:-1], k), int)
    values = np.empty(found.shape, X.dtype)
    for piece in pieces(len(fits), 4 * X.size // X.shape[-1]):
        closeness = queries[..., piece, :] @ X.mT
        own = fits[piece]
        closeness -= halves[..., own[:1] if own[0] == own[-1] else own, :]
        found[..., piece, :], values[..., piece, :] = _largest(closeness, k)
    return found, values


def _largest(table: Array, k: int) -> tuple[Array, Array]:
    """The columns of the `k` largest values in each row, and those values. Spoils `table`."""
    if k > 25:
        order = (-table).argsort(axis=-1)[..., :k]
        return order, np.take_along_axis(table, order, axis=-1)
    flat, shape = table.reshape(-1, table.shape[-1]), (*table.shape[:-1], k)
    rows, found, values = np.arange(len(flat)), [], []
    for _ in range(k):  # for a few, this is much quicker than sorting
        found.append(flat.argmax(axis=1))
        values.append(flat[rows, found[-1]])
        flat[rows, found[-1]] = -np.inf
    return np.column_stack(found).reshape(shape), np.column_stack(values).reshape(shape)
