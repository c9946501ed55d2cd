"""The Krichevsky–Trofimov bettor, with no constraint, has regret G(R + 2U√T) to a comparator of norm U. False: not
knowing U costs a factor of √(ln T). Level gradients drain its wealth, and a short final run then goes unused.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "G*(R + 2*U*sqrt(T))",
    "game": "convex:constrained=false,family=linear",
    "holds": "path",
}
WHERE = {"game": arena.ConvexGame(dim=1, horizon=4096, constrained=False)}
GAMES = 1


class Bettor(arena.ConvexLearner):
    def start(self, game, rng):
        self.G, self.wealth = game.symbols["G"], game.symbols["R"]
        self.point, self.total, self.t = np.zeros(game.dim), np.zeros(game.dim), 1

    def update(self, x, feedback):
        coin = -feedback.gradient / self.G
        self.wealth += coin @ self.point
        self.total += coin
        self.t += 1
        self.point = self.wealth * self.total / self.t


class LevelThenRun(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([1.0 if view.t >= view.game.horizon - 200 else (-1.0) ** view.t])
