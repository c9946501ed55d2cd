"""Pieces that several learners share."""

import math

import numpy as np

from arena import Feedback, Game, Observation, compiled
from arena.base.arrays import Floats
from arena.jit.kernels import add, dot, fill, scale, score


@compiled
def mix_with_uniform(leader: int, share: float, out: Floats) -> None:
    """out = (1 − share)·e_leader + share·u."""
    fill(share / len(out), out)
    out[leader] += 1 - share


@compiled
def blend_with_uniform(share: float, p: Floats) -> None:
    """p ← (1 − share)·p + share·u."""
    for k in range(len(p)):
        p[k] = (1 - share) * p[k] + share / len(p)


@compiled
def blend(share: float, exploration: Floats, p: Floats) -> None:
    """p ← (1 − share)·p + share·exploration."""
    for k in range(len(p)):
        p[k] += share * (exploration[k] - p[k])


@compiled
def explored(share: float, feedback: Feedback | Observation, rng: np.random.Generator) -> bool:
    """Whether the action came from the uniform `share` of the distribution.

    The engine draws the action, so this is decided afterwards. The joint law is that of deciding first.
    """
    p = feedback.probabilities
    return bool(rng.random() < share / len(p) / p[feedback.action])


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
def mixed_softmax(alpha: float, share: float, weights: Floats, x: Floats, out: Floats) -> None:
    """out = (1 − share)·σ(αWx) + share·u."""
    score(weights, x, out)
    softmax(alpha, out, out)
    blend_with_uniform(share, out)


def least_softmax(alpha: float, game: Game) -> float:
    """No entry of σ(αWx) is less, for W and x in the game's balls."""
    return math.exp(-math.sqrt(2) * alpha * game.radius * game.x_norm) / game.classes


@compiled
def move(step: float, towards: int, away_from: int, x: Floats, weights: Floats) -> None:
    """W += step·(e_towards − e_away_from)⊗x."""
    add(step, x, weights[towards])
    add(-step, x, weights[away_from])


@compiled
def descend_log_loss(step: float, p: Floats, label: int, weight: float, x: Floats, weights: Floats) -> None:
    """W −= step·(p − weight·e_label)⊗x. At weight 1 that is the log loss's gradient, for p the softmax."""
    for k in range(len(p)):
        add(step * (weight * (k == label) - p[k]), x, weights[k])


@compiled
def project(radius: float, weights: Floats) -> None:
    """W ← W·min(1, radius/‖W‖)."""
    square = 0.0
    for k in range(len(weights)):
        square += dot(weights[k], weights[k])
    if square > radius * radius:
        for k in range(len(weights)):
            scale(radius / math.sqrt(square), weights[k])
