"""Knowing when numba is compiling."""

from collections.abc import Callable
from typing import Any

from numba.core import event


class _Listener(event.Listener):  # type: ignore[misc]
    def __init__(self, begins: Callable[[], None], ends: Callable[[], None]) -> None:
        self._begins, self._ends, self._depth = begins, ends, 0

    def on_start(self, _event: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._begins()

    def on_end(self, _event: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._ends()


def around_compiling(begins: Callable[[], None], ends: Callable[[], None]) -> None:
    """From now on, call these before and after each stretch of compiling, or of loading compiled code."""
    event.register("numba:compiler_lock", _Listener(begins, ends))
