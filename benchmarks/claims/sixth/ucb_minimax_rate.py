"""UCB1 has the minimax rate on i.i.d. losses: its pseudo-regret is 1.75√(KT) + K. False: its bonus has a factor of √(ln
t), and so has its worst case, which shows with many arms in a long game.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "1.75*sqrt(K*T) + K"}
WHERE = {"game": arena.ArmGame(12, 2**14)}
GAMES = 2


class UCB(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.n, self.S = np.zeros(game.arms), np.zeros(game.arms)

    def policy(self, x):
        if self.n.min() == 0:
            return np.eye(len(self.n))[self.n.argmin()]
        return np.eye(len(self.n))[np.argmin(self.S / self.n - np.sqrt(2 * np.log(self.n.sum()) / self.n))]

    def update(self, x, feedback):
        self.n[feedback.action] += 1
        self.S[feedback.action] += feedback.loss


class OneBetterArm(arena.Adversary):
    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.means = np.full(game.arms, 0.5)
        self.means[0] = 0.36

    def choose(self, view):
        return self.means.copy()
