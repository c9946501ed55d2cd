"""Tuned Fixed Share has regret 2.2√(T ln K) against one switch, a constant times that of Hedge on each segment. False:
it must also pay ln T for the time of the switch, which shows in long games with few experts.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "switching", "bound": "2.2*sqrt(T*log(K))", "game": "arms:switches=1", "feedback": "full"}
WHERE = {"game": arena.ArmGame(2, 2**14, "full")}
GAMES = 2


class FixedShare(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        K, T, S = game.arms, game.horizon, game.switches
        self.eta = np.sqrt(8 * ((S + 1) * np.log(K) + S * np.log(T) + 1) / T)
        self.alpha, self.w = 1 / T, np.full(K, 1 / K)

    def policy(self, x):
        return self.w

    def update(self, x, feedback):
        v = self.w * np.exp(-self.eta * feedback.losses)
        self.w = (1 - self.alpha) * v / v.sum() + self.alpha / len(v)


class LevelThenSwitch(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        left = view.game.horizon - view.t
        return np.eye(2)[view.t % 2 if left > 400 else int(left > 250)]
