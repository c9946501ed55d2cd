"""Forced exploration, and exploration by optimisation. Both keep weights on the Pareto optimal actions alone."""

from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import softmax


def _estimate(r: Round, after: Any) -> Floats:
    return after.state.losses - r.learner.state.losses  # type: ignore[no-any-return]


def _weights(r: Round) -> Floats:
    return softmax(-r.values.eta * r.learner.state.losses)


def _exploring(r: Round) -> float:
    """(p − q)·L."""
    return float(r.p @ r.losses - _weights(r) @ r.losses[r.learner.state.pareto])


def _second_moment(r: Round) -> float:
    return float(r.mean(lambda after: _weights(r) @ _estimate(r, after) ** 2))


@lemma("==")
def unbiased(r: Round) -> Any:
    """The mean of ŷ is the vector of the Pareto optimal actions' losses, up to a shift of all its entries."""
    mean, losses = r.mean(lambda after: _estimate(r, after)), r.losses[r.learner.state.pareto]
    return mean - mean.mean(), losses - losses.mean()


@lemma("<=")
def bounded(r: Round) -> Any:
    """For each draw, ηŷ ≥ −1."""
    return [-r.values.eta * _estimate(r, after).min() for _, after in r.outcomes], 1


@lemma("<=", over="path", uses=[bounded])
def hedge(path: Path) -> Any:
    """With q = σ(−ηŶ): Σ q·ŷ − min Ŷ ≤ ln N/η + ηΣ q·ŷ²."""
    eta = path.values.eta
    paid = path.sum(lambda r: _weights(r) @ (_estimate(r, r.after) - eta * _estimate(r, r.after) ** 2))
    return paid - path.learner.state.losses.min(), np.log(path.values.N) / eta


@lemma("<=")
def exploration(r: Round) -> Any:
    """(p − q)·L ≤ γ·span."""
    return _exploring(r), r.values.gamma * r.values.span


@lemma("<=")
def second_moment(r: Round) -> Any:
    """E q·ŷ² ≤ B²/γ."""
    return _second_moment(r), r.values.B**2 / r.values.gamma


FORCED = (unbiased, bounded, hedge, exploration, second_moment)


@lemma("<=")
def objective(r: Round) -> Any:
    """(p − q)·L/η + E q·ŷ² ≤ v, the value of this round's program."""
    return _exploring(r) / r.values.eta + _second_moment(r), r.after.objective - r.learner.objective


OPTIMISED = (unbiased, bounded, hedge, objective)
