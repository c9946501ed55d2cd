"""In a round on arms, `r.y` is the loss vector."""

from typing import Any

from proofs_check.proofs._parts import softmax
from proofs_check.stepwise.lemma import lemma
from proofs_check.stepwise.rounds import Round


@lemma("==")
def weights(r: Round) -> Any:
    """p = σ(−ηL̂)."""
    return r.p, softmax(-r.values.eta * r.learner.state.losses)


@lemma("==")
def unbiased(r: Round) -> Any:
    """Each arm's mean estimate is its loss, times p/(p + γ) in the IX form."""
    if not r.p.all():
        return None
    return r.mean(lambda after: after.state.losses - r.learner.state.losses), r.y * r.p / (r.p + r.values.gamma)


@lemma("<=", uses=[weights])
def second_moment(r: Round) -> Any:
    """E Σ p_k·ℓ̂_k² ≤ K."""
    return r.mean(lambda after: r.p @ (after.state.losses - r.learner.state.losses) ** 2), r.values.K


LEMMAS = (weights, unbiased, second_moment)
