"""The one digest of code and data, which names stored games, compiled code and the sources of a worker.

A pickle will not do: it names a class without its code, or holds addresses and line numbers that differ from process
to process. So this walks the value. It follows a function to the globals that it names, and a class to its members,
and goes by what is loaded, which is all that a notebook has. Comments, docstrings and line numbers do not count.
"""

import contextlib
import copyreg
import dis
import functools
import hashlib
import sys
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from arena.base.sources import FOLDERS, is_users

_PLAIN = {type(None), bool, int, float, complex, str, type(...)}
_CACHED: Any = type(functools.cache(len))
# From Python 3.14, the function behind a class's annotations holds its whole namespace, line number and module too.
_BOOKKEEPING = ("_abc_impl", "_parameters", "_compiled", "_file", "__annotate_func__", "__annotate__")


@functools.lru_cache(maxsize=4096)
def _names(code: types.CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals and the attributes that it names, and that the functions inside it do."""
    inner = [_names(each) for each in code.co_consts if isinstance(each, types.CodeType)]
    loaded = [each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    loaded += [name for each in inner for name in each[0]]
    attributes = [*code.co_names, *(name for each in inner for name in each[1])]
    return tuple(name for name in dict.fromkeys(loaded) if name[:2] != "__"), tuple(dict.fromkeys(attributes))


def reached_by(function: types.FunctionType, follows: Callable[[str], bool]) -> dict[str, Any]:
    """The globals that it names; and if one is a module that is followed, the members of that which it names."""
    loaded, attributes = _names(function.__code__)
    found = {name: function.__globals__[name] for name in loaded if name in function.__globals__}
    modules = [each for each in found.values() if isinstance(each, types.ModuleType) and follows(each.__name__)]
    for module in modules:  # the list grows
        members = {name: vars(module)[name] for name in attributes if name in vars(module) and name[:2] != "__"}
        found |= {f"{module.__name__}.{name}": each for name, each in members.items()}
        inner = (each for each in members.values() if isinstance(each, types.ModuleType))
        modules += [each for each in inner if each not in modules and follows(each.__name__)]
    return found


def enclosed_by(function: types.FunctionType) -> list[Any]:
    cells = []
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # it is empty
            cells.append(cell.cell_contents)
    return cells


def reduced(value: Any) -> Any:
    """What pickle would make it of."""
    reduce = copyreg.dispatch_table.get(type(value))
    return reduce(value) if reduce else value.__reduce_ex__(4)


class Digest:
    """Code counts by its content if the module that it is in `follows`, and else by its name.

    `modules` and `files` are those of the code that was followed. `opaque` has what does not show its content.
    """

    def __init__(self, *values: Any, follows: Callable[[str], bool] = is_users) -> None:
        self._hash, self._follows = hashlib.sha256(), follows
        self._seen: dict[int, tuple[int, Any]] = {}  # holding each object keeps its id from being used again
        self.modules: set[str] = set()
        self.files: set[str] = set()
        self.opaque: list[Any] = []
        self._add(values)

    def __str__(self) -> str:
        return self._hash.hexdigest()[:32]

    def _note(self, *parts: Any) -> None:
        self._hash.update(repr(parts).encode(errors="backslashreplace"))

    def _add(self, value: Any) -> None:
        kind = type(value)
        if kind is bytes:
            self._note(len(value))
            self._hash.update(value)
        elif kind in _PLAIN or (kind is tuple and _PLAIN.issuperset(map(type, value))):
            self._note(value)
        elif kind is tuple:
            self._note("tuple", len(value))
            for item in value:
                self._add(item)
        elif (kind is np.ndarray or isinstance(value, np.generic)) and not value.dtype.hasobject:
            self._note(value.dtype.str, value.dtype.names, value.shape)
            self._hash.update(value.tobytes())
        elif kind in (set, frozenset):
            self._note("set", sorted(str(type(self)(item, follows=self._follows)) for item in value))
        elif id(value) in self._seen:
            self._note("again", self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self._note(kind.__qualname__)
            self._add(self.parts(value))

    def parts(self, value: Any) -> Any:
        """What stands for a value that is more than a number, a text, a tuple, a set or an array."""
        if type(value) is list:
            return tuple(value)
        if type(value) in (dict, types.MappingProxyType):
            return tuple(value.items())
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.ModuleType):
            return self._is_followed(value.__name__) or value.__name__
        if isinstance(value, types.CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, functools.cached_property):
            return value.func
        if isinstance(value, staticmethod | classmethod | _CACHED):
            return value.__wrapped__
        if hasattr(type(value), "_numba_type_") and hasattr(value, "py_func"):
            return value.py_func, repr(sorted(value.targetoptions.items()))
        if type(value).__module__ == "numba.core.extending":  # an intrinsic, whose pickle has a random name
            return value._defn
        try:
            parts = reduced(value)
        except Exception:
            self.opaque.append(value)
            return type(value), getattr(value, "__dict__", None)
        return parts if isinstance(parts, str) else tuple(tuple(p) if isinstance(p, Iterator) else p for p in parts)

    def _is_followed(self, module: str) -> bool:
        if is_followed := self._follows(module):
            self.modules.add(module)
        return is_followed

    def _class(self, cls: type) -> Any:
        if not self._is_followed(cls.__module__):
            return cls.__module__, cls.__qualname__
        members = sorted(
            (name, member)
            for name, member in vars(cls).items()
            if name not in _BOOKKEEPING
            and (isinstance(member, types.FunctionType) or name[:2] != "__")
            and not isinstance(member, types.MemberDescriptorType)
        )
        return cls.__qualname__, cls.__bases__, tuple(members)

    def _function(self, function: types.FunctionType) -> Any:
        code, module = function.__code__, function.__globals__.get("__name__", "")
        own = function.__defaults__, function.__kwdefaults__, tuple(enclosed_by(function))
        if not self._is_followed(module):
            wrapped = getattr(function, "__wrapped__", None)
            return module, code.co_qualname, wrapped or (own if "<locals>" in code.co_qualname else None)
        self.files.add(code.co_filename)
        if function.__doc__ and code.co_consts[:1] == (function.__doc__,):
            code = code.replace(co_consts=(None, *code.co_consts[1:]))
        return code, own, tuple(reached_by(function, self._follows).values())


def by_name(module: str) -> bool:
    """For `follows`, where only data can differ."""
    return False


def digest(*values: Any, follows: Callable[[str], bool] = is_users) -> str:
    return str(Digest(*values, follows=follows))


def digest_of_code_in(*places: Path) -> str:
    """Of the text of these Python files, and of all those in these folders."""
    found = [(place, file) for place in places for file in (sorted(place.rglob("*.py")) if place.is_dir() else [place])]
    return digest(*((file.relative_to(place.parent).as_posix(), file.read_bytes()) for place, file in found))[:16]


@functools.cache
def source_hash() -> str:
    return digest_of_code_in(*FOLDERS)


def edition() -> str:
    """What a worker must share with the process that hands out its jobs."""
    return f"{source_hash()} {sys.implementation.cache_tag}"
