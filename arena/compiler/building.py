"""Compiling a surveyed object into one function. Its attributes' types are widened until they hold what is stored."""

from __future__ import annotations

import contextlib
import uuid
import warnings
from collections.abc import Iterator, Sequence
from typing import Any
from unittest import mock

import numba
from numba import types
from numba.extending import intrinsic, register_jitable

from arena.base.errors import NotCompiled
from arena.base.sources import is_built_in
from arena.compiler import players
from arena.compiler.boxing import Converter
from arena.compiler.built import BOARD, DUMP, FREE, LOAD, Built, place_of
from arena.compiler.forms import (  # noqa: F401
    arrays,
    draws,
    joining,
    linalg,
    lists,
    products,
    python,
    reductions,
    roots,
    special,
    ufuncs,
)
from arena.compiler.internals import arrayobj, typed_passes
from arena.compiler.kinds import Layout, filled, lists_in_dicts
from arena.compiler.lowering import Compiler, board
from arena.compiler.memory import ProgramCompiler
from arena.compiler.refusals import FailedLine, failure_of, mixed_vector
from arena.compiler.rewriting.functions import rewritten
from arena.compiler.scope import Scope, reason_in, refusal
from arena.compiler.sources import Unsupported, written
from arena.compiler.survey import Survey
from arena.jit.internals import cgutils, compiler_lock, serialize
from arena.jit.pointers import SIGNATURE

_ATTEMPTS = 12
_SMALL = 400  # bytes of bytecode. Inlining is left to LLVM for anything longer, or its time would grow too fast
_OPTIONS = {"_nrt": True, "no_cfunc_wrapper": True, "error_model": "python"}


class _Translation:
    """A function, rewritten and compiled for each of the types that it is called on."""

    def __init__(self, function: Any, owner: str | None) -> None:
        self._origin, survey = getattr(function, "lifted_from", function), Scope.current.survey
        is_users = not is_built_in(self._origin.__globals__.get("__name__", ""))
        self._label = survey.label(self._origin) if is_users else None
        self._function, self._owner, self._vectors = function, owner, set[str]()
        self._dispatchers: list[Any] = []  # a dispatcher's type holds it only weakly
        self._rewrite()

    def _rewrite(self) -> None:
        is_lifted = self._function is not self._origin
        try:
            function = self._function if is_lifted else rewritten(self._function, self._owner, self._vectors)
        except Unsupported as reason:
            line = getattr(reason, "line", self._origin.__code__.co_firstlineno)
            raise refusal(FailedLine(str(reason), self._label, line)) from None
        vars(function)["label"] = self._label
        is_small = self._origin.__module__ == players.__name__ or len(function.__code__.co_code) < _SMALL
        options = {"boundscheck": bool(self._label), "forceinline": is_small, "no_cpython_wrapper": True}
        self._dispatchers.append(numba.njit(**_OPTIONS, **options, pipeline_class=Compiler)(function))

    def plan(self, context: Any, arguments: Any, keywords: Any) -> tuple[Any, Any]:
        try:
            kind = types.Dispatcher(self._dispatchers[-1])
            return kind, kind.get_call_type(context, arguments, keywords)
        except Exception as error:
            failure, mixed = failure_of(error, self._label, self._origin), mixed_vector(error)
        if mixed is None or mixed in self._vectors:
            raise refusal(failure)
        self._vectors.add(mixed)
        self._rewrite()
        return self.plan(context, arguments, keywords)


def _translate(function: Any, owner: str | None) -> _Translation:
    memo, key = Scope.current.memo, ("translation", function, owner)
    if key not in memo:
        memo[key] = _Translation(function, owner)
    return memo[key]  # type: ignore[no-any-return]


