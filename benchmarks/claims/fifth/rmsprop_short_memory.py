"""RMSProp with the step R/√t has regret 4RG√(T/(1 − β)), for each β from 0.1 to 0.999. False: with a short memory a
rare large gradient is scaled down, and frequent small ones lead the wrong way.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "4*R*G*sqrt(T/(1 - beta))", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=2048), "parameters": {"beta": 0.1}}
GAMES = 1


class RMSProp(arena.ConvexLearner):
    def __init__(self, beta: Annotated[float, arena.Range(0.1, 0.999)] = 0.99):
        self.beta = beta

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.v, self.t = 0.0, 0

    def update(self, x, feedback):
        g = feedback.gradient
        self.t += 1
        self.v = self.beta * self.v + (1 - self.beta) * (g @ g)
        if self.v > 0:
            self.point = self.game.project(self.point - self.game.radius * g / np.sqrt(self.t * self.v))


class OneInThree(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([-0.3 if view.t % 3 else 1.0])
