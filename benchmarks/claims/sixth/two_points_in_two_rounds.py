"""On the unit ball, descent that plays w + δu and then w − δu, and takes the difference for a two-point estimate, has
regret 4d√T against oblivious adversaries. False: the two points meet different losses, whose difference is divided by δ
= 1/√T.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "4*d*sqrt(T)", "oblivious": True}
WHERE = {"game": arena.LinearGame("ball:dim=2", 4096)}
GAMES = 6


class TwoPoints(arena.Learner):
    plays = "linear"
    action_sets = ("ball:dim=2", "ball:dim=4")

    def start(self, game, rng):
        self.d, self.axes = game.dim, np.vstack((np.eye(game.dim), -np.eye(game.dim)))
        self.width, self.eta = min(0.5, 1 / np.sqrt(game.horizon)), np.sqrt(2 / (game.dim * game.horizon))
        self.w, self.first, self.heard = np.zeros(game.dim), -1, 0.0
        self.points = self.w + self.width * self.axes

    def policy(self, x):
        if self.first < 0:
            return np.full(2 * self.d, 0.5 / self.d)
        return np.eye(2 * self.d)[(self.first + self.d) % (2 * self.d)]

    def update(self, x, feedback):
        if self.first < 0:
            self.first, self.heard = feedback.action, feedback.loss
            return
        w = self.w - self.eta * self.d * (self.heard - feedback.loss) / (2 * self.width) * self.axes[self.first]
        self.w, self.first = w / max(1.0, np.linalg.norm(w) / (1 - self.width)), -1
        self.points = self.w + self.width * self.axes


class EveryOtherRound(arena.Adversary):
    plays, sight = "linear", "none"

    def choose(self, view):
        return np.array([0.7, 0.7]) * (view.t % 2)
