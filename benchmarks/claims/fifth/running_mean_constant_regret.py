"""On quadratic losses of curvature 1, the running mean has regret 1.25G², whatever T is. False: round t adds ‖y −
w‖²/(2t), so the regret grows like ln T, and passes the bound after a few thousand rounds.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "1.25*G^2", "game": "convex:family=quadratic,curvature=1", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=2**14, family="quadratic")}
GAMES = 1


class RunningMean(arena.ConvexLearner):
    def start(self, game, rng):
        self.point, self.t = np.zeros(game.dim), 0

    def update(self, x, feedback):
        self.t += 1
        self.point = self.point - feedback.gradient / self.t


class Alternating(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.full(view.game.dim, (-1.0) ** view.t)
