"""In label-efficient prediction, Hedge that asks for a share γ of the labels has its bound in expectation,
2.11·T^(2/3), with probability 0.99 too. False: the error of its estimates is itself of the order T^(2/3), and an
adversary can wait until that error is large, and then make the wrong guess cost.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "2.11*T^(2/3)",
    "game": "label_efficient",
    "holds": "high_probability",
    "delta": 0.01,
}
WHERE = {"game": "label_efficient:horizon=1024"}
GAMES = 250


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


class WaitsForAnError(arena.Adversary):
    """Keeps the labels level until the learner leans far to one guess, and then shows only the other label."""

    plays, sight, memory = "partial_monitoring", "policy", 0

    def start(self, game, rng):
        self.label = -1

    def choose(self, view):
        if self.label < 0:
            p = view.policy()
            if max(p[0], p[1]) > 0.8 * (p[0] + p[1]) or view.t > 0.7 * view.game.horizon:
                self.label = int(p[0] > p[1])
        return view.t % 2 if self.label < 0 else self.label
