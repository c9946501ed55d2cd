"""Elimination with intervals of the width √(ln(T/n)/n) has pseudo-regret Σ(Δ + 32·ln₊(TΔ²)/Δ + 32·min(1/Δ, √T/100)).
False: the second term vanishes for a gap near 1/√T, where no learner can tell the arms apart, and the third is too
small to pay for that.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sum(gap + 32*log(max(1, T*gap^2))/gap + 32*min(1/gap, sqrt(T)/100))"}
WHERE = {"game": arena.ArmGame(2, 1024)}
GAMES = 4


class Elimination(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.T, self.alive = game.horizon, np.ones(game.arms, dtype=np.bool_)
        self.n, self.S = np.zeros(game.arms), np.zeros(game.arms)

    def policy(self, x):
        return np.eye(len(self.n))[np.argmin(np.where(self.alive, self.n, np.inf))]

    def update(self, x, feedback):
        self.n[feedback.action] += 1
        self.S[feedback.action] += feedback.loss
        n = self.n[feedback.action]
        if self.n[self.alive].min() == n:
            self.alive &= self.S - self.S[self.alive].min() <= 2 * np.sqrt(n * np.log(self.T / n))


class CloseArms(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = np.array([0.5, 0.5 + 1 / np.sqrt(game.horizon)])

    def choose(self, view):
        return self.means.copy()
