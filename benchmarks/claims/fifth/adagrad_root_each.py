"""Diagonal AdaGrad on a box has regret √2·D∞·V₁. True: in each coordinate the steps D∞/√(2Σg²) never grow, so the
distances cost at most D∞√(Σg²/2), and the squared gradients as much again.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "sqrt(2)*D_inf*V_1", "game": "convex:domain=box", "holds": "path"}


class AdaGrad(arena.ConvexLearner):
    def start(self, game, rng):
        self.radius, self.point, self.squares = game.radius, np.zeros(game.dim), np.zeros(game.dim)

    def update(self, x, feedback):
        self.squares += feedback.gradient**2
        roots = np.sqrt(np.where(self.squares > 0, self.squares, 1.0))
        step = np.sqrt(2) * self.radius * feedback.gradient / roots
        self.point = np.clip(self.point - step, -self.radius, self.radius)
