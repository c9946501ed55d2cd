from typing import Any

import numpy as np

from arena import Feedback
from arena.base.arrays import Floats
from arena.base.copying import copied
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import inner, square, unit


def _added(r: Round) -> tuple[Floats, Floats, Floats]:
    """What the round adds to A and to G, and a matrix, as a vector, whose scores give p if no entry is 0."""
    before, after = r.learner.state, r.after.state
    curvature = np.linalg.inv(after.inverse) - np.linalg.inv(before.inverse)
    return curvature, after.gradients - before.gradients, np.kron(np.log(r.p) - np.log(r.p).mean(), r.x) / square(r.x)


def _quadratic(r: Round, v: Floats) -> float:
    """The round's stand-in for the loss, which equals it where the scores give p."""
    curvature, slope, own = _added(r)
    return float(-np.log(r.p[r.y]) + inner(slope + curvature @ (v + own), v - own))


def _stability(r: Round) -> float:
    """¼·tr(MH)."""
    p, x = r.p, r.x
    along = x @ (r.learner.state.inverse.reshape(len(p), len(x), len(p), len(x)) @ x)  # H = (diag p − ppᵀ) ⊗ xxᵀ
    return inner(along, np.diag(p) - np.outer(p, p)) / 4


@lemma("==")
def tangent(r: Round) -> Any:
    """The quadratic that it adds has the loss's gradient at its own scores."""
    if not r.p.all():
        return None
    curvature, slope, own = _added(r)
    return slope + 2 * curvature @ own, np.kron(r.p - unit(r, r.y), r.x)


@lemma("<=", uses=[tangent])
def lower_bound(r: Round) -> Any:
    """That quadratic is below the loss, for every U with rows no longer than B: the paper's Lemma 1."""
    return (_quadratic(r, r.U.ravel()), r.loss(r.U)) if r.p.all() else None


@lemma("<=", uses=[tangent])
def one_round(r: Round) -> Any:
    """−ln p_y exceeds the rise of the summed quadratics' minimum by at most ¼·tr(MH)."""
    if not r.p.all():
        return None
    before, after = (-inner(s.gradients, s.inverse @ s.gradients) / 4 for s in (r.learner.state, r.after.state))
    return -np.log(r.p[r.y]), after - before + _quadratic(r, np.zeros(r.U.size)) + _stability(r)


@lemma("<=", over="path", uses=[lower_bound, one_round])
def every_path(path: Path) -> Any:
    """Σ −ln p_y − L(U) ≤ λ‖U‖² + ¼Σ tr(MH)."""
    regret = path.sum(lambda r: -np.log(r.p[r.y]) - r.loss(r.U))
    return regret, path.values.ridge * square(path.U) + path.sum(_stability)


LEMMAS = (tangent, lower_bound, one_round, every_path)


def _informed(r: Round) -> Any:
    """The learner's state in the form for full feedback: it mixes nothing in, and learns from every label."""
    twin = copied(r.learner)
    twin.state = twin.state._replace(full=True, gamma=0.0)
    return twin


@lemma("<=")
def mistakes_are_paid_for(r: Round) -> Any:
    """With σ its prediction before the exploring is mixed in, 1 − p_y ≤ −ln σ_y + γ."""
    return 1 - r.p[r.y], r.values.gamma - np.log(_informed(r).policy(r.x)[r.y])


@lemma("==")
def learns_from_a_fair_sample(r: Round) -> Any:
    """It learns just when it guesses y and its coin is below γ/(K·p_y). That has the chance γ/K, whatever y is."""
    coin, before = copied(r.learner.state.rng).random(), r.learner.state.inverse
    learns = [not np.array_equal(after.state.inverse, before) for _, after in r.outcomes]
    chance = r.values.gamma / (r.values.K * r.p[r.y])
    return [*learns, max(1, chance)], [*(np.flatnonzero(r.p) == r.y) * (coin < chance), 1]


@lemma("==", uses=[learns_from_a_fair_sample])
def learns_as_with_full_feedback(r: Round) -> Any:
    """When it learns, it takes the step of full feedback. So that theorem bounds its log loss on the sample."""
    learnt = [
        after.state for _, after in r.outcomes if not np.array_equal(after.state.inverse, r.learner.state.inverse)
    ]
    if not learnt:
        return None
    (twin := _informed(r)).update(r.x, Feedback(r.y, True, 0.0, r.p, r.y))
    return tuple(np.append(each.inverse, each.gradients) for each in (learnt[0], twin.state))


BANDIT = (mistakes_are_paid_for, learns_from_a_fair_sample, learns_as_with_full_feedback)
