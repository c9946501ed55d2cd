"""With labels that come d rounds late, the Perceptron makes at most d more mistakes than its usual bound. False: each
mistake can be repeated d times before it is heard of, even on separable data.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "surrogate",
    "bound": "2*(B*X)^2 + B*X*sqrt(2*L) + delay",
    "game": "multiclass:delay=4",
    "holds": "path",
    "feedback": "full",
}
WHERE = {"game": arena.delayed(arena.Game(2, 4, 64, radius=1.5, feedback="full"), 4)}
GAMES = 1


class Perceptron(arena.Learner):
    feedback, takes_delays = "full", True

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        if not feedback.correct:
            self.weights[feedback.label] += x
            self.weights[feedback.action] -= x


class RepeatedAxes(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return np.eye(view.game.dim)[view.t // 5 % view.game.dim], 1
