"""Gradient descent from 0 with η = R/(G√T) has regret U²/(2η) + ηV/2 to a comparator of norm U. True: the squared
distances to the comparator telescope from U², and the projection only shortens them.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "G*sqrt(T)*U^2/(2*R) + R*V/(2*G*sqrt(T))", "game": "convex", "holds": "path"}


class Descent(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.eta = game.symbols["R"] / game.symbols["G"] / np.sqrt(game.horizon)

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.eta * feedback.gradient)
