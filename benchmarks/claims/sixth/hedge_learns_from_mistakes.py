"""Hedge that, like the Perceptron, updates only when the expert that it drew was not among the round's best has regret
3√(T ln K) against oblivious adversaries. False: it comes to play each expert about as often as that one is right, which
costs a constant in each round.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3*sqrt(T*log(K))", "feedback": "full", "oblivious": True}
WHERE = {"game": arena.ArmGame(2, 2048, "full")}
GAMES = 6


class Conservative(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        if feedback.loss > feedback.losses.min():
            self.L += feedback.losses


class ThreeInFour(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(2)[int(view.t % 4 > 0)]
