from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import approach, inner, may_be_projected, square, step_over_eta


def _counted_loss(r: Round) -> float:
    """ℓ(W), but 0 in a round that the learner skips."""
    skips = all(np.array_equal(after.weights, r.learner.weights) for _, after in r.outcomes)
    return 0.0 if skips else r.loss(r.learner.weights)


def _exploring(r: Round) -> float:
    return float(r.values.gamma * (r.values.K - 1) / r.values.K)


@lemma("<=")
def unbiased(r: Round) -> Any:
    """The mean estimate is a subgradient: ℓ(W) − ℓ(U) ≤ ⟨Eĝ, W − U⟩. A skipped round has ℓ(W) = 0."""
    if may_be_projected(r):
        return None
    return _counted_loss(r) - r.loss(r.U), inner(r.mean(lambda after: step_over_eta(r, after)), r.learner.weights - r.U)


@lemma("<=")
def surrogate_gap(r: Round) -> Any:
    """The gap pays for the second moment: 1 − p_y + (η/2)·E‖ĝ‖² ≤ ℓ(W) + γ(K − 1)/K."""
    if may_be_projected(r):
        return None
    moment = r.mean(lambda after: square(step_over_eta(r, after)))
    return 1 - r.p[r.y] + r.values.eta / 2 * moment, _counted_loss(r) + _exploring(r)


@lemma("<=", uses=[unbiased, surrogate_gap])
def one_round(r: Round) -> Any:
    """1 − p_y − ℓ(U) ≤ E[‖W − U‖² − ‖W' − U‖²]/(2η) + γ(K − 1)/K."""
    return 1 - r.p[r.y] - r.loss(r.U), approach(r) + _exploring(r)


@lemma("<=", over="path", uses=[one_round])
def every_path(path: Path) -> Any:
    """Σ(1 − p_y) − L(U) ≤ ‖U‖²/(2η)."""
    return path.sum(lambda r: 1 - r.p[r.y] - r.loss(r.U)), square(path.U) / (2 * path.values.eta)


BANDIT = (unbiased, surrogate_gap, one_round)
FULL = (*BANDIT, every_path)
