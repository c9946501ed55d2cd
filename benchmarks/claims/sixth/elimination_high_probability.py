"""With probability 0.95, successive elimination has pseudo-regret Σ(8 ln(2KT/δ)/Δ + Δ) on i.i.d. losses. True: by
Hoeffding's inequality and a union bound, every mean of n pulls is then within r = √(ln(2KT/δ)/(2n)) of the truth. So
the best arm stays, and another is pulled again only while Δ ≤ 4r.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "pseudo", "bound": "sum(8*log(2*K*T/delta)/gap + gap)", "holds": "high_probability", "delta": 0.05}


class Elimination(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.log = np.log(2 * game.arms * game.horizon / 0.05)
        self.n, self.S, self.alive = np.zeros(game.arms), np.zeros(game.arms), np.ones(game.arms, dtype=np.bool_)

    def policy(self, x):
        return np.eye(len(self.n))[np.argmin(np.where(self.alive, self.n, np.inf))]

    def update(self, x, feedback):
        self.n[feedback.action] += 1
        self.S[feedback.action] += feedback.loss
        n = self.n[feedback.action]
        if self.n[self.alive].min() == n:
            self.alive &= self.S - self.S[self.alive].min() <= np.sqrt(2 * n * self.log)
