"""Exact solutions of the lasso and the elastic net, by following them as the penalty changes.

At the optimum, the correlation c = Xᵀ(y − Xb) of every variable in use is λ₂b ± λ₁, with the sign
of its coefficient, and that of every other lies between ±λ₁. While the set in use stays the same, b
moves along a straight line as λ₁ changes. So it is enough to find where the set changes.

The paths of all the fits in a batch are followed in step: every array has a row for each fit.
"""

from collections.abc import Iterator

import numpy as np

from chemlib._checks import Array

from .active_set import ActiveSet
from .batch import divide

Bend = tuple[Array, Array, Array]  # the penalty, the coefficients in use, and their variables


def follow(active: ActiveSet, c: Array, penalty: Array, stop: Array) -> Iterator[Array]:
    """Lower λ₁ from `penalty` to `stop`, keeping `active.b` optimal. Yields λ₁ at each bend.

    `active` and `c` change in place.
    """
    limit = stop + 1e-14 * penalty  # to pass `stop` by less is rounding error
    for _ in range(100 + 50 * c.shape[1]):
        b, signs = active.b, active.signs
        direction = active.solve(c[active.fits, active.members] - active.ridge * b - stop * signs)
        slope = active.effect_on_correlations(direction)
        aim = c - slope  # where c would be at `stop`, if the path had no more bends
        side = np.sign(aim)

        # An unused variable's c must stay within ±λ₁, and a used one's b on its own side of zero.
        room = np.concatenate([penalty - side * c, signs * b], axis=1)
        overshoot = [(abs(aim) - limit) * active.free, -signs * (b + direction)]
        haste = np.concatenate(overshoot, axis=1) / np.maximum(room, 1e-150)
        step = 1 / (1 + haste.max(axis=1, keepdims=True, initial=0))  # a share of the way to `stop`
        # Of events that tie but for rounding, as those of identical columns do, take the leftmost.
        first = (haste > np.maximum(1 / (step + 1e-13) - 1, 0)).argmax(axis=1, keepdims=True)

        b += step * direction
        c -= step * slope
        penalty, turns = stop + (1 - step) * (penalty - stop), step < 1
        active.turn(turns, first, side)
        yield penalty
        if not np.count_nonzero(turns):
            return
    raise RuntimeError("The lasso path is going round in circles. Are there duplicate columns?")


def elastic_net_path(
    active: ActiveSet, Xy: Array, l1: Array, l2: Array
) -> Iterator[tuple[Array, ...]]:
    """Minimise ½‖y − Xb‖² + λ₁‖b‖₁ + ½λ₂‖b‖² at each fit's (row's) pairs of penalties.

    Yields terms that add up to the coefficients: their fits, penalties, variables and values.
    """
    c, order = Xy.copy(), (-l1[0]).argsort()
    penalty = start = np.maximum(abs(Xy).max(axis=1), l1.max(axis=1))[:, None]
    # The lasso passes all its penalties in one run. The elastic net must stop to change λ₂.
    for run in order[:, None] if l2.any() else [order]:
        if active.ridge.any() and not l2[:, run[0]].any():  # without λ₂, these may be too many
            active, c, penalty = ActiveSet(active.products), Xy.copy(), start
        active.refactor(l2[:, run[:1]])
        bends: list[Bend] = [(penalty, active.b.copy(), active.members.copy())]
        for reached in follow(active, c, penalty, l1[:, run[-1:]]):
            bends.append((reached, active.b.copy(), active.members.copy()))
        for b, members in _either_side(bends, l1[:, run]):
            fits, stages, _ = used = b.nonzero()
            yield fits, run[stages], members[used], b[used]
        penalty = reached


def _either_side(bends: list[Bend], stops: Array) -> list[tuple[Array, Array]]:
    """The bends before and after each of `stops`, as coefficients that add up to those there."""
    if stops.shape[1] == 1:
        return [(bends[-1][1][:, None], bends[-1][2][:, None])]
    penalties = np.concatenate([bend[0] for bend in bends], axis=1)
    b = np.zeros((len(bends), *bends[-1][1].shape))
    members = np.zeros(b.shape, int)
    for k, (_, values, whose) in enumerate(bends):
        b[k, :, : whose.shape[1]], members[k, :, : whose.shape[1]] = values, whose
    fits = np.arange(len(stops))[:, None]
    before = np.count_nonzero(penalties[:, None, 1:] > stops[..., None], axis=2)
    high, low = penalties[fits, before], penalties[fits, before + 1]
    share = divide(stops - low, high - low)[..., None]
    ends = (before, share), (before + 1, 1 - share)
    return [(weight * b[k, fits], members[k, fits]) for k, weight in ends]
