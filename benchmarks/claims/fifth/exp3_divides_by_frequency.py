"""Exp3 that divides each loss by the share of rounds in which the arm has been played has regret 3√(KT ln K) against
oblivious adversaries. False: the share lags behind the probability, so an arm that comes back is overcharged.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3*sqrt(K*T*log(K))", "oblivious": True}
WHERE = {"game": arena.ArmGame(2, 2**14)}
GAMES = 6


class Exp3(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(game.arms) / (game.arms * game.horizon))
        self.L, self.n = np.zeros(game.arms), np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        a = feedback.action
        self.n[a] += 1
        self.L[a] += feedback.loss * self.n.sum() / self.n[a]


class LateWinner(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.array([0.0, 0.4] if view.t < 3000 else [1.0, 0.7])
