"""A user's referee in compiled form. A game without a memory is its own referee."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from arena.base.arrays import as_floats
from arena.base.errors import ArenaError
from arena.compiler.agreement import Step
from arena.compiler.kinds import NUMBERS, Pointer, Unheld, in_words
from arena.compiler.referees import RefereeEntries
from arena.core.referee import Referee
from arena.core.rules import Rules
from arena.core.spaces import Choice
from arena.engine.bridge import judged
from arena.engine.buffers import Buffers
from arena.engine.environment import Environment
from arena.engine.native import CHARGE, NativeReferee
from arena.engine.twins import VECTOR, Rehearsal, Twin, kind_of_all


def _fields(heard: Any) -> tuple[Any, ...]:
    return tuple(heard) if isinstance(heard, tuple) else (heard,)


class RefereeTwin(Twin):
    """Its feedback reaches the loop on a shelf, so that must be numbers and vectors of the same kinds in each round."""

    side, ENTRIES = "game", RefereeEntries.ENTRIES

    def __init__(self, environment: Environment[Any], buffers: Buffers) -> None:
        super().__init__(environment.own_referee, environment, buffers)
        game, p = environment.game, np.full(environment.choices, 1 / environment.choices)
        try:
            examples = environment.feedback_examples()
            turn = environment.contexts.centre, environment.outcomes.landmarks()[0], 0, p
            self.totals = np.zeros(np.shape(game.python_referee(environment.learner).comparator_charge(*turn)))
            if environment.learner._runs_compiled():
                game.compiled_feedback(examples[0], len(p))
        except Exception as error:  # a game in Python will show whether that can happen in play, and whose fault it is
            raise self.refuse(f"does not compile: when a round was tried, {type(error).__name__}: {error}") from error
        self.heard, kind = type(examples[0]), kind_of_all(list(map(_fields, examples)))
        kinds = (
            [] if isinstance(kind, Unheld) else [each.dtype if getattr(each, "ndim", 0) == 1 else each for each in kind]
        )
        if not (kinds and set(kinds) <= set(NUMBERS)):
            raise self.refuse(f"does not compile: its feedback is {in_words(kind)}, and not numbers and vectors alone.")
        if self.totals.ndim != 1 or type(game).python_feedback is not Rules.python_feedback:
            raise self.refuse("does not compile: its comparator_losses are no vector, or it has a python_feedback.")
        shapes = map(np.shape, _fields(examples[0]))
        self._shelf = tuple(np.zeros((1, *shape), str(each)) for shape, each in zip(shapes, kinds, strict=True))
        self._charged = np.zeros(2)

    def bind(self, rehearsal: Rehearsal) -> None:
        super().bind(rehearsal)
        if id(self._environment.learner) in self.survey.changing:
            raise self.refuse("does not compile: it reads the learner, which changes apart from it.")

    def _entries(self, referee: Referee) -> RefereeEntries:
        y = types.int64 if isinstance(self._environment.outcomes, Choice) else VECTOR
        given = Pointer(types.Tuple([VECTOR, y, types.int64, VECTOR, VECTOR, kind_of_all([self._shelf])]), False)
        names_action = self._environment.learner._runs_compiled() and hasattr(self.heard, "action")
        return RefereeEntries(referee, given, not issubclass(self.heard, tuple), names_action)

    def _step(self, operation: int, given: tuple[Any, ...]) -> Step:
        before = self.totals.copy()

        def charge(referee: Referee, change: Callable[[Any], Any]) -> Any:
            charged, heard = judged(referee, *change(given))
            if type(heard) is not self.heard:
                raise ArenaError(f"its feedback is now a {type(heard).__name__}, and was a {self.heard.__name__}.")
            return np.array(charged, float), *_fields(heard)

        def commit(referee: Referee, change: Callable[[Any], Any]) -> Any:
            x, y, action, p = change(given)
            totals = before + as_floats(
                referee.comparator_charge(x, y, action, p), "its comparator_losses", before.shape
            )
            referee.commit(x, y, action)
            return totals

        return charge if operation == CHARGE else commit

    def _answer(self, operation: int, given: tuple[Any, ...]) -> Any:
        return (self._charged, *(rows[0] for rows in self._shelf)) if operation == CHARGE else self.totals

    def _method(self, operation: int) -> str:
        return ("losses and observe", "comparator_losses and commit")[operation]

    def state(self) -> NativeReferee:
        """Only a compiled learner needs the fields' names, and a user's class would keep the loop out of the cache."""
        like = tuple(rows[0] for rows in self._shelf)
        like = tuple.__new__(self.heard, like) if self._environment.learner._runs_compiled() else like
        p = np.zeros(self._environment.choices)
        return NativeReferee(self._native(), self._charged, self.totals, self._shelf, like, p)
