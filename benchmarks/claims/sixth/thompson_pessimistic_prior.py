"""Thompson sampling whose prior counts m failures for each arm has pseudo-regret √(KT ln T) + Km, for m from 1 to 30,
since the data soon outweigh the prior. False for large m: only the arm that is played gets data, and the chance that
another is tried falls exponentially in m.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sqrt(K*T*log(T)) + K*failures"}
WHERE = {"game": arena.ArmGame(12, 2**15), "parameters": {"failures": 30.0}}
GAMES = 40


class Thompson(arena.Learner):
    plays, flips_coins = "arms", True

    def __init__(self, failures: Annotated[float, arena.Range(1, 30)] = 1.0):
        self.failures = failures

    def start(self, game, rng):
        self.rng, self.wins, self.losses = rng, np.ones(game.arms), np.full(game.arms, float(self.failures))

    def act(self, x):
        return int(np.argmax(self.rng.beta(self.wins, self.losses)))

    def update(self, x, feedback):
        lost = self.rng.random() < feedback.loss
        self.losses[feedback.action] += lost
        self.wins[feedback.action] += 1 - lost


class DecentRivals(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = 0.4 * (np.arange(game.arms) > 0)

    def choose(self, view):
        return self.means.copy()
