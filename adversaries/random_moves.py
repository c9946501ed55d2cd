from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from adversaries._landmarks import LandmarkAdversary
from arena import Range, Rules, View


@dataclass(eq=False)
class RandomMoves(LandmarkAdversary):
    """Plays random landmarks of any game, but in a share `gap` of the rounds favours one hidden comparator.

    The comparator is a random landmark, which it offers. The context is a random landmark too. The outcome that favours
    the comparator is the one on which it gains most over the average choice. This is the usual lower bound: at a gap of
    order 1/√T, which is the default, no learner can find the comparator in time.

    >>> import arena
    >>> arena.play("exp3", RandomMoves(gap=1), arena.ArmGame(3, 100)).totals.min().item()
    0.0
    """

    gap: Annotated[float | None, Range(0, 1)] = None

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        super().start(game, rng)
        table, hidden = self._table, int(rng.integers(len(self._table.comparators)))
        self.comparator, self._gap = table.comparators[hidden], self.tune("gap", game.horizon**-0.5)
        self._favourites = (table.losses.mean(axis=2) - table.scores[:, :, hidden]).argmax(axis=1).tolist()

    def choose(self, view: View[Rules]) -> Any:
        moves = self._table.moves[context := self._context()]
        return moves[self._favourites[context] if self._coin() < self._gap else int(self._coin() * len(moves))]
