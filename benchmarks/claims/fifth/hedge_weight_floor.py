"""Tuned Hedge that keeps each weight at 0.001 or more, against underflow, still has regret √(T ln K/2). False: each bad
expert then costs 0.001 in every round, which shows with many experts in a long game.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(T*log(K)/2)", "feedback": "full"}
WHERE = {"game": arena.ArmGame(12, 2**14, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.w = np.ones(game.arms) / game.arms

    def policy(self, x):
        return self.w

    def update(self, x, feedback):
        w = self.w * np.exp(-self.eta * feedback.losses)
        w = np.maximum(w / w.sum(), 0.001)
        self.w = w / w.sum()


class FirstIsFree(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return 1 - np.eye(view.game.arms)[0]
