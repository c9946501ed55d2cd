"""Gradient descent, AdaGrad, coin betting, Adam and AMSGrad. Each plays one point, so a round has one outcome."""

import math
from typing import Any

import numpy as np
from scipy.special import gammaln

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import square


def _point(learner: Any) -> Floats:
    return np.asarray(learner.points[0], float)


def _gradient(r: Round) -> Floats:
    return r.game.plane(_point(r.learner), r.y)[1]  # type: ignore[no-any-return]


def _linearised(r: Round) -> float:
    """g·(w − U)."""
    return float(_gradient(r) @ (_point(r.learner) - r.U))


def _approach(r: Round, weights: Any) -> float:
    """(‖w − U‖² − ‖w' − U‖²)/2, in the norm with those weights."""
    return float(np.sum(weights * ((_point(r.learner) - r.U) ** 2 - (_point(r.after) - r.U) ** 2)) / 2)


def _over(values: Floats, divisors: Floats) -> float:
    """The sum of the quotients, of which 0/0 counts as 0."""
    return float(np.sum(values / np.where(divisors > 0, divisors, np.inf)))


@lemma("<=")
def convexity(r: Round) -> Any:
    """f(w) − f(U) ≤ g·(w − U) − λ‖w − U‖²/2, where the curvature λ may be 0."""
    point = _point(r.learner)
    return r.loss(point) - r.loss(r.U), _linearised(r) - r.values.curvature * square(point - r.U) / 2


@lemma("<=")
def descent(r: Round) -> Any:
    """g·(w − U) ≤ (‖w − U‖² − ‖w' − U‖²)/(2η_t) + η_t‖g‖²/2."""
    power = {"constant": 0, "anytime": 0.5, "strongly_convex": 1}[r.learner.schedule]
    step = r.values.eta / (r.learner.state.rounds[0] + 1) ** power
    return _linearised(r), _approach(r, 1 / step) + step * square(_gradient(r)) / 2


DESCENT = (convexity, descent)


@lemma("<=")
def adaptive_descent(r: Round) -> Any:
    """g·(w − U) ≤ (‖w − U‖² − ‖w' − U‖²)/2 in the norm weighted by h/η, plus ηΣ g²/(2h)."""
    roots, eta = r.after.state.roots, r.values.eta
    return _linearised(r), _approach(r, roots / eta) + eta * _over(_gradient(r) ** 2, roots) / 2


@lemma("<=", over="path")
def sum_of_steps(path: Path) -> Any:
    """Σ_t g²/h_t ≤ 2h_T, where h_T² is the sum of the squared gradients. The diagonal form has that for each entry."""
    squares = np.sum([_gradient(r) ** 2 for r in path.rounds], axis=0)
    root = np.sqrt(squares).sum() if path.learner.diagonal else math.sqrt(squares.sum())
    return path.sum(lambda r: _over(_gradient(r) ** 2, r.after.state.roots)), 2 * root


@lemma("<=")
def roots_never_fall(r: Round) -> Any:
    """h_t ≥ h_(t−1), so the distances to U telescope."""
    return r.learner.state.roots, r.after.state.roots


ADAGRAD = (convexity, adaptive_descent, roots_never_fall, sum_of_steps)


def _coin(r: Round) -> Floats:
    return r.after.state.total - r.learner.state.total  # type: ignore[no-any-return]


@lemma("<=")
def reduction(r: Round) -> Any:
    """‖c‖ ≤ 1, and g·(w − U) ≤ G·c·(z − U): the bet z has at least the regret of its projection w."""
    return [np.linalg.norm(_coin(r)), _linearised(r)], [1, r.values.G * _coin(r) @ (r.learner.state.bet - r.U)]


@lemma("==")
def wealth(r: Round) -> Any:
    """W' = W − c·z."""
    return r.after.state.wealth, r.learner.state.wealth - _coin(r) @ r.learner.state.bet


@lemma("<=", uses=[reduction, wealth])
def potential(r: Round) -> Any:
    """W_t ≥ ε·2^t·Γ((t + 1 + ‖S‖)/2)·Γ((t + 1 − ‖S‖)/2)/(π·t!), in logarithms."""
    state = r.after.state
    t, size = state.rounds[0], np.linalg.norm(state.total)
    floor = t * math.log(2) + gammaln((t + 1 + size) / 2) + gammaln((t + 1 - size) / 2) - gammaln(t + 1)
    return floor + math.log(r.values.wealth / math.pi), np.log(state.wealth[0])


COIN_BETTING = (convexity, reduction, wealth, potential)


def _weights(learner: Any) -> Floats:
    """√(t·v̂)/α, the inverse of the step."""
    return math.sqrt(learner.state.rounds[0]) * learner.state.roots / learner.state.alpha  # type: ignore[no-any-return]


def _momentum(r: Round) -> Floats:
    state = r.after.state
    return state.m / (1 if state.keeps_maximum else 1 - state.beta1 ** state.rounds[0])  # type: ignore[no-any-return]


@lemma("<=")
def momentum_descent(r: Round) -> Any:
    """m̂·(w − U) ≤ (‖w − U‖² − ‖w' − U‖²)/2 in the norm weighted by h = √(t·v̂)/α, plus Σ m̂²/(2h)."""
    momentum, weights = _momentum(r), _weights(r.after)
    return momentum @ (_point(r.learner) - r.U), _approach(r, weights) + _over(momentum**2, weights) / 2


@lemma("<=")
def step_never_grows(r: Round) -> Any:
    """√(t·v̂_t) ≥ √((t − 1)·v̂_(t−1)), without which the distances to U do not telescope."""
    return _weights(r.learner), _weights(r.after)


@lemma("<=", over="path", uses=[step_never_grows])
def telescoping(path: Path) -> Any:
    """The sum of those differences of distances is at most D∞²·Σ_j h_Tj/2."""
    return path.sum(lambda r: _approach(r, _weights(r.after))), path.values.D_inf**2 * _weights(path.learner).sum() / 2


@lemma("<=", over="path")
def sum_of_momenta(path: Path) -> Any:
    """Σ m̂²/√(t·v̂) ≤ 2Σ_j ‖g_(1:T),j‖/((1 − γ)·√(1 − β₂)), which is Lemma 10.4 of the paper."""
    values, norms = path.values, np.linalg.norm([_gradient(r) for r in path.rounds], axis=0)
    return path.learner.momenta, 2 * norms.sum() / ((1 - values.gamma) * math.sqrt(1 - values.beta2))


ADAM = (convexity, momentum_descent, step_never_grows, telescoping, sum_of_momenta)


@lemma("==")
def momentum(r: Round) -> Any:
    """m_t = β₁·m_(t−1) + (1 − β₁)·g."""
    return r.after.state.m, r.values.beta1 * r.learner.state.m + (1 - r.values.beta1) * _gradient(r)


@lemma("<=", uses=[momentum_descent])
def lag(r: Round) -> Any:
    """m·(w − w') ≤ Σ m²/h. Summed by parts, that is what momentum adds to the regret."""
    return _momentum(r) @ (_point(r.learner) - _point(r.after)), _over(_momentum(r) ** 2, _weights(r.after))


AMSGRAD = (convexity, momentum, momentum_descent, step_never_grows, telescoping, lag)
