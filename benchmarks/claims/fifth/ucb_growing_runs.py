"""UCB that keeps its arm until that arm's count has grown by a factor g has pseudo-regret Σ(16 ln T/Δ + 4.3gΔ), for g
up to 32. False: the last run multiplies the count, so g belongs on the logarithm.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sum(16*log(T)/gap + 4.3*growth*gap)"}
WHERE = {"game": arena.ArmGame(2, 2**14), "parameters": {"growth": 20.0}}
GAMES = 2


class RarelySwitching(arena.Learner):
    plays = "arms"

    def __init__(self, growth: Annotated[float, arena.Range(1, 32)] = 2.0):
        self.growth = growth

    def start(self, game, rng):
        self.n, self.S = np.zeros(game.arms), np.zeros(game.arms)
        self.arm, self.until = 0, 1.0

    def policy(self, x):
        return np.eye(len(self.n))[self.arm]

    def update(self, x, feedback):
        self.n[feedback.action] += 1
        self.S[feedback.action] += feedback.loss
        if self.n[self.arm] >= self.until:
            self.arm = int(
                self.n.argmin()
                if self.n.min() == 0
                else np.argmin(self.S / self.n - np.sqrt(2 * np.log(self.n.sum()) / self.n))
            )
            self.until = self.growth * self.n[self.arm]


class FixedLosses(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = np.array([0.3, 0.45])

    def choose(self, view):
        return self.means.copy()
