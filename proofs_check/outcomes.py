"""A round has only finitely many outcomes, so any expectation over one round is an exact sum.

In a game of loss vectors, `x` here is the loss vector, and the label is not used.
"""

import copy
import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from arena import Feedback, Learner, Observation
from arena.base.arrays import Floats
from arena.games.graphs.feedback import reveals

_Learner = TypeVar("_Learner", bound=Learner)


def context(game: Any, x: Floats) -> Floats:
    """What the learner is shown."""
    return x.copy() if game.kind == "multiclass" else np.zeros(0)


def heard(learner: Learner, game: Any, x: Floats, label: int, action: int, p: Floats) -> Feedback | Observation:
    """What the engine would tell the learner. On paths, it is the mean over the walk."""
    if game.kind == "linear":
        points = getattr(game.actions, "points", learner.points)
        return Observation(action, float(points[action] @ x), p.copy(), np.zeros(0))  # type: ignore[index]
    shown = reveals(game.feedback, len(p))[action]
    if game.kind == "arms":
        losses = np.where(shown, x, math.nan)
        return Observation(action, float(losses[action]), p.copy(), losses)
    correct, loss = (action == label, float(action != label)) if shown[action] or shown[label] else (None, math.nan)
    return Feedback(action, correct, loss, p.copy(), label if shown[label] and game.feedback != "bandit" else None)


def updated(learner: _Learner, game: Any, x: Floats, label: int, action: int, p: Floats) -> _Learner:
    """A copy of the learner after its own update."""
    after = copy.deepcopy(learner)
    after.update(context(game, x), heard(learner, game, x, label, action, p))
    return after


def outcomes(learner: _Learner, game: Any, x: Floats, label: int) -> Iterator[tuple[float, _Learner]]:
    """Each possible draw's probability, and the learner after it."""
    p = np.array(learner.policy(context(game, x)), float)
    for action in np.flatnonzero(p).tolist():
        yield float(p[action]), updated(learner, game, x, label, action, p)
