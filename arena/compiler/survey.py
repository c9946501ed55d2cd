"""All the code that an object's methods reach, and the types of the attributes that it mentions.

Attributes are matched by name alone, so the survey may hold more than is ever run. Nothing is refused here: what
cannot be compiled matters only once the compiler gets to it.
"""

from __future__ import annotations

import builtins
import collections
import contextlib
import dataclasses
import functools
import inspect
import random
import sys
from collections.abc import Container, Iterable
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numba
import numpy as np
from numba import types

from arena.base.building import is_noting
from arena.base.digests import digest
from arena.base.sources import is_built_in, is_users
from arena.compiler.kinds import (
    EMPTY,
    Deque,
    Layout,
    Named,
    Pointer,
    Reference,
    Tally,
    Unheld,
    ZeroDict,
    foreign,
    unified,
    with_parts,
)
from arena.compiler.sources import Path, Unsupported, source_of, written
from arena.jit.dependencies import code_digest

MISSING: Any = object()
_PLAIN = (bool, int, float, str, type(None), np.number, np.bool_)
_SCALARS = {
    bool: types.boolean,
    int: types.int64,
    float: types.float64,
    str: types.unicode_type,
    type(None): types.none,
}
_DICTS = {dict: types.DictType, collections.defaultdict: ZeroDict, collections.Counter: Tally}
_SPECIAL = {"__call__", "__len__"}
_NAMESPACES = dict, SimpleNamespace  # held like instances, a dict only if its values are of several kinds
_CACHED: Any = type(functools.cache(len))


def _is_numeric(array: Any) -> bool:
    return type(array) is np.ndarray and array.dtype.char in "?bhilqBHILQfd" and array.dtype.isnative


@functools.cache
def _array_kind(dtype: Any, ndim: int, is_contiguous: bool, is_writable: bool) -> Any:
    return types.Array(numba.from_dtype(dtype), ndim, "C" if is_contiguous else "A", readonly=not is_writable)


@functools.lru_cache(maxsize=256)
def _tuple_kind(cls: type, *parts: Any) -> Any:
    return with_parts(types.BaseTuple.from_types([types.int64] * len(parts), None if cls is tuple else cls), [*parts])


def _is_constant(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_constant, value))
    return isinstance(value, _PLAIN) or _is_numeric(value)


def unwrapped(value: Any) -> Any:
    """The plain function behind a wrapper of numba's, of functools' or of ours."""
    if isinstance(value, staticmethod | classmethod | _CACHED) or is_noting(value):
        return unwrapped(value.__wrapped__)
    return value.py_func if numba.extending.is_jitted(value) else value


def resolve(function: FunctionType, path: Path, changing: Container[int] = ()) -> tuple[Any, int]:
    """What the path names now, and how many of its steps lead there. Those on an array or a number are left.

    So are those on an instance whose id is among the `changing`.
    """
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    value, steps = function.__globals__.get(path[0], vars(builtins).get(path[0], MISSING)), 1
    with contextlib.suppress(ValueError, AttributeError, LookupError, TypeError):
        value = cells[path[0]].cell_contents if path[0] in cells else value
        for step in path[1:]:
            if (_is_constant(value) and value is not sys.float_info) or id(value) in changing:
                break
            value, steps = value[step[0]] if isinstance(step, tuple) else getattr(value, step), steps + 1
    return unwrapped(value), steps


def put(instance: Any, name: str, value: Any) -> None:
    """Set one of what `Survey.attributes` gives."""
    (dict.__setitem__ if isinstance(instance, dict) else object.__setattr__)(instance, name, value)


def definitions(cls: type, name: str) -> list[tuple[type, Any]]:
    """Each class that defines the name, the nearest first, and what it says."""
    return [(base, vars(base)[name]) for base in cls.__mro__[:-1] if name in vars(base)]


@functools.lru_cache(maxsize=64)
def initialiser(cls: Any) -> Any:
    """A class's __init__. That of a dataclass has no source, and is written here."""
    if not (hasattr(cls, "__dataclass_fields__") and cls.__init__.__code__.co_filename == "<string>"):
        return unwrapped(cls.__init__) if definitions(cls, "__init__") else written("def __init__(self): pass")
    fields = dataclasses.fields(cls)
    made = {f"new_{each.name}": each.default_factory for each in fields if callable(each.default_factory)}
    lines = [f"self.{each.name} = {each.name}" for each in fields if each.init and f"new_{each.name}" not in made]
    lines += [f"self.{name[4:]} = {name}()" for name in made] + ["self.__post_init__()"] * hasattr(cls, "__post_init__")
    given = [each for each in fields if each.init and f"new_{each.name}" not in made]
    header = f"def __init__({', '.join(['self', *(each.name for each in given)])}):"
    function = written("\n    ".join([header, *lines, "pass"]), **made)
    function.__defaults__ = tuple(each.default for each in given if each.default is not dataclasses.MISSING)
    return function


