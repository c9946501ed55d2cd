"""Copies that go on as their originals would.

`copy.deepcopy` shares a lambda, which then reads the original's `self`, and it cuts a view from its array. This copies
what a function encloses, and makes each view anew on the copy of its array.
"""

import contextlib
import random
import types
import weakref
from typing import Any, TypeVar

import numpy as np

from arena.base.digests import by_name, reached_by, reduced
from arena.base.sources import is_users

_Value = TypeVar("_Value")
GLOBAL_GENERATORS: tuple[Any, ...] = np.random.random.__self__, random.random.__self__  # type: ignore[attr-defined]
_SHARED = {
    *(type(None), bool, int, float, complex, str, bytes, range, type(...), property, np.float64, np.int64, np.bool_),
    *(types.ModuleType, types.CodeType, np.ufunc, random.SystemRandom),
}


class Uncopyable(Exception):
    """`path` leads to the part that is at fault, as in `.solver.lock`."""

    path = ""


def viewed(array: Any) -> tuple[Any, ...] | None:
    """If it is a view, the arguments of `view_of` that make it again."""
    base = array.base
    if not (type(array) is type(base) is np.ndarray and base.flags.forc and base.size) or array.dtype.hasobject:
        return None
    offset = array.__array_interface__["data"][0] - base.__array_interface__["data"][0]
    return base, array.shape, array.dtype, offset, array.strides, array.flags.writeable


def view_of(base: Any, shape: Any, dtype: Any, offset: int, strides: Any, is_writeable: bool) -> Any:
    view = np.ndarray(shape, dtype, base if base.flags.c_contiguous else base.T, offset, strides)
    view.flags.writeable = is_writeable and view.flags.writeable
    return view


class Copier:
    """`memo` has the copy of each object under its id, as for `copy.deepcopy`, whose hook it honours."""

    def __init__(self, memo: dict[int, Any] | None = None) -> None:
        self.memo: dict[int, Any] = {id(each): each for each in GLOBAL_GENERATORS} | (memo or {})
        self._kept: list[Any] = []  # or an id could be used again

    def __call__(self, value: _Value) -> _Value:
        if type(value) in _SHARED or isinstance(value, type):
            return value
        if id(value) not in self.memo:
            try:
                self.keep(value, self.copy(value))
            except Uncopyable:
                raise
            except Exception as error:
                raise Uncopyable(f"{type(error).__name__}: {error}") from error
        return self.memo[id(value)]  # type: ignore[no-any-return]

    def keep(self, value: Any, made: Any) -> Any:
        self._kept.append(value)
        return self.memo.setdefault(id(value), made)

    def _part(self, step: str, key: Any, value: Any) -> Any:
        try:
            return self(value)
        except Uncopyable as error:
            error.path = step.format(key) + error.path
            raise

    def copy(self, value: Any) -> Any:
        kind = type(value)
        if kind is np.ndarray and not value.dtype.hasobject:
            view = viewed(value)
            return view_of(self(view[0]), *view[1:]) if view else value.copy("K")
        if kind is list:
            made = self.keep(value, [])
            is_flat = _SHARED.issuperset(map(type, value))
            made += value if is_flat else [self._part("[{}]", *each) for each in enumerate(value)]
            return made
        if kind is dict:
            made = self.keep(value, {})
            made.update((self(key), self._part("[{!r}]", key, each)) for key, each in value.items())
            return made
        if kind is tuple or (isinstance(value, tuple) and hasattr(kind, "_fields") and not hasattr(value, "__dict__")):
            return tuple.__new__(kind, [each if type(each) in _SHARED else self(each) for each in value])
        if kind is types.FunctionType:
            return self.function(value)
        if kind is types.CellType:
            made = self.keep(value, types.CellType())
            with contextlib.suppress(ValueError):  # it is empty
                made.cell_contents = self(value.cell_contents)
            return made
        if kind is types.MethodType:
            return kind(value.__func__, self(value.__self__))
        if kind is weakref.ref:
            return value if value() is None else kind(self(value()))
        if hasattr(kind, "_numba_type_"):
            return value
        if hasattr(kind, "__deepcopy__"):
            return value.__deepcopy__(self.memo)
        return self._remade(value)

    def function(self, function: Any) -> Any:
        """One that a module or a class defines is code and not state, unless a global of it is what is being copied."""
        names = function.__globals__
        named = reached_by(function, by_name) if is_users(names.get("__name__")) else {}
        own = {n: self.memo[id(v)] for n, v in named.items() if id(v) in self.memo and is_users(type(v).__module__)}
        if "<" not in function.__qualname__ and not own:
            return function
        cells = function.__closure__ and tuple(map(self, function.__closure__))
        made = self.keep(function, types.FunctionType(function.__code__, names | own if own else names, closure=cells))
        made.__qualname__, made.__defaults__ = function.__qualname__, self(function.__defaults__)
        made.__kwdefaults__, made.__dict__ = self(function.__kwdefaults__), self(vars(function))
        return made

    def _remade(self, value: Any) -> Any:
        """By the protocol of pickle."""
        if isinstance(parts := reduced(value), str):
            return value
        make, arguments, state, entries, items = parts[:5] + (None,) * (5 - len(parts))
        made = self.keep(value, make(*map(self, arguments)))
        if state is not None and hasattr(made, "__setstate__"):
            made.__setstate__(self(state))
        elif state is not None:
            own, slots = state if isinstance(state, tuple) else (state, {})
            for name, each in (own or {}).items():
                vars(made)[name] = self._part(".{}", name, each)
            for name, each in slots.items():
                object.__setattr__(made, name, self._part(".{}", name, each))
        for each in entries or ():
            made.append(self(each))
        for key, each in items or ():
            made[self(key)] = self._part("[{!r}]", key, each)
        return made


def copied(value: _Value, memo: dict[int, Any] | None = None) -> _Value:
    return Copier(memo)(value)
