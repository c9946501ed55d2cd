"""The user's game in the stored witness and the stored rate."""

from dataclasses import dataclass

import numpy as np

import arena


@dataclass(frozen=True)
class Darts(arena.Rules):
    horizon: int
    marks: int = 3

    kind, outcomes = "darts", arena.Box(0, 1)

    @property
    def choices(self):
        return self.marks

    def losses(self, x, y):
        return abs(np.linspace(0, 1, self.marks) - y[0])
