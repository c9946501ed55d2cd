from dataclasses import dataclass

import numpy as np

from arena import Adversary, LinearGame, View
from arena.base.arrays import Floats


@dataclass(eq=False)
class AgainstMean(Adversary[LinearGame]):
    """Charges each coordinate in which the learner's mean point is now above its first one, and pays for the others.

    Whichever way the learner leans, it loses there. The entries are as large as those of `hidden_signs`.

    >>> import arena
    >>> arena.play("scrible", AgainstMean(), arena.LinearGame("ball:dim=2", 100), seed=0).expected_loss > 0
    True
    """

    plays = "linear"
    sight = "weights"
    memory = 0

    def start(self, game: LinearGame, rng: np.random.Generator) -> None:
        self._first: Floats | None = None

    def choose(self, view: View[LinearGame]) -> Floats:
        mean = view.policy() @ view.weights
        self._first = mean if self._first is None else self._first
        return np.where(mean >= self._first - 1e-12, 1.0, -1.0) / view.game.actions.widest
