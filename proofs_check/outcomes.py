"""A round has only K outcomes, so any expectation over one round is an exact finite sum."""

import copy
from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from arena import Feedback, Learner
from arena.arrays import Floats

_Learner = TypeVar("_Learner", bound=Learner)


def outcomes(learner: _Learner, x: Floats, label: int) -> Iterator[tuple[float, _Learner]]:
    """Under bandit feedback, each possible draw's probability, and a copy of the learner after its own update."""
    p = np.asarray(learner.policy(x), float)
    for action in np.flatnonzero(p).tolist():
        after = copy.deepcopy(learner)
        after.update(x, Feedback(action, action == label, float(action != label), p))
        yield float(p[action]), after
