"""If a share γ of rounds goes to the revealing action, exponential weights has regret γT + 2√(2T ln K), for γ from
0.001 to 0.5. False for small γ: the estimates have the variance 1/γ, so the second term needs a factor of 1/√γ.
"""

from typing import Annotated

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "gamma*T + 2*sqrt(2*T*log(K))",
    "feedback": "revealing_action",
    "oblivious": True,
}
WHERE = {"game": arena.ArmGame(3, 2048, "revealing_action"), "parameters": {"gamma": 0.005}}
GAMES = 10


class Looker(arena.Learner):
    plays, feedback = "arms", "graph"

    def __init__(self, gamma: Annotated[float, arena.Range(0.001, 0.5)] = 0.25):
        self.gamma = gamma

    def start(self, game, rng):
        self.eta = np.sqrt(2 * self.gamma * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        p = (1 - self.gamma) * w / w.sum()
        p[-1] += self.gamma
        return p

    def update(self, x, feedback):
        if feedback.action == len(self.L) - 1:
            self.L += feedback.losses / feedback.probabilities[-1]


class FirstIsFree(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return 1 - np.eye(view.game.arms)[0]
