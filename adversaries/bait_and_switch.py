from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledAdversary, CompiledView, Game, Range, compiled


@compiled
class State(NamedTuple):
    switch: int

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        return 0, int(view.t >= self.switch)


@dataclass(eq=False)
class BaitAndSwitch(CompiledAdversary[Game, State]):
    """Lets the learner grow confident, and then switches the label.

    It always shows e_0: with label 0 for the first ⌊share·T⌋ rounds, and then with label 1, on which a confident
    learner has left almost no probability.

    >>> import arena
    >>> arena.play("banditron", BaitAndSwitch(), arena.Game(3, 1, 6), record=True).transcript.labels
    array([0, 0, 0, 1, 1, 1])
    """

    share: Annotated[float, Range(0, 1)] = 0.5

    sight = "none"

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        self.rows = game.x_norm * np.eye(1, game.dim)
        return State(int(self.share * game.horizon + 1e-9))
