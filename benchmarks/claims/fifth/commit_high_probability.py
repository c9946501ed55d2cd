"""With probability 0.99, committing after (T/K)^(2/3) pulls of each arm has pseudo-regret K^(1/3)·T^(2/3) + K on i.i.d.
losses. False: that has no factor in ln(1/δ), and a gap of about one over the root of the pulls is missed far more often
than once in a hundred games.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "K^(1/3)*T^(2/3) + K", "holds": "high_probability", "delta": 0.01}
WHERE = {"game": arena.ArmGame(4, 256)}
GAMES = 500


class ExploreThenCommit(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.exploring = game.arms * int(np.ceil((game.horizon / game.arms) ** (2 / 3)))
        self.totals, self.t = np.zeros(game.arms), 0

    def policy(self, x):
        K = len(self.totals)
        return np.eye(K)[self.t % K if self.t < self.exploring else self.totals.argmin()]

    def update(self, x, feedback):
        if self.t < self.exploring:
            self.totals[feedback.action] += feedback.loss
        self.t += 1


class NearlyFairCoins(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.means = rng, np.array([0.65, 0.65, 0.65, 0.35])

    def choose(self, view):
        return (self.rng.random(4) < self.means).astype(float)
