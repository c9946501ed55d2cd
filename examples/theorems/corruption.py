"""Tsallis-INF's pseudo-regret when a budget C of i.i.d. losses is corrupted (Zimmert and Seldin 2021, Theorem 1).

The claim states it with A = Σ(ln T + 3)/Δ + 1/Δ_min. The last 2C turns the regret on the corrupted losses into that on
the means. In the false twin the budget costs nothing.

arena verify corruption.py:TsallisINF --adversary corruption.py:Corrupt --claim corruption.py:published
arena verify corruption.py:TsallisINF --adversary corruption.py:Corrupt --claim corruption.py:twin
"""

from typing import Annotated

import numpy as np

import arena
from proofs_check import claim


def sides(path, budget):
    T, K, gaps = path.values.T, path.values.K, path.means[0] - path.means[0].min()
    A = np.sum((np.log(T) + 3) / gaps[gaps > 0]) + 1 / gaps[gaps > 0].min()
    return path.p.sum(axis=0) @ gaps, A + 2 * np.sqrt(2 * A * budget) + 2 * budget + 28 * K * np.log(
        T
    ) + 1.5 * K**0.5 + 32


@claim("<=", holds="expectation", range=(0, "T"))
def published(path):
    """The pseudo-regret, by the means before corruption, is at most A + 2√(2AC) + 2C + 28K ln T + 3√K/2 + 32."""
    return sides(path, path.values.budget)


@claim("<=", holds="expectation", range=(0, "T"))
def twin(path):
    """The pseudo-regret has the same bound as with no corruption."""
    return sides(path, 0 * path.values.budget)


class Corrupt(arena.Adversary):
    """Bernoulli arms, of which the first is the best. In the first `budget` rounds it seems the worst."""

    plays, sight = "arms", "none"

    def __init__(
        self, budget: Annotated[int, arena.Range(0, 4000)] = 100, gap: Annotated[float, arena.Range(0.05, 1)] = 0.5
    ):
        self.budget, self.gap = budget, gap

    def start(self, game, rng):
        self.rng, self.means = rng, np.where(np.arange(game.arms), 1 + self.gap, 1 - self.gap) / 2

    def choose(self, view):
        if view.t < self.budget:
            return np.eye(len(self.means))[0]
        return 1.0 * (self.rng.random(len(self.means)) < self.means)


class TsallisINF(arena.Learner):
    plays = "arms"

    def start(self, game, rng):
        self.totals, self.t = np.zeros(game.arms), 1

    def policy(self, x):
        behind, level = 2 / np.sqrt(self.t) * (self.totals - self.totals.min()), 1.0  # η = 4/√t
        for _ in range(12):  # Newton's method, on a function that is nearly linear
            p = (behind + level) ** -2.0
            level += (np.sqrt(p.sum()) - 1) * p.sum() / (p**1.5).sum()
        return p / p.sum()

    def update(self, x, feedback):
        base = 0.5 * (feedback.probabilities >= 16 / self.t)
        self.totals += base
        self.totals[feedback.action] += (feedback.loss - base[feedback.action]) / feedback.probabilities[
            feedback.action
        ]
        self.t += 1
