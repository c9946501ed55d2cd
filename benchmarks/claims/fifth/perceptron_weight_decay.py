"""The Perceptron whose weights shrink by 0.2% in each round keeps the mistake bound L + 2B²X² + BX√(2L). False: over a
long quiet stretch it forgets, and the next update overwrites what it knew, even on separable data.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "surrogate", "bound": "2*(B*X)^2 + B*X*sqrt(2*L)", "holds": "path", "feedback": "full"}
WHERE = {"game": arena.Game(2, 2, 2**14, radius=2.0, feedback="full")}
GAMES = 1


class Perceptron(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        self.weights *= 0.998
        if not feedback.correct:
            self.weights[feedback.label] += x
            self.weights[feedback.action] -= x


class LongStretches(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return np.array([0.36, 0.93 * (-1) ** (view.t // 400)]), 1
