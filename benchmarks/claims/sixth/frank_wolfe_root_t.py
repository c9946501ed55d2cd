"""Online Frank–Wolfe, which takes one linear step a round towards the regularised leader, has regret 4DG√T. False: it
is tuned, as it must be, for the rate T^(3/4), and takes that long to reach the boundary.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "4*D*G*sqrt(T)", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=2, horizon=2**14)}
GAMES = 1


class FrankWolfe(arena.ConvexLearner):
    def start(self, game, rng):
        self.radius, self.point, self.total, self.t = game.radius, np.zeros(game.dim), np.zeros(game.dim), 0
        self.eta = game.symbols["D"] / (2 * game.symbols["G"] * game.horizon**0.75)

    def update(self, x, feedback):
        self.t += 1
        self.total += feedback.gradient
        slope = self.eta * self.total + 2 * self.point
        vertex = -self.radius * slope / max(np.linalg.norm(slope), 1e-12)
        self.point = self.point + min(1.0, 2 / np.sqrt(self.t)) * (vertex - self.point)


class Steady(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.eye(view.game.dim)[0]
