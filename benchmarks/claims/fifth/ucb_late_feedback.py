"""UCB keeps its bound Σ(8 ln T/Δ + 4.3Δ) when feedback is 80 rounds late. False: it pulls one arm until it hears of it,
so each bad arm also costs the delay times its gap.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sum(8*log(T)/gap + 4.3*gap)", "game": "arms:delay=80"}
WHERE = {"game": arena.delayed(arena.ArmGame(2, 512), 80)}
GAMES = 2


class UCB(arena.Learner):
    plays, takes_delays = "arms", True

    def start(self, game, rng):
        self.n, self.S = np.zeros(game.arms), np.zeros(game.arms)

    def policy(self, x):
        if self.n.min() == 0:
            return np.eye(len(self.n))[self.n.argmin()]
        return np.eye(len(self.n))[np.argmin(self.S / self.n - np.sqrt(2 * np.log(self.n.sum()) / self.n))]

    def update(self, x, feedback):
        self.n[feedback.action] += 1
        self.S[feedback.action] += feedback.loss


class FixedLosses(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = np.array([0.0, 1.0])

    def choose(self, view):
        return self.means.copy()
