"""Knowing when numba is compiling, or loading compiled code."""

import gc
import time
from collections.abc import Callable
from typing import Any

from arena.jit.internals import event


class _Compiling(event.Listener):  # type: ignore[misc]
    """`seconds` is its total in this process. Those who append to `begins` and `ends` are called each time."""

    def __init__(self) -> None:
        self.begins: list[Callable[[], None]] = []
        self.ends: list[Callable[[], None]] = []
        self.seconds, self._since, self._depth, self._collects = 0.0, 0.0, 0, True

    def on_start(self, _event: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._since, self._collects = time.monotonic(), gc.isenabled()
            gc.disable()  # the compiler makes millions of objects that stay alive, which each collection would visit
            for call in self.begins:
                call()

    def on_end(self, _event: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            if self._collects:
                gc.enable()
            self.seconds += time.monotonic() - self._since
            for call in self.ends:
                call()


compiling = _Compiling()
event.register("numba:compiler_lock", compiling)
