"""Exp3 that divides by p + γ has regret √(2KT ln K) + γT against oblivious adversaries, for each γ up to 0.1. False:
the bias is up to γ for each arm, and so γKT in all.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "sqrt(2*K*T*log(K)) + gamma*T", "oblivious": True}
WHERE = {"game": arena.ArmGame(12, 8192), "parameters": {"gamma": 0.05}}
GAMES = 6


class Exp3IX(arena.Learner):
    plays = "arms"

    def __init__(self, gamma: Annotated[float, arena.Range(0, 0.1)] = 0.001):
        self.gamma = gamma

    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(game.arms) / (game.arms * game.horizon))
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        a = feedback.action
        self.L[a] += feedback.loss / (feedback.probabilities[a] + self.gamma)


class HalfAgainstOne(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.append(0.5, np.ones(view.game.arms - 1))
