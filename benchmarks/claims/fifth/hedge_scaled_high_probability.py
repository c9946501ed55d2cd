"""With probability 1 − δ, Hedge with s times the tuned step has regret (s + 1/s)√(T ln K/8) + √(T ln(1/δ)/2). True: the
first term is ln K/η + ηT/8, which bounds the regret of its distributions on every path. The second is the
Hoeffding–Azuma inequality for its draws.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = True
CLAIM = {
    "regret": "external",
    "bound": "(scale + 1/scale)*sqrt(T*log(K)/8) + sqrt(T*log(1/delta)/2)",
    "holds": "high_probability",
    "feedback": "full",
}


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, scale: Annotated[float, arena.Range(0.1, 10)] = 1.0):
        self.scale = scale

    def start(self, game, rng):
        self.eta = self.scale * np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L += feedback.losses
