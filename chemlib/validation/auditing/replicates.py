"""Find rows that look like repeated measurements of one sample."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from chemlib._checks import Array
from chemlib.models.nearest import neighbours_and_distances

LARGEST_SET = 10
BY_CHANCE = 0.003  # how often scattered points may pass for replicates


def probable_replicates(Z: Array, y: Array | None) -> Array:
    """A label for each of the distinct, centred rows of `Z`, shared by those that belong together.

    Rows belong together if they are far closer to each other than to any other row, or if they are
    each other's nearest and have the very same numeric response `y`.
    """
    n = len(Z)
    if n < 12:
        return np.arange(n)
    nearest, distances = (
        part[:, 1:] for part in neighbours_and_distances(Z, Z, min(21, 2 * n // 3))
    )
    linked = _before_a_gap(np.maximum(distances, 1e-300))
    if y is not None:
        linked |= _same_response(nearest, y)
    rows = np.broadcast_to(np.arange(n)[:, None], nearest.shape)
    links = coo_array((linked[linked], (rows[linked], nearest[linked])), shape=(n, n))
    return connected_components(links.multiply(links.T), directed=False)[1]


def _before_a_gap(distances: Array) -> Array:
    """Mark each row's neighbours up to the first jump in distance that chance cannot explain."""
    k = distances.shape[1]
    # Among scattered points in d dimensions, the j-th distance is less than the next over t with
    # probability t^(−d j). The farther neighbours, which are no replicates, tell us d.
    growth = np.median(np.log(distances[:, -1] / distances[:, k // 2 - 1])) / np.log(k / (k // 2))
    ranks = np.arange(1, min(LARGEST_SET, k // 2 + 1))
    ratios = distances[:, ranks - 1] / distances[:, ranks]
    chances = ratios ** (ranks / np.clip(growth, 1e-3, 1))
    # A jump that most rows have at the same rank is a design, and then a smaller one will do.
    is_design = np.median(chances, axis=0) < 0.08
    gaps = np.where(is_design, chances < 0.25, (chances < BY_CHANCE) & (ratios < 0.5))
    return np.arange(k) < np.where(gaps.any(axis=1), gaps.argmax(axis=1) + 1, 0)[:, None]


def _same_response(nearest: Array, y: Array) -> Array:
    """Mark the run of nearest neighbours that share a row's response, if such runs are the rule."""
    same = (y[nearest] == y[:, None]).all(axis=-1)
    run = np.logical_and.accumulate(same, axis=1)
    # A response with few levels, or a coarse one, is shared by the farther neighbours too.
    sharing = np.unique(y, axis=0, return_counts=True)[1]
    telling = run[:, 0].mean() > 0.3 + 3 * same[:, same.shape[1] // 2 :].mean()
    return run & (telling and np.median(sharing) <= LARGEST_SET)
