"""Coin betting needs no domain: its regret is G(1 + U√(T ln(1 + 24T²U²))) to every point (Orabona and Pál 2016).

The false twin leaves the comparator's norm out of the logarithm.

arena verify betting.py:Bettor --game convex:radius=inf --regret external --bound "G + G*U*sqrt(T*log(1 + 24*(T*U)^2))"
arena verify betting.py:Bettor --game convex:radius=inf --regret external --bound "G + G*U*sqrt(T*log(1 + 24*T^2))"
"""

import numpy as np

import arena


class Bettor(arena.ConvexLearner):
    def start(self, game, rng):
        self.point, self.total = np.zeros(game.dim), np.zeros(game.dim)
        self.wealth, self.t, self.longest = 1.0, 0, game.gradient_norm

    def update(self, x, feedback):
        coin = -feedback.gradient / self.longest
        self.wealth += coin @ self.point
        self.total, self.t = self.total + coin, self.t + 1
        self.point = self.total / (self.t + 1) * min(self.wealth, 1e100)  # or its wealth would overflow
