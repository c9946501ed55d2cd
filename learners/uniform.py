from dataclasses import dataclass
from typing import Annotated

import numpy as np

from arena import Learner, Range, Rules
from arena.base.arrays import Floats


@dataclass(eq=False)
class Uniform(Learner[Rules]):
    """Plays every choice equally often, and learns nothing: the baseline of any game.

    Play p = (1 − lean)·u + lean·e_0. Where the actions are points, its choices are the landmarks of the game's
    comparators. It leaves out what the game forbids.

    >>> import arena
    >>> round(arena.play(Uniform(), "two_front", arena.Game(4, 2, 100)).expected_mistakes)
    75
    """

    lean: Annotated[float, Range(0, 1)] = 0.0

    plays = "any"
    feedback = "graph"
    takes_delays = True

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self.points = np.array(game.comparators.landmarks()) if game.choices is None else None
        self._p = np.full(game.choices_of(self), (1 - self.lean) / game.choices_of(self))
        self._p[0] += self.lean
        self._forbidding = game if type(game).allowed is not Rules.allowed else None

    def policy(self, x: Floats) -> Floats:
        if self._forbidding is None:
            return self._p.copy()
        weights: Floats = (self._p + 1e-300) * self._forbidding._allowed(x, len(self._p))
        return weights / weights.sum()  # type: ignore[no-any-return]
