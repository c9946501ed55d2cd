"""On the graph in which each of five arms reveals itself and all later ones, exponential weights on importance-weighted
losses has regret √(2KT ln K) against oblivious adversaries, as it is coded here. False: the code sums the probabilities
of the arms that an arm reveals, and not of those that reveal it, so early arms look better than they are.
"""

import numpy as np

import arena

TRUE = False
K = 5
SEES = np.triu(np.ones((K, K)))
ORDER = "edges:" + ",".join(f"{i}>{j}" for i, j in np.argwhere(SEES))
CLAIM = {"regret": "external", "bound": "sqrt(2*K*T*log(K))", "feedback": ORDER, "arms": K, "oblivious": True}
WHERE = {"game": arena.ArmGame(K, 2048, ORDER)}
GAMES = 6


class Exp3Set(arena.Learner):
    plays, feedback = "arms", "graph"

    def start(self, game, rng):
        self.eta, self.L = np.sqrt(2 * np.log(K) / (K * game.horizon)), np.zeros(K)

    def policy(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        return w / w.sum()

    def update(self, x, feedback):
        seen = SEES[feedback.action] > 0
        self.L[seen] += feedback.losses[seen] / np.maximum(SEES @ feedback.probabilities, 1e-12)[seen]


class LastIsBest(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.array([1.0, 1.0, 1.0, 1.0, 0.4])
