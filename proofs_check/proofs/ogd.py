from typing import Any

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import approach, inner, may_be_projected, square, step_over_eta


@lemma("<=")
def subgradient(r: Round) -> Any:
    """The step is −η times a subgradient g: ℓ(W) − ℓ(U) ≤ ⟨g, W − U⟩."""
    if may_be_projected(r):
        return None
    g = r.mean(lambda after: step_over_eta(r, after))
    return r.loss(r.learner.weights) - r.loss(r.U), inner(g, r.learner.weights - r.U)


@lemma("<=")
def second_moment(r: Round) -> Any:
    """‖g‖² ≤ 2‖x‖²."""
    return r.mean(lambda after: square(step_over_eta(r, after))), 2 * square(r.x)


@lemma("<=", uses=[subgradient, second_moment])
def one_round(r: Round) -> Any:
    """ℓ(W) − ℓ(U) ≤ (‖W − U‖² − ‖W' − U‖²)/(2η) + η‖x‖²."""
    return r.loss(r.learner.weights) - r.loss(r.U), approach(r) + r.values.eta * square(r.x)


@lemma("<=", over="path", uses=[one_round])
def every_path(path: Path) -> Any:
    """Σℓ(W_t) − Σℓ(U) ≤ ‖U‖²/(2η) + ηΣ‖x‖²."""
    regret, eta = path.sum(lambda r: r.loss(r.learner.weights) - r.loss(r.U)), path.values.eta
    return regret, square(path.U) / (2 * eta) + eta * path.sum(lambda r: square(r.x))


LEMMAS = (subgradient, second_moment, one_round, every_path)
