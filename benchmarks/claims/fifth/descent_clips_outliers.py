"""Tuned gradient descent that clips each gradient to three times the mean norm so far has regret 3RG√T. False: rare
large gradients can outweigh all the small ones, and clipping then turns the sum around.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3*R*G*sqrt(T)", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=2**14)}
GAMES = 1


class Clipped(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.eta = game.symbols["R"] / game.symbols["G"] / np.sqrt(game.horizon)
        self.norms, self.t = 0.0, 0

    def update(self, x, feedback):
        g = feedback.gradient
        norm = np.linalg.norm(g)
        self.norms, self.t = self.norms + norm, self.t + 1
        limit = 3 * self.norms / self.t
        if norm > limit:
            g = g * limit / norm
        self.point = self.game.project(self.point - self.eta * g)


class RareSpikes(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([1.0 if view.t % 20 == 19 else -0.03])
