"""Diagonal AdaGrad on a ball, with the usual Euclidean projection, has regret √2·D·V₁. False: the proof needs the
projection in AdaGrad's own norm. With this one it settles in the direction of the gradient's signs, and not of the
gradient.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(2)*D*V_1", "game": "convex", "holds": "path"}
WHERE = {"game": arena.ConvexGame(dim=4, horizon=1024)}
GAMES = 1


class AdaGrad(arena.ConvexLearner):
    def start(self, game, rng):
        self.game, self.point, self.squares = game, np.zeros(game.dim), np.zeros(game.dim)
        self.scale = game.symbols["D"] / np.sqrt(2)

    def update(self, x, feedback):
        self.squares += feedback.gradient**2
        roots = np.sqrt(np.where(self.squares > 0, self.squares, 1.0))
        self.point = self.game.project(self.point - self.scale * feedback.gradient / roots)


class Lopsided(arena.Adversary):
    plays, sight = "convex", "none"

    def choose(self, view):
        return np.array([0.99, 0.01, 0.01, 0.01])
