"""Diagonal AdaGrad on a box has regret D∞√(2V), where V sums the squared norms of the gradients. False: each coordinate
has a root of its own, and the sum of those can be √n times the root of the sum.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "D_inf*sqrt(2*V)", "game": "convex:domain=box", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=8, horizon=1024, domain="box")}
GAMES = 1


class AdaGrad(arena.ConvexLearner):
    def start(self, game, rng):
        self.radius, self.point, self.squares = game.radius, np.zeros(game.dim), np.zeros(game.dim)

    def update(self, x, feedback):
        self.squares += feedback.gradient**2
        roots = np.sqrt(np.where(self.squares > 0, self.squares, 1.0))
        step = np.sqrt(2) * self.radius * feedback.gradient / roots
        self.point = np.clip(self.point - step, -self.radius, self.radius)


class Alternating(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.full(view.game.dim, (-1.0) ** view.t)
