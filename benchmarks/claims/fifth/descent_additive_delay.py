"""Gradient descent tuned for a delay d has regret 2RG(√T + d), as bandits pay for a delay by an added term. False:
under full information the delay multiplies T, and the regret is of order √(dT).
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*R*G*(sqrt(T) + delay)", "game": "convex:delay=16", "holds": "path"}
WHERE = {"game": arena.delayed(arena.ConvexGame(dim=1, horizon=2**14), 16)}
GAMES = 1


class Descent(arena.ConvexLearner):
    takes_delays = True

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.eta = game.symbols["R"] / game.symbols["G"] / np.sqrt((1 + 2 * game.feedback_delay) * game.horizon)

    def update(self, x, feedback):
        self.point = self.game.project(self.point - self.eta * feedback.gradient)


class Steady(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.ones(1)
