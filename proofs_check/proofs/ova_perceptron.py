from typing import Any

import numpy as np

from proofs_check.claims.lemma import lemma
from proofs_check.claims.paths import Round
from proofs_check.proofs._parts import inner, square


def _updates(r: Round) -> float:
    """The chance that the round changes W."""
    return float(r.mean(lambda after: (after.weights != r.learner.weights).any()))


@lemma("<=")
def mistakes_bring_updates(r: Round) -> Any:
    """The chance of a mistake is at most K − 1 times that of an update."""
    return 1 - r.p[r.y], (r.values.K - 1) * _updates(r)


@lemma("<=")
def progress(r: Round) -> Any:
    """An update raises ⟨U, W⟩ by at least half of U's strong margin on x: the least of U_y·x and each other −U_k·x."""
    margin = (np.where(np.arange(len(r.p)) == r.y, 1, -1) * (r.U @ r.x)).min()
    return margin * _updates(r), r.mean(lambda after: inner(r.U, after.weights - r.learner.weights))


@lemma("<=")
def growth(r: Round) -> Any:
    """An update raises ‖W‖² by at most ‖x‖²."""
    return r.mean(lambda after: square(after.weights)), square(r.learner.weights) + square(r.x) * _updates(r)


LEMMAS = (mistakes_bring_updates, progress, growth)
