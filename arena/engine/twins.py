"""A user's player in compiled form, its twin, and the audits that hold the twin to the player's own Python.

The game always goes on from the twin's step, so it does not depend on which rounds are audited.
"""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
from numba import types

from arena.base.arrays import Floats, as_floats
from arena.base.errors import ArenaError, NotCompiled
from arena.compiler.agreement import Audit, Step, distances, leaves
from arena.compiler.built import CHECKED, FIRST_MARK, NOW
from arena.compiler.kinds import Pointer, Unheld, filled, unified
from arena.compiler.players import AdversaryEntries, LearnerEntries
from arena.compiler.program import Running, program_for
from arena.compiler.state import Packer
from arena.compiler.survey import Survey
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.core.spaces import Choice
from arena.core.view import View, sees
from arena.engine import subclasses  # noqa: F401 - it adds forms
from arena.engine.acting import acts, policy_of
from arena.engine.buffers import ROUND, Buffers
from arena.engine.environment import Environment
from arena.engine.native import LESSON, QUESTION, Native, NativeAdversary, NativeLearner

VECTOR, _MATRIX = types.float64[::1], types.float64[:, ::1]
_NO_CODE = Survey((), (), (), Rules)
Rehearsal = Callable[[], Iterable[Any]]


def kind_of_all(examples: Iterable[Any]) -> Any:
    return filled(functools.reduce(unified, map(_NO_CODE.kind_of, examples)))


@functools.lru_cache(maxsize=64)
def _as_heard(fields: Any, cls: type | None) -> Any:
    """Python was given copies, so nothing is known of how the loop's own arrays are laid out."""
    kinds = [each.copy(layout="A") if isinstance(each, types.Array) else each for each in fields]
    return types.BaseTuple.from_types(kinds, cls)


