from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena import CompiledAdversary, CompiledView, Experts, Game, compiled
from arena.base.parameters import check_array


@compiled
class State(NamedTuple):
    context: int
    label: int
    contexts: int
    classes: int
    rng: np.random.Generator

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        context = int(self.rng.random() * self.contexts)
        if self.rng.random() < 1 / 3:
            return context, 0
        return context, self.label if context == self.context else 1 + int(self.rng.random() * (self.classes - 1))


@dataclass(eq=False)
class Needle(CompiledAdversary[Game, State]):
    """Hides one good label behind one of the n basis vectors. To find it, a learner must try them all.

    x is a random basis vector. The label is 0 with probability ⅓. Otherwise it is one hidden label at one hidden x,
    and elsewhere any of the K − 1 others. `Needle.experts(game)` is the class of the lower bound: its N = n(K − 1)
    experts each say 0 everywhere but at one x. Searching costs a regret of order N, and not searching of order T/n.

    Erez, Cohen, Koren, Mansour and Moran, The real price of bandit information in multiclass classification, COLT 2024.

    >>> import arena
    >>> len(Needle.experts(arena.Game(classes=5, dim=3, horizon=100)))
    12
    """

    sight = "none"

    @staticmethod
    def experts(game: Game) -> Experts:
        check_array("experts × classes × dim", (game.classes - 1) * game.dim, game.classes, game.dim)
        labels, contexts = np.eye(game.classes)[1:], np.eye(game.dim)
        return Experts(np.array([game.radius * np.outer(label, x) for x in contexts for label in labels]))

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        check_array("basis vectors × dim", game.dim, game.dim)
        self.rows = game.x_norm * np.eye(game.dim)
        return State(int(rng.integers(game.dim)), int(rng.integers(1, game.classes)), game.dim, game.classes, rng)
