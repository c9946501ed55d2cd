"""Python players and referees, as the compiled loop sees them: states whose methods call back into Python.

A state holds only the ids of its callbacks, so the `Callbacks` that they were given to must outlive it.
Python code is handed copies of the engine's arrays, which it may keep or change.
"""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, Ints, as_floats
from arena.base.errors import ArenaError, IllegalAction
from arena.core.referee import Outcome, Referee
from arena.engine.loop import CompiledView
from arena.jit.decorator import compiled
from arena.jit.intrinsics import call_python
from arena.jit.kernels import copy


class Callbacks(list[Callable[..., None]]):
    def keep(self, callback: Callable[..., None]) -> int:
        self.append(callback)
        return id(callback)


@compiled
class PythonLearner(NamedTuple):
    on_policy: int
    on_update: int
    p: Floats

    def policy(self, x: Floats, p: Floats) -> None:
        call_python(self.on_policy, (x,))
        copy(self.p, p)

    def update(self, x: Floats, feedback: tuple[object, ...]) -> None:
        call_python(self.on_update, (x, feedback))


def bridge_learner(
    choices: int, policy: Callable[[Floats], ArrayLike], update: Callable[..., None], callbacks: Callbacks
) -> PythonLearner:
    """`update` is given x, and the fields of what the referee observed as a plain tuple."""
    p = np.zeros(choices)

    def on_policy(x: Floats) -> None:
        p[:] = as_floats(policy(x), "its policy's distribution", p.shape)

    return PythonLearner(callbacks.keep(on_policy), callbacks.keep(update), p)


@compiled
class PythonAdversary(NamedTuple):
    """Its callback writes the move into `vector` and `chosen`: first the whole number, and then the index of a row."""

    on_choose: int
    vector: Floats
    chosen: Ints

    def choose(self, view: CompiledView, vector: Floats) -> int:
        call_python(self.on_choose, ())
        copy(self.vector, vector)
        return self.chosen[0]  # type: ignore[no-any-return]

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        call_python(self.on_choose, ())
        return self.chosen[1], self.chosen[0]


@compiled
class PythonReferee(NamedTuple):
    """What it observes stays in Python, where the learner then is too. The loop gets only the round's number."""

    on_charge: int
    on_commit: int
    charged: Floats

    def charge(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[float, float]:
        call_python(self.on_charge, (x, y, action, p))
        return self.charged[0], self.charged[1]

    def observe(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[float]:
        return (self.charged[2],)

    def commit(self, x: Floats, y: Outcome, action: int) -> None:
        call_python(self.on_commit, (x, y, action))


def judged(referee: Referee, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[tuple[float, float], object]:
    """What a round charges, and its feedback."""
    if referee._forbids and (barred := np.flatnonzero(p * ~referee._allowed(x, len(p)))).size:
        raise IllegalAction(
            f"it gives choice {barred[0]} the probability {p[barred[0]]:.3g}, which this round forbids."
        )
    return referee.charge(x, y, action, p), referee.observe(x, y, action, p)


class RefereeBridge:
    """`totals` is the sum of the comparator losses. `feedback` has, by round, what the learner has not yet heard."""

    def __init__(self, referee: Referee, totals: Floats, callbacks: Callbacks, is_late: bool) -> None:
        self._referee, self._charged, self._first, self._is_late = referee, np.zeros(3), True, is_late
        self.feedback: dict[float, object] = {}
        self.totals = totals
        self.state = PythonReferee(callbacks.keep(self._charge), callbacks.keep(self._commit), self._charged)

    def _charge(self, x: Floats, y: Outcome, action: int, p: Floats) -> None:
        self._p = p.copy() if self._referee._follows_learner else p
        (self._charged[0], self._charged[1]), heard = judged(self._referee, x, y, action, p)
        self._charged[2] += 1
        self.feedback[self._charged[2]] = deepcopy(heard) if self._is_late else heard

    def _commit(self, x: Floats, y: Outcome, action: int) -> None:
        added = as_floats(self._referee.comparator_charge(x, y, action, self._p), "its comparator_losses")
        if self._first:  # only a game with a comparator_loss of its own can have totals of another shape
            self.totals, self._first = np.zeros(added.shape), False
        if added.shape != self.totals.shape:
            raise ArenaError(f"its comparator_losses changed their shape from {self.totals.shape} to {added.shape}.")
        self.totals += added
        self._referee.commit(x, y, action)
