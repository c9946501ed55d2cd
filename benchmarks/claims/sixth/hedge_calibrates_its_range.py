"""Hedge that takes the scale of the losses from their greatest spread in the first 20 rounds, or takes 1 if there was
none, has regret 2√(T ln K) + 20. False: after 20 rounds of tiny differences its step is so long that it follows the
leader.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*sqrt(T*log(K)) + 20", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 1024, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L, self.spread, self.t = np.zeros(game.arms), 0.0, 0

    def policy(self, x):
        scale = self.spread if self.spread > 1e-9 else 1.0
        w = np.exp(-self.eta / scale * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.t += 1
        self.L += feedback.losses
        if self.t <= 20:
            self.spread = max(self.spread, feedback.losses.max() - feedback.losses.min())


class QuietStart(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[view.t % 2] * (0.01 if view.t < 20 else 1.0)
