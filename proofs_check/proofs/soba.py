from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import exploration, inner, leader, square, unit


def _estimate(r: Round, after: Any) -> Any:
    return r.learner.state.theta - after.state.theta


def _local_norm(r: Round, after: Any) -> float:
    """gᵀA⁻¹g, with A after the update."""
    return inner(_estimate(r, after), after.state.curvature.inverse @ _estimate(r, after))


def _potential(learner: Any) -> float:
    return inner(learner.state.theta, learner.weights)


@lemma("==", uses=[exploration])
def unbiased(r: Round) -> Any:
    """If ŷ ≠ y, the mean of g is (e_ŷ − e_y)⊗x."""
    if leader(r) == r.y or r.values.gamma == 1:
        return None
    return r.mean(lambda after: _estimate(r, after)), np.kron(unit(r, leader(r)) - unit(r, r.y), r.x)


@lemma("<=", uses=[exploration])
def second_moment(r: Round) -> Any:
    """For each draw, gᵀA⁻¹g ≤ (K/γ) times the rise of ln det A."""
    before = np.linalg.slogdet(r.learner.state.curvature.inverse)[1]
    rises = np.array([before - np.linalg.slogdet(after.state.curvature.inverse)[1] for _, after in r.outcomes])
    return [_local_norm(r, after) for _, after in r.outcomes], r.values.K / r.values.gamma * rises


@lemma("==")
def one_round(r: Round) -> Any:
    """For each draw, θᵀA⁻¹θ + S rises by gᵀA⁻¹g."""
    before = _potential(r.learner) + r.learner.state.credit[0]
    rises = [_potential(after) + after.state.credit[0] - before for _, after in r.outcomes]
    return rises, [_local_norm(r, after) for _, after in r.outcomes]


@lemma("<=", over="path", uses=[one_round])
def guard(path: Path) -> Any:
    """θᵀA⁻¹θ ≤ Q = Σ gᵀA⁻¹g, since S never falls below 0."""
    return _potential(path.learner), path.sum(lambda r: _local_norm(r, r.after))


@lemma("<=", over="path", uses=[guard])
def every_path(path: Path) -> Any:
    """Over the updates, Σ(1 − ℓ_η(U))/p_y ≤ aη‖U‖²/(2 − η) + Q/(η(2 − η))."""
    h, total = path.values.h, path.sum(lambda r: _local_norm(r, r.after))
    excess = path.sum(lambda r: (1 - r.loss(r.U)) / r.p[r.y] if _estimate(r, r.after).any() else 0.0)
    return excess, path.values.a * h * square(path.U) / (2 - h) + total / (h * (2 - h))


LEMMAS = (exploration, unbiased, second_moment, one_round, guard, every_path)
