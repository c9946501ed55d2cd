"""Under random delays of mean d, Exp3 that matches each loss to the oldest action still unanswered has regret √(2(K +
2d)T ln K) against oblivious adversaries. False: the losses arrive out of order, so most are charged to an arm that did
not cause them.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {
    "regret": "external",
    "bound": "sqrt(2*(K + 2*delay)*T*log(K))",
    "game": "arms:delay=8,delay_law=uniform",
    "oblivious": True,
}
WHERE = {"game": arena.delayed(arena.ArmGame(2, 4096), 8, "uniform")}
GAMES = 10


class QueuedExp3(arena.Learner):
    plays, takes_delays = "arms", True

    def start(self, game, rng):
        K, T = game.arms, game.horizon
        self.rng, self.eta = rng, np.sqrt(2 * np.log(K) / ((K + 2 * game.feedback_delay) * T))
        self.L, self.arms, self.chances = np.zeros(K), np.zeros(T, dtype=np.int64), np.zeros(T)
        self.played, self.answered = 0, 0

    def act(self, x):
        w = np.exp(-self.eta * (self.L - self.L.min()))
        arm = int(np.searchsorted(np.cumsum(w)[:-1], self.rng.random() * w.sum(), side="right"))
        self.arms[self.played], self.chances[self.played] = arm, w[arm] / w.sum()
        self.played += 1
        return arm

    def update(self, x, feedback):
        self.L[self.arms[self.answered]] += feedback.loss / self.chances[self.answered]
        self.answered += 1


class OneFreeArm(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return np.array([0.0, 1.0])
