"""Hedge that plays only its eight heaviest experts, if there are more, has regret 2√(T ln K). False from K = 9: the
expert that is left out can be the only good one in every round.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2*sqrt(T*log(K))", "feedback": "full"}
WHERE = {"game": arena.ArmGame(9, 2048, "full")}
GAMES = 2


class Shortlist(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        if len(w) > 8:
            w[np.argsort(self.L, kind="stable")[8:]] = 0
        return w / w.sum()

    def update(self, x, feedback):
        self.L += feedback.losses


class SpareTheLast(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.L = np.zeros(game.arms)

    def choose(self, view):
        losses = np.ones(view.game.arms)
        losses[np.argsort(self.L, kind="stable")[-1]] = 0
        self.L += losses
        return losses
