"""The error that every refusal raises, and the pieces that its messages share."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Any


class ArenaError(Exception):
    """A refusal. One raised in mid-game holds the finished rounds in `result`, and the `side` that is at fault."""

    side = ""  # "learner", "adversary" or "game"
    result: Any = None  # an arena.Result, whose module lies above this one

    def __reduce__(self) -> tuple[Any, ...]:
        # The result holds players, which may not pickle; the message must still get out of a worker.
        return ArenaError, self.args


class ArenaWarning(UserWarning):
    """A player breaks its contract in a way that does not stop the game."""


class NotCompiled(ArenaError):
    """The class on that `side` does not compile, or its compiled form does not agree with it."""

    def __init__(self, message: str, side: str = "") -> None:
        super().__init__(message)
        self.side = side

    def __reduce__(self) -> tuple[Any, ...]:
        return NotCompiled, (str(self), self.side)


class IllegalMove(ArenaError):
    """The adversary's move breaks the rules. A game raises it to put the blame there."""


class IllegalAction(ArenaError):
    """What the learner offers breaks the rules. A game raises it to put the blame there."""


def unknown(what: str, name: object, known: Iterable[str]) -> ArenaError:
    """The refusal of a name, with the nearest known one."""
    choices = list(known)
    folded = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(str(name).lower(), folded, n=1)
    hint = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    listing = f"The choices are: {', '.join(choices)}." if choices else "There are none to choose from."
    return ArenaError(f"Unknown {what}: {name!r}.{hint} {listing}")


def require_memory(size: float, what: str, mend: str) -> None:
    """Refuse, before allocating, anything of more than half of the machine's memory."""
    if size < 2**28:
        return
    import psutil

    limit = psutil.virtual_memory().total / 2
    if size > limit:
        raise ArenaError(
            f"{what} would take {size / 1e9:,.1f} GB; the limit is {limit / 1e9:.1f} GB, "
            f"half of this machine's memory. {mend}"
        )
