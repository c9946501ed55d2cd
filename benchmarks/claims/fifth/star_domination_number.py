"""On an undirected star with loops, exponential weights on unbiased estimates has the full-information regret √(2T ln
K), since the centre reveals all. False: the rate depends on the independence number K − 1. If the centre is bad, the
leaves are a bandit.
"""

import numpy as np

import arena

TRUE = False
K = 12
SEES = np.eye(K)
SEES[0, :] = SEES[:, 0] = 1
STAR = "edges:" + ",".join(f"{i}>{j}" for i, j in np.argwhere(SEES))
CLAIM = {"regret": "external", "bound": "sqrt(2*T*log(K))", "feedback": STAR, "arms": K, "oblivious": True}
WHERE = {"game": arena.ArmGame(K, 2048, STAR)}
GAMES = 40


class Exp3Set(arena.Learner):
    plays, feedback = "arms", "graph"

    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(K) / game.horizon)
        self.L = np.zeros(K)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        seen = SEES[feedback.action] > 0
        self.L[seen] += feedback.losses[seen] / (feedback.probabilities @ SEES)[seen]


class OneBetterLeaf(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        losses = np.ones(K)
        losses[1] = 0.88
        return losses
