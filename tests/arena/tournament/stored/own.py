"""The user's plugins in the stored tournaments. No test has them at hand when it opens one."""

import os
from dataclasses import dataclass

import numpy as np

import arena


class Dies(arena.Adversary):
    """It ends its process in some short games against a learner that explores little."""

    sight = "policy"

    def start(self, game, rng):
        self.is_doomed = rng.random() > 0.75 and game.horizon == 8

    def choose(self, view):
        if self.is_doomed and view.t == 0 and view.policy([1, 0])[0] > 0.9:
            os._exit(7)
        return [0, 1], view.t % 2


if hasattr(arena, "Rules"):

    @dataclass(frozen=True)
    class Darts(arena.Rules):
        horizon: int
        marks: int = 3

        kind, outcomes, loss_range = "darts", arena.Box(0, 2), (0.0, 2.0)

        @property
        def choices(self):
            return self.marks

        def losses(self, x, y):
            return abs(np.linspace(0, 2, self.marks) - y[0])
