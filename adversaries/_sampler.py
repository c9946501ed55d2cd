"""Random examples that a separator gives a margin of 1."""

from typing import NamedTuple

import numpy as np

from adversaries._parts import random_direction
from adversaries._separator import draw_separator
from arena import Game, compiled
from arena.base.arrays import Floats
from arena.jit.kernels import argmax, copy, dot, scale, score

TRIES = 50


@compiled
class Separable(NamedTuple):
    matrix: Floats
    centres: Floats
    scores: Floats  # scratch
    trial: Floats  # scratch
    x_norm: float
    rng: np.random.Generator

    def margin(self, x: Floats, label: int) -> float:
        score(self.matrix, x, self.scores)
        return float(self.scores[label] - self.scores[argmax(self.scores, label)])

    def blend(self, x: Floats, label: int, share: float) -> None:
        """trial = the point of the sphere between x and the label's centre."""
        for j in range(len(x)):
            self.trial[j] = (1 - share) * x[j] + share * self.centres[label, j]
        scale(self.x_norm / dot(self.trial, self.trial) ** 0.5, self.trial)

    def sample(self, x: Floats) -> int:
        """Uniform among such points of the sphere, by rejection.

        In many dimensions they are too rare for that. The last try is then moved along the sphere, towards its
        class's centre, until it has the margin.
        """
        for _ in range(TRIES):
            random_direction(self.rng, self.x_norm, x)
            score(self.matrix, x, self.scores)
            label = argmax(self.scores, -1)
            if self.scores[label] - self.scores[argmax(self.scores, label)] >= 1:
                return label
        short, enough = 0.0, 1.0
        for _ in range(20):
            share = (short + enough) / 2
            self.blend(x, label, share)
            short, enough = (short, share) if self.margin(self.trial, label) >= 1 else (share, enough)
        self.blend(x, label, enough)
        copy(self.trial, x)
        return label


def sampler(game: Game, rng: np.random.Generator) -> Separable:
    return Separable(*draw_separator(game, rng), np.zeros(game.classes), np.zeros(game.dim), game.x_norm, rng)
