from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import CompiledAdversary, CompiledView, LinearGame, Range, compiled
from arena.base.arrays import Floats


@compiled
class State(NamedTuple):
    chances: Floats
    size: float
    rng: np.random.Generator

    def choose(self, view: CompiledView, losses: Floats) -> None:
        for j in range(len(losses)):
            losses[j] = self.size if self.rng.random() < self.chances[j] else -self.size


@dataclass(eq=False)
class HiddenSigns(CompiledAdversary[LinearGame, State]):
    """Each entry of the loss vector has a hidden sign, which it takes with probability ½ + gap, and else the other.

    The first `plain` entries always take theirs, which makes exploring costly. All entries are equally large: 1 over
    the set's greatest ℓ₁ norm. The default gap is T^(−1/2), or ½ at most.

    >>> import arena
    >>> abs(arena.play("geometric_hedge", HiddenSigns(), arena.LinearGame("corners:dim=2", 100)).totals[0].item())
    50.0
    """

    gap: Annotated[float | None, Range(0, 0.5)] = None
    plain: Annotated[int, Range(0, 10**6)] = 1

    plays = "linear"
    sight = "none"

    def initial_state(self, game: LinearGame, rng: np.random.Generator) -> State:
        gaps = np.where(np.arange(game.dim) < self.plain, 0.5, self.tune("gap", game.horizon**-0.5))
        return State(0.5 + gaps * rng.choice([-1, 1], game.dim), 1 / game.actions.widest, rng)
