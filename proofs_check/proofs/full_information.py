"""Hedge and its relatives. h = p·ℓ is the learner's loss, and m = −(1/η)·ln Σ p_k·exp(−ηℓ_k) the mix loss."""

from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import soft_minimum, softmax, unit_losses


def _mix_loss(p: Floats, eta: float, losses: Floats) -> float:
    with np.errstate(divide="ignore"):  # SciPy's logsumexp takes many times as long on so few numbers
        return float(-np.logaddexp.reduce(np.log(p) - eta * losses) / eta)


def _steps(path: Path) -> Floats:
    rounds = np.arange(1, len(path.rounds) + 1)
    return path.values.eta / np.sqrt(rounds if path.learner.schedule == "anytime" else np.ones(len(rounds)))  # type: ignore[no-any-return]


def _sums(path: Path) -> Floats:
    """Row t sums the first t loss vectors."""
    return np.cumsum([np.zeros(len(path.rounds[0].p)), *map(unit_losses, path.rounds)], axis=0)


def _both_losses(path: Path) -> Floats:
    """h and m, for each round."""
    rounds = zip(path.rounds, _steps(path), strict=True)
    return np.array([(r.p @ unit_losses(r), _mix_loss(r.p, eta, unit_losses(r))) for r, eta in rounds]).T


@lemma("==", over="path")
def weights(path: Path) -> Any:
    """p = σ(−η_t·L), where L sums the earlier losses."""
    return [r.p for r in path.rounds], [
        softmax(-eta * each) for eta, each in zip(_steps(path), _sums(path), strict=False)
    ]


@lemma("<=", over="path")
def hoeffding(path: Path) -> Any:
    """h − m ≤ η_t/8."""
    return np.subtract(*_both_losses(path)), _steps(path) / 8


@lemma("<=", over="path")
def small_losses(path: Path) -> Any:
    """(1 − exp(−η))·h ≤ η·m."""
    paid, mixed = _both_losses(path)
    return -np.expm1(-path.values.eta) * paid, path.values.eta * mixed


@lemma("<=", over="path", uses=[weights])
def mix_losses_add_up(path: Path) -> Any:
    """Σm ≤ min L + ln K/η_t."""
    return _both_losses(path)[1].sum(), _sums(path)[-1].min() + np.log(path.values.K) / _steps(path)[-1]


HEDGE, SMALL_LOSS = (weights, hoeffding, mix_losses_add_up), (weights, small_losses, mix_losses_add_up)


@lemma("<=", over="path")
def leader_pays_for_changes(path: Path) -> Any:
    """h ≤ the rise of min L, plus the span of the losses if a leader loses the lead."""
    rises = np.diff(np.cumsum([r.y for r in path.rounds], axis=0).min(axis=1), prepend=0)
    changes = np.array([r.after.changes - r.learner.changes for r in path.rounds])
    return [r.p @ r.y for r in path.rounds], rises + np.where(changes, path.values.span, 0)


LEADER = (leader_pays_for_changes,)


@lemma("==")
def gap_sets_the_step(r: Round) -> Any:
    """Once Δ > 0: p = σ(−ηL) with η = ln K/Δ, and Δ grows by h − m."""
    (gap,), losses = r.learner.state.gap, r.learner.state.losses
    if gap < 1e-9:
        return None
    eta = np.log(len(r.p)) / gap
    mixed = soft_minimum(eta, losses + r.y) - soft_minimum(eta, losses)
    return [*r.p, r.after.state.gap[0] - gap], [*softmax(-eta * losses), r.p @ r.y - mixed]


@lemma("<=", over="path", uses=[gap_sets_the_step])
def twice_the_gap(path: Path) -> Any:
    """The regret is at most 2Δ."""
    return path.sum(lambda r: r.p @ r.y) - np.sum([r.y for r in path.rounds], axis=0).min(), 2 * path.learner.state.gap[
        0
    ]


@lemma("<=", uses=[gap_sets_the_step])
def gap_grows_slowly(r: Round) -> Any:
    """For losses in [0, 1], Δ² grows by at most ln K/4, plus the growth of Δ."""
    before, after = (each.state.gap[0] / r.values.span for each in (r.learner, r.after))
    return after**2 - before**2, np.log(len(r.p)) / 4 + after - before


ADAHEDGE = (gap_sets_the_step, twice_the_gap, gap_grows_slowly)


@lemma("<=")
def one_step(r: Round) -> Any:
    """h − m ≤ η/8."""
    return r.p @ unit_losses(r) - _mix_loss(r.p, r.values.eta, unit_losses(r)), r.values.eta / 8


@lemma("<=")
def sharing(r: Round) -> Any:
    """With v_k = p_k·exp(η(m − ℓ_k)), each next weight is at least (1 − α)·v_k, and at least α/K."""
    eta, alpha = r.values.eta, r.values.alpha
    v = r.p * np.exp(eta * (_mix_loss(r.p, eta, unit_losses(r)) - unit_losses(r)))
    return np.maximum((1 - alpha) * v, alpha / len(v)), r.after.policy(r.x[:0])


FIXED_SHARE = (one_step, sharing)


def _chain(r: Round) -> Floats:
    return np.array([softmax(-r.values.eta * row) for row in r.learner.state.losses])


@lemma("==")
def stationary(r: Round) -> Any:
    """p = pQ, where row i of Q is copy i's distribution. So the copies' losses add up to the learner's."""
    return r.p, r.p @ _chain(r)


@lemma("==")
def shares_of_the_loss(r: Round) -> Any:
    """Copy i is told p_i·ℓ."""
    return r.after.state.losses - r.learner.state.losses, np.outer(r.p, unit_losses(r))


@lemma("<=", over="path", uses=[stationary, shares_of_the_loss])
def each_copy(path: Path) -> Any:
    """Copy i's regret is at most ln K/η + (η/8)·Σp_i²."""
    paid = np.sum([r.p * (_chain(r) @ unit_losses(r)) for r in path.rounds], axis=0)
    squares, eta = np.sum([r.p**2 for r in path.rounds], axis=0), path.values.eta
    return paid - path.learner.state.losses.min(axis=1), np.log(path.values.K) / eta + eta * squares / 8


SWAP = (stationary, shares_of_the_loss, each_copy)
