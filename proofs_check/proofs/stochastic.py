"""UCB, Thompson sampling and Tsallis-INF."""

from typing import Any

import numpy as np
from scipy import optimize, special, stats

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import unit_losses


@lemma("==", over="path")
def tallies(path: Path) -> Any:
    """It counts each arm's pulls, and adds up the losses of those pulls, if they have no noise."""
    if path.values.sigma:
        return None
    pulled = np.eye(path.values.K)[[r.action for r in path.rounds]]
    state = path.learner.state
    return [state.pulls, state.sums], [pulled.sum(axis=0), (pulled * [r.y for r in path.rounds]).sum(axis=0)]


@lemma("<=", uses=[tallies])
def optimism(r: Round) -> Any:
    """The arm pulled has the least lower end mean − σ√(8·ln t/n). So a bad arm is pulled only while its interval is
    wider than its gap, or when an interval has failed."""
    pulls, sums = r.learner.state.pulls, r.learner.state.sums
    if not pulls.all():
        return r.p @ pulls, 0
    ends = sums / pulls - r.values.deviation * np.sqrt(8 * np.log(pulls.sum() + 1) / pulls)
    return r.p @ ends, ends.min()


@lemma("<=")
def intervals_rarely_fail(r: Round) -> Any:
    """After n pulls of a Bernoulli arm of any mean, its lower end is above the mean with a chance of at most t⁻⁴."""
    pulls = r.learner.state.pulls
    n, t, means = pulls[pulls > 0][:, None], pulls.sum() + 1, np.linspace(0.05, 0.95, 19)
    if not len(n) or r.values.sigma or r.values.span == np.inf:
        return None
    radius = r.values.deviation / r.values.span * np.sqrt(8 * np.log(t) / n)
    return t**4 * stats.binom.sf(np.floor(n * (means + radius)), n, means), 1


UCB = (tallies, optimism, intervals_rarely_fail)


@lemma("<=")
def posterior(r: Round) -> Any:
    """The arm pulled gains one observation. It is the loss if that is 0 or 1, and else either of those."""
    before, after, pulled = r.learner.state, r.after.state, np.eye(len(r.p))[r.action]
    gained, loss = after.sums - before.sums, unit_losses(r) * pulled
    return [abs(after.pulls - before.pulls - pulled), np.floor(loss) - gained, gained - np.ceil(loss)], 0


@lemma("<=", uses=[posterior])
def exchange(r: Round) -> Any:
    """For a level y, with c = P(θ_0 < y): c·P(pull k, θ_k ≥ y) ≤ (1 − c)·P(pull 0, θ_k ≥ y). Here y = ½."""
    state, (nodes, sizes) = r.learner.state, np.polynomial.legendre.leggauss(200)
    a, b = 1 + state.sums[:, None], 1 + (state.pulls - state.sums)[:, None]

    def least(low: float) -> tuple[Floats, Floats]:
        """For each arm, the density with which it is the least at the nodes from `low` on; and its own tail there."""
        points = low + (nodes + 1) / 4
        tails = special.betainc(b, a, 1 - points)
        others = np.array([np.delete(tails, k, axis=0).prod(axis=0) for k in range(len(a))])
        return stats.beta.pdf(points, a, b) * others * sizes / 4, tails

    (early, tails), (late, _), beyond = least(0), least(0.5), special.betainc(b, a, 0.5)
    first = (early[0] * beyond / np.maximum(tails, 1e-300)).sum(axis=1) + late[0].sum()
    return (1 - beyond[0]) * late[1:].sum(axis=1), beyond[0] * first[1:]


THOMPSON = (posterior, exchange)


def _step(r: Round) -> float:
    return float(r.values.eta / np.sqrt(r.learner.state.rounds[0] + 1))


def _estimates(r: Round, after: Any) -> Any:
    return after.state.losses - r.learner.state.losses


def _potential(eta: float, losses: Floats) -> float:
    """min over p of p·L − (4/η)·Σ√p_k, by its dual."""
    behind = losses - losses.min()
    z = optimize.brentq(lambda z: (4 / (eta * (behind + z)) ** 2).sum() - 1, 1 / eta, 3 * len(losses) / eta, xtol=1e-14)
    return float(losses.min() - z - (4 / (eta**2 * (behind + z))).sum())


@lemma("==")
def regularised_leader(r: Round) -> Any:
    """p minimises p·L̂ − (4/η_t)·Σ√p_k: the gradient is the same in every entry."""
    gradient = r.learner.state.losses - 2 / (_step(r) * np.sqrt(r.p))
    return gradient, gradient[r.p.argmax()]


@lemma("==")
def unbiased(r: Round) -> Any:
    """Each arm's mean estimate is its loss."""
    return r.mean(lambda after: _estimates(r, after)), unit_losses(r)


@lemma("<=", uses=[regularised_leader, unbiased])
def stability(r: Round) -> Any:
    """With F the value of that minimum, E[ℓ_I − F(L̂ + ℓ̂) + F(L̂)] ≤ (η_t/2)·Σ√p_k·ℓ_k²."""
    eta, losses = _step(r), unit_losses(r)
    rise = r.mean(lambda after: _potential(eta, after.state.losses)) - _potential(eta, r.learner.state.losses)
    return r.p @ losses - rise, eta / 2 * np.sqrt(r.p) @ losses**2


@lemma("<=", uses=[regularised_leader])
def estimates_are_bounded_below(r: Round) -> Any:
    """For each draw, −η_t·√p_k·ℓ̂_k ≤ ½. So a negative estimate cannot make a weight jump."""
    return [-_step(r) * np.sqrt(r.p) * _estimates(r, after) for _, after in r.outcomes], 0.5


@lemma("<=", uses=[unbiased])
def reduced_variance(r: Round) -> Any:
    """An arm with p_k ≥ η_t² has an estimate whose variance is at most (1 − p_k)/(4p_k)."""
    variances = r.mean(lambda after: (_estimates(r, after) - unit_losses(r)) ** 2)
    likely = r.p >= _step(r) ** 2 * (1 + 1e-9)
    return ((variances * r.p)[likely], (1 - r.p[likely]) / 4) if likely.any() else None


TSALLIS = (regularised_leader, unbiased, stability)
TSALLIS_REDUCED = (regularised_leader, unbiased, estimates_are_bounded_below, reduced_variance)
