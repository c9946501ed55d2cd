"""Mirror descent under the log barrier, with η = √(2K ln T/T), has regret √(2KT ln T) + 1. True: mixing the comparator
with 1/T of the uniform distribution costs 1, and leaves it at a divergence of at most K ln T. The estimates are
unbiased and not negative, so each round adds at most ηΣp²ℓ̂²/2 ≤ η/2.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "sqrt(2*K*T*log(T)) + 1"}


class LogBarrier(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.eta = np.sqrt(2 * game.arms * np.log(game.horizon) / game.horizon)
        self.inverse = np.full(game.arms, float(game.arms))

    def policy(self, x):
        p = 1 / self.inverse
        return p / p.sum()

    def update(self, x, feedback):
        self.inverse[feedback.action] += self.eta * feedback.loss / feedback.probabilities[feedback.action]
        for _ in range(50):  # Newton's method on the reciprocal of the sum, for the shift that makes it 1
            p = 1 / self.inverse
            total = p.sum()
            if abs(total - 1) < 1e-12:
                break
            self.inverse += max(total * (total - 1) / (p @ p), 1 - self.inverse.min())
