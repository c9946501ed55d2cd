"""Hedge that plays the revealing action in every m-th round, from a secret random phase, with m about T^(1/3), has
regret 3(ln K)^(1/3)·T^(2/3) against adaptive adversaries. False: the first look gives the phase away, and from then on
the rounds that it sees can tell the opposite of the others.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "3*log(K)^(1/3)*T^(2/3)", "feedback": "revealing_action"}
WHERE = {"game": arena.ArmGame(3, 2048, "revealing_action")}
GAMES = 12


class Periodic(arena.Learner):
    plays, feedback, flips_coins = "arms", "graph", True

    def start(self, game, rng):
        self.period = int(np.ceil(game.horizon ** (1 / 3)))
        self.eta = np.sqrt(8 * np.log(game.arms) * self.period / game.horizon)
        self.wait, self.L = int(rng.integers(self.period)), np.zeros(game.arms)

    def policy(self, x):
        if self.wait == 0:
            return np.eye(len(self.L))[-1]
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        if self.wait == 0:
            self.L += feedback.losses
        self.wait = (self.wait - 1) % self.period


class FindsThePhase(arena.Adversary):
    """Takes the phase at which the revealing action has been played most often, and there praises the bad arm."""

    plays, sight, memory = "arms", "past", 1
    comparator = np.array([1.0, 0.0, 0.0])

    def start(self, game, rng):
        self.looks = np.zeros(int(np.ceil(game.horizon ** (1 / 3))))

    def choose(self, view):
        period = len(self.looks)
        if view.t:
            self.looks[(view.t - 1) % period] += view.past.actions[-1] == 2
        return np.array([1.0, 0.0, 1.0] if view.t % period == self.looks.argmax() else [0.0, 1.0, 1.0])
