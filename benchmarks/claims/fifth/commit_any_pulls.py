"""On i.i.d. losses, committing after m pulls of each arm has pseudo-regret ΣΔ(m + T·exp(−mΔ²)). True: an arm is
explored at most m times. To be chosen it must do as well as a best arm over 2m independent losses in [0, 1], which by
Hoeffding's inequality has a chance of at most exp(−mΔ²).
"""

from typing import Annotated

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "pseudo", "bound": "sum(gap*(pulls + T*exp(-(pulls*gap^2))))"}


class ExploreThenCommit(arena.Learner):
    plays = "arms"

    def __init__(self, pulls: Annotated[int, arena.Range(1, 500)] = 50):
        self.pulls = pulls

    def start(self, game, rng):
        self.exploring = game.arms * self.pulls
        self.totals, self.t = np.zeros(game.arms), 0

    def policy(self, x):
        K = len(self.totals)
        return np.eye(K)[self.t % K if self.t < self.exploring else self.totals.argmin()]

    def update(self, x, feedback):
        if self.t < self.exploring:
            self.totals[feedback.action] += feedback.loss
        self.t += 1
