"""In a round on arms, `r.y` is the loss vector."""

from typing import Any

import numpy as np

from arena import observability
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round
from proofs_check.proofs._parts import soft_minimum, softmax, unit_losses


def _estimates(r: Round, after: Any) -> Any:
    return after.state.losses - r.informed.state.losses


@lemma("==")
def weights(r: Round) -> Any:
    """p = σ(−ηL̂)."""
    return r.p, softmax(-r.values.eta * r.learner.state.losses)


@lemma("==")
def unbiased(r: Round) -> Any:
    """Each arm's mean estimate is its loss, times p/(p + γ) in the IX form."""
    if not r.p.all():
        return None
    return r.mean(lambda after: _estimates(r, after)), unit_losses(r) * r.p / (r.p + r.values.gamma)


@lemma("<=", uses=[weights])
def second_moment(r: Round) -> Any:
    """E Σ p_k·ℓ̂_k² ≤ K."""
    return r.mean(lambda after: r.p @ _estimates(r, after) ** 2), r.values.K


LEMMAS = (weights, unbiased, second_moment)


def _potential(r: Round, learner: Any) -> float:
    return soft_minimum(r.values.eta, learner.state.losses)


@lemma("<=", uses=[weights])
def late_step(r: Round) -> Any:
    """For each draw I: ℓ_I − F(L̂ + ℓ̂) + F(L̂) ≤ ηℓ_I²/(2p_I) + ηM_I. F is the soft minimum, L̂ sums all earlier
    estimates, and M those that are still on their way."""
    played, missing = r.p > 0, r.informed.state.losses - r.learner.state.losses
    rises = np.array([_potential(r, after) for _, after in r.outcomes]) - _potential(r, r.informed)
    return unit_losses(r)[played] - rises, r.values.eta * (
        unit_losses(r)[played] ** 2 / (2 * r.p[played]) + missing[played]
    )


@lemma("<=", uses=[unbiased])
def late_estimate(r: Round) -> Any:
    """Under any distribution that does not depend on this draw, the estimate's mean is at most 1. So E M_I ≤ delay."""
    return r.mean(lambda after: _estimates(r, after)), 1


DELAYED = (weights, unbiased, late_step, late_estimate)


@lemma("==")
def mixture(r: Round) -> Any:
    """p = (1 − γ)·σ(−ηL̂) + γ on the revealing arm."""
    revealing = observability(r.game.feedback, r.game.arms).weak_domination.vertices
    exploration = np.bincount(revealing, minlength=len(r.p)) / len(revealing)
    return r.p, (1 - r.values.gamma) * softmax(-r.values.eta * r.learner.state.losses) + r.values.gamma * exploration


@lemma("==", uses=[mixture])
def unbiased_on_the_graph(r: Round) -> Any:
    """Each arm's mean estimate is its loss."""
    return r.mean(lambda after: _estimates(r, after)), unit_losses(r)


@lemma("<=", uses=[mixture])
def exploring_bounds_the_variance(r: Round) -> Any:
    """With q = σ(−ηL̂), E Σ q_k·ℓ̂_k² ≤ 1/γ."""
    q = softmax(-r.values.eta * r.learner.state.losses)
    return r.mean(lambda after: q @ _estimates(r, after) ** 2), 1 / r.values.gamma


GRAPH = (mixture, unbiased_on_the_graph, exploring_bounds_the_variance)
