"""Exp3 on losses with η = √(ln K/(Kt)) and no mixing has regret 2√(KT ln K). True: with falling steps it is at most ln
K/η_T + (K/2)Ση_t in expectation (Bubeck and Cesa-Bianchi 2012), and each term is at most half of the bound.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "2*sqrt(K*T*log(K))"}


class Exp3(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.L, self.t = np.zeros(game.arms), 1

    def policy(self, x):
        K = len(self.L)
        w = np.exp(-np.sqrt(np.log(K) / (K * self.t)) * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L[feedback.action] += feedback.loss / feedback.probabilities[feedback.action]
        self.t += 1
