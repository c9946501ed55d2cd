"""Exponentiated gradient on the simplex has regret G∞√(2T ln n). True, and nearly tight: by convexity the regret is at
most that on the gradients, whose entries lie in a range of 2G∞. So Hoeffding's lemma gives ln n/η + ηG∞²T/2.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "G_inf*sqrt(2*T*log(n))", "game": "convex:domain=simplex", "holds": "path"}


class ExponentiatedGradient(arena.ConvexLearner):
    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(game.dim) / game.horizon) / game.symbols["G_inf"]
        self.point, self.total = np.full(game.dim, 1 / game.dim), np.zeros(game.dim)

    def update(self, x, feedback):
        self.total += feedback.gradient
        w = np.exp(-self.eta * (self.total - self.total.min()))
        self.point = w / w.sum()
