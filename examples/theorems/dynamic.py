"""Gradient descent has a dynamic regret of (7D² + 4DP)/(4η) + ηG²T/2 (Zinkevich 2003, Theorem 2).

The false twin is the rate √(T(1 + P)), which takes a mixture of many steps.

arena verify dynamic.py:Descent --regret dynamic --holds path --bound "(7*D^2 + 4*D*P)/(4*eta) + eta*G^2*T/2"
arena verify dynamic.py:Descent --regret dynamic --holds path --bound "2*G*sqrt(T*D*(D + P))"
"""

import numpy as np

import arena


class Descent(arena.ConvexLearner):
    def __init__(self, eta=None):
        self.eta = eta

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.step = self.tune("eta", game.symbols["D"] / game.symbols["G"] / np.sqrt(game.horizon))

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.step * feedback.gradient)
