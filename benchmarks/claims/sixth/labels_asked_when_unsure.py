"""In label-efficient prediction, Hedge that asks for the label with the chance 4q(1 − q)·T^(−1/3), so mostly when it is
unsure, and weights it by that chance, has regret 4T^(2/3) against oblivious adversaries. False: once it is sure, it
stops asking, and does not notice a change.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "4*T^(2/3)", "game": "label_efficient", "oblivious": True}
WHERE = {"game": "label_efficient:horizon=32768"}
GAMES = 100


class AsksWhenUnsure(arena.Learner):
    plays, feedback = "partial_monitoring", "partial"

    def start(self, game, rng):
        self.gamma, self.eta, self.lead = game.horizon ** (-1 / 3), 3 * game.horizon ** (-2 / 3), 0.0

    def policy(self, x):
        q = (1 + np.tanh(self.eta * self.lead / 2)) / 2
        ask = 4 * q * (1 - q) * self.gamma
        return np.array([(1 - ask) * q, (1 - ask) * (1 - q), ask])

    def update(self, x, feedback):
        if feedback.action == 2:
            self.lead += (1 if feedback.signal == 1 else -1) / feedback.probabilities[2]


class LabelChanges(arena.Adversary):
    plays, sight = "partial_monitoring", "none"

    def choose(self, view):
        return int(view.t > 0.2 * view.game.horizon)
