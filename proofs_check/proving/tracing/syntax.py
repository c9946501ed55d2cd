"""The syntax tree of a function, once it is seen to be that of the code that runs."""

from __future__ import annotations

import ast
import functools
import linecache
import types
from collections.abc import Iterator
from typing import Any

from proofs_check.proving.tracing.values import Refused


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for each in code.co_consts:
        yield from _codes(each) if isinstance(each, types.CodeType) else ()


@functools.lru_cache(maxsize=64)
def _parsed(text: str, flags: int) -> tuple[ast.Module, list[types.CodeType]]:
    return ast.parse(text), list(_codes(compile(text, "", "exec", flags, dont_inherit=True)))


def _first_line(node: Any) -> int:
    return min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=256)
def tree_of(code: types.CodeType) -> ast.FunctionDef | ast.Lambda:
    annotations = code.co_flags & 0x1000000  # from __future__ import annotations
    for _ in range(2):  # the lines that Python has kept may be those of an earlier file of that name
        try:
            module, codes = _parsed("".join(linecache.getlines(code.co_filename)), annotations)
        except SyntaxError:
            module, codes = ast.Module([], []), []
        found = [
            each
            for each in ast.walk(module)
            if isinstance(each, ast.FunctionDef | ast.Lambda) and _first_line(each) == code.co_firstlineno
            if getattr(each, "name", "<lambda>") == code.co_name
        ]
        if len(found) == 1 and code in codes:
            return found[0]
        linecache.checkcache(code.co_filename)
    raise Refused(f"the source of {code.co_qualname} cannot be found, or is not that of the code that runs")
