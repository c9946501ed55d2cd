"""Lists and deques.

When numba shortens a list, it leaves copies of entries beyond the end, and the next append frees those a second time.
"""

from __future__ import annotations

from typing import Any

from numba import types
from numba.extending import intrinsic

from arena.compiler.forms.table import form
from arena.compiler.internals import ListInstance
from arena.compiler.kinds import Deque
from arena.jit.internals import cgutils


@intrinsic  # type: ignore[untyped-decorator]
def _clear_beyond(_context: Any, entries: Any) -> Any:
    def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        made = ListInstance(context, builder, entries, values[0])
        with builder.if_then(builder.icmp_signed("<", made.size, made._payload.allocated)):
            made.zfill(made.size, builder.add(made.size, cgutils.intp_t(1)))
        return context.get_dummy_value()

    return types.none(entries), generate


@intrinsic  # type: ignore[untyped-decorator]
def _maxlen(_context: Any, entries: Any) -> Any:
    def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        return builder.ptrtoint(ListInstance(context, builder, entries, values[0]).parent, cgutils.intp_t)

    return types.intp(entries), generate


@form("pop")
def _pop(entries: Any, index: Any) -> Any:
    def pop(entries: Any, index: int) -> Any:
        value = entries.numbas_pop(index)
        _clear_beyond(entries)
        return value

    return isinstance(entries, types.List) and pop


@form("popleft")
def _popleft(entries: Any) -> Any:
    return lambda entries: entries.pop(0)


@form("remove")
def _remove(entries: Any, value: Any) -> Any:
    def remove(entries: Any, value: Any) -> None:
        entries.pop(entries.index(value))

    return isinstance(entries, types.List) and remove


@form("clear")
def _clear(entries: Any) -> Any:
    def clear(entries: Any) -> None:
        while len(entries):
            entries.pop()

    return isinstance(entries, types.List) and clear


@form("append")
def _append(entries: Any, value: Any) -> Any:
    def append(entries: Any, value: Any) -> None:
        entries.numbas_append(value)
        if 0 <= _maxlen(entries) < len(entries):
            entries.pop(0)

    return isinstance(entries, Deque) and append
