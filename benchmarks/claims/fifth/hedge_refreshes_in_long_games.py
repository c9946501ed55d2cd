"""Tuned Hedge, which in games of over 5,000 rounds works out its weights only every eighth round, has regret 2√(T ln
K). False there: eight rounds act as one loss of size 8, and the step is not tuned for that.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*sqrt(T*log(K))", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 8192, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)
        self.every = 8 if game.horizon > 5000 else 1
        self.p, self.t = np.ones(game.arms) / game.arms, 0

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        self.L += feedback.losses
        self.t += 1
        if self.t % self.every == 0:
            w = np.exp(-self.eta * (self.L - self.L.min()))
            self.p = w / w.sum()


class Blocks(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[view.t // 8 % 2]
