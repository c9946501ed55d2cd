from typing import Any

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Path, Round
from proofs_check.proofs._parts import softmax


def _advice(r: Round) -> Any:
    return r.learner._class.predict(r.x[None])[:, 0]


def _weights(r: Round) -> Floats:
    return softmax(-r.values.eta * r.learner.state.losses)


def _estimates(r: Round, after: Any) -> Any:
    return after.state.losses - r.learner.state.losses


@lemma("==")
def mixture(r: Round) -> Any:
    """p = Σ q_j·e_(label of j), with q = σ(−ηL̂)."""
    return r.p, np.bincount(_advice(r), _weights(r), len(r.p))


@lemma("==", uses=[mixture])
def unbiased(r: Round) -> Any:
    """Each expert's mean estimate is its loss, times p/(p + γ) in the IX form."""
    p = r.p[_advice(r)]
    share = np.divide(p, p + r.values.gamma, out=np.zeros_like(p), where=p > 0)
    return r.mean(lambda after: _estimates(r, after)), (_advice(r) != r.y) * share


@lemma("<=", uses=[mixture])
def second_moment(r: Round) -> Any:
    """E Σ q_j·ℓ̂_j² ≤ K."""
    return r.mean(lambda after: _weights(r) @ _estimates(r, after) ** 2), r.values.K


@lemma("<=", uses=[mixture])
def one_round(r: Round) -> Any:
    """For each draw, its loss ≤ −(1/η)·ln Σ q_j·exp(−ηℓ̂_j) + (γ + η/2)·ℓ̂."""
    eta, estimates = r.values.eta, np.array([_estimates(r, after) for _, after in r.outcomes])
    fall = -np.log(np.exp(-eta * estimates) @ _weights(r)) / eta
    return np.flatnonzero(r.p) != r.y, fall + (r.values.gamma + eta / 2) * estimates.max(axis=1)


@lemma("<=", over="path", uses=[one_round])
def every_path(path: Path) -> Any:
    """Σ loss − min L̂_j ≤ ln N/η + (γ + η/2)·Σℓ̂."""
    eta, losses = path.values.eta, path.learner.state.losses
    price = (path.values.gamma + eta / 2) * path.sum(lambda r: _estimates(r, r.after).max())
    return path.sum(lambda r: r.action != r.y) - losses.min(), np.log(len(losses)) / eta + price


LEMMAS = (mixture, unbiased, second_moment, one_round, every_path)
