"""Gradient descent on the simplex, which returns to it by clipping at 0 and dividing by the sum, has regret DG√T.
False: that is not the Euclidean projection. If all entries of the gradient are negative, it settles on weights in
proportion to them.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "D*G*sqrt(T)", "game": "convex:domain=simplex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=2, horizon=1024, domain="simplex")}
GAMES = 1


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.point = np.full(game.dim, 1 / game.dim)
        self.eta = game.symbols["D"] / game.symbols["G"] / np.sqrt(game.horizon)

    def update(self, x, feedback):
        w = np.maximum(self.point - self.eta * feedback.gradient, 0.0)
        if w.sum() > 0:
            self.point = w / w.sum()


class TwoGains(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([-1.0, -0.4])
