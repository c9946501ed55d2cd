"""`compiled`: numba for functions, and for NamedTuples with methods.

A method call is resolved from the tuple's type. The loop is thereby specialised for each pair of players,
with their methods inlined, and can still be cached, because no function is passed as an argument.

Built-in code runs without reference counting, which would take most of a small round's time. It cannot
allocate, and must not return an array to counted code, so results are written into arguments.
"""

import functools
import inspect
import uuid
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload

from arena.base.errors import ArenaError
from arena.base.sources import is_built_in
from arena.jit import events, methods  # noqa: F401 - importing them extends numba
from arena.jit.cache import CAN_STORE, Cache
from arena.jit.fragments import PIPELINE
from arena.jit.requirements import require_jit

_Target = TypeVar("_Target", bound=Callable[..., Any])
_PLAIN = {float, int, bool, type(None), np.random.Generator}
_INLINED = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
FRAGMENT = _INLINED | {"no_cpython_wrapper": True, "pipeline_class": PIPELINE}


def _built_in(function: _Target, **options: Any) -> _Target:
    dispatcher = numba.njit(**options)(function)
    if CAN_STORE:
        dispatcher._cache = Cache(function)
    return cast(_Target, dispatcher)


def _function(function: _Target, **options: Any) -> _Target:
    if is_built_in(function.__module__):
        return _built_in(function, **_INLINED, **options)
    return cast(_Target, numba.njit(_nrt=True, boundscheck=True, error_model="python", **options)(function))


def inner(function: _Target) -> _Target:
    """Compile a function that Python must never call, which is much faster than `compiled`."""
    if is_built_in(function.__module__):
        return cast(_Target, numba.njit(**FRAGMENT | {"forceinline": not hasattr(function, "_apart")})(function))
    return _function(function, no_cpython_wrapper=True)


def apart(method: _Target) -> _Target:
    """Do not force a long method to be inlined. Each copy of it would be optimised anew."""
    method._apart = True  # type: ignore[attr-defined]
    return method


def _kinds(values: tuple[Any, ...]) -> tuple[Any, ...]:
    """Tells apart whatever numba.typeof does. That takes 50 times as long on a tuple that holds a Generator."""
    kinds: list[Any] = [type(values)]
    for value in values:
        kind = type(value)
        if kind is np.ndarray:
            kinds += value.dtype, value.ndim, value.flags.num
        else:
            kinds.append(kind if kind in _PLAIN else _kinds(value) if isinstance(value, tuple) else numba.typeof(value))
    return tuple(kinds)


def entry(function: _Target) -> _Target:
    """Compile a built-in function that Python calls. It counts references, or a Generator would leak."""
    dispatcher: Any = _built_in(function, _nrt=True, no_cfunc_wrapper=True, error_model="numpy")
    known: dict[Any, Any] = {}

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        kinds = _kinds(arguments)
        if kinds not in known:
            require_jit()
            known[kinds] = dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return known[kinds](*arguments)

    return cast(_Target, call)


def if_defined(name: str) -> Callable[..., None]:
    """A function for compiled code that calls its first argument's method `name`, or does nothing if there is none."""

    def call_if_defined(state: Any, *arguments: Any) -> None:
        if hasattr(state, name):
            getattr(state, name)(*arguments)

    def resolve(state: Any, *arguments: Any) -> Any:
        method: Any = state.instance_class._compiled.get(name)
        return (lambda state, *arguments: method(state, *arguments)) if method else lambda state, *arguments: None

    overload(call_if_defined, strict=False, jit_options=FRAGMENT)(resolve)
    return call_if_defined


def put(column: Any, row: int, value: Any) -> None:
    """column[row] = value, for a number or a vector. numba's own assignment of a vector allocates."""
    column[row] = value


def _put(column: Any, row: Any, value: Any) -> Any:
    def put_vector(column: Any, row: int, value: Any) -> None:
        for j in range(len(value)):
            column[row, j] = value[j]

    return put_vector if isinstance(value, numba.types.Array) else put


overload(put, strict=False, jit_options=FRAGMENT)(_put)


def _is_tuples(name: str) -> bool:
    return name[:2] == "__" or name in ("_replace", "_asdict")


def compiled(target: _Target) -> _Target:
    """Compile a function, or every method of a NamedTuple, with numba.

    A plugin's code may allocate, has its indices checked, and is compiled anew in each process.
    """
    if not isinstance(target, type):
        return _function(target)
    if not (issubclass(target, tuple) and hasattr(target, "_fields")):
        raise ArenaError(f"@compiled goes on a function or a NamedTuple, and {target.__name__} is neither.")
    own = {name: each for name, each in vars(target).items() if inspect.isfunction(each) and not _is_tuples(name)}
    target._compiled = {name: inner(each) for name, each in own.items()}  # type: ignore[attr-defined]
    # numba tells NamedTuples apart by __name__ and fields alone: two called State would share their code.
    origin = target.__module__.replace(".", "_") if is_built_in(target.__module__) else uuid.uuid4().hex[:12]
    target.__name__ = f"{target.__name__}_{origin}"
    return cast(_Target, target)
