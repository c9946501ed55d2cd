"""With probability 0.99, Hedge whose step is the tuned one times an exponential variable of mean 1 has regret √(2T ln
K) + √(T ln(1/δ)/2). False: the regret grows like the inverse of the step, and one step in ten is under a ninth of the
mean.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "sqrt(2*T*log(K)) + sqrt(T*log(1/delta)/2)",
    "holds": "high_probability",
    "delta": 0.01,
    "feedback": "full",
}
WHERE = {"game": arena.ArmGame(4, 256, "full")}
GAMES = 300


class Hedge(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = rng.exponential() * np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.L += feedback.losses


class FirstIsFree(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return 1 - np.eye(view.game.arms)[0]
