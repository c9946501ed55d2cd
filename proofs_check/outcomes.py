"""A round has only K outcomes, so any expectation over one round is an exact finite sum."""

import copy
from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from arena import Feedback, Learner
from arena.arrays import Floats

_Learner = TypeVar("_Learner", bound=Learner)


def updated(learner: _Learner, x: Floats, label: int, action: int, p: Floats, full: bool) -> _Learner:
    """A copy of the learner after its own update."""
    after = copy.deepcopy(learner)
    after.update(x.copy(), Feedback(action, action == label, float(action != label), p.copy(), label if full else None))
    return after


def outcomes(learner: _Learner, x: Floats, label: int, full: bool = False) -> Iterator[tuple[float, _Learner]]:
    """Each possible draw's probability, and the learner after it."""
    p = np.array(learner.policy(x), float)
    for action in np.flatnonzero(p).tolist():
        yield float(p[action]), updated(learner, x, label, action, p, full)
