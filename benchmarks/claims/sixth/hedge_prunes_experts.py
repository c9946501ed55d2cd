"""Tuned Hedge that drops an expert for good once its weight is under 10^-20 has regret √(2T ln K). False: in a long
game an expert can fall that far behind, and still be the best at the end.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(2*T*log(K))", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 4096, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.w = np.full(game.arms, 1 / game.arms)

    def policy(self, x):
        return self.w

    def update(self, x, feedback):
        w = self.w * np.exp(-self.eta * feedback.losses)
        w[w < 1e-20 * w.sum()] = 0
        self.w = w / w.sum()


class LateWinner(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[int(3 * view.t > view.game.horizon)]
