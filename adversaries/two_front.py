from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import ArenaError, CompiledAdversary, CompiledView, Game, Range, compiled
from arena.base.arrays import Floats


@compiled
class State(NamedTuple):
    contested: Floats
    p: Floats  # scratch
    q: float
    rng: np.random.Generator

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        if self.rng.random() >= self.q:
            return 0, 0
        view.policy(self.contested, self.p)
        return 1, 1 if self.p[1] < self.p[0] else 0


@dataclass(eq=False)
class TwoFront(CompiledAdversary[Game, State]):
    """Makes a learner pay on one front for exploring, and on another for the variance of exploring too little.

    With probability 1 − q it shows e_0 with label 0, where exploring is pure cost. With probability q it shows
    e_1, labelled 0 or 1, whichever the learner now finds less likely. A noisy estimate lets those two labels
    drift out of balance, and the imbalance is the comparator's gain.

    >>> import arena
    >>> game = arena.Game(classes=3, dim=2, horizon=1000, feedback="full")
    >>> arena.play("perceptron", TwoFront(q=1), game, seed=0).mistakes
    1000
    """

    q: Annotated[float, Range(0, 1)] = 0.1

    sight = "policy"
    memory = 0

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        if game.dim < 2:
            raise ArenaError("it needs two basis vectors. Play it with a dim of 2 or more.")
        self.rows = game.x_norm * np.eye(2, game.dim)
        return State(self.rows[1], np.zeros(game.classes), self.q, rng)
