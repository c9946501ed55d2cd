"""If both players of a zero-sum game use optimistic Hedge, their regrets add up to ln(KM)/η (Syrgkanis et al. 2015).

So the duality gap falls like 1/T. The false twin says that plain Hedge, with the same constant step, does as well.

arena verify self_play.py:Optimistic --adversary self_play --only-mine --claim self_play.py:published --horizons 64,1024
arena verify self_play.py:Optimistic:trust=0 --adversary self_play --only-mine --claim self_play.py:published
"""

import numpy as np

import arena
from proofs_check import claim


@claim("<=")
def published(path):
    """The duality gap of the mean strategies is at most ln(KM)/(ηT)."""
    A, values = path.game.matrix, path.values
    gap = (path.p.mean(axis=0) @ A).max() - (A @ path.y.mean(axis=0)).min()
    return gap, np.log(values.K * values.M) / (values.eta * values.T)


class Optimistic(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta=0.5, trust=1.0):
        self.eta, self.trust = eta, trust

    def start(self, game, rng):
        self.totals, self.last = np.zeros(game.arms), np.zeros(game.arms)

    def policy(self, x):
        guess = self.totals + self.trust * self.last
        weights = np.exp(-self.eta * (guess - guess.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        self.totals, self.last = self.totals + feedback.losses, feedback.losses
