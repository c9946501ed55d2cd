"""From an error of numba's to the user's own line, and what to write there instead."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from arena.compiler.kinds import in_words
from arena.compiler.scope import reason_in

_ADVICE = {
    r"Cannot unify (.*) and (.*) for '([A-Za-z_]\w*)": (
        "the variable {2} is now {0} and now {1}. Give it one kind from the start, as with np.zeros(K) for 0."
    ),
    r"Cannot unify (.*) and (.*) for": "an expression is either {0} or {1}. Make both of one kind.",
    r"Can't unify return type from the following types: (.*)": (
        "it returns values of several kinds: {0}. Return one kind, such as an array, on every path."
    ),
    r">>> (?:static_)?setitem\(readonly": "it writes into a global array. Keep a copy in an attribute of self.",
    r">>> iadd\((?:Literal|int|float).*, .*array": "an array is added to a number. Start that as np.zeros(K).",
    r">>> (?:static_)?(\w+\(.*\))": "{0} has no compiled form. Make arrays of lists and tuples first, or write a loop.",
    r"Unknown attribute '(\w+)' of type (.*)": "{1} has no attribute {0} in compiled code. Use a list or an array.",
    r"Cannot infer the type of variable": "the entries of an empty list are not known. Start it with one.",
    r"re-entrant|recursi": "it is recursive. Write it as a loop.",
}


class FailedLine(NamedTuple):
    """`label` is that of the function, and `line` counts from the start of its file."""

    reason: str
    label: str | None = None
    line: int = 0

    @property
    def is_users(self) -> bool:
        return self.label is not None


def _advice(error: Exception) -> str:
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    for pattern, advice in _ADVICE.items():
        if found := re.search(pattern, text):
            return advice.format(*map(in_words, found.groups()))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("Failed in")]
    cause = in_words(lines[0] if lines else type(error).__name__).rstrip(". ")
    return f"numba cannot compile this ({cause}). Write it with numbers, arrays and loops."


def mixed_vector(error: Exception) -> str | None:
    """The variable, or "return", that is now a list or an array of whole numbers and now an array of floats."""
    vectors = r"(?:readonly )?(?:array|list)\(.*"
    found = re.search(
        rf"Cannot unify {vectors} and {vectors} for '([A-Za-z_]\w*)|Can't unify (return) type .*: {vectors}", str(error)
    )
    return found and (found[1] or found[2])


def failure_of(error: Exception, label: str | None, function: Any) -> FailedLine:
    """The innermost place in the user's code. `label` is None if this `function` is not the user's."""
    reason = reason_in(error) or _advice(error)
    if isinstance(reason, FailedLine) and (reason.is_users or not label):
        return reason
    code = function.__code__
    place: Any = getattr(error, "loc", None)
    lines = [place.line] if getattr(place, "filename", None) == code.co_filename else []
    lines += map(int, re.findall(rf"at {re.escape(code.co_filename)} \((\d+)\)", str(error)))
    return FailedLine(getattr(reason, "reason", reason), label, next(iter(lines), code.co_firstlineno))
