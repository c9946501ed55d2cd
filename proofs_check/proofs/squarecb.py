"""f is the learner's predicted chance that each class is right, and f* the comparator's. Both are clipped to [0, 1]."""

from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import square


def _predicted(r: Round) -> Floats:
    return np.clip(r.learner.weights @ r.x, 0, 1)  # type: ignore[no-any-return]


@lemma("<=")
def inverse_gap_weighting(r: Round) -> Any:
    """max f* − p·f* ≤ 2(K − 1)/γ + (γ/4)·Σ p_k(f_k − f*_k)²."""
    true, gamma = np.clip(r.U @ r.x, 0, 1), r.values.gamma
    return true.max() - r.p @ true, 2 * (len(r.p) - 1) / gamma + gamma / 4 * r.p @ (_predicted(r) - true) ** 2


@lemma("==", over="path")
def ridge_regression(path: Path) -> Any:
    """Row k of W is the ridge regression of being right on x, over the rounds in which k was played."""
    x, actions = np.array([r.x for r in path.rounds]), np.array([r.action for r in path.rounds])
    right, ridge = actions == [r.y for r in path.rounds], path.values.ridge * np.eye(x.shape[1])
    played = (actions == k for k in range(path.values.K))
    return path.learner.weights, [np.linalg.solve(ridge + x[own].T @ x[own], x[own].T @ right[own]) for own in played]


@lemma("<=", over="path", uses=[ridge_regression])
def oracle_regret(path: Path) -> Any:
    """Its square loss on the classes played exceeds U's by at most λ‖U‖² + Σ_k ln det(A_k/λ)."""

    def excess(r: Round) -> float:
        right = r.action == r.y
        return float((_predicted(r)[r.action] - right) ** 2 - (r.U[r.action] @ r.x - right) ** 2)

    ridge = path.values.ridge
    return path.sum(excess), ridge * square(path.U) - np.linalg.slogdet(ridge * path.learner.state.inverses)[1].sum()


LEMMAS = (inverse_gap_weighting, ridge_regression, oracle_regret)
