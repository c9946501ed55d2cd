from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from adversaries._landmarks import LandmarkAdversary
from arena import ArenaError, Range, Rules, View


@dataclass(eq=False)
class GreedyMoves(LandmarkAdversary):
    """In any game with fixed choices, plays the landmark on which the learner's distribution loses most.

    It fixes a random comparator before play, and offers it. From the learner's loss it subtracts `spare` times that
    comparator's; at 0, ties still go to the outcome that hurts the other choices least.

    >>> import arena
    >>> arena.play("uniform:lean=1", GreedyMoves(spare=0), arena.ArmGame(3, 100)).regret().lower
    100.0
    """

    spare: Annotated[float, Range(0, 1)] = 1.0

    sight = "policy"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        if game.choices is None:
            raise ArenaError("it needs a game with fixed choices, and here the learner offers points of its own.")
        super().start(game, rng)
        table, hidden = self._table, int(rng.integers(len(self._table.comparators)))
        self.comparator = table.comparators[hidden]
        self._costs = self.spare * table.scores[:, :, hidden] + 1e-6 * table.losses.mean(axis=2)

    def choose(self, view: View[Rules]) -> Any:
        context = self._context()
        gains = self._table.losses[context] @ view.policy(self._table.contexts[context]) - self._costs[context]
        return self._table.moves[context][gains.argmax()]
