from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import ArmGame, CompiledAdversary, CompiledView, Range, compiled
from arena.base.arrays import Floats
from arena.jit.kernels import fill


@compiled
class State(NamedTuple):
    best: int
    gap: float
    low: float
    high: float
    rng: np.random.Generator

    def choose(self, view: CompiledView, losses: Floats) -> None:
        fill(self.high, losses)
        losses[self.best ^ (self.rng.random() >= 0.5 + self.gap)] = self.low


@dataclass(eq=False)
class TwoCoins(CompiledAdversary[ArmGame, State]):
    """One of the arms 0 and 1 is free in each round, a random one of them with probability ½ + gap. All else costs 1.

    With three arms and `revealing_action` feedback, the learner guesses and sees nothing, or pays 1 to look. At the
    default gap of (9T)^(−1/3), every learner then has an expected regret of at least 0.36·T^(2/3), for T ≥ 8.

    After Cesa-Bianchi, Lugosi and Stoltz, Regret minimization under partial monitoring, Math. Oper. Res. 2006.

    >>> import arena
    >>> totals = arena.play("exp3", TwoCoins(), arena.ArmGame(3, 100)).totals
    >>> int(totals[0] + totals[1]), int(totals[2])
    (100, 100)
    """

    gap: Annotated[float | None, Range(0, 0.5)] = None

    plays = "arms"
    sight = "none"

    def initial_state(self, game: ArmGame, rng: np.random.Generator) -> State:
        best, gap, (low, high) = int(rng.integers(2)), self.tune("gap", (9 * game.horizon) ** (-1 / 3)), game.usual_ends
        self.mean_losses = np.full(game.arms, high)
        self.mean_losses[[best, 1 - best]] -= (high - low) * np.array([0.5 + gap, 0.5 - gap])
        return State(best, gap, low, high, rng)

    def law(self, game: ArmGame) -> list[tuple[float, list[tuple[float, Floats]]]]:
        free, gap = np.where(np.eye(2, game.arms), *game.usual_ends), self.tuning["gap"]
        return [(0.5, [(0.5 + gap, free[best]), (0.5 - gap, free[1 - best])]) for best in (0, 1)]
