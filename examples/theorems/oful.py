"""OFUL's pseudo-regret in a linear bandit, with probability 1 − δ (Abbasi-Yadkori, Pál and Szepesvári 2011, Theorem 3).

A loss lies in [−1, 1], so its noise has R = 1. On the corners of the cube, L² = d and S = 1. The false twin is √(dT).

arena verify oful.py:OFUL --claim oful.py:published
arena verify oful.py:OFUL --claim oful.py:twin
"""

import numpy as np

import arena
from proofs_check import claim


def pseudo_regret(path):
    losses = path.game.actions.points @ path.means[0]
    return (losses[path.actions] - losses.min()).sum()


@claim("<=", delta=0.05, adversary="iid")
def published(path):
    """The pseudo-regret is at most 4√(Td ln(λ + TL²/d))·(√λ·S + R√(2 ln(1/δ) + d ln(1 + TL²/(λd))))."""
    T, d = path.values.T, path.values.d
    radius = np.sqrt(d) + np.sqrt(2 * np.log(1 / path.values.delta) + d * np.log(1 + T / d))
    return pseudo_regret(path), 4 * np.sqrt(T * d * np.log(d + T)) * radius


@claim("<=", delta=0.05, adversary="iid")
def twin(path):
    """The pseudo-regret is at most √(dT)."""
    return pseudo_regret(path), np.sqrt(path.values.d * path.values.T)


class OFUL(arena.Learner):
    plays = "linear"

    def start(self, game, rng):
        self.actions, self.d = game.actions.points, game.dim
        self.inverse, self.b, self.growth = np.eye(game.dim) / game.dim, np.zeros(game.dim), 0.0  # λ = d

    def policy(self, x):
        radius, rows = np.sqrt(self.d) + np.sqrt(2 * np.log(20) + self.growth), self.actions @ self.inverse
        return np.eye(len(rows))[np.argmin(rows @ self.b - radius * np.sqrt((rows * self.actions).sum(axis=1)))]

    def update(self, x, feedback):
        action = self.actions[feedback.action]
        row = self.inverse @ action
        self.inverse -= np.outer(row, row) / (1 + row @ action)
        self.b += feedback.loss * action
        self.growth += np.log(1 + row @ action)
