"""On an undirected star with loops, exponential weights on unbiased estimates has regret √(2(K − 1)T ln K) against
oblivious adversaries. True: it is at most ln K/η + (η/2)·Σ_t Σ_i p_i/q_i, where q_i is the chance of seeing i. Each
leaf has q_i = p_i + p_0, and so adds at most 1 − p_0. The centre adds p_0, so a round's sum is at most K − 1.
"""

import numpy as np

import arena

TRUE = True
K = 5
SEES = np.eye(K)
SEES[0, :] = SEES[:, 0] = 1
STAR = "edges:" + ",".join(f"{i}>{j}" for i, j in np.argwhere(SEES))
CLAIM = {"regret": "external", "bound": "sqrt(2*(K - 1)*T*log(K))", "feedback": STAR, "arms": K, "oblivious": True}


class Exp3Set(arena.Learner):
    plays, feedback = "arms", "graph"

    def start(self, game, rng):
        self.eta = np.sqrt(2 * np.log(K) / ((K - 1) * game.horizon))
        self.L = np.zeros(K)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        seen = SEES[feedback.action] > 0
        self.L[seen] += feedback.losses[seen] / (feedback.probabilities @ SEES)[seen]
