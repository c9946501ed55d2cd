from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from adversaries._parts import random_below
from arena import ArenaError, CompiledAdversary, Game, compiled
from arena.arrays import Ints, as_finite
from arena.labels import to_classes


@compiled
class State(NamedTuple):
    labels: Ints
    order: Ints
    shuffle: bool
    rng: np.random.Generator

    def choose_row(self, view: Any) -> tuple[int, int]:
        order, place = self.order, view.t % len(self.order)
        if self.shuffle:  # Fisher and Yates, a step a round
            other = place + random_below(self.rng, len(order) - place)
            order[place], order[other] = order[other], order[place]
        return order[place], self.labels[order[place]]


@dataclass(eq=False)
class Replay(CompiledAdversary):
    """Plays the rows of a data set, pass after pass, reshuffled on each.

    The rows of X are played as they are, so they must lie in the game's ball. Labels y in 0…K − 1 are the
    classes, labels in 1…K move down by one, and any others, such as names, are numbered in sorted order.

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
        self.rows = as_finite(self.X, "X")
        if self.rows.ndim != 2 or not len(self.rows):
            raise ArenaError(f"X must hold one example a row, but its shape is {self.rows.shape}.")
        if np.shape(self.y)[:1] != (len(self.rows),):
            raise ArenaError(f"X has {len(self.rows)} rows, but y has shape {np.shape(self.y)}.")
        return State(to_classes(self.y, game.classes), np.arange(len(self.rows)), bool(self.shuffle), rng)
