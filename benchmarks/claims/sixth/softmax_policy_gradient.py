"""The gradient bandit, which takes unbiased steps on the logits of a softmax, has pseudo-regret Σ(4 + 2/η)·ln T/Δ for
every constant step η from 0.1 to 8. False for a long step: one reward can commit it to a bad arm, and the gradient of
the others vanishes with their probability.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sum((4 + 2/eta)*log(T)/gap)"}
WHERE = {"game": arena.ArmGame(3, 2048), "parameters": {"eta": 8.0}}
GAMES = 80


class GradientBandit(arena.Learner):
    plays = "arms"

    def __init__(self, eta: Annotated[float, arena.Range(0.1, 8)] = 0.2):
        self.eta = eta

    def start(self, game, rng):
        self.logits = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(self.logits - self.logits.max())
        return w / w.sum()

    def update(self, x, feedback):
        step = self.eta * (1 - feedback.loss)
        self.logits -= step * feedback.probabilities
        self.logits[feedback.action] += step


class DecentRivals(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = np.array([0.0, 0.45, 0.45])

    def choose(self, view):
        return self.means.copy()
