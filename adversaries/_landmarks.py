"""What the adversaries of every game share: a game's telling moves, and what each of them costs."""

import functools
from typing import Any

import numpy as np

from arena import Adversary, Rules
from arena.base.arrays import Floats, as_finite

ROUNDS_AHEAD = 1024  # random numbers are drawn for this many rounds at a time


class Landmarks:
    """Each landmark of the game's contexts, with each landmark of its outcomes, in the first round.

    `moves[c][o]` is what `choose` returns for them. `losses[c, o]` has the loss of each choice, and `scores[c, o]`
    that of each of the `comparators`.
    """

    def __init__(self, game: Rules) -> None:
        referee, contexts, outcomes = game.python_referee(), game.contexts.landmarks(), game.outcomes.landmarks()
        self.comparators = game.comparators.landmarks()
        self.moves: list[list[Any]] = [[game.move(x, y) for y in outcomes] for x in contexts]
        self.losses: Floats = as_finite([[referee.losses(x, y) for y in outcomes] for x in contexts], "The losses")
        self.scores = np.array(
            [[game.round_losses(referee, x, y, self.comparators) for y in outcomes] for x in contexts]
        )


class _Same:
    """Equal only for the very same game, which need not be hashable."""

    def __init__(self, game: Rules) -> None:
        self.game = game

    def __hash__(self) -> int:
        return id(self.game)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.game is self.game


@functools.lru_cache(maxsize=4)
def _landmarks(same: _Same) -> Landmarks:
    return Landmarks(same.game)


class LandmarkAdversary(Adversary[Rules]):
    """Plays any game, with no more knowledge of it than its spaces and its losses."""

    plays = "any"
    sight = "none"
    memory = 0

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._table, self._rng, self._coins = _landmarks(_Same(game)), rng, list[float]()

    def _coin(self) -> float:
        if not self._coins:
            self._coins = self._rng.random(ROUNDS_AHEAD).tolist()
        return self._coins.pop()

    def _context(self) -> int:
        return int(self._coin() * len(self._table.moves))
