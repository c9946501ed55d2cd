from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round


def _advice(r: Round) -> Any:
    return r.learner._class.predict(r.x[None])[:, 0]


def _estimates(r: Round, after: Any) -> Any:
    return after.state.losses - r.learner.state.losses


@lemma("==")
def regularised_leader(r: Round) -> Any:
    """p is the law of the label of an expert drawn from q. Off the floor, Ĉ_j + ln q_j/η − ν/q_j is constant."""
    q, free = r.learner.state.q, r.learner.state.q > r.learner.state.floor * (1 + 1e-6)
    gradient = r.learner.state.losses + np.log(q) / r.values.eta - r.values.barrier / q
    return [*r.p, *gradient[free]], [*np.bincount(_advice(r), q, len(r.p)), *[gradient[q.argmax()]] * free.sum()]


@lemma("==", uses=[regularised_leader])
def unbiased(r: Round) -> Any:
    """Each expert's mean estimate is its loss, less 1."""
    return r.mean(lambda after: _estimates(r, after)), -1.0 * (_advice(r) == r.y)


@lemma("<=", uses=[regularised_leader])
def second_moment(r: Round) -> Any:
    """E Σ q_j·ĉ_j² ≤ 1, with no factor K."""
    return r.mean(lambda after: r.learner.state.q @ _estimates(r, after) ** 2), 1


@lemma("<=", uses=[regularised_leader])
def stability(r: Round) -> Any:
    """No draw more than doubles a weight."""
    return [after.state.q / r.learner.state.q for _, after in r.outcomes], 2


LEMMAS = (regularised_leader, unbiased, second_moment, stability)
