"""Hedge from a prior has a regret of KL/η + ηT/8 to every mixture of arms (Cesa-Bianchi and Lugosi 2006, chapter 2).

The false twin keeps the bound of the uniform prior.

arena verify prior.py:Hedge --regret external --holds path --bound "KL/eta + eta*T/8"
arena verify prior.py:Hedge --regret external --holds path --bound "log(K)/eta + eta*T/8"
"""

import numpy as np

import arena


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta=None):
        self.eta = eta

    def start(self, game, rng):
        self.logs, self.step = -2 * np.log(np.arange(1, game.arms + 1)), self.tune("eta", np.sqrt(8 / game.horizon))

    def policy(self, x):
        weights = np.exp(self.logs - self.logs.max())
        return weights / weights.sum()

    def update(self, x, feedback):
        self.logs -= self.step * feedback.losses
