"""Multiplying each weight by 1 − ηℓ has regret ln K/η + ηL for every η up to 0.95. False: the proof needs −ln(1 − η) ≤
η + η², which fails above about 0.68. With a long step, many experts that err in turn cost more.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "log(K)/eta + eta*L", "feedback": "full"}
WHERE = {"game": arena.ArmGame(8, 512, "full"), "parameters": {"eta": 0.95}}
GAMES = 2


class MultiplicativeWeights(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, eta: Annotated[float, arena.Range(0.01, 0.95)] = 0.1):
        self.eta = eta

    def start(self, game, rng):
        self.log_w = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(self.log_w - self.log_w.max())
        return w / w.sum()

    def update(self, x, feedback):
        self.log_w += np.log(1 - self.eta * feedback.losses)


class InTurn(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.eye(view.game.arms)[view.t % view.game.arms]
