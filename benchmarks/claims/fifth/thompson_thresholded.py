"""Thompson sampling that counts each loss over ½ as a failure has pseudo-regret 2√(KT ln T) on i.i.d. losses in [0, 1].
False: it must flip a coin whose chance is the loss. The threshold ranks arms by a quantile, and not by the mean.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "2*sqrt(K*T*log(T))"}
WHERE = {"game": arena.ArmGame(2, 2048)}
GAMES = 8


class Thompson(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.rng, self.bad, self.good = rng, np.ones(game.arms), np.ones(game.arms)

    def act(self, x):
        return int(self.rng.beta(self.bad, self.good).argmin())

    def update(self, x, feedback):
        if feedback.loss > 0.5:
            self.bad[feedback.action] += 1
        else:
            self.good[feedback.action] += 1


class RarelyBad(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.means = rng, np.array([0.15, 0.5])

    def choose(self, view):
        return np.array([float(self.rng.random() < 0.15), 0.5])