class Twin:
    """`audited` are the rounds to audit. A `refusal` is kept, since the loop's caller wraps whatever is raised."""

    side: ClassVar[str]
    ENTRIES: ClassVar[Sequence[str]]

    def __init__(self, player: Any, environment: Environment[Any], buffers: Buffers) -> None:
        self.player, self._environment, self._status = player, environment, buffers.status
        self.audited: list[int] = []
        self._firsts: dict[int, int] = {}  # the round in which each branch first ran unseen
        self._taken: set[int] = set()
        self.in_python = False
        """Whether the player's own Python is running, in an audit."""
        self.refusal: NotCompiled | None = None
        self._due, self._shown = np.zeros(1, np.int64), dict[str, Any]()
        self._callbacks = environment.callbacks.keep(self._before), environment.callbacks.keep(self._after)

    def _entries(self, player: Any) -> Any:
        """The object that is compiled, around this player."""
        raise NotImplementedError

    def _step(self, operation: int, given: tuple[Any, ...]) -> Step:
        raise NotImplementedError

    def _answer(self, operation: int, given: tuple[Any, ...]) -> Any:
        """What the compiled step answered."""
        raise NotImplementedError

    def state(self) -> Any:
        """What the loop calls in this batch."""
        raise NotImplementedError

    def refuse(self, reason: str) -> NotCompiled:
        self.refusal = NotCompiled(f"{self.side.title()} {type(self.player).__name__} {reason}", self.side)
        return self.refusal

    def bind(self, rehearsal: Rehearsal) -> None:
        """Compile the player as it now stands, or find it compiled."""
        entries, packages = self._entries(self.player), {type(self.player).__module__.partition(".")[0]}
        self.refusal = None
        try:
            self.survey = Survey(entries, self.ENTRIES, packages, Rules)
            self.program = program_for(self.survey, self.ENTRIES, lambda: map(self._entries, rehearsal()))
            self._running = Running(self.program, self.survey, entries)
        except NotCompiled as error:
            raise self.refuse(f"does not compile: {error}") from None
        except ArenaError:
            raise  # the player failed in its rehearsal
        except Exception as error:
            raise self.refuse(f"does not compile: {type(error).__name__}: {error}") from error
        self._marks, self._now = self.program.board[FIRST_MARK:], self.program.board[NOW : NOW + 1]

    def write_back(self) -> None:
        self._running.write_back()

    def hand_over(self) -> None:
        """Bring the player up to date for someone who may change it."""
        self.write_back()
        if self._status[ROUND] < self._environment.game.horizon:
            self._shown = leaves(self.player, self.survey)

    def before_rounds(self) -> None:
        if self._shown and distances(self._shown, leaves(self.player, self.survey)):
            self.bind(tuple)
        self._shown = {}
        self._schedule(self._status[ROUND])

    def after_rounds(self) -> None:
        self._note_branches()

    def _note_branches(self) -> None:
        for mark in np.flatnonzero(self._marks > 0).tolist():
            self._firsts.setdefault(mark, int(self._marks[mark]) - 1)
            self._marks[mark] = 0

    def take_unchecked(self) -> set[int]:
        """The rounds in which a branch first ran that no audit has seen, in this game or in any other."""
        found = {mark: first for mark, first in self._firsts.items() if mark not in self._taken}
        self._taken |= found.keys()
        return {first for mark, first in found.items() if self._marks[mark] != CHECKED}

    def is_running(self) -> bool:
        """Whether its compiled code has been entered and has not returned, as after an exception in it."""
        return bool(self._now[0])

    def failure(self, error: BaseException) -> NotCompiled:
        what = f"{type(error).__name__}: {error}" if str(error) else "an exception"
        return self.refuse(
            f"stops in round {self._status[ROUND]} when compiled ({what}), where its Python goes on. Guard against "
            f"that case with an if, or play it uncompiled.{self._running.place()}"
        )

    def _schedule(self, earliest: int) -> None:
        place = bisect.bisect_left(self.audited, earliest)
        self._due[0] = self.audited[place] if place < len(self.audited) else -1

    def _native(self) -> Native:
        addresses = self.program.address, self._running.address
        self._now[0] = 0
        return Native(*addresses, self._now, self._status, self._due, *self._callbacks)

    def _before(self, operation: int, given: tuple[Any, ...]) -> None:
        """A round may have any number of calls, so it is the first call of a later one that ends its audit."""
        self._schedule(self._status[ROUND])
        if self._due[0] != self._status[ROUND]:
            return
        self._note_branches()
        self.write_back()
        self.in_python = True
        self._audit = Audit(self.player, self.survey, self._step(operation, given))
        self.in_python = False

    def _after(self, operation: int, given: tuple[Any, ...]) -> None:
        if self._due[0] != self._status[ROUND]:
            return
        self.write_back()
        if found := self._audit.disagreement(self.player, self._answer(operation, given)):
            raise self.refuse(
                f"does not agree with its compiled form: after {self._method(operation)} in round "
                f"{self._status[ROUND]}, {found}. Play it uncompiled, or write that step with float arrays and "
                f"numpy's functions.{self._running.place()}"
            )
        self._marks[self._marks > 0] = CHECKED

    def _method(self, operation: int) -> str:
        raise NotImplementedError


