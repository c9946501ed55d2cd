"""What stands between the engine's loop and a user's referee. It does what `engine/bridge.py` does in Python."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import types

from arena.compiler.forms.table import form, is_array
from arena.compiler.kinds import holds, in_words
from arena.compiler.players import own, write
from arena.compiler.scope import refusal
from arena.compiler.sources import written
from arena.core.referee import Referee

X, Y, ACTION, P, OUT, SHELF = range(6)  # what an entry is given


@form(Referee._losses)
def _losses(self: Any, x: Any, y: Any, p: Any) -> Any:
    def losses(self: Any, x: Any, y: Any, p: Any) -> Any:
        write(self.losses(x, y), out := np.empty(len(p)))
        return out

    return losses


def shelve(fields: Any, shelf: Any) -> None:
    """Copy each field into the only row of its array."""


@form(shelve)
def _shelve(fields: Any, shelf: Any) -> Any:
    lines = []
    if not isinstance(fields, types.BaseTuple) or len(fields) != len(shelf):
        raise refusal(f"its feedback may be {in_words(fields)}, which it was not when it was tried.")
    for place, (field, rows) in enumerate(zip(fields, shelf, strict=True)):
        kind = field.dtype if is_array(field) else field
        if (
            getattr(field, "ndim", 0) != rows.ndim - 1
            or isinstance(kind, types.Optional)
            or not holds(rows.dtype, kind)
        ):
            raise refusal(f"its feedback may hold {in_words(field)}, which it did not when it was tried.")
        value, row = f"fields[{place}]", f"shelf[{place}][0]"
        lines.append(f"write({value}, {row})" if is_array(field) else f"{row} = {value}")
    return written("\n    ".join(["def shelved(fields, shelf):", *lines]), write=write)


class RefereeEntries:
    """The loss and its mean go into OUT, and the feedback onto the SHELF. In `on_commit`, OUT is the totals.

    The feedback `is_bare` if it is no tuple. If it `names_action`, a built-in may use that as an index, unchecked.
    """

    ENTRIES = ("on_charge", "on_commit")

    def __init__(self, referee: Any, given: Any, is_bare: bool, names_action: bool) -> None:
        self.referee, self.given, self.is_bare, self.names_action = referee, given, is_bare, names_action
        self.forbids, self.added = referee._forbids, np.zeros(0)

    def on_charge(self, address: int) -> None:
        self.given = address
        x, y, action, p = own(self.given[X]), own(self.given[Y]), self.given[ACTION], own(self.given[P])
        if self.forbids:
            assert np.all((p == 0) | np.asarray(self.referee.allowed(x)))
        self.given[OUT][0], self.given[OUT][1] = self.referee.charge(x, y, action, p)
        heard = self.referee.observe(x, y, action, p)
        if self.names_action:
            assert 0 <= heard.action < len(p)
        shelve((heard,) if self.is_bare else heard, self.given[SHELF])

    def on_commit(self, address: int) -> None:
        self.given = address
        x, y, action, totals = own(self.given[X]), own(self.given[Y]), self.given[ACTION], self.given[OUT]
        if len(self.added) != len(totals):
            self.added = np.zeros(len(totals))
        write(self.referee.comparator_charge(x, y, action, own(self.given[P])), self.added)
        for j in range(len(totals)):
            totals[j] += self.added[j]
        self.referee.commit(x, y, action)
