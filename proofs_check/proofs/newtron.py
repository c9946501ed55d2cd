from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import inner, softmax, square, unit


def _curvature(r: Round, after: Any) -> Any:
    """κβĝĝᵀ."""
    return after.state.matrix - r.learner.state.matrix


def _estimate(r: Round, after: Any) -> Any:
    return after.state.b - r.learner.state.b + _curvature(r, after) @ r.learner.weights.ravel()


def _quadratic(r: Round, after: Any) -> float:
    """⟨ĝ, Δ⟩ + (κβ/2)⟨ĝ, Δ⟩², at Δ = U − W."""
    gap = (r.U - r.learner.weights).ravel()
    return inner(_estimate(r, after) + _curvature(r, after) @ gap / 2, gap)


@lemma("==")
def unbiased(r: Round) -> Any:
    """The mean of ĝ is the gradient, (σ(αWx) − e_y)⊗x."""
    p = softmax(r.values.alpha * r.learner.weights @ r.x)
    return r.mean(lambda after: _estimate(r, after)), np.kron(p - unit(r, r.y), r.x)


@lemma("<=")
def second_moment(r: Round) -> Any:
    """E κ‖ĝ‖² ≤ 3‖x‖²."""
    return r.mean(lambda after: np.trace(_curvature(r, after))) / r.values.beta, 3 * square(r.x)


@lemma("<=", uses=[unbiased, second_moment])
def one_round(r: Round) -> Any:
    """ℓ(W) + E[⟨ĝ, Δ⟩ + (κβ/2)⟨ĝ, Δ⟩²] ≤ ℓ(U) + 6B²X²·max(0, β − β₀), at Δ = U − W."""
    return r.loss(r.learner.weights) + r.mean(lambda after: _quadratic(r, after)), r.loss(r.U) + r.values.excess


@lemma("<=")
def projection(r: Round) -> Any:
    """W minimises ½VᵀAV + bᵀV over the ball: no V there has ⟨AW + b, V − W⟩ < 0."""
    w, state = r.learner.weights.ravel(), r.learner.state
    slope = state.matrix @ w + state.b
    return [r.values.B * np.linalg.norm(slope), np.linalg.norm(w)], [-inner(slope, w), r.values.B]


@lemma("<=", over="path", uses=[projection])
def every_path(path: Path) -> Any:
    """The regret on those quadratics is at most λ‖U‖²/2 + ½Σ ĝᵀA⁻¹ĝ."""
    local = path.sum(lambda r: inner(g := _estimate(r, r.after), np.linalg.solve(r.after.state.matrix, g)))
    return -path.sum(lambda r: _quadratic(r, r.after)), (path.values.ridge * square(path.U) + local) / 2


LEMMAS = (unbiased, second_moment, one_round, projection, every_path)