def _plumbing(root: Any) -> dict[str, Any]:
    """What the one function needs beside the object's methods. A state is known by its address."""

    def record(context: Any, builder: Any, address: Any) -> Any:
        return cgutils.make_anonymous_struct(builder, [builder.inttoptr(address, cgutils.voidptr_t)])

    def borrow(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        context.nrt.incref(builder, root, made := record(context, builder, values[0]))
        return made

    def load(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        made = Converter(context, builder).native(builder.inttoptr(values[0], cgutils.voidptr_t), root)
        return builder.ptrtoint(builder.extract_value(made, 0), cgutils.intp_t)

    def dump(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        converter = Converter(context, builder)
        made = converter.packed(record(context, builder, values[0]), root)
        converter.python.list_append(builder.inttoptr(values[1], cgutils.voidptr_t), made)
        converter.python.decref(made)
        return values[0]

    def free(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        context.nrt.decref(builder, root, record(context, builder, values[0]))
        return values[0]

    def find_board(_context: Any, builder: Any, _called: Any, _values: Any) -> Any:
        return builder.ptrtoint(board(builder), cgutils.intp_t)

    def as_intrinsic(generate: Any) -> Any:
        result = root if generate is borrow else types.intp
        return intrinsic(lambda _context, first, second: (result(types.intp, types.intp), generate))

    return {each.__name__: as_intrinsic(each) for each in (borrow, load, dump, free, find_board)}


def _attempt(survey: Survey, entries: Sequence[str]) -> Any:
    """`run(operation, state, argument)` calls an entry on the argument, or does one of the operations below 0."""
    branches = {place: f"borrow(state, 0).{name}(argument); return 0" for place, name in enumerate(entries)}
    branches |= {LOAD: "return load(argument, 0)", DUMP: "return dump(state, argument)", FREE: "return free(state, 0)"}
    branches |= {BOARD: "return find_board(0, 0)"}
    lines = [f"    if operation == {number}: {code}" for number, code in branches.items()]
    run = written("\n".join(["def run(operation, state, argument):", *lines, "    return 0"]), **_plumbing(survey.root))
    run.__qualname__ = f"run_{Scope.current.name}"
    dispatcher = numba.njit(SIGNATURE, pipeline_class=ProgramCompiler, **_OPTIONS)(run)
    return next(iter(dispatcher.overloads.values()))


def _filled(layouts: dict[str, Layout]) -> dict[str, Layout]:
    return {label: {name: filled(kind) for name, kind in each.items()} for label, each in layouts.items()}


def _next_layouts(layouts: dict[str, Layout], wider: dict[str, Layout]) -> dict[str, Layout]:
    """If a guess at the entries of an empty list was wrong, nothing else that was inferred from it can be trusted."""
    mended = {
        label: {name: wider[label][name] if filled(kind) != kind else kind for name, kind in each.items()}
        for label, each in layouts.items()
    }
    return wider if _filled(mended) == _filled(layouts) else mended


@register_jitable  # type: ignore[untyped-decorator]
def _shapes_differ(_given: Any, _wanted: Any) -> None:
    raise ValueError("the shapes of an assignment differ")


@contextlib.contextmanager
def _mended_numba() -> Iterator[None]:
    with (
        warnings.catch_warnings(action="ignore"),
        lists_in_dicts(),
        # It also removes an assignment into an array that was reached through a call.
        mock.patch.object(typed_passes, "dead_code_elimination"),
        # Its message names the shapes, which takes seconds to compile.
        mock.patch.object(arrayobj, "raise_with_shape_context", _shapes_differ),
    ):
        yield


def build(survey: Survey, entries: Sequence[str]) -> tuple[Built, Any]:
    """What can be stored, and the compiled function. Raises `NotCompiled`."""
    layouts: dict[str, Layout] = {label: dict(each) for label, each in survey.layouts.items()}
    scope: Any = None
    with compiler_lock.global_compiler_lock, _mended_numba():
        for _ in range(_ATTEMPTS):
            usable = _filled(layouts)
            scope = Scope.current = Scope(survey, usable, uuid.uuid4().hex[:12], _translate, scope)
            scope.wider = {label: dict(each) for label, each in layouts.items()}
            try:
                compiled = _attempt(survey, entries)
                break
            except Exception as error:
                failure = reason_in(error) or failure_of(error, None, _attempt)
            layouts, compiled = _next_layouts(layouts, scope.wider), None
            if _filled(layouts) == usable:
                break
    if compiled is None:
        failure = failure if isinstance(failure, FailedLine) else FailedLine(failure)
        raise NotCompiled(
            failure.reason + (place_of(survey.things[failure.label], failure.line) if failure.label else "")
        )
    marks = [(label, line - survey.things[label].__code__.co_firstlineno) for label, line in scope.marks]
    code = None if compiled.library.has_dynamic_globals else serialize.dumps(compiled._reduce())
    return Built(usable, marks, tuple(sorted(scope.in_python)), survey.numpy_scalars, code), compiled
