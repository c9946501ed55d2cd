"""Play it with: arena play banditron FILE.py:Template"""

from typing import Annotated

import numpy as np

import arena


class Template(arena.Adversary):
    """Shows a basis vector, mostly with the label that the learner finds least likely for it."""

    # "none" is oblivious; "past" adds view.past; "policy" adds view.policy(x); "weights" adds view.weights.
    sight = "policy"
    memory = 0  # how many rounds view.past must hold; None is all of them

    # Keyword arguments are parameters: FILE.py:Template:spite=0.5
    def __init__(self, spite: Annotated[float, arena.Range(0, 1)] = 0.9) -> None:
        self.spite = spite

    def start(self, game: arena.Game, rng: np.random.Generator) -> None:
        """Runs before each game. Reset all state here, and draw only from this rng."""
        self.rng = rng

    def choose(self, view: arena.View) -> tuple[np.ndarray, int]:
        """Return x, of norm at most game.x_norm, and a label from 0 to classes - 1."""
        x = np.zeros(view.game.dim)
        x[self.rng.integers(view.game.dim)] = view.game.x_norm
        if self.rng.random() < self.spite:
            return x, int(view.policy(x).argmin())
        return x, 0
