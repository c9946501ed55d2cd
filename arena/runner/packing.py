"""Packing a player or a game for a worker, under a fingerprint of everything that decides how it plays.

A pickle will not do as the fingerprint: it names a class without its code, or, by value, holds addresses and line
numbers that differ from process to process. So this walks the object. Our own code and a library's count by name. A
user's code counts by what is loaded, which is all that a notebook has, and travels with the parcel.
"""

import contextlib
import dis
import functools
import hashlib
import importlib.util
import inspect
import io
import linecache
import marshal
import site
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cloudpickle
import numba.cloudpickle
import numba.extending
import numpy as np

from arena.base.errors import ArenaError
from arena.base.parameters import pin_parameters
from arena.base.sources import FOLDERS, LIBRARIES, is_built_in
from arena.core.players import Player
from arena.core.rules import Rules
from arena.runner.jobs import Parcel

_INSTALLED = [*FOLDERS, *LIBRARIES, *map(Path, [*site.getsitepackages(), site.getusersitepackages()])]
_PLAIN = (type(None), bool, int, float, complex, str, bytes, type(...))
_CACHED: Any = type(functools.cache(len))
# From Python 3.14, the function behind a class's annotations holds its whole namespace, line number and module too.
_BOOKKEEPING = ("_abc_impl", "_parameters", "_compiled", "_file", "__annotate_func__", "__annotate__")


@functools.cache
def _is_installed(file: str) -> bool:
    return any(Path(file).is_relative_to(folder) for folder in _INSTALLED)


def _is_users(module: str | None) -> bool:
    if module in (None, "__main__") or module not in sys.modules:
        return True
    file = getattr(sys.modules[module], "__file__", None)
    if file is None:
        return getattr(sys.modules[module], "__spec__", None) is None
    return file.endswith(".py") and not _is_installed(file)


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


