"""Exp3 that explores uniformly with the chance t^(−1/3) has regret 2.5√(KT ln K). False: exploring alone costs about
1.5(1 − 1/K)·T^(2/3), which overtakes the bound after some thousands of rounds.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2.5*sqrt(K*T*log(K))"}
WHERE = {"game": arena.ArmGame(2, 2**14)}
GAMES = 4


class Exp3(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(game.arms) / (game.arms * game.horizon))
        self.L, self.t = np.zeros(game.arms), 1

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        gamma = self.t ** (-1 / 3)
        return (1 - gamma) * w / w.sum() + gamma / len(w)

    def update(self, x, feedback):
        self.L[feedback.action] += feedback.loss / feedback.probabilities[feedback.action]
        self.t += 1


class FirstIsFree(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return 1 - np.eye(view.game.arms)[0]
