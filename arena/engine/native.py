"""A user's compiled class, as the loop sees it. It is called by its address, so one loop serves every such player."""

from typing import Any, NamedTuple

from arena.base.arrays import Floats, Ints
from arena.core.referee import Outcome
from arena.engine.buffers import ADVERSARY, ROUND, TURN, ask
from arena.engine.loop import CompiledView, Oracle, RefereeState
from arena.jit.decorator import compiled, entry, inner
from arena.jit.intrinsics import call_python, release
from arena.jit.kernels import copy
from arena.jit.pointers import address_of, address_of_method, call_address, widened
from arena.jit.shelves import fetch

QUESTION, LESSON = range(2)  # the operations of a learner; an adversary has only the first
CHARGE, COMMIT = range(2)  # and those of a referee


@compiled
class Native(NamedTuple):
    """From the round that is `due`, Python is shown each call before and after it is made.

    `now` is the board's entry.
    """

    function: int
    state: int
    now: Ints
    status: Ints
    due: Ints
    on_before: int
    on_after: int

    def call(self, operation: int, arguments: tuple[Any, ...], shown: tuple[Any, ...]) -> None:
        self.now[0], is_due = self.status[ROUND] + 1, 0 <= self.due[0] <= self.status[ROUND]
        if is_due:
            call_python(self.on_before, (operation, shown))
        call_address(self.function, operation, self.state, address_of(widened(arguments)))
        self.now[0] = 0
        if is_due:
            call_python(self.on_after, (operation, shown))


@compiled
class NativeLearner(NamedTuple):
    native: Native
    weights: Floats

    def policy(self, x: Floats, p: Floats) -> None:
        self.native.call(QUESTION, (x, p), (x, p))

    def update(self, x: Floats, feedback: tuple[object, ...]) -> None:
        self.native.call(LESSON, (x, feedback, self.weights), (x, feedback))


@compiled
class _Question(NamedTuple):
    oracle: Oracle

    def put(self) -> None:
        ask(self.oracle.learner, self.oracle.buffers.query_seen, self.oracle.buffers)
        self.oracle.buffers.status[TURN] = ADVERSARY


@inner
def _asking(oracle: Oracle | None, address: int) -> Any:
    """The function and the address by which an adversary asks the learner, and the arrays of its x and the answer."""
    if oracle is None:
        return None
    return address_of_method(_Question(oracle), "put"), address, oracle.buffers.query, oracle.buffers.p


@compiled
class NativeAdversary(NamedTuple):
    """It writes its move where a `PythonAdversary` does."""

    native: Native
    vector: Floats
    chosen: Ints

    def _move(self, view: CompiledView) -> None:
        asking = _asking(view.oracle, address_of(_Question(view.oracle)))
        self.native.call(QUESTION, (view.t, self.vector, self.chosen, view.past, view.weights, asking), ())

    def choose(self, view: CompiledView, vector: Floats) -> int:
        self._move(view)
        copy(self.vector, vector)
        return self.chosen[0]  # type: ignore[no-any-return]

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        self._move(view)
        return self.chosen[1], self.chosen[0]


@compiled
class NativeReferee(NamedTuple):
    """`charge` also leaves the feedback on the `shelf`. It is a tuple `like` that one, and `p` is kept for `commit`."""

    native: Native
    charged: Floats
    totals: Floats
    shelf: tuple[Any, ...]
    like: tuple[Any, ...]
    p: Floats

    def charge(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[float, float]:
        copy(p, self.p)
        self.native.call(CHARGE, (x, y, action, p, self.charged, self.shelf), (x, y, action, p))
        return self.charged[0], self.charged[1]

    def observe(self, x: Floats, y: Outcome, action: int, p: Floats) -> tuple[object, ...]:
        return fetch(self.shelf, 0, self.like)  # type: ignore[no-any-return]

    def commit(self, x: Floats, y: Outcome, action: int) -> None:
        self.native.call(COMMIT, (x, y, action, self.p, self.totals, self.shelf), (x, y, action, self.p))


@inner
def _show_feedback(referee: RefereeState, x: Floats, y: Outcome, p: Floats, on_feedback: int) -> None:
    feedback = referee.observe(x, y, 0, p)
    call_python(on_feedback, (widened(feedback),))
    release(referee, feedback)


@entry
def show_feedback(referee: RefereeState, x: Floats, y: Outcome, p: Floats, on_feedback: int) -> None:
    """Hand Python one round's feedback, in the very types that the loop gives it."""
    _show_feedback(referee, x, y, p, on_feedback)
