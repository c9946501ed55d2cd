"""Play it with: arena play banditron FILE.py:Template -T 1000000"""

from typing import Annotated, NamedTuple

import numpy as np

import arena


@arena.compiled
class State(NamedTuple):
    """Arrays, numbers and the rng. A number that changes must be an array of one. numba compiles the methods."""

    p: np.ndarray
    spite: float
    x_norm: float
    rng: np.random.Generator

    def choose(self, view: arena.CompiledView, x: np.ndarray) -> int:
        """Fill x, which starts as zeros, and return the label."""
        x[self.rng.integers(0, len(x))] = self.x_norm
        view.policy(x, self.p)  # writes the learner's distribution into self.p
        return int(self.p.argmin()) if self.rng.random() < self.spite else 0


class Template(arena.CompiledAdversary):
    """Shows a basis vector, mostly with the label that the learner finds least likely for it."""

    # "none" is oblivious; "past" adds view.past; "policy" adds view.policy; "weights" adds view.weights.
    sight = "policy"
    memory = 0  # how many rounds view.past must hold; None is all of them

    def __init__(self, spite: Annotated[float, arena.Range(0, 1)] = 0.9) -> None:
        self.spite = spite

    def initial_state(self, game: arena.Game, rng: np.random.Generator) -> State:
        """Plain Python, run before each game."""
        return State(np.zeros(game.classes), self.spite, game.x_norm, rng)
