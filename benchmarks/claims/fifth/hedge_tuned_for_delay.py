"""With a fixed delay d, Hedge with η = √(8 ln K/((1 + 2d)T)) has regret √((1 + 2d)T ln K/2). True: Hedge without a
delay has ln K/η + ηT/8. The d missing losses tilt its weights by exponents within ηd of each other, which moves them by
at most ηd/4 in total variation.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "sqrt((1 + 2*delay)*T*log(K)/2)", "game": "arms:delay=8", "feedback": "full"}


class Hedge(arena.Learner):
    plays, feedback, takes_delays = "arms", "full", True

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / ((1 + 2 * game.feedback_delay) * game.horizon))
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L += feedback.losses
