from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from adversaries._parts import deal, labelled_rows
from arena import CompiledAdversary, CompiledView, Game, compiled
from arena.base.arrays import Ints


@compiled
class State(NamedTuple):
    labels: Ints
    order: Ints
    shuffle: bool
    rng: np.random.Generator

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        order, place = self.order, view.t % len(self.order)
        if self.shuffle:
            deal(self.rng, place, order)
        return order[place], self.labels[order[place]]


@dataclass(eq=False)
class Replay(CompiledAdversary[Game, State]):
    """Plays the rows of a data set, pass after pass, reshuffled on each.

    The rows of X, dense or sparse, are played as they are, so they must lie in the game's ball. Labels y in
    0…K − 1 are the classes, labels in 1…K move down by one, and any others, such as names, are numbered
    in sorted order.

    >>> import arena
    >>> rows = Replay([[1, 0], [0, 1]], ["dog", "cat"], shuffle=False)
    >>> arena.play("banditron", rows, arena.Game(2, 2, 5), record=True).transcript.labels
    array([1, 0, 1, 0, 1])
    """

    X: ArrayLike = field(repr=False)
    y: ArrayLike = field(repr=False)
    shuffle: bool = True

    sight = "none"

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        self.rows, labels = labelled_rows(self.X, self.y, game)
        return State(labels, np.arange(len(labels)), bool(self.shuffle), rng)
