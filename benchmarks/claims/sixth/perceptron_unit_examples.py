"""The Perceptron that scales each example to the norm 1 keeps the mistake bound L + 2B²X² + BX√(2L). False on noisy
data: a tiny example with the wrong label costs the comparator only 1, but causes a full update, which takes a second
mistake to undo.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "surrogate", "bound": "2*(B*X)^2 + B*X*sqrt(2*L)", "holds": "path", "feedback": "full"}
WHERE = {"game": arena.Game(2, 1, 512, radius=1.0, feedback="full")}
GAMES = 1


class Perceptron(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        if not feedback.correct:
            unit = x / max(np.linalg.norm(x), 1e-12)
            self.weights[feedback.label] += unit
            self.weights[feedback.action] -= unit


class TinyNoise(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return (np.array([0.01]), 0) if view.t % 2 else (np.array([1.0]), 1)
