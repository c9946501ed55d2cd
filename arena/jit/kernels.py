"""Compiled arithmetic on vectors, shared by the engine and the players. Results go into `out`."""

import math

from arena.base.arrays import Floats
from arena.jit.decorator import compiled
from arena.jit.intrinsics import LANES, dot_of_blocks


@compiled
def dot(a: Floats, b: Floats) -> float:
    blocks = len(a) // LANES
    total: float = dot_of_blocks(a, b, blocks) if blocks else 0.0
    for j in range(blocks * LANES, len(a)):
        total += a[j] * b[j]
    return total


@compiled
def copy(source: Floats, out: Floats) -> None:
    for j in range(len(out)):
        out[j] = source[j]


@compiled
def fill(value: float, out: Floats) -> None:
    for j in range(len(out)):
        out[j] = value


@compiled
def scale(factor: float, out: Floats) -> None:
    for j in range(len(out)):
        out[j] *= factor


@compiled
def add(factor: float, x: Floats, out: Floats) -> None:
    """out += factor·x."""
    for j in range(len(out)):
        out[j] += factor * x[j]


@compiled
def score(weights: Floats, x: Floats, out: Floats) -> None:
    """out = Wx."""
    for k in range(len(out)):
        out[k] = dot(weights[k], x)


@compiled
def argmax(values: Floats, without: int) -> int:
    """The lowest index of the greatest value, leaving out the index `without` (−1 for none)."""
    best, top = (1 if without == 0 else 0), -math.inf
    for k in range(len(values)):
        if k != without and values[k] > top:
            best, top = k, values[k]
    return best


@compiled
def argmin(values: Floats) -> int:
    best = 0
    for k in range(1, len(values)):
        if values[k] < values[best]:
            best = k
    return best


@compiled
def greedy(weights: Floats, x: Floats) -> int:
    """The class of greatest score, the lowest on a tie."""
    best, top = 0, -math.inf
    for k in range(len(weights)):
        value = dot(weights[k], x)
        if value > top:
            best, top = k, value
    return best
