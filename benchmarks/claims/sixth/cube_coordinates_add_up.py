"""One two-armed Exp3 for each coordinate of a cube, all fed the same loss, has regret 4d√(T ln 2). True: the
coordinates are drawn independently, so each is a bandit whose two losses in [−1, 1] include the others' draws, which
cancel in its regret. Each has twice Exp3's √(4T ln 2), and the d regrets add up to the whole.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "external", "bound": "4*d*sqrt(T*log(2))"}


class Coordinates(arena.Learner):
    plays = "linear"
    action_sets = ("corners:dim=2", "corners:dim=4")

    def start(self, game, rng):
        self.up = np.array(game.actions.points) > 0
        self.eta, self.lead = np.sqrt(np.log(2) / game.horizon), np.zeros(self.up.shape[1])

    def policy(self, x):
        q = (1 + np.tanh(self.eta * self.lead / 2)) / 2
        return np.where(self.up, q, 1 - q).prod(axis=1)

    def update(self, x, feedback):
        side = np.where(self.up[feedback.action], 1.0, -1.0)
        chance = (1 + side * np.tanh(self.eta * self.lead / 2)) / 2
        self.lead -= side * (feedback.loss + 1) / 2 / chance
