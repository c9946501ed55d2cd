"""Coin betting needs no domain: its regret is G(1 + U√(T ln(1 + 24T²U²))) to every point (Orabona and Pál 2016).

The false twin leaves the comparator's norm out of the logarithm. The games are short, since in a longer one the wealth
can pass 10^16 and fall again. Round-off then hides the regret to 0, and the verdict is inconclusive.

arena verify betting.py:Bettor --radius inf --horizons 32,64 --regret external --bound "G + G*U*sqrt(T*log(1 + 24*(T*U)^2))"
arena verify betting.py:Bettor --radius inf --horizons 32,64 --regret external --bound "G + G*U*sqrt(T*log(1 + 24*T^2))"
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
