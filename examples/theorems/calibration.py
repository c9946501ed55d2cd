"""A forecaster on a grid of m + 1 chances is calibrated to within T/(2m) + √((m + 1)T) on every sequence (Foster 1999).

The error adds up, over the grid, how far the rain that follows each forecast is from it. The false twin leaves out the
price of the grid.

arena verify calibration.py:Foster --claim calibration.py:published
arena verify calibration.py:Foster --claim calibration.py:twin
"""

from dataclasses import dataclass

import numpy as np

import arena
from proofs_check import claim

GRID = np.linspace(0, 1, 5)


@dataclass(frozen=True)
class Weather(arena.Rules):
    horizon: int
    kind, feedback, choices, outcomes = "weather", "full", len(GRID), arena.Choice(2)

    def losses(self, x, y):
        return (GRID - y) ** 2


@claim("<=")
def published(path):
    """The calibration error is at most T/(2m) + √((m + 1)T)."""
    return np.abs(path.y @ path.p - GRID * path.p.sum(axis=0)).sum(), path.values.T / 8 + np.sqrt(5 * path.values.T)


@claim("<=")
def twin(path):
    """The calibration error is at most √((m + 1)T)."""
    return published.function(path)[0], np.sqrt(5 * path.values.T)


class Foster(arena.Learner):
    """Each forecast should be followed by rain at a rate within 1/8 of it. It mixes two that err towards each other."""

    plays, feedback = "weather", "full"

    def start(self, game, rng):
        self.excess, self.deficit = np.zeros(len(GRID)), np.zeros(len(GRID))

    def policy(self, x):
        i, p = np.argmax(self.excess <= 0), np.zeros(len(GRID))
        if self.deficit[i] <= 0:
            p[i] = 1
        else:
            p[i - 1], p[i] = self.deficit[i], self.excess[i - 1]
        return p / p.sum()

    def update(self, x, feedback):
        rain = feedback.losses[0]
        self.excess += feedback.probabilities * (rain - GRID - 1 / 8)
        self.deficit += feedback.probabilities * (GRID - 1 / 8 - rain)
