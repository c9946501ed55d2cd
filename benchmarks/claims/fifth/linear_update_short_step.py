"""Multiplying each weight by 1 − ηℓ has regret ln K/η + ηL for every η up to ½. True: the total weight falls by a
factor of at least exp(η p·ℓ) in each round, an expert keeps at least (1 − η)^L of its own, and −ln(1 − η) ≤ η + η²
there.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "log(K)/eta + eta*L", "feedback": "full"}


class MultiplicativeWeights(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta: Annotated[float, arena.Range(0.01, 0.5)] = 0.1):
        self.eta = eta

    def start(self, game, rng):
        self.log_w = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(self.log_w - self.log_w.max())
        return w / w.sum()

    def update(self, x, feedback):
        self.log_w += np.log(1 - self.eta * feedback.losses)
