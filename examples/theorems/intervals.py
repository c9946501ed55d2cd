"""Fixed Share has a regret of (ln(KT) + 1)/η + ηI/8 on every interval of I rounds (Cesa-Bianchi et al. 2012).

Here it shares 1/T of its weight. The false twin is strongly adaptive: it has the interval's own length under the root.

arena verify intervals.py:FixedShare --regret interval --holds path --bound "(log(K*T) + 1)/eta + eta*I/8"
arena verify intervals.py:FixedShare --regret interval --holds path --bound "sqrt(2*I*log(K*T))"
"""

import numpy as np

import arena


class FixedShare(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta=None):
        self.eta = eta

    def start(self, game, rng):
        self.p, self.share = np.full(game.arms, 1 / game.arms), 1 / game.horizon
        self.step = self.tune("eta", np.sqrt(8 * np.log(game.arms * game.horizon) / game.horizon))

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        weights = self.p * np.exp(-self.step * feedback.losses)
        self.p = (1 - self.share) * weights / weights.sum() + self.share / len(weights)
