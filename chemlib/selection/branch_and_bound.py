"""The best subset of each size, by branch and bound.

Dropping a variable can only raise the residual sum of squares. So if a set of variables already
fits worse than the best known subset of some size, none of its own subsets of that size can win.
"""

from typing import NamedTuple

import numpy as np

from chemlib._checks import Array

from .partial import triangular_factor

AT_ONCE = 500  # nodes that one step takes on: few enough to stay in the cache


class Nodes(NamedTuple):
    """Sets of variables that each have f free ones, which their descendants may drop."""

    members: Array  # (N,) with a bit for each variable
    free: Array  # (N, f) the bit of each free variable
    rss: Array  # (N,)
    factor: Array  # (N, f, p) rows whose inner products are the free part of (XᵀX)⁻¹


class Records:
    """The lowest residual sum of squares yet found for each size, and the subset that gave it."""

    def __init__(self, p: int, sizes: range) -> None:
        self.members = np.zeros(p + 1, np.int64)
        self.rss = np.where(np.isin(np.arange(p + 1), sizes), np.inf, -np.inf)  # −∞: not wanted

    def offer(self, members: Array, rss: Array) -> None:
        sizes = np.bitwise_count(members)
        better = np.flatnonzero(rss < self.rss[sizes])
        better = better[(-rss[better]).argsort()]  # so that the best of each size is written last
        for size, row in dict(zip(sizes[better].tolist(), better.tolist(), strict=True)).items():
            self.rss[size], self.members[size] = rss[row], members[row]


def branch_and_bound(X: Array, y: Array, records: Records) -> None:
    """Improve `records` until they are certain. The columns of `X` and `y` have length 1."""
    p = X.shape[1]
    # A trace of ridge keeps collinear columns invertible, and is lost in rounding otherwise.
    R = triangular_factor(np.block([[X, y[:, None]], [1e-8 * np.eye(p), np.zeros((p, 1))]]))
    bits, z = 1 << np.arange(p, dtype=np.int64), R[:p, p]
    root = Nodes(bits.sum()[None], bits[None], R[p, p:] ** 2, np.linalg.inv(R[:p, :p])[None])
    records.offer(root.members, root.rss)
    first_records(X, y, records)
    waiting: list[list[Nodes]] = [[] for _ in range(p)] + [[root]]  # by number of free variables
    while any(waiting):
        # Wide steps are quick, so work down from the top; but never let a lower level pile up.
        counts = [sum(len(nodes.rss) for nodes in level) for level in waiting]
        crowded = [f for f, count in enumerate(counts) if count >= AT_ONCE]
        f = crowded[0] if crowded else max(f for f, count in enumerate(counts) if count)
        level = Nodes(*map(np.concatenate, zip(*waiting[f], strict=True)))
        waiting[f] = [Nodes(*(part[AT_ONCE:] for part in level))] if counts[f] > AT_ONCE else []
        for children in branch(Nodes(*(part[:AT_ONCE] for part in level)), z, records):
            waiting[children.free.shape[1]].append(children)


def first_records(X: Array, y: Array, records: Records) -> None:
    """Offer the subsets of forward selection from every start, since good records prune more."""
    p = X.shape[1]
    R = triangular_factor(np.column_stack([X, y]))
    E, each = np.tile(R.T, (p, 1, 1)), np.arange(p)  # what is left of each column, from each start
    taken, choice = np.zeros((p, p), bool), each
    for _ in range(p):
        taken[each, choice] = True
        u = E[each, choice][:, None]
        E -= E @ u.mT / np.maximum(u @ u.mT, 1e-14) * u
        squares = np.vecdot(E, E)
        records.offer(taken @ (1 << each.astype(np.int64)), squares[:, p])
        gains = (E[:, :p] @ E[:, p, :, None])[..., 0] ** 2 / np.maximum(squares[:, :p], 1e-14)
        choice = np.where(taken, -1, gains).argmax(axis=1)


def branch(nodes: Nodes, z: Array, records: Records) -> list[Nodes]:
    """Drop each free variable in turn, and keep the children that could still set a record.

    The free variables are ranked by what dropping them costs. Child i drops the i-th, keeps those
    before it for good, and leaves those after it free: so the largest branch is the worst one.
    """
    f, each = nodes.free.shape[1], np.arange(len(nodes.rss))[:, None]
    b, inverse = nodes.factor @ z, nodes.factor @ nodes.factor.mT
    diagonal = np.einsum("njj->nj", inverse)
    rank = (-(b**2) / diagonal).argsort(axis=1)
    b, diagonal, free = b[each, rank], diagonal[each, rank], nodes.free[each, rank]
    members, rss = nodes.members[:, None] - free, nodes.rss[:, None] + b**2 / diagonal
    records.offer(members.ravel(), rss.ravel())

    # to_beat[:, d] is the record for the size reached by dropping d + 1 more from a child.
    to_beat = records.rss[np.bitwise_count(nodes.members)[:, None] - 2 - np.arange(f - 1)]
    hopeful = rss[:, :-1] < np.maximum.accumulate(to_beat, axis=1)[:, ::-1]
    children = []
    for i in np.flatnonzero(hopeful.any(axis=0)):
        rows = np.flatnonzero(hopeful[:, i])
        shared = inverse[rows[:, None], rank[rows, i, None], rank[rows, i + 1 :]]
        slopes = shared / diagonal[rows, i, None]
        # Dropping d variables costs at least as much as the d-th cheapest does alone.
        variances = (1 + 1e-9) * diagonal[rows, i + 1 :] - slopes * shared
        costs = np.sort((b[rows, i + 1 :] - slopes * b[rows, i, None]) ** 2 / variances, axis=1)
        alive = (rss[rows, i, None] + costs < to_beat[rows, : f - 1 - i]).any(axis=1)
        if len(rows := rows[alive]):
            factor = nodes.factor[rows[:, None], rank[rows, i + 1 :]]
            factor -= slopes[alive, :, None] * nodes.factor[rows, rank[rows, i], None]
            children.append(Nodes(members[rows, i], free[rows, i + 1 :], rss[rows, i], factor))
    return children
