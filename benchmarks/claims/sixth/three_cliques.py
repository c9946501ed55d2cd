"""If nine arms form three cliques with loops, exponential weights on unbiased estimates has regret √(6T ln K). True:
the regret is at most ln K/η + (η/2)ΣΣp/P, where P is the chance that an arm is seen. That is the probability of its
clique, so the inner sum is 3.
"""

import numpy as np

import arena

TRUE = True
K = 9
SEES = np.kron(np.eye(3), np.ones((3, 3)))
CLIQUES = "edges:" + ",".join(f"{i}>{j}" for i, j in np.argwhere(SEES))
CLAIM = {"regret": "external", "bound": "sqrt(6*T*log(K))", "feedback": CLIQUES, "arms": K}


class Exp3Set(arena.Learner):
    plays, feedback = "arms", "graph"

    def start(self, game, rng):
        self.eta, self.L = np.sqrt(2 * np.log(K) / (3 * game.horizon)), np.zeros(K)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        seen = SEES[feedback.action] > 0
        self.L[seen] += feedback.losses[seen] / feedback.probabilities[seen].sum()
