"""A learner that explores for about √T rounds, which does not give it √T regret.

arena separation --learner examples/explore_then_commit.py:ExploreThenCommit --part zero_one --budget 60
"""

import numpy as np

import arena


class ExploreThenCommit(arena.Learner):
    """Plays uniformly for √T rounds, and then the label that was most often right for each feature."""

    def start(self, game, rng):
        self.left = round(game.horizon**0.5)
        self.hits = np.zeros((game.classes, game.dim))
        self.uniform, self.certain = np.full(game.classes, 1 / game.classes), np.eye(game.classes)

    def policy(self, x):
        return self.uniform if self.left else self.certain[(self.hits @ x).argmax()]

    def update(self, x, feedback):
        if self.left:
            self.left -= 1
            self.hits[feedback.action] += feedback.correct * x
