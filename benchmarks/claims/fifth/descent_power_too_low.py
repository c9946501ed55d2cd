"""Gradient descent with the step R/(G·t^p) has regret 3RG·T^p, for p from 0.4 to 0.9. False under ½: the sum of the
steps, of order T^(1 − p), is then the greater term.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3*R*G*T^power", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=4096), "parameters": {"power": 0.4}}
GAMES = 1


class Descent(arena.ConvexLearner):
    def __init__(self, power: Annotated[float, arena.Range(0.4, 0.9)] = 0.5):
        self.power = power

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.scale, self.t = game.symbols["R"] / game.symbols["G"], 0

    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - self.scale / self.t**self.power * feedback.gradient)


class Alternating(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.full(view.game.dim, (-1.0) ** view.t)