class Survey:
    """`layouts` has each class that was met, and `things` each class and function, under labels.

    The code of `packages` is compiled even if it is installed. Instances of `frozen` classes never change, so their
    properties are worked out beforehand, in Python; so are those of whatever they hold.
    """

    def __init__(self, root: Any, entries: Iterable[str], packages: Iterable[str], frozen: type) -> None:
        self.names, self.stored = {*entries, *_SPECIAL}, set[str]()
        self.things: dict[str, Any] = {}
        self.layouts: dict[str, Layout] = {}
        self.frozen: set[str] = set()
        self.changing: dict[int, Any] = {}  # the other instances, by their ids
        self.numpy_scalars: set[tuple[str, str]] = set()  # the attributes that were seen to hold one, by their labels
        self._packages, self._frozen_class = set(packages), frozen
        self.again = functools.partial(Survey, root, entries, packages, frozen)
        self._labels: dict[int, str] = {}
        self._notes: list[Any] = []
        self._members_of: dict[str, set[str]] = {}
        self._data_of: dict[str, set[str]] = {}  # the names of a class's attributes that are data
        self._worked_out: dict[str, set[str]] = {}  # and those of its properties
        self._holders: list[int] = []
        self._is_example = False
        known = None
        while known != (known := (len(self.names), len(self.stored), len(self.things))):
            self.layouts = {label: {} for label in self.layouts}
            self.root = self.kind_of(root)
            for label in list(self.layouts):
                self._add_members(label)
        described = self._notes, [sorted(each.items()) for each in self.layouts.values()], sorted(self.frozen)
        self.digest = digest(repr(described))

    def add_example(self, later: Any) -> None:
        """Widen the layouts to hold a later state of a copy of the object."""
        self._is_example = True
        self.kind_of(later)

    def is_compiled(self, thing: Any) -> bool:
        """Whether a function or a class is compiled from its source, and is not a library's."""
        module = getattr(thing, "__module__", None)
        if not isinstance(thing, FunctionType | type) or issubclass(thing if isinstance(thing, type) else type, tuple):
            return False
        return is_users(module) or is_built_in(str(module)) or str(module).partition(".")[0] in self._packages

    def has(self, thing: Any) -> bool:
        return id(thing) in self._labels

    def label(self, thing: Any) -> str:
        if id(thing) not in self._labels:
            label = self._labels[id(thing)] = f"{getattr(thing, '__name__', '')}#{len(self.things)}"
            self.things[label] = thing
            if any(thing is each for each in _NAMESPACES):
                self.layouts[label], self._members_of[label] = {}, set()
            elif not self.is_compiled(thing):
                owner = getattr(thing, "__self__", None)
                self._notes.append((label, getattr(thing, "__module__", ""), getattr(owner, "__name__", type(owner))))
                self._notes.append(getattr(thing, "_fields", None))
            elif isinstance(thing, type):
                self.layouts[label], self._members_of[label] = (
                    {},
                    {name for base in thing.__mro__ for name in vars(base)},
                )
            else:
                self._add_function(label, thing)
        return self._labels[id(thing)]

    def _add_function(self, label: str, function: FunctionType) -> None:
        try:
            source = source_of(function)
        except Unsupported as reason:
            return self._notes.append((label, str(reason)))
        self.names |= source.names
        for each in getattr(function, "stand_ins", ()):  # what is compiled in its place
            self.label(each)
        self.stored |= source.stored
        self._notes.append((label, source.text))
        defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
        for value in (*(resolve(function, path, self.changing)[0] for path in source.paths), *defaults):
            self._notes.append(self._describe(value))

    def _describe(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return getattr(value, "_fields", ()), list(map(self._describe, value))
        if _is_numeric(value):
            return digest(value)
        if isinstance(value, type) and self.is_compiled(value):
            return self.label(value), self.label(initialiser(value))
        return value if isinstance(value, _PLAIN) else self.label(value) if callable(value) else type(value).__name__

    def _add_members(self, label: str) -> None:
        cls, waiting = self.things[label], self._members_of[label]
        new = sorted(self.names & waiting)
        waiting -= self.names
        for name in new:
            if isinstance(member := getattr(cls, name, None), property | functools.cached_property):
                self._worked_out.setdefault(label, set()).add(name)
            elif name[:2] != "__" and (not inspect.isroutine(member) or inspect.isbuiltin(member)):
                self._data_of.setdefault(label, set()).add(name)
            for base, member in definitions(cls, name):
                if isinstance(member, property | functools.cached_property) and label in self.frozen:
                    continue
                parts = (member.fget, member.fset) if isinstance(member, property) else (unwrapped(member),)
                labels = [self.label(each) for each in parts if isinstance(each, FunctionType)]
                self._notes.append((label, base.__qualname__, name, type(member).__name__, labels))
                if not labels and name not in self.layouts[label] and _is_constant(member):
                    self._notes.append(self._describe(member))  # an instance that compiled code makes starts with it

    def attributes(self, instance: Any, label: str) -> dict[str, Any]:
        """Its data under the names that the code mentions."""
        if type(instance) is dict:
            return {name: instance[name] for name in sorted(self.names & instance.keys())}
        found, own = {}, getattr(instance, "__dict__", {})
        inherited = self._data_of.get(label, set()) | (
            self._worked_out.get(label, set()) if label in self.frozen else set()
        )
        for name in sorted(self.names & own.keys() | inherited):
            with contextlib.suppress(Exception):
                found[name] = getattr(instance, name)
        return found

    def _record(self, instance: Any, frozen: bool) -> Any:
        label = self.label(type(instance))
        if id(instance) in self._holders:
            return Unheld("an object that holds it in turn")
        if frozen := frozen or isinstance(instance, self._frozen_class):
            self.frozen.add(label)
        else:
            self.changing[id(instance)] = instance
        self._holders.append(id(instance))
        self._add_members(label)
        for name, value in self.attributes(instance, label).items() if len(self._holders) < 8 else ():
            if isinstance(value, np.generic):
                self.numpy_scalars.add((label, name))
            is_fixed = isinstance(value, bool | str) and name not in self.stored
            kind = types.literal(value) if is_fixed and type(value) in _SCALARS else self.kind_of(value, frozen)
            if self._is_example and isinstance(self.layouts[label].get(name), Named):
                continue  # a copy's start has made its own lambda
            self.layouts[label][name] = unified(self.layouts[label].get(name, EMPTY), kind)
        self._holders.pop()
        return Reference(label)

    def _entries(self, values: Iterable[Any], frozen: bool) -> Any:
        return functools.reduce(unified, dict.fromkeys(self.kind_of(each, frozen) for each in values), EMPTY)

    def kind_of(self, value: Any, frozen: bool = False) -> Any:
        """Its type. The layouts are widened to hold the attributes of every instance in it."""
        cls: Any = type(value)
        if cls is int and abs(value) >= 2**63:
            return Unheld("a whole number of more than 64 bits")
        if cls in _SCALARS:
            return _SCALARS[cls]
        if _is_numeric(value):
            kind = _array_kind(value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable)
            return Unheld(found) if (found := foreign(kind)) else kind
        if isinstance(value, np.generic) and value.dtype.name in ("bool", "int64", "float64"):
            return numba.typeof(value)
        if cls is range:
            return types.range_state64_type
        if cls is np.random.Generator:
            return types.NumPyRandomGeneratorType(cls)
        if cls is Pointer:
            return value
        if isinstance(value, tuple):
            kind = _tuple_kind(cls, *(self.kind_of(each, frozen) for each in value))
            if hasattr(cls, "_compiled") and not self.has(cls):
                self._notes.append((self.label(cls), code_digest(None, [kind])))
            return kind
        if shape := {list: types.List, collections.deque: Deque}.get(cls):
            return with_parts(shape(types.int64), [self._entries(value, frozen)])
        factory: Any = (
            int if cls is collections.Counter else getattr(value, "default_factory", None) if cls in _DICTS else 0
        )
        if cls is dict or factory in (int, float, list):
            zero = [factory()] if factory else []
            parts = [self._entries(value, frozen), self._entries([*value.values(), *zero], frozen)]
            if cls is dict and not frozen and parts[0] == types.unicode_type and isinstance(parts[1], Unheld):
                return self._record(value, False)
            return with_parts(_DICTS[cls](types.int64, types.int64), parts)
        if isinstance(unwrapped(value), FunctionType | type | np.ufunc) or _is_library_function(value):
            self._notes.append(self._describe(unwrapped(value)))
            return Named(self.label(unwrapped(value)))
        is_own = self.is_compiled(cls) and all(map(self._adds_no_state, cls.__mro__))
        if is_own or (cls is SimpleNamespace and not frozen):
            return self._record(value, frozen)
        if isinstance(value, random.Random | np.random.RandomState):
            return Unheld(f"a {cls.__name__}, whose draws are not compiled: keep the rng that start is given")
        return Unheld(f"an array of {value.dtype}" if cls is np.ndarray else f"of the class {cls.__qualname__}")

    def _adds_no_state(self, base: type) -> bool:
        return self.is_compiled(base) or base.__name__ in ("object", "Generic", "ABC", "Protocol")


def _is_library_function(value: Any) -> bool:
    home = sys.modules.get(getattr(value, "__module__", None) or "")
    return isinstance(home, ModuleType) and getattr(home, getattr(value, "__name__", ""), None) is value
