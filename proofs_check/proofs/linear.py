"""SCRiBLe and GeometricHedge. In a round of a linear game, `r.y` is the loss vector."""

from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import softmax


def _estimate(r: Round, after: Any) -> Any:
    return after.total - r.learner.total


def _own(r: Round, point: Floats) -> Floats:
    """A point in the set's own coordinates."""
    return np.linalg.lstsq(r.game.actions.basis, point - r.game.actions.origin)[0]  # type: ignore[no-any-return]


@lemma("<=")
def feasible(r: Round) -> Any:
    """Every point that it may play is in the set."""
    return r.game.actions.excess(r.learner.points), 0


@lemma("==")
def centred(r: Round) -> Any:
    """The mean of the points played is the centre x."""
    return _own(r, r.p @ r.learner.points), r.learner.centre


@lemma("==", uses=[feasible, centred])
def unbiased(r: Round) -> Any:
    """The mean of f̂ is f, along the set."""
    return r.mean(lambda after: _estimate(r, after)), r.y @ r.game.actions.basis


@lemma("<=", uses=[feasible])
def local_norm(r: Round) -> Any:
    """For each draw, the norm of f̂ in the inverse of the barrier's Hessian is at most d."""
    hessian = r.game.actions.barrier(r.learner.centre)[2]
    estimates = [_estimate(r, after) for _, after in r.outcomes]
    return [np.sqrt(each @ np.linalg.solve(hessian, each)) for each in estimates], r.values.d


@lemma("<=", over="path", uses=[local_norm])
def every_path(path: Path) -> Any:
    """Σ f̂·(x_t − U) ≤ (R(U) − R(x_1))/η + ηd²t."""
    first, eta = path.rounds[0], path.values.eta
    comparator, barrier = _own(first, path.U), first.game.actions.barrier
    rise = barrier(comparator)[0] - barrier(first.learner.centre)[0]
    regret = path.sum(lambda r: _estimate(r, r.after) @ (r.learner.centre - comparator))
    return regret, rise / eta + eta * path.values.d**2 * len(path.rounds)


SCRIBLE = (feasible, centred, unbiased, local_norm, every_path)


def _estimates(r: Round, after: Any) -> Any:
    """f̂·x, for each point."""
    return after.state.losses - r.learner.state.losses


@lemma("==")
def unbiased_at_each_point(r: Round) -> Any:
    """The mean of f̂·x is f·x."""
    return r.mean(lambda after: _estimates(r, after)), r.game.actions.points @ r.y


@lemma("<=")
def bounded(r: Round) -> Any:
    """For each draw, η|f̂·x| ≤ 1."""
    return [r.values.eta * abs(_estimates(r, after)).max() for _, after in r.outcomes], 1


@lemma("<=")
def second_moment(r: Round) -> Any:
    """E Σ p_x(f̂·x)² ≤ d."""
    return r.mean(lambda after: r.p @ _estimates(r, after) ** 2), r.values.d


@lemma("<=", over="path", uses=[bounded])
def hedge(path: Path) -> Any:
    """With q = σ(−ηL̂): Σ q·f̂ − min L̂ ≤ ln N/η + ηΣ q·f̂²."""
    eta = path.values.eta

    def paid(r: Round) -> float:
        estimates = _estimates(r, r.after)
        return float(softmax(-eta * r.learner.state.losses) @ (estimates - eta * estimates**2))

    return path.sum(paid) - path.learner.state.losses.min(), np.log(path.values.N) / eta


GEOMETRIC_HEDGE = (unbiased_at_each_point, bounded, second_moment, hedge)
