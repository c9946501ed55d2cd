"""On the loopless clique, Hedge that fills in its own arm's loss with the last one seen has regret 5√(T ln K). False:
once it is sure of an arm it never sees that arm again, and so never hears that it has turned bad.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "5*sqrt(T*log(K))", "feedback": "loopless_clique"}
WHERE = {"game": arena.ArmGame(2, 2048, "loopless_clique")}
GAMES = 8


class Hedge(arena.Learner):
    plays, feedback = "arms", "graph"

    def start(self, game, rng):
        self.eta = np.sqrt(8 * np.log(game.arms) / game.horizon)
        self.L = np.zeros(game.arms)
        self.last = np.zeros(game.arms)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        self.last = np.where(np.isnan(feedback.losses), self.last, feedback.losses)
        self.L += self.last


class TurnsBad(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.array([0.0, 1.0] if view.t < 400 else [1.0, 0.0])
