"""Exact moments of a learner's estimate in the coming round, read off the shipped learner's own update."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from arena import Game, Hinge, LogLoss
from arena.base.arrays import Floats
from arena.base.copying import copied
from learners._parts import least_softmax
from proofs_check.claims.positions import outcomes

Probe = Callable[[Any, Game, Floats, int], dict[str, float]]
"""Gives the second `moment`, the quantity that the learner's proof needs `held`, and the `limit` on that."""


def _gradients(learner: Any, game: Game, x: Floats, label: int) -> list[tuple[float, Floats]]:
    """Each draw's probability and estimate, for an update W ← Π(W − ηĝ). The copy's Π is turned off."""
    free = copied(learner)
    free.state = free.state._replace(radius=math.inf)
    return [(p, (free.weights - after.weights) / free.state.eta) for p, after in outcomes(free, game, x, label)]


def _moment(estimates: list[tuple[float, Floats]]) -> float:
    return sum(p * float(np.square(estimate).sum()) for p, estimate in estimates)


def softmax(learner: Any, game: Game, x: Floats, label: int) -> dict[str, float]:
    estimates, p = _gradients(learner, game, x, label), learner.policy(x)[label]
    moment, formula = _moment(estimates), (x @ x) * (1 - p) / p
    slopes = LogLoss(learner.alpha).smoothed((learner.weights @ x)[None], np.array([label]), 0.0).gradient
    return {
        "moment": moment,
        "held": moment,
        "limit": game.x_norm**2 * (1 / least_softmax(learner.alpha, game) - 1),
        "bias": float(np.linalg.norm(sum(p * estimate for p, estimate in estimates) - np.outer(slopes, x))),
        "formula_error": abs(moment / formula - 1) if formula else moment,
    }


def banditron(learner: Any, game: Game, x: Floats, label: int) -> dict[str, float]:
    moment = _moment([(p, after.weights - learner.weights) for p, after in outcomes(learner, game, x, label)])
    gamma = learner.tuning["gamma"]
    return {"moment": moment, "held": gamma * moment, "limit": game.x_norm**2 * (game.classes + gamma)}


def soba(learner: Any, game: Game, x: Floats, label: int) -> dict[str, float]:
    draws = [
        (p, learner.state.theta - after.state.theta, after.state) for p, after in outcomes(learner, game, x, label)
    ]
    held = sum(p * float(g @ state.curvature.inverse @ g) for p, g, state in draws)
    return {"moment": _moment([(p, g) for p, g, _ in draws]), "held": held, "limit": 1.0}


def gaptron(learner: Any, game: Game, x: Floats, label: int) -> dict[str, float]:
    moment, tuning, k = _moment(_gradients(learner, game, x, label)), learner.tuning, game.classes
    gap = Hinge()((learner.weights @ x)[None], np.array([label]))[0] - (1 - learner.policy(x)[label])
    return {"moment": moment, "held": tuning["eta"] / 2 * moment, "limit": gap + tuning["gamma"] * (k - 1) / k}
