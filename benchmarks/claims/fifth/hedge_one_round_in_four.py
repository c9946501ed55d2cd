"""Hedge that learns from one secret random round in each four has regret 4√(T ln K) against adaptive adversaries.
False: its weights move as soon as it has learnt, which tells the adversary that the rest of the four go unheard.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "4*sqrt(T*log(K))", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 2048, "full")}
GAMES = 8


class Sampler(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(32 * np.log(game.arms) / game.horizon)
        self.rng, self.L, self.t, self.chosen = rng, np.zeros(game.arms), 0, 0

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        if self.t % 4 == 0:
            self.chosen = self.rng.integers(4)
        if self.t % 4 == self.chosen:
            self.L += feedback.losses
        self.t += 1


class WaitsForTheMove(arena.Adversary):
    plays, sight = "arms", "policy"
    comparator = np.array([0.0, 1.0])

    def choose(self, view):
        p = view.policy()[1]
        if view.t % 4 == 0:
            self.before = p
        return np.array([0.0, 0.2] if p == self.before else [1.0, 0.0])