class _Walk:
    def __init__(self) -> None:
        self.hash = hashlib.sha256()
        self.modules: set[str] = set()
        self.files: set[str] = set()
        self._seen: dict[int, tuple[int, Any]] = {}  # holding each object keeps its id from being used again

    def _note(self, *parts: Any) -> None:
        self.hash.update(repr(parts).encode(errors="backslashreplace"))

    def _files(self, *files: Path) -> None:
        for file in files:
            with contextlib.suppress(OSError):
                self.hash.update(hashlib.sha256(file.read_bytes()).digest())

    def _home(self, name: str | None) -> None:
        """The text of the file that some code of the user's is in; but not a script's, which holds much else."""
        if name in sys.modules and name not in self.modules and name != "__main__":
            self.modules.add(name)
            module = vars(sys.modules[name])
            if "__sources__" in module:
                self._note(*module["__sources__"].values())
            elif module.get("__file__"):
                self._files(Path(module["__file__"]))

    def add(self, value: Any) -> None:
        kind = type(value)
        if kind in _PLAIN:
            self._note(value)
        elif kind is np.ndarray and not value.dtype.hasobject:
            self._note(value.dtype.str, value.shape)
            self.hash.update(value.tobytes())
        elif kind in (set, frozenset):
            self._note("set", len(value))
            self.add(sorted(value, key=lambda item: repr(item) if type(item) in _PLAIN else fingerprint(item)))
        elif kind is tuple:
            self._note("tuple", len(value))
            for item in value:
                self.add(item)
        elif id(value) in self._seen:
            self._note("again", self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            self._note(kind.__qualname__)
            self.add(self._parts(value))

    def _parts(self, value: Any) -> Any:
        if type(value) is list:
            return tuple(value)
        if type(value) in (dict, types.MappingProxyType):
            return tuple(value.items())
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.ModuleType):
            file = getattr(value, "__file__", None)
            if not (file and file.endswith(".py")) or _is_installed(file):
                return value.__name__
            self._home(value.__name__)
            return tuple(item for item in vars(value).items() if not _is_dunder(item[0]))
        if isinstance(value, types.CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames, value.co_exceptiontable
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, functools.cached_property):
            return value.func
        if isinstance(value, staticmethod | classmethod | _CACHED):
            return value.__wrapped__
        if numba.extending.is_jitted(value):
            return value.py_func
        reduce = cloudpickle.Pickler.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
        if isinstance(parts, str):
            return parts
        return tuple(tuple(part) if isinstance(part, Iterator) else part for part in parts)

    def _class(self, cls: type) -> Any:
        if not _is_users(cls.__module__):
            if issubclass(cls, Player | Rules) and not is_built_in(cls.__module__):  # an installed plugin
                package = sys.modules[cls.__module__.partition(".")[0]]
                top = Path(package.__file__ or inspect.getfile(cls))
                self._files(*(sorted(top.parent.rglob("*.py")) if top.stem == "__init__" else [top]))
            return cls.__module__, cls.__qualname__
        self._home(cls.__module__)
        if issubclass(cls, Player | Rules):
            pin_parameters(cls)
        members = sorted(
            (name, member)
            for name, member in vars(cls).items()
            if name not in _BOOKKEEPING
            and (isinstance(member, types.FunctionType) or not _is_dunder(name))
            and not isinstance(member, types.MemberDescriptorType)
        )
        return cls.__qualname__, cls.__bases__, tuple(members)

    def _function(self, function: types.FunctionType) -> Any:
        cells = []
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):
                cells.append(cell.cell_contents)
        code, names = function.__code__, function.__globals__
        if not _is_users(names.get("__name__")):
            local = "<locals>" in code.co_qualname and not hasattr(function, "__wrapped__")
            return names["__name__"], code.co_qualname, getattr(function, "__wrapped__", None), cells if local else None
        self._home(names.get("__name__"))
        self.files.add(code.co_filename)
        used = {}
        for each in _instructions(code):
            if each.opname in ("LOAD_GLOBAL", "LOAD_NAME") and each.argval in names and not _is_dunder(each.argval):
                used[each.argval] = names[each.argval]
            elif each.opname == "IMPORT_NAME":
                with contextlib.suppress(ImportError, ValueError):
                    found = importlib.util.find_spec(each.argval)
                    if found and found.has_location and found.origin and not _is_installed(found.origin):
                        self._files(Path(found.origin))
        return code, function.__defaults__, function.__kwdefaults__, tuple(cells), tuple(used.items())


def fingerprint(value: Any) -> str:
    walk = _Walk()
    walk.add(value)
    return walk.hash.hexdigest()[:32]


def _cached_property(function: Any, name: str) -> Any:
    made = functools.cached_property(function)
    made.attrname = name
    return made


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        # cloudpickle drops a function's file name, without which a traceback says nothing.
        if isinstance(value, types.CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, functools.cached_property):  # before Python 3.12 it holds a lock
            return _cached_property, (value.func, value.attrname)
        return super().reducer_override(value)


def round_trip(value: Any) -> Any:
    """A copy, by way of the pickle that a worker would get. A class that can be imported stays the same class."""
    _Pickler(content := io.BytesIO()).dump(value)
    return cloudpickle.loads(content.getvalue())


def pack(value: Any, what: str) -> Parcel:
    """Its key is its fingerprint. The source lines go with it, for tracebacks on a machine that lacks the files."""
    walk, content = _Walk(), io.BytesIO()
    try:
        walk.add(value)
        with contextlib.ExitStack() as stack:
            for pickler in cloudpickle, numba.cloudpickle:
                for name in walk.modules - pickler.list_registry_pickle_by_value():
                    pickler.register_pickle_by_value(sys.modules[name])
                    stack.callback(pickler.unregister_pickle_by_value, sys.modules[name])
            _Pickler(content).dump((value, {file: linecache.getlines(file) for file in walk.files}))
        return Parcel(walk.hash.hexdigest()[:32], content.getvalue())
    except Exception as error:
        raise ArenaError(
            f"{what} cannot be sent to a worker ({type(error).__name__}: {error}). Build solvers, open files and the "
            "like in start, not in __init__ or a global."
        ) from error
