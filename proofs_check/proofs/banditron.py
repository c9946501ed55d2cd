from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round
from proofs_check.proofs._parts import exploration, inner, leader, square, unit


@lemma("==", uses=[exploration])
def unbiased(r: Round) -> Any:
    """The mean update is the Perceptron's, (e_y − e_ŷ)⊗x."""
    return r.mean(lambda after: after.weights - r.learner.weights), np.outer(unit(r, r.y) - unit(r, leader(r)), r.x)


def _variance(r: Round) -> float:
    return 2 * square(r.x) * float(r.values.gamma if leader(r) == r.y else r.values.K / r.values.gamma)


@lemma("<=", uses=[exploration])
def second_moment(r: Round) -> Any:
    """The update's second moment is at most 2‖x‖²K/γ if ŷ ≠ y, and else 2γ‖x‖²."""
    return r.mean(lambda after: square(after.weights - r.learner.weights)), _variance(r)


@lemma("<=", uses=[unbiased])
def progress(r: Round) -> Any:
    """⟨U, W⟩ rises, in the mean, by at least 1[ŷ ≠ y] − hinge(U)."""
    return (leader(r) != r.y) - r.loss(r.U), r.mean(lambda after: inner(r.U, after.weights - r.learner.weights))


@lemma("<=", uses=[unbiased, second_moment])
def growth(r: Round) -> Any:
    """‖W‖² rises, in the mean, by no more than that second moment."""
    return r.mean(lambda after: square(after.weights)), square(r.learner.weights) + _variance(r)


LEMMAS = (exploration, unbiased, second_moment, progress, growth)
