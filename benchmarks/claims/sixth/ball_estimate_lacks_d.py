"""On the unit ball, descent that learns from a share γ of rounds, in which it plays a random signed axis, has regret
3.5·d^(1/3)·T^(2/3), as it is coded here. False in many dimensions: the estimate lacks the factor d that makes it
unbiased, so each step is d times too short.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3.5*d^(1/3)*T^(2/3)"}
WHERE = {"game": arena.LinearGame("ball:dim=8", 2**13)}
GAMES = 6


class ExploreOrDescend(arena.Learner):
    plays = "linear"
    action_sets = ("ball:dim=2", "ball:dim=4", "ball:dim=8")

    def start(self, game, rng):
        self.d = d = game.dim
        self.gamma = min(1.0, (d / (4 * game.horizon)) ** (1 / 3))
        self.eta = np.sqrt(self.gamma / (d * game.horizon))
        self.points = np.vstack((np.zeros((1, d)), np.eye(d), -np.eye(d)))  # the iterate, and the axes

    def policy(self, x):
        p = np.full(2 * self.d + 1, self.gamma / (2 * self.d))
        p[0] = 1 - self.gamma
        return p

    def update(self, x, feedback):
        if feedback.action > 0:
            w = self.points[0] - self.eta / self.gamma * feedback.loss * self.points[feedback.action]
            self.points[0] = w / max(1.0, np.linalg.norm(w))


class Steady(arena.Adversary):
    plays, sight = "linear", "none"

    def choose(self, view):
        return np.eye(view.game.dim)[0]
