import math
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from arena import ArenaError, CompiledAdversary, CompiledView, Game, Range, compiled
from arena.base.arrays import Floats, Ints
from arena.base.parameters import POSITIVE, check_array
from arena.jit.kernels import argmin

WIDEST = 0.25


@compiled
def resolution(least_probability: float, dim: int, horizon: int) -> float:
    """√(n/(p_min·T)), where less than one expected visit in the whole game counts as one."""
    return math.sqrt(dim / max(1.0, least_probability * horizon))


@compiled
class State(NamedTuple):
    best: Ints
    gap: Floats
    c: float  # 0 if the gap is given
    horizon: int
    rng: np.random.Generator

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        if view.t == 1 and self.c:
            first = view.past.probabilities[-1]
            self.gap[0] = min(WIDEST, self.c * resolution(first[argmin(first)], len(self.best), self.horizon))
        context = view.t % len(self.best)
        return context, self.best[context] ^ (self.rng.random() >= 0.5 + self.gap[0])


@dataclass(eq=False)
class HiddenGap(CompiledAdversary[Game, State]):
    """Hides a slightly better label behind each basis vector, by a gap too small for the learner to resolve.

    x cycles through the basis vectors. A fair coin gives each a best label, 0 or 1, which comes up with
    probability ½ + Δ; otherwise the other of the two does. No further label ever occurs, so with K ≥ 3
    exploring is costly.

    Δ is `gap` if that is given. Otherwise round 0 has Δ = 0, and from the smallest probability p_min of the
    learner's first distribution it sets Δ = min(¼, c·√(n/max(1, p_min·T))), with c = 1 by default. That one
    reading is all of its adaptivity.

    >>> import arena
    >>> result = arena.play("banditron:gamma=0.3", HiddenGap(c=2), arena.Game(3, 2, 8000), seed=0)
    >>> round(result.adversary.chosen_gap, 6)
    0.1
    """

    c: Annotated[float | None, POSITIVE] = None
    gap: Annotated[float | None, Range(0, 0.5)] = None

    sight = "past"
    memory = 1

    @property
    def chosen_gap(self) -> float:
        """The Δ in use."""
        return float(self.state.gap[0])

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        if self.c is not None and self.gap is not None:
            raise ArenaError("gap fixes Δ, and c sets it from the learner. Give only one.")
        check_array("basis vectors × dim", game.dim, game.dim)
        self.rows = game.x_norm * np.eye(game.dim)
        c = self.tune("c", 1.0) if self.gap is None else 0.0
        return State(rng.integers(2, size=game.dim), np.array([self.gap or 0.0]), c, game.horizon, rng)
