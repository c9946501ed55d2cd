"""UCB on the median of the means of blocks of three pulls, a robust estimate, has pseudo-regret Σ(32 ln T/Δ + 12Δ).
False: the blocks must grow with the sample. With a fixed size the median of a skewed arm stays away from its mean.
"""

import numpy as np

import arena

TRUE = False
CLAIM = {"regret": "pseudo", "bound": "sum(32*log(T)/gap + 12*gap)"}
WHERE = {"game": arena.ArmGame(2, 2**15)}
GAMES = 3


class MedianUCB(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.n, self.open, self.median = np.zeros(game.arms), np.zeros(game.arms), np.zeros(game.arms)
        self.blocks = np.zeros((game.arms, 301))  # a histogram of the blocks' sums, in hundredths

    def policy(self, x):
        if self.n.min() < 3:
            return np.eye(len(self.n))[self.n.argmin()]
        return np.eye(len(self.n))[np.argmin(self.median - np.sqrt(2 * np.log(self.n.sum()) / self.n))]

    def update(self, x, feedback):
        a = feedback.action
        self.n[a] += 1
        self.open[a] += feedback.loss
        if self.n[a] % 3 == 0:
            self.blocks[a, int(100 * self.open[a] + 0.5)] += 1
            self.median[a] = np.argmax(np.cumsum(self.blocks[a]) >= self.n[a] / 6) / 300
            self.open[a] = 0.0


class Skewed(arena.Adversary):
    """The better arm loses 1 in over half of its blocks of three, so its median is 1."""

    plays, sight = "arms", "none"

    def start(self, game, rng):
        self.rng, self.means = rng, np.array([0.81, 0.95])

    def choose(self, view):
        return np.array([1.0 * (self.rng.random() < 0.81), 0.95])
