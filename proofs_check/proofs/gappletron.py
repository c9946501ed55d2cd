from typing import Any

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round
from proofs_check.proofs._parts import approach, inner, square, step_over_eta


@lemma("<=")
def unbiased(r: Round) -> Any:
    """The mean estimate is a gradient: ℓ(W) − ℓ(U) ≤ ⟨Eĝ, W − U⟩."""
    mean = r.mean(lambda after: step_over_eta(r, after))
    return r.loss(r.learner.weights) - r.loss(r.U), inner(mean, r.learner.weights - r.U)


@lemma("<=")
def surrogate_gap(r: Round) -> Any:
    """The chance of a mistake is at most (K − 1)/K of the loss, plus the exploring: 1 − p_y ≤ ℓ(W)(K − 1)/K + γ."""
    return 1 - r.p[r.y], r.loss(r.learner.weights) * (1 - 1 / r.values.K) + r.values.gamma


@lemma("<=")
def second_moment(r: Round) -> Any:
    """The loss is smooth, and each label is revealed with a chance of at least γ/ρ. So E‖ĝ‖² ≤ 2Hρ·ℓ(W)/γ."""
    most = 2 * r.values.H * r.values.rho * r.loss(r.learner.weights) / r.values.gamma
    return r.mean(lambda after: square(step_over_eta(r, after))), most


@lemma("<=", uses=[unbiased, surrogate_gap, second_moment])
def one_round(r: Round) -> Any:
    """1 − p_y − ℓ(U) ≤ E[‖W − U‖² − ‖W' − U‖²]/(2η) + γ."""
    return 1 - r.p[r.y] - r.loss(r.U), approach(r) + r.values.gamma


LEMMAS = (unbiased, surrogate_gap, second_moment, one_round)
