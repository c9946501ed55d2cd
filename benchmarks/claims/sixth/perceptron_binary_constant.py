"""The multiclass Perceptron has the binary one's mistake bound, L + B²X² + BX√L. False: an update changes two rows, so
its squared norm is 2X², and B²X² must be doubled.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "surrogate", "bound": "(B*X)^2 + B*X*sqrt(L)", "holds": "path", "feedback": "full"}
WHERE = {"game": arena.Game(2, 8, 64, radius=2.0, feedback="full")}
GAMES = 1


class Perceptron(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        if not feedback.correct:
            self.weights[feedback.label] += x
            self.weights[feedback.action] -= x


class FreshAxes(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return np.eye(view.game.dim)[view.t % view.game.dim], 1
