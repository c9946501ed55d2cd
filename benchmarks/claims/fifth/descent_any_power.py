"""Gradient descent with the step R/(G·t^p) has regret RG(2T^p + T^(1 − p)/(2(1 − p))). True: with falling steps the
regret is at most D²/(2η_T) + G²Ση_t/2 (Zinkevich 2003), D = 2R, and Σt^(−p) is at most its integral from 0.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = True
CLAIM = {
    "regret": "external",
    "bound": "R*G*(2*T^power + T^(1 - power)/(2*(1 - power)))",
    "game": "convex",
    "holds": "path",
}


class Descent(arena.ConvexLearner):
    def __init__(self, power: Annotated[float, arena.Range(0.1, 0.9)] = 0.5):
        self.power = power

    def start(self, game, rng):
        self.game, self.point = game, np.zeros(game.dim)
        self.scale, self.t = game.symbols["R"] / game.symbols["G"], 0

    def update(self, x, feedback):
        self.t += 1
        self.point = self.game.project(self.point - self.scale / self.t**self.power * feedback.gradient)
