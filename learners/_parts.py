"""Pieces that several learners share."""

import math

from arena import Feedback, compiled
from arena.arrays import Floats
from arena.kernels import add, dot, fill, scale


@compiled
def mix_with_uniform(leader: int, share: float, out: Floats) -> None:
    """out = (1 − share)·e_leader + share·u."""
    fill(share / len(out), out)
    out[leader] += 1 - share


@compiled
def importance(feedback: Feedback) -> float:
    """1[ỹ = y]/p_ỹ. Times any function of the action, its mean is that function at the true label."""
    return 1 / float(feedback.probabilities[feedback.action]) if feedback.correct else 0.0


@compiled
def softmax(factor: float, values: Floats, out: Floats) -> None:
    """out = σ(factor·values), without overflow."""
    top, total = -math.inf, 0.0
    for k in range(len(out)):
        top = max(top, factor * values[k])
    for k in range(len(out)):
        out[k] = math.exp(factor * values[k] - top)
        total += out[k]
    scale(1 / total, out)


@compiled
def move(step: float, towards: int, away_from: int, x: Floats, weights: Floats) -> None:
    """W += step·(e_towards − e_away_from)⊗x."""
    add(step, x, weights[towards])
    add(-step, x, weights[away_from])


@compiled
def project(radius: float, weights: Floats) -> None:
    """W ← W·min(1, radius/‖W‖)."""
    square = 0.0
    for k in range(len(weights)):
        square += dot(weights[k], weights[k])
    if square > radius * radius:
        for k in range(len(weights)):
            scale(radius / math.sqrt(square), weights[k])
