"""Draw the variables that each node of a random forest may try."""

import numpy as np

from chemlib._checks import Array

from .columns import Words
from .samples import Samples


class Hands:
    """A hand of m of the p variables for each node, dealt from shuffled packs."""

    def __init__(self, n_nodes: int, m: int, p: int, rng: np.random.Generator) -> None:
        self.m, self.p = m, p
        self._pack, self._hand = np.divmod(np.arange(n_nodes), p // m)
        self._packs = rng.permuted(np.tile(np.arange(p), (self._pack[-1] + 1, 1)), axis=1)

    def of(self, nodes: Array, later: Array | int = 0) -> Array:
        """The (m, nodes) variables of the `nodes`, or of `later` hands, which go round the pack."""
        cards = (self._hand.take(nodes) + later) * self.m + np.arange(self.m)[:, None]
        cards -= cards // self.p * self.p  # several times quicker than %
        return self._packs.take(self._pack.take(nodes) * self.p + cards)

    def change_constant(self, words: Words, samples: Samples) -> Array:
        """Change each hand until a variable in it varies. Returns whether any in the pack does."""
        differing = words.differing(samples.row, samples.edges)
        nodes = differing.nonzero()[0]
        while len(nodes):
            varies = (words.mask.take(self.of(nodes)) & differing.take(nodes)).any(axis=0)
            nodes = nodes.compress(~varies)
            self._hand[nodes] += 1
        return differing > 0
