import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arena import ArenaError, CompiledAdversary, CompiledView, ConvexGame, compiled
from arena.base.arrays import Floats
from arena.base.errors import require_memory
from arena.jit.kernels import add, copy, dot, fill, scale


@compiled
def _remove(unit: Floats, vector: Floats) -> None:
    """Take out its part along a vector whose length is 1 or 0. Twice, for round-off."""
    for _ in range(2):
        add(-dot(unit, vector), unit, vector)


@compiled
def _normalise(least: float, vector: Floats) -> bool:
    """To the length 1; or to 0, if it is no longer than `least`."""
    norm = math.sqrt(dot(vector, vector))
    scale(1 / norm if norm > least else 0.0, vector)
    return norm > least


@compiled
def _minimax_shares(shares: Floats) -> None:
    shares[-1] = 1 / len(shares)
    for t in range(len(shares) - 1, 0, -1):
        shares[t - 1] = shares[t] + shares[t] ** 2


@compiled
class State(NamedTuple):
    total: Floats  # S, the sum of the earlier outcomes
    shares: Floats  # c_t, for quadratic losses
    mean: Floats  # scratch
    along: Floats  # scratch
    size: float
    is_box: bool
    rng: np.random.Generator

    def across(self, y: Floats) -> None:
        """A unit vector that is orthogonal to S, and to w if there is room. If there is none, y·w ≥ 0."""
        copy(self.total, self.along)
        _normalise(0.0, self.along)
        _remove(self.along, self.mean)
        if _normalise(1e-150, self.mean):  # it may be all round-off
            _remove(self.along, self.mean)
            _normalise(0.5, self.mean)
        freest, room = 0, 0.0
        for j in range(len(y)):
            if 1 - self.along[j] ** 2 - self.mean[j] ** 2 > room:
                freest, room = j, 1 - self.along[j] ** 2 - self.mean[j] ** 2
        y[freest] = 1.0
        _remove(self.along, y)
        _remove(self.mean, y)
        if not _normalise(0.1, y):
            copy(self.mean, y)

    def choose(self, view: CompiledView, y: Floats) -> None:
        p = view.oracle.buffers.p
        view.policy(y[:0], p)
        fill(0.0, self.mean)
        for k in range(len(view.weights)):
            add(p[k], view.weights[k], self.mean)
        for j in range(len(y) if len(self.shares) else 0):
            y[j] = self.shares[view.t] * self.total[j] - self.mean[j]
        if self.is_box:
            for j in range(len(y)):
                y[j] = 1.0 if (y[j] >= 0 if len(self.shares) else self.rng.random() < 0.5) else -1.0
        elif not len(self.shares):
            self.across(y)
        elif not _normalise(0.0, y):
            y[0] = 1.0
        scale(self.size, y)
        add(1.0, y, self.total)


@dataclass(eq=False)
class ConvexMinimax(CompiledAdversary[ConvexGame, State]):
    """The exact minimax adversary of the convex game: against it, every learner pays RG√T.

    For linear losses on a ball it plays a gradient of norm G that is orthogonal to the sum of the earlier ones, and to
    the learner's point. So the learner gains nothing, and the sum ends at the length G√T. In two dimensions it cannot
    be orthogonal to both, and the learner may pay more. On a box or an interval it draws each entry's sign by a fair
    coin, which costs every learner the game's value in expectation: about √(2T/π) times the two half sides, for each
    dimension.

    For quadratic losses, let c_T = 1/T and c_(t−1) = c_t + c_t². It plays the point of the boundary in the direction
    from the learner's point to c_t times the sum of the earlier outcomes. That forces at least λR²·Σc_t/2.

    Abernethy, Bartlett, Rakhlin and Tewari, Optimal strategies and minimax lower bounds for online convex games, COLT
    2008. Takimoto and Warmuth, The minimax strategy for Gaussian density estimation, COLT 2000.

    >>> import arena
    >>> round(arena.play("adam", ConvexMinimax(), ConvexGame(dim=3, horizon=400, radius=2)).regret().lower, 9)
    40.0
    """

    plays = "convex"
    sight = "weights"
    memory = 0

    def initial_state(self, game: ConvexGame, rng: np.random.Generator) -> State:
        if game.has_own_losses or game.domain == "simplex":
            raise ArenaError("it plays linear or quadratic losses on a ball or a box. For others, try arena attack.")
        is_quadratic = game.family == "quadratic"
        require_memory(8 * game.horizon * is_quadratic, "A number for each round", "Play fewer rounds.")
        if len(shares := np.zeros(game.horizon * is_quadratic)):
            _minimax_shares(shares)
        total, mean, along = np.zeros((3, game.dim))
        size, is_box = game.radius if is_quadratic else game.gradient_norm, game.domain == "box" or game.dim == 1
        return State(total, shares, mean, along, size, is_box, rng)
