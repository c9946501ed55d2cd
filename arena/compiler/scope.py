"""The compile that is under way, as numba's hooks need it. numba compiles one function at a time."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from numba import TypingError

from arena.compiler.kinds import Layout, Unheld, unified
from arena.compiler.survey import Survey

_REASON = re.compile(r"⟦(\d+)⟧")


class Scope:
    """One attempt, with fixed `layouts`. If the code stores what they cannot hold, `wider` has better ones.

    `marks` has a function's label and a line for each place whose running is recorded.
    """

    current: Scope

    def __init__(
        self, survey: Survey, layouts: dict[str, Layout], name: str, translate: Callable[[Any, str | None], Any],
        earlier: Scope | None,
    ) -> None:  # fmt: skip
        self.survey, self.layouts, self.name, self.translate = survey, layouts, name, translate
        self.wider = {label: dict(each) for label, each in layouts.items()}
        self.marks: list[tuple[str, int]] = []
        self.in_python: set[str] = earlier.in_python if earlier else set()
        self.lasting: dict[Any, Any] = earlier.lasting if earlier else {}  # what does not depend on the layouts
        self._earlier = earlier  # it owns the code of those
        self.memo: dict[Any, Any] = {}
        self.reasons: list[Any] = []

    def widen(self, label: str, name: str, kind: Any) -> bool:
        """Make room for that type in the next attempt, and say whether this one has it."""
        wider = self.wider.setdefault(label, {})
        wider[name] = unified(wider[name], kind) if name in wider else kind
        known = self.layouts.get(label, {}).get(name)
        return known is not None and not isinstance(known, Unheld) and unified(known, kind) == known


def refusal(reason: Any) -> Exception:
    """numba passes an error on as text, so this one holds only a number, by which `reason_in` finds the reason."""
    Scope.current.reasons.append(reason)
    return TypingError(f"⟦{len(Scope.current.reasons) - 1}⟧")  # type: ignore[no-any-return]


def reason_in(error: Exception) -> Any:
    found = _REASON.search(str(error))
    return found and Scope.current.reasons[int(found[1])]
