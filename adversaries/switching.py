from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from adversaries._sampler import Separable, sampler
from arena import CompiledAdversary, CompiledView, Game, Range, compiled
from arena.base.arrays import Floats


@compiled
class State(NamedTuple):
    sampler: Separable
    stretches: int
    horizon: int

    def choose(self, view: CompiledView, x: Floats) -> int:
        stretch: int = view.t * self.stretches // self.horizon
        return (self.sampler.sample(x) + stretch) % len(self.sampler.matrix)


@dataclass(eq=False)
class Switching(CompiledAdversary[Game, State]):
    """The examples of `margin`, but at each of some evenly spaced switches every label moves on by one class.

    Each stretch is separable with margin 1 inside the ball, and the classifier of one stretch is always wrong on
    the next. No one matrix is good throughout, so the regret to the best fixed matrix can be negative.

    >>> import arena
    >>> game = arena.Game(2, 2, 10_000, feedback="full")
    >>> arena.play("perceptron", Switching(), game, seed=0).regret("zero_one").lower < -4000
    True
    """

    switches: Annotated[int, Range(0, 10**6)] = 1

    sight = "none"

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        return State(sampler(game, rng), min(self.switches + 1, game.horizon), game.horizon)
