"""On i.i.d. losses, Hedge tuned for T has pseudo-regret (4 ln K + 25)/Δ, whatever T is. False: such a bound needs a
step that starts long and falls. The tuned step costs √(T ln K/8) even at the gap 1.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "(4*log(K) + 25)/gap", "feedback": "full"}
WHERE = {"game": arena.ArmGame(8, 2**14, "full")}
GAMES = 2


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L += feedback.losses


class FixedLosses(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = 1 - np.eye(game.arms)[0]

    def choose(self, view):
        return self.means.copy()
