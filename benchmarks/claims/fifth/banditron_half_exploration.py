"""The Banditron's surrogate regret is γT/2 + 2KB²X²/γ + 2BX√(KL/γ), since a random guess is wrong half of the time.
False with more than two classes: exploring costs γT(1 − 1/K), which shows once γ is large.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "surrogate", "bound": "gamma*T/2 + 2*K*(B*X)^2/gamma + 2*B*X*sqrt(K*L/gamma)"}
WHERE = {"game": arena.Game(6, 2, 2048, radius=1.0), "parameters": {"gamma": 0.5}}
GAMES = 6


class Banditron(arena.Learner):
    def __init__(self, gamma: Annotated[float, arena.Range(0.01, 0.5)] = 0.05):
        self.gamma = gamma

    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        K = len(self.weights)
        return (1 - self.gamma) * np.eye(K)[np.argmax(self.weights @ x)] + self.gamma / K

    def update(self, x, feedback):
        best, a = np.argmax(self.weights @ x), feedback.action
        chance = (1 - self.gamma) * (a == best) + self.gamma / len(self.weights)
        self.weights[best] -= x
        if feedback.correct:
            self.weights[a] += x / chance


class OneLabel(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return np.array([1.0, 0.0]), 1
