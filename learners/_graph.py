"""What learners on a feedback graph share."""

from collections.abc import Sequence

import numpy as np

from arena import compiled
from arena.base.arrays import Flags, Floats
from arena.games.graphs.feedback import reveals


def revealers(feedback: str, size: int) -> Flags:
    """Row j marks the actions that reveal j. It is empty under bandit feedback, where that would take K² a round."""
    return np.ascontiguousarray(reveals(feedback, 0 if feedback == "bandit" else size).T)


@compiled
def chance_to_see(j: int, revealing: Flags, p: Floats) -> float:
    if not len(revealing):
        return p[j]  # type: ignore[no-any-return]
    total = 0.0
    for i in range(len(p)):
        total += p[i] * revealing[j, i]
    return total


def uniform_on(actions: Sequence[int], size: int) -> Floats:
    return np.bincount(actions, minlength=size) / len(actions)
