"""Descent on one random coordinate of the gradient, scaled to be unbiased, has regret 1.5RG√T against oblivious
adversaries. False: the estimate's mean square is nG², so the regret grows like √(nT).
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "1.5*R*G*sqrt(T)", "game": "convex", "oblivious": True}
WHERE = {"game": arena.ConvexGame(dim=8, horizon=2048)}
GAMES = 10


class CoordinateDescent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.rng, self.eta = rng, game.symbols["R"] / game.symbols["G"] / np.sqrt(game.dim * game.horizon)

    def update(self, x, feedback):
        w = self.point.copy()
        i = self.rng.integers(len(w))
        w[i] -= self.eta * len(w) * feedback.gradient[i]
        self.point = self.game.project(w)


class Diagonal(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.ones(view.game.dim) / np.sqrt(view.game.dim)
