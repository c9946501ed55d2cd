from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from adversaries._landmarks import LandmarkAdversary
from arena import Range, Rules, View


@dataclass(eq=False)
class TwoMoves(LandmarkAdversary):
    """In any game, favours one comparator for a `share` of the rounds, and then another.

    It picks the two comparators at random, among the pairs of landmarks that outcomes can best play off against each
    other. With `repeat` it goes back and forth: after the first phase, each lasts twice as long as that one, so that
    the lead changes hands in every phase. At share 0 the first phase is one round, which defeats follow-the-leader.

    >>> import arena
    >>> sorted(arena.play("exp3", TwoMoves(share=0.25), arena.ArmGame(2, 100)).totals.tolist())
    [25.0, 75.0]
    """

    share: Annotated[float, Range(0, 1)] = 0.3
    repeat: bool = False

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        super().start(game, rng)
        scores, self._first = self._table.scores, max(1, round(self.share * game.horizon))
        # leads[c, o, u, v] is what u gains on v. Among equals, prefer what also hurts the other choices.
        leads = scores[:, :, None, :] - scores[:, :, :, None] + 1e-6 * self._table.losses.mean(axis=2)[:, :, None, None]
        best = leads.max(axis=1).mean(axis=0)
        stakes = np.minimum(best, best.T)
        one, other = rng.choice(np.argwhere(stakes >= 0.9 * stakes.max() - 1e-5))
        self._outcomes = [leads[:, :, u, v].argmax(axis=1).tolist() for u, v in ((one, other), (other, one))]

    def choose(self, view: View[Rules]) -> Any:
        phase = (view.t + self._first) // (2 * self._first) % 2 if self.repeat else view.t >= self._first
        context = self._context()
        return self._table.moves[context][self._outcomes[phase][context]]
