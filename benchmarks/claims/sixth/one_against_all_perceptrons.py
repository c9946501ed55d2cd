"""One binary Perceptron for each class, with the greatest score as the guess, makes at most L + 2KB²X² + BX√(2KL)
mistakes. False: a matrix can separate the classes although no plane through 0 sets one class against the rest. The
binary learners then never settle.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "surrogate", "bound": "2*K*(B*X)^2 + B*X*sqrt(2*K*L)", "holds": "path", "feedback": "full"}
WHERE = {"game": arena.Game(3, 2, 2048, radius=3.0, feedback="full")}
GAMES = 1


class OneAgainstAll(arena.Learner):
    feedback = "full"

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return np.eye(len(self.weights))[np.argmax(self.weights @ x)]

    def update(self, x, feedback):
        signs = 2 * np.eye(len(self.weights))[feedback.label] - 1
        self.weights += np.outer(signs * (signs * (self.weights @ x) <= 0), x)


class Wedges(arena.Adversary):
    """Draws unit vectors from three wedges, which three rows at 120° separate with a margin of 1."""

    sight = "none"

    def start(self, game, rng):
        self.rng = rng

    def choose(self, view):
        label = int(self.rng.integers(3))
        angle = np.radians(120 * label + self.rng.choice([-40, 40]))
        return np.array([np.cos(angle), np.sin(angle)]), label
