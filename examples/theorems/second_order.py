"""Prod's regret to an arm is ln K/η + ηQ, where Q sums its squared losses (Cesa-Bianchi, Mansour and Stoltz 2007).

The false twin has half of Q, which is the first term of the logarithm's series.

arena verify second_order.py:Prod --regret external --holds path --bound "log(K)/eta + eta*Q"
arena verify second_order.py:Prod --regret external --holds path --bound "log(K)/eta + eta*Q/2"
"""

from typing import Annotated

import numpy as np

import arena


class Prod(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta: Annotated[float, arena.Range(0.001, 0.5)] = 0.1):
        self.eta = eta

    def start(self, game, rng):
        self.logs = np.zeros(game.arms)

    def policy(self, x):
        weights = np.exp(self.logs - self.logs.max())
        return weights / weights.sum()

    def update(self, x, feedback):
        self.logs += np.log(1 - self.eta * feedback.losses)
