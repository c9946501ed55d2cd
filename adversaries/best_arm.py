import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from adversaries.stochastic import State
from arena import ArmGame, CompiledAdversary, Range
from arena.base.arrays import Floats


@dataclass(eq=False)
class BestArm(CompiledAdversary[ArmGame, State]):
    """Each loss is a fair coin, but that of one random arm is 1 only with probability ½ − gap.

    With the default gap of ¼·min(1, √(K/T)), every learner's regret under bandit feedback is of order √(KT): Auer,
    Cesa-Bianchi, Freund and Schapire, The nonstochastic multiarmed bandit problem, SIAM J. Comput. 2002.

    >>> import arena
    >>> int(arena.play("exp3", BestArm(gap=0.5), arena.ArmGame(4, 100)).totals.min())
    0
    """

    gap: Annotated[float | None, Range(0, 0.5)] = None

    plays = "arms"
    sight = "none"

    def initial_state(self, game: ArmGame, rng: np.random.Generator) -> State:
        gap = self.tune("gap", min(1, math.sqrt(game.arms / game.horizon)) / 4)
        chances, (low, high) = 0.5 - gap * (np.arange(game.arms) == rng.integers(game.arms)), game.usual_ends
        self.mean_losses = low + (high - low) * chances
        return State(chances, np.full(game.arms, low), np.full(game.arms, high), rng)

    def law(self, game: ArmGame) -> list[tuple[float, Floats]] | None:
        means = 0.5 - self.tuning["gap"] * np.eye(game.arms)
        return [(1 / game.arms, each) for each in means] if game.usual_ends == (0, 1) else None
