"""In apple tasting, exponential weights with no forced exploration has regret √(10T ln 2), if it charges 1 for selling
and an estimate of 2 for tasting a good apple. True: those charges differ as the losses do, and the estimates are
unbiased and not negative. If q is the chance of tasting, EΣp·ℓ̂² ≤ (1 − q) + 4 ≤ 5, so the regret is at most ln 2/η +
5ηT/2.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "sqrt(10*T*log(2))", "game": "apple_tasting"}


class Taster(arena.Learner):
    plays, feedback = "partial_monitoring", "partial"

    def start(self, game, rng):
        self.eta, self.L = np.sqrt(2 * np.log(2) / (5 * game.horizon)), np.zeros(2)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L[0] += 1
        if feedback.signal == 2:
            self.L[1] += 2 / feedback.probabilities[1]
