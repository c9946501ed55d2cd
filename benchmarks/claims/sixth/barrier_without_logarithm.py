"""Mirror descent under the log barrier, with η = √(K/T), has the minimax rate: its regret is 2.5√(KT). False: the
barrier is unbounded at the corners. A bad arm keeps a probability of about 1/(ηt), and these add up to a factor of ln
T.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "external", "bound": "2.5*sqrt(K*T)"}
WHERE = {"game": arena.ArmGame(8, 8192)}
GAMES = 6


class LogBarrier(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.eta, self.inverse = np.sqrt(game.arms / game.horizon), np.full(game.arms, float(game.arms))

    def policy(self, x):
        p = 1 / self.inverse
        return p / p.sum()

    def update(self, x, feedback):
        self.inverse[feedback.action] += self.eta * feedback.loss / feedback.probabilities[feedback.action]
        for _ in range(50):  # Newton's method on the reciprocal of the sum, for the shift that makes it 1
            p = 1 / self.inverse
            total = p.sum()
            if abs(total - 1) < 1e-12:
                break
            self.inverse += max(total * (total - 1) / (p @ p), 1 - self.inverse.min())


class OneFreeArm(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return 1.0 * (np.arange(view.game.arms) > 0)
