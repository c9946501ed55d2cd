"""Hedge that stores each loss to the nearest 1/32 has regret √(2T ln K), twice its usual bound. False: the errors of
rounding need not cancel, and two experts that round alike differ by up to T/32.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(2*T*log(K))", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 2**14, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L += np.round(32 * feedback.losses) / 32


class WithinOneNotch(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.array([0.485, 0.515])