class LearnerTwin(Twin):
    side, ENTRIES = "learner", LearnerEntries.ENTRIES

    def __init__(self, player: Learner, environment: Environment[Any], buffers: Buffers) -> None:
        super().__init__(player, environment, buffers)
        self._read, self._p = environment.feedback_reader(), np.zeros(environment.choices)
        self._is_packed = environment.has_python_referee
        self._shows = environment.shown if environment.shows_weights and not self._is_packed else None

    @functools.cached_property
    def _feedback(self) -> Any:
        """The type of what the learner hears."""
        environment = self._environment
        if self._is_packed:
            return kind_of_all(environment.feedback_examples())
        cls = environment.heard if hasattr(environment.heard, "_fields") else None
        return _as_heard(kind_of_all([environment.example_feedback()]), cls)

    def _entries(self, player: Learner) -> LearnerEntries:
        if isinstance(self._feedback, Unheld):
            raise self.refuse(f"does not compile: its feedback is {self._feedback}. Let observe return a NamedTuple.")
        question, lesson = types.Tuple([VECTOR, VECTOR]), types.Tuple([VECTOR, self._feedback, _MATRIX])
        game = self._environment.game
        converts = not self._is_packed and type(game).python_feedback is not Rules.python_feedback
        pointers = Pointer(question, self._is_packed), Pointer(lesson, self._is_packed)
        is_bare = not (self._is_packed or issubclass(self._environment.heard, tuple))
        return LearnerEntries(player, *pointers, game if converts else None, is_bare, acts(player), self._shows)

    def _step(self, operation: int, given: tuple[Any, ...]) -> Step:
        if operation == QUESTION:
            return lambda player, change: as_floats(
                policy_of(player, len(self._p))(change(given[0])), "its policy's distribution", self._p.shape
            )
        feedback = given[1] if self._is_packed else self._read(given[1])

        def update(player: Learner, change: Callable[[Any], Any]) -> None:
            player.update(change(given[0]), change(feedback))

        return update

    def _answer(self, operation: int, given: tuple[Any, ...]) -> Any:
        return given[1] if operation == QUESTION else None

    def _method(self, operation: int) -> str:
        return ("act" if acts(self.player) else "policy", "update")[operation]

    def after_rounds(self) -> None:
        super().after_rounds()
        if self._shows:
            self.write_back()  # the next batch starts from the weights that Python holds

    def state(self) -> Any:
        return self._bridge if self._is_packed else NativeLearner(self._native(), self._environment.weights)

    # A referee in Python calls the twin from Python.

    def _call(self, operation: int, given: tuple[Any, ...], packed: tuple[Any, ...]) -> None:
        self._now[0], is_due = self._status[ROUND] + 1, 0 <= self._due[0] <= self._status[ROUND]
        if is_due:
            self._before(operation, given)
        self.program.run(operation, self._running.address, id(packed))
        self._now[0] = 0
        if is_due:
            self._after(operation, given)

    def _policy(self, x: Floats) -> Floats:
        self._p[:] = 0
        self._call(QUESTION, given := (x, self._p), given)
        return self._p

    def _update(self, x: Floats, feedback: Any) -> None:
        environment = self._environment
        if (kind := self.survey.kind_of(feedback)) != self._feedback and unified(
            self._feedback, kind
        ) != self._feedback:
            raise self.refuse(f"does not compile: its feedback is now {kind}, and was {self._feedback}.")
        self._call(LESSON, (x, feedback), (x, Packer(self.survey, {}).pack(feedback, self._feedback), None))
        if environment.game.choices is None or environment.shows_weights:  # the referee reads its points
            self.write_back()

    @functools.cached_property
    def _bridge(self) -> Any:
        return self._environment.bridge_learner(self._policy, self._update)


class AdversaryTwin(Twin):
    """`view` gives what its Python is shown now, and `sight` the types of the parts of a compiled view."""

    side, ENTRIES = "adversary", AdversaryEntries.ENTRIES

    def __init__(
        self, player: Adversary, environment: Environment[Any], buffers: Buffers, view: Callable[[], View]
    ) -> None:
        super().__init__(player, environment, buffers)
        self._view, self._vector, self._chosen = view, np.zeros_like(environment.vector), np.zeros(2, np.int64)

    def _entries(self, player: Adversary) -> AdversaryEntries:
        game, sight, wholes = self._environment.game, self.player.sight, types.int64[::1]
        has_labels = isinstance(game.outcomes, Choice)
        columns = [
            each.copy(readonly=True) for each in (_MATRIX, wholes, wholes, _MATRIX, wholes if has_labels else _MATRIX)
        ]
        parts = {
            "past": types.Tuple(columns),
            "weights": _MATRIX,
            "policy": types.Tuple([types.intp, types.intp, VECTOR, VECTOR]),
        }
        given = types.Tuple(
            [types.int64, VECTOR, wholes, *(each if sees(sight, part) else types.none for part, each in parts.items())]
        )
        return AdversaryEntries(player, Pointer(given, False), game, has_labels, self._environment.fixed_rows)

    def _step(self, operation: int, given: tuple[Any, ...]) -> Step:
        def choose(player: Adversary, change: Callable[[Any], Any]) -> Any:
            vector, chosen = np.zeros_like(self._vector), np.zeros(2, np.int64)
            self._environment.move_reader(vector, chosen)(player.choose(self._view()))
            return vector, chosen

        return choose

    def _answer(self, operation: int, given: tuple[Any, ...]) -> Any:
        return self._vector, self._chosen

    def _method(self, operation: int) -> str:
        return "choose"

    def state(self) -> NativeAdversary:
        return NativeAdversary(self._native(), self._vector, self._chosen)
