"""The Perceptron that updates whenever its margin is at most mX² makes at most L + a² + a√L mistakes, where a² = 2(1 +
m)B²X². True: each mistake is an update, and each update adds at most 2(1 + m)X² to the squared norm. After N updates
the inner product with the comparator is at least N − L, so N − L ≤ a√N.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = True
CLAIM = {
    "regret": "surrogate",
    "bound": "2*(1 + margin)*(B*X)^2 + B*X*sqrt(2*(1 + margin)*L)",
    "holds": "path",
    "feedback": "full",
}


class Perceptron(arena.Learner):
    feedback = "full"

    def __init__(self, margin: Annotated[float, arena.Range(0, 4)] = 1.0):
        self.margin = margin

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))
        self.least = self.margin * game.x_norm**2

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        y, scores = feedback.label, self.weights @ x
        rival = np.argmax(np.where(np.arange(len(scores)) == y, -np.inf, scores))
        if scores[y] - scores[rival] <= self.least:
            self.weights[y] += x
            self.weights[rival] -= x
