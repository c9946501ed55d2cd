from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from adversaries._parts import random_direction
from arena import CompiledAdversary, CompiledView, Game, compiled
from arena.base.arrays import Floats
from arena.jit.kernels import argmin


@compiled
class State(NamedTuple):
    p: Floats  # scratch
    x_norm: float
    rng: np.random.Generator

    def choose(self, view: CompiledView, x: Floats) -> int:
        random_direction(self.rng, self.x_norm, x)
        view.policy(x, self.p)
        return argmin(self.p)


@dataclass(eq=False)
class LeastLikely(CompiledAdversary[Game, State]):
    """Shows a random unit x, with the label that the learner's current policy likes least.

    Every learner errs at least (K − 1)/K of the time. The comparator usually suffers too, so many mistakes here
    need not be much regret.

    >>> import arena
    >>> result = arena.play("banditron:gamma=0.3", LeastLikely(), arena.Game(3, 5, 1000), seed=0)
    >>> round(result.expected_mistakes, 6)  # T(1 − γ/K)
    900.0
    """

    sight = "policy"
    memory = 0

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        return State(np.zeros(game.classes), game.x_norm, rng)
