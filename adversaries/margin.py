from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from adversaries._sampler import Separable, sampler
from arena import CompiledAdversary, CompiledView, Game, compiled
from arena.base.arrays import Floats


@compiled
class State(NamedTuple):
    sampler: Separable

    def choose(self, view: CompiledView, x: Floats) -> int:
        return self.sampler.sample(x)


@dataclass(eq=False)
class Margin(CompiledAdversary[Game, State]):
    """Random unit examples that a fixed matrix in the ball separates with margin 1: the baseline for attacks.

    The matrix is its `comparator`, whose hinge loss is 0, so every mistake is regret.

    >>> import arena
    >>> result = arena.play("banditron", Margin(), arena.Game(3, 5, 1000, radius=10), seed=0)
    >>> result.regret("surrogate", comparator=result.comparator).lower == result.expected_mistakes
    True
    """

    sight = "none"

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        state = State(sampler(game, rng))
        self.comparator = state.sampler.matrix
        return state
