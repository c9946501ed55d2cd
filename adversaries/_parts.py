"""Pieces that several adversaries share."""

import math

import numpy as np

from arena import compiled
from arena.arrays import Floats
from arena.kernels import dot, scale


@compiled
def random_direction(rng: np.random.Generator, norm: float, out: Floats) -> None:
    """A uniform point of the sphere."""
    for j in range(len(out)):
        out[j] = rng.standard_normal()
    scale(norm / math.sqrt(dot(out, out)), out)


@compiled
def random_below(rng: np.random.Generator, count: int) -> int:
    """Uniform on 0…count − 1. `rng.integers` allocates, which built-in compiled code cannot."""
    return int(rng.random() * count)
