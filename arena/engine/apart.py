"""A built-in learner that the loop calls by its address, as it calls a user's compiled class.

Inlining saves about 40 ns a round, but the loop must then be compiled for each pair of players, in about 2 seconds.
Apart, a learner is compiled once, and the loops are shared by all learners. Both ways give the same game.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from arena.base.arrays import Floats, Ints
from arena.core.spaces import Choice
from arena.engine.buffers import Buffers, LearnerState
from arena.engine.environment import Environment
from arena.engine.loop import RefereeState
from arena.engine.native import Native, NativeLearner
from arena.jit.decorator import entry
from arena.jit.pointers import ROOM, dispatching, method_of, store_in, widest

LONGEST_APART = 10_000  # rounds, in which inlining would save less than it takes to open the game


def _address_of_learner(typing: Any, state: Any, referee: Any, x: Any, y: Any) -> Any:
    """Of a function with the operations of a `NativeLearner`. Only the types of the last three matter."""
    p = x.copy(readonly=False)
    feedback = widest(method_of(typing, referee, "observe", x, y, types.int64, x)[1].return_type)
    operations = [
        (*method_of(typing, state, "policy", x, p), types.Tuple([x, p])),
        (*method_of(typing, state, "update", x, feedback), types.Tuple([x, feedback])),
    ]
    return types.intp(state, referee, x, y), lambda context, builder, *_: dispatching(context, builder, operations)


address_of_learner = intrinsic(_address_of_learner)


@entry
def _install(state: LearnerState, room: Ints, referee: RefereeState, x: Floats, y: Floats | int) -> int:
    store_in(room, state)
    return address_of_learner(state, referee, x, y)  # type: ignore[no-any-return]


class Apart:
    """It keeps what the addresses point to."""

    def __init__(self, environment: Environment[Any], buffers: Buffers) -> None:
        self._environment, self._buffers, self._room = environment, buffers, np.zeros(ROOM, np.int64)
        self._turn = buffers.query_seen, 0 if isinstance(environment.outcomes, Choice) else buffers.query_seen
        self._board = np.zeros(1, np.int64), buffers.status, np.full(1, -1)  # no round is ever due for an audit

    def __call__(self, state: LearnerState) -> NativeLearner:
        self._state, function = state, _install(state, self._room, self._environment.referee, *self._turn)
        return NativeLearner(Native(function, self._room.ctypes.data, *self._board, 0, 0), np.zeros((0, 0)))
