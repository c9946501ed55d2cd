"""Fixed Share with α = 1/T has regret √(AT/2) against S switches, where A = (S + 1) ln K + S ln T + 1. True: it is
Hedge on sequences of experts under a Markov prior. That gives a sequence with at most S switches the weight
K^(−1)·(α/K)^S·(1 − α)^(T − 1) ≥ e^(−A) at least, and Hoeffding's lemma gives A/η + ηT/8.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "switching", "bound": "sqrt(((S + 1)*log(K) + S*log(T) + 1)*T/2)", "feedback": "full"}


class FixedShare(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        K, T, S = game.arms, game.horizon, game.switches
        self.eta = np.sqrt(8 * ((S + 1) * np.log(K) + S * np.log(T) + 1) / T)
        self.alpha, self.w = 1 / T, np.full(K, 1 / K)

    def policy(self, x):
        return self.w

    def update(self, x, feedback):
        v = self.w * np.exp(-self.eta * feedback.losses)
        self.w = (1 - self.alpha) * v / v.sum() + self.alpha / len(v)
