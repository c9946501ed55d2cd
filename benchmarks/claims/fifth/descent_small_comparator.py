"""Tuned gradient descent has regret 2G(R + U√T) to a comparator of norm U. False: that needs a step that is tuned for
U. The step for R costs a multiple of RG√T even against 0.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*G*(R + U*sqrt(T))", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=2048, family="quadratic")}
GAMES = 1


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.eta = game.symbols["R"] / game.symbols["G"] / np.sqrt(game.horizon)

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.eta * feedback.gradient)


class Alternating(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.full(view.game.dim, (-1.0) ** view.t)
