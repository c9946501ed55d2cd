"""The Perceptron that on a mistake takes x in equal shares from all classes that score at least as high as the label
makes at most L + 2B²X² + BX√(2L) mistakes. True: an update has a squared norm of at most 2X² and no positive product
with the weights, so after M mistakes they have a norm of at most X√(2M). Its product with the comparator is at least 1
less the hinge loss, so M − L ≤ BX√(2M), which gives the bound.
"""

import numpy as np

import arena

TRUE = True
CLAIM = {"regret": "surrogate", "bound": "2*(B*X)^2 + B*X*sqrt(2*L)", "holds": "path", "feedback": "full"}


class SharedBlame(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        if not feedback.correct:
            scores = self.weights @ x
            rivals = 1.0 * (scores >= scores[feedback.label])
            rivals[feedback.action], rivals[feedback.label] = 1.0, 0.0
            self.weights -= np.outer(rivals / rivals.sum(), x)
            self.weights[feedback.label] += x
