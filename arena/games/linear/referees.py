"""The round of a linear game: compiled on a finite set, and in Python on a convex one."""

from typing import NamedTuple

import numpy as np

from arena.base.arrays import Floats, as_finite, shown
from arena.base.errors import ArenaError, IllegalAction, IllegalMove
from arena.core.players import Learner, Observation
from arena.core.referee import Referee
from arena.core.spaces import TOLERANCE
from arena.games.linear.action_sets import SLACK, ConvexSet
from arena.jit.decorator import compiled
from arena.jit.kernels import copy, dot


@compiled
class FiniteReferee(NamedTuple):
    points: Floats
    nothing: Floats  # an `Observation` has no other losses here

    def losses(self, x: Floats, y: Floats, out: Floats) -> None:
        for k in range(len(out)):
            loss = dot(self.points[k], y)
            if not abs(loss) <= 1 + TOLERANCE:
                raise IllegalMove
            out[k] = min(1.0, max(-1.0, loss))

    def observe(self, x: Floats, y: Floats, action: int, p: Floats) -> Observation:
        return Observation(action, min(1.0, max(-1.0, dot(self.points[action], y))), p, self.nothing)

    def comparator_losses(self, x: Floats, y: Floats, out: Floats) -> None:
        copy(y, out)


class PointsReferee(Referee[Floats]):
    """The choices are the learner's own points. `played` lists those played, if it is set to a list.

    On paths, `charge` walks the chosen flow at random. A lemma never charges, so it hears the mean over the walk.
    """

    _has_memory = False  # `commit` only keeps the books

    def __init__(self, actions: ConvexSet, learner: Learner, rng: np.random.Generator) -> None:
        self._actions, self._learner, self._rng = actions, learner, rng
        self._walked: Floats | None = None
        self.played: list[Floats] | None = None

    def losses(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(self._learner.points, np.float64) @ y

    def charge(self, x: Floats, y: Floats, action: int, p: Floats) -> tuple[float, float]:
        try:
            points = as_finite(self._learner.points, "its points", (len(p), len(y)))
        except ArenaError as error:
            raise IllegalAction(*error.args) from None
        if (excess := self._actions.excess(points) * (p > 0)).max() > SLACK:
            raise IllegalAction(
                f"its point {excess.argmax()}, {shown(points[excess.argmax()])}, is outside {self._actions}."
            )
        self._walked = self._actions.realise(points[action], self._rng).copy()
        return float(self._walked @ y), float(p @ points @ y)

    def observe(self, x: Floats, y: Floats, action: int, p: Floats) -> Observation:
        point = np.asarray(self._learner.points)[action] if self._walked is None else self._walked
        return Observation(action, float(point @ y), p, np.zeros(0))

    def comparator_losses(self, x: Floats, y: Floats) -> Floats:
        return y

    def commit(self, x: Floats, y: Floats, action: int) -> None:
        if self.played is not None and self._walked is not None:
            self.played.append(self._walked)
        self._walked = None
