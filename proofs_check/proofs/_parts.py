"""What several proofs share."""

import math
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round


def square(matrix: Any) -> float:
    return float(np.square(matrix).sum())


def inner(first: Any, second: Any) -> float:
    return float(np.vdot(first, second))


def unit(r: Round, label: int) -> Floats:
    return np.eye(1, len(r.p), label)[0]  # type: ignore[no-any-return]


def unit_losses(r: Round) -> Floats:
    """On arms, the loss vector rescaled to [0, 1]."""
    return (r.y - r.game.ends[0]) / r.game.span  # type: ignore[no-any-return]


def soft_minimum(eta: float, losses: Floats) -> float:
    return float(-np.logaddexp.reduce(-eta * losses) / eta)


def softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()  # type: ignore[no-any-return]


def leader(r: Round) -> int:
    """The greedy label. Round-off can decide a tie, so it is the likeliest among the classes of top score."""
    scores = r.learner.weights @ r.x
    return int(np.where(scores >= scores.max() - 1e-9 * (1 + abs(scores).max()), r.p, -1).argmax())


def step_over_eta(r: Round, after: Any) -> Floats:
    """The ĝ of W ← W − ηĝ."""
    return (r.learner.weights - after.weights) / r.values.eta  # type: ignore[no-any-return]


def may_be_projected(r: Round) -> bool:
    """Whether some draw ends on the ball's edge, so that the step no longer shows ĝ."""
    rows = [np.square(after.weights).sum(axis=1).tolist() for _, after in r.outcomes]
    return any(math.isclose(size, r.game.radius**2, rel_tol=2e-9) for each in rows for size in (sum(each), *each))


def approach(r: Round) -> float:
    """E[‖W − U‖² − ‖W' − U‖²]/(2η)."""
    before = square(r.learner.weights - r.U)
    return float(r.mean(lambda after: before - square(after.weights - r.U)) / (2 * r.values.eta))


@lemma("==")
def exploration(r: Round) -> Any:
    """p = (1 − γ)e_ŷ + γu."""
    return r.p, (1 - r.values.gamma) * unit(r, leader(r)) + r.values.gamma / len(r.p)
