"""The search behind stepwise selection and interval PLS: one best move at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from chemlib._checks import Array
from chemlib._work import pieces

from .scoring import SubsetScorer

MOVES_AT_ONCE = 500


class Move(NamedTuple):
    """One item added or dropped, the mask of the items in use afterwards, and its score."""

    item: int
    added: bool
    chosen: Array
    score: float


def greedy_search(
    scores_after: Callable[[Array, Array], Array],
    chosen: Array,
    score: float,
    direction: str,
    sizes: range,
    patient: bool = False,
) -> Iterator[Move]:
    """Keep making the move that scores lowest, until none improves on the `score` so far.

    `scores_after(chosen, items)` scores the result of adding, or dropping, each of `items`. While
    the size is outside `sizes`, or if `patient`, the best move is made even if it is for the worse.
    """
    while True:
        size = np.count_nonzero(chosen)
        may_add = direction != "backward" and size < sizes[-1]
        may_drop = direction != "forward" and size > sizes[0]
        items = np.flatnonzero(np.where(chosen, may_drop, may_add))
        if not len(items):
            return
        scores = scores_after(chosen, items)
        improves = scores.min() < score - 1e-9 * abs(scores.min())
        if scores.min() == np.inf or not (improves or patient or size not in sizes):
            return
        item, score, chosen = items[scores.argmin()], scores.min(), chosen.copy()
        chosen[item] = not chosen[item]
        yield Move(int(item), bool(chosen[item]), chosen, float(score))


def errors_after(scorer: SubsetScorer, item_of: Array, chosen: Array, items: Array) -> Array:
    """Cross-validate each move, where `item_of` says which item each variable belongs to."""
    if len(items) <= MOVES_AT_ONCE:
        parts = (items[piece, None] for piece in pieces(len(items), len(item_of)))
        return np.concatenate([scorer(chosen[item_of] ^ (item_of == part)) for part in parts])
    errors = []  # a mask over all the variables for each of them would take a time that grows as p²
    for part in np.split(items, range(MOVES_AT_ONCE, len(items), MOVES_AT_ONCE)):
        columns = chosen[item_of] | np.isin(item_of, part)
        errors.append(errors_after(scorer.within(columns), item_of[columns], chosen, part))
    return np.concatenate(errors)
