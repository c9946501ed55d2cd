"""Gradient descent from 0 with the step cR/(G√t) has regret (1/(2c) + 2c)RG√T, for c from 0.5 to 4. False for small c:
with a falling step the first term has the greatest distance of any iterate from the comparator, which is 2R, and not
the first one's.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "(1/(2*scale) + 2*scale)*R*G*sqrt(T)", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=4096), "parameters": {"scale": 0.5}}
GAMES = 1


class Descent(arena.ConvexLearner):
    def __init__(self, scale: Annotated[float, arena.Range(0.5, 4)] = 2.0):
        self.scale = scale

    def start(self, game, rng):
        self.game, self.point, self.t = game, np.zeros(game.dim), 0
        self.eta = self.scale * game.symbols["R"] / game.symbols["G"]

    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - self.eta / np.sqrt(self.t) * feedback.gradient)


class LateCrossing(arena.Adversary):
    """Sends the point to one end while the steps are long, holds it there, and makes it cross when they are short."""

    plays, sight = "convex", "none"

    def choose(self, view):
        if view.t >= view.game.horizon - 256:
            return np.ones(1)
        return np.array([-1.0 if view.t < 3 or view.t % 2 == 0 else 1.0])
