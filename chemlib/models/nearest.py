"""The search for nearest neighbours, by matrix products."""

from collections.abc import Callable

import numpy as np

from chemlib._checks import Array
from chemlib._work import BUDGET, CACHE, pieces

from .batch import Batch


def nearest(queries: Array, X: Array, k: int) -> Array:
    """For each query, the positions of the `k` closest rows of the centred `X`, closest first."""
    halves = _halves(np.einsum("np,np->n", X, X)[None])
    return _search(queries, X, halves, np.zeros(len(queries), int), k)


def neighbours_and_distances(queries: Array, X: Array, k: int) -> tuple[Array, Array]:
    """The `nearest` rows, and the distances to them."""
    found, squares = nearest(queries, X, k), np.empty((len(queries), k))
    for piece in pieces(len(queries), k * X.shape[1], CACHE):
        differences = X[found[piece]] - queries[piece, None]
        squares[piece] = np.vecdot(differences, differences)
    return found, np.sqrt(squares)


def nearest_in_training(batch: Batch, k: int) -> Array:
    """For each held-out row, the `k` closest in its fit's training set: (S, K, rows, k)."""
    (S, K, n, p), table = batch.shape, batch.table
    if batch.scale:
        lengths = batch.scaling[:, :, 0] ** 2 @ table.squares.mT
    else:
        lengths = np.einsum("snp,snp->sn", table.X, table.X)[:, None]
    halves = np.where(batch.weights[:, 0] > 0, _halves(lengths), np.inf)
    rows, fits = batch.held_out.ravel(), np.arange(K).repeat(batch.held_out.shape[1])

    # XXᵀ serves every fit, and costs half as much as asking about each row once.
    most_are_asked = 2 * len(rows) * batch.n_fits > n * K
    if most_are_asked and not (batch.scale or _is_tall(n, p)) and p > 20 and S * n * n <= BUDGET:
        found, _ = _closest(lambda piece: table.gram[:, 0].take(rows[piece], 1), halves, fits, k)
    else:
        queries = table.rows(batch.held_out)
        if batch.scale:  # only the queries need it, twice over, so X is still shared
            queries *= batch.scaling**2
        found = _search(queries.reshape(S, -1, p), table.X, halves, fits, k)
    return found.reshape(S, K, -1, k)


def _is_tall(n: int, p: int) -> bool:
    return n >= max(1000, 10 * p)


def _halves(lengths: Array) -> Array:
    """Half of each squared length, with a tilt that settles ties in favour of the earlier row."""
    just_above_rounding = 1e-14 * np.median(lengths, axis=-1, keepdims=True)
    return (lengths + just_above_rounding * np.arange(lengths.shape[-1])) / 2


def _search(queries: Array, X: Array, halves: Array, fits: Array, k: int) -> Array:
    """Search tall data in single precision, and again in double wherever that leaves any doubt."""
    n, p = X.shape[-2:]
    if len(fits) < 100 or k > 10 or not _is_tall(n, p):
        return _closest(_products(queries, X), halves, fits, k)[0]
    found, in_doubt = _in_single_precision(queries, X, halves, fits, k)
    again = in_doubt.reshape(-1, len(fits)).any(axis=0)
    exact = _products(queries[..., again, :], X)
    found[..., again, :] = _closest(exact, halves, fits[again], k)[0]
    return found


def _in_single_precision(
    queries: Array, X: Array, halves: Array, fits: Array, k: int
) -> tuple[Array, Array]:
    """The nearest rows, and for each query whether rounding could have changed them."""
    unit, single = np.abs(X).max() or 1.0, np.finfo(np.float32)
    with np.errstate(all="ignore"):  # whatever overflows is in doubt
        rough = [(rows / unit).astype(np.float32) for rows in (queries, X)]
        rough_halves = (halves / unit**2).astype(np.float32)
        found, closeness = _closest(_products(*rough), rough_halves, fits, k + 1)
        query_lengths, lengths = (np.linalg.norm(rows, axis=-1) for rows in rough)
        # Each of the p products, and a few other steps, rounds a number no larger than this.
        largest = query_lengths * lengths.max() + np.abs(closeness).max(axis=-1)
        error = (X.shape[-1] + 6) * (single.eps * largest + single.tiny)
        return found[..., :k], ~(-np.diff(closeness) > error[..., None]).all(axis=-1)


def _products(queries: Array, X: Array) -> Callable[[slice], Array]:
    return lambda piece: queries[..., piece, :] @ X.mT


def _closest(
    products: Callable[[slice], Array], halves: Array, fits: Array, k: int
) -> tuple[Array, Array]:
    """The `k` rows with the largest q·x − |x|²/2, which falls as |q − x| grows; and those values.

    `products` gives q·x for some of the queries. Each uses the row of `halves` of its own fit.
    """
    found = np.empty((*halves.shape[:-2], len(fits), k), int)
    values = np.empty(found.shape, halves.dtype)
    for piece in pieces(len(fits), 4 * halves[..., 0, :].size):
        closeness, own = products(piece), fits[piece]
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
