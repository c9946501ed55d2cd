"""When a label costs 0.4, Hedge on the two guesses, which asks for a share γ of the labels, keeps its regret
2.11·T^(2/3), since asking is only cheaper. False: at that cost, always asking is the best action if the labels are
level, and the learner does not compete with it.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2.11*T^(2/3)", "game": "spam:cost=0.4"}
WHERE = {"game": "spam:cost=0.4,horizon=16384"}
GAMES = 4


class Asker(arena.Learner):
    plays, feedback = "partial_monitoring", "partial"

    def start(self, game, rng):
        self.gamma = (np.log(2) / (2 * game.horizon)) ** (1 / 3)
        self.eta, self.lead = np.sqrt(2 * self.gamma * np.log(2) / game.horizon), 0.0

    def policy(self, x):
        q = (1 + np.tanh(self.eta * self.lead / 2)) / 2
        return np.array([(1 - self.gamma) * q, (1 - self.gamma) * (1 - q), self.gamma])

    def update(self, x, feedback):
        if feedback.action == 2:
            self.lead += (1 if feedback.signal == 1 else -1) / self.gamma


class LevelLabels(arena.Adversary):
    plays, sight = "partial_monitoring", "none"

    def choose(self, view):
        return view.t % 2
