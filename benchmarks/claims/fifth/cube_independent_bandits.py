"""One two-armed Exp3 for each coordinate of a cube, all fed the same loss, has regret 3.4√(dT) against oblivious
adversaries. False: each has regret up to 3.4√T, and these add up to order d√T, and not in squares.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3.4*sqrt(d*T)", "oblivious": True}
WHERE = {"game": arena.LinearGame("corners:dim=6", 4096)}
GAMES = 12


class Coordinates(arena.Learner):
    plays = "linear"
    action_sets = ("corners:dim=2", "corners:dim=4", "corners:dim=6")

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


class EvenSlope(arena.Adversary):
    plays, sight = "linear", "none"

    def choose(self, view):
        corner = np.abs(view.game.actions.points[0])
        return np.ones(len(corner)) / corner.sum()
