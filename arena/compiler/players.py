"""What stands between the engine's loop and a user's methods. It is compiled with them, as if the user had written it.

Each entry is given the address of its arguments. As in Python, a player gets copies of the engine's arrays.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import types

from arena.base.arrays import is_sparse
from arena.base.errors import IllegalMove
from arena.compiler.forms.table import SAME, form, is_array, is_none, is_number
from arena.compiler.scope import refusal
from arena.compiler.sources import written
from arena.jit.pointers import call_address

ANSWERS = ("policy", "choose")  # the methods whose result is a distribution or a move, however it is written


def own(value: Any) -> Any:
    """A copy of an array, or of a tuple's arrays."""


@form(own)
def _own(value: Any) -> Any:
    if isinstance(value, types.BaseTuple):
        fields, cls = "".join(f"own(value[{k}]), " for k in range(len(value))), getattr(value, "instance_class", None)
        return written(f"def copied(value): return {'cls' * bool(cls)}({fields})", own=own, cls=cls)
    return (lambda value: value.copy()) if is_array(value) else SAME


def write(value: Any, out: Any) -> None:
    """Copy a vector, or a number that stands for a vector of one."""


@form(write)
def _write(value: Any, out: Any) -> Any:
    def write_vector(value: Any, out: Any) -> None:
        assert len(value) == len(out)
        for j in range(len(out)):
            out[j] = value[j]

    if is_number(value):
        return lambda value, out: write_vector((value,), out)
    return (
        write_vector
        if is_array(value) or isinstance(value, types.UniTuple)
        else lambda value, out: write_vector(np.array(value), out)
    )


def whole(value: Any) -> Any:
    """An action's or a label's number."""


@form(whole)
def _whole(value: Any) -> Any:
    def checked(value: Any) -> int:
        assert value == int(value)
        return int(value)

    return SAME if isinstance(value, types.Integer) else is_number(value) and checked


class LearnerEntries:
    """`question` holds (x, p), and `lesson` holds (x, feedback, the array that shows the learner's weights).

    If there are `rules`, the feedback goes through their `python_feedback`. If it `is_bare`, it is its only field.
    """

    ENTRIES = ("on_question", "on_lesson")

    def __init__(
        self, player: Any, question: Any, lesson: Any, rules: Any, is_bare: bool, acts: bool, shown: str | None
    ) -> None:
        self.player, self.question, self.lesson, self.rules = player, question, lesson, rules
        self.is_bare, self.acts, self.shown = is_bare, acts, shown

    def on_question(self, address: int) -> None:
        self.question = address
        x, p = own(self.question[0]), self.question[1]
        if self.acts:
            action = whole(self.player.act(x))
            assert 0 <= action < len(p)
            p[action] = 1.0
        else:
            write(self.player.policy(x), p)

    def on_lesson(self, address: int) -> None:
        self.lesson = address
        feedback = own(self.lesson[1][0] if self.is_bare else self.lesson[1])
        self.player.update(
            own(self.lesson[0]), feedback if self.rules is None else self.rules.python_feedback(feedback)
        )
        if self.shown is not None:
            matrix, out = self.player.weights if self.shown == "weights" else self.player.points, self.lesson[2]
            assert matrix.shape == out.shape
            for i in range(out.shape[0]):
                for j in range(out.shape[1]):
                    out[i, j] = matrix[i, j]
                    assert np.isfinite(out[i, j])


T, VECTOR, CHOSEN, PAST, WEIGHTS, ORACLE = range(6)  # what an adversary's entry is given


def in_sight(part: Any) -> Any:
    """That part of the view."""


@form(in_sight)
def _in_sight(part: Any) -> Any:
    if is_none(part):
        raise refusal("that part of the view is out of its sight. Declare a wider sight in the class.")
    return SAME


class _Past:
    """A `Transcript`."""

    def __init__(self, given: Any) -> None:
        self.given = given

    def __len__(self) -> int:
        return len(self.labels)

    x = property(lambda self: self.given[PAST][0])
    labels = property(lambda self: self.given[PAST][1])
    actions = property(lambda self: self.given[PAST][2])
    probabilities = property(lambda self: self.given[PAST][3])
    y = property(lambda self: self.given[PAST][4])
    losses = property(lambda self: self.given[PAST][4])


class _View:
    """A `View`. To use what is out of its sight fails to compile."""

    def __init__(self, given: Any, game: Any) -> None:
        self.given, self.game, self.transcript = given, game, _Past(given)

    @property
    def t(self) -> Any:
        return self.given[T]

    @property
    def past(self) -> Any:
        in_sight(self.given[PAST])
        self.transcript.given = self.given
        return self.transcript

    @property
    def weights(self) -> Any:
        return in_sight(self.given[WEIGHTS]).copy()

    def policy(self, x: Any = None) -> Any:
        function, oracle, query, p = in_sight(self.given[ORACLE])
        write(np.empty(0) if x is None else x, query)
        for j in range(len(query)):
            assert np.isfinite(query[j])
        call_address(function, 0, oracle, 0)
        return p.copy()


def row_of(x: Any, rows: Any) -> Any:
    """The number of one of the adversary's fixed rows, given as that or as the row."""


@form(row_of)
def _row_of(x: Any, rows: Any) -> Any:
    def search(x: Any, rows: Any) -> int:
        assert len(x) == rows.shape[1]
        for row in range(len(rows) - 1, -1, -1):
            j = 0
            while j < len(x) and rows[row, j] == x[j]:
                j += 1
            if j == len(x):
                return row
        raise IllegalMove

    return (lambda x, rows: x) if isinstance(x, types.Integer) else is_array(rows) and search


class AdversaryEntries:
    """The move's real numbers go into VECTOR. CHOSEN gets its whole number, and then the index of its row."""

    ENTRIES = ("on_turn",)

    def __init__(self, player: Any, given: Any, game: Any, has_labels: bool, rows: Any) -> None:
        self.player, self.seen = player, _View(given, game)
        self.context_size, self.has_labels, self.has_rows, self.fixed_rows = (
            game.contexts.shape[0],
            has_labels,
            rows is not None,
            None if rows is None or is_sparse(rows) else np.asarray(rows, np.float64),
        )
        self.has_context = self.context_size > 0

    def on_turn(self, address: int) -> None:
        self.seen.given = address
        move, vector, chosen = self.player.choose(self.seen), self.seen.given[VECTOR], self.seen.given[CHOSEN]
        if self.has_context:
            x, y = move
            if self.has_rows:
                chosen[1] = row_of(x, self.fixed_rows)
            else:
                write(x, vector[: self.context_size])
        else:
            y = move
        if self.has_labels:
            chosen[0] = whole(y)
        else:
            write(y, vector[self.context_size :])
