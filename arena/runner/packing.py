"""Packing a player or a game for a worker, under a digest of everything that decides how it plays.

A player travels as the call that builds it. A plugin's file is run in the worker. A script or a notebook cannot be
run again, so its classes travel by value, with all that they refer to.
"""

import contextlib
import functools
import importlib
import io
import linecache
import marshal
import os
import pickle
import sys
import types
from pathlib import Path
from typing import Any

import cloudpickle
import numba.cloudpickle
import numpy as np

from arena.base.blame import FAULTS
from arena.base.building import Arguments, origin_of
from arena.base.coins import GENERATORS
from arena.base.copying import GLOBAL_GENERATORS, view_of, viewed
from arena.base.digests import Digest, digest, reached_by
from arena.base.errors import ArenaError
from arena.base.inputs import digest_at, reading, relative
from arena.base.parameters import parameters_of, pin_parameters
from arena.base.sources import is_users
from arena.core.players import Player
from arena.core.rules import Rules
from arena.engine.coins import built
from arena.plugins.files import PluginFile, address_of, member, plugins, run_source
from arena.runner.jobs import Parcel


class _Identity(Digest):
    """`named` has what the user's code holds, under its names, and `homes` the plugins that this code is in."""

    def __init__(self, *values: Any, **options: Any) -> None:
        self.named: list[tuple[str, Any]] = []
        self.homes: dict[str, PluginFile] = {}
        super().__init__(*values, **options)

    def parts(self, value: Any) -> Any:
        if isinstance(value, GENERATORS):
            return None  # each game seeds it anew
        if isinstance(value, type | types.FunctionType | types.ModuleType):
            self._meet(value)
        elif isinstance(value, Player | Rules):
            return self._of_instance(value)
        return super().parts(value)

    def _meet(self, code: Any) -> None:
        if not is_users(module := code.__name__ if isinstance(code, types.ModuleType) else code.__module__):
            return
        if home := module if module in plugins else (address_of(code) or [None])[0]:
            self.homes[home] = plugins[home].source
        if isinstance(code, type):
            self.named += [(f"{code.__name__}.{name}", each) for name, each in vars(code).items() if name[:2] != "__"]
            if issubclass(code, Player | Rules):
                pin_parameters(code)
        elif isinstance(code, types.FunctionType):
            self.named += [(f"the global {name}", each) for name, each in reached_by(code, is_users).items()]

    def _of_instance(self, value: Any) -> Any:
        """A parameter that names a file also stands for what is in it, since a library may open that from C."""
        given = [vars(value).get(name) for name in parameters_of(type(value))]
        files = tuple(digest_at(each) for each in given if isinstance(each, str | Path) and os.path.isfile(each))
        if call := origin_of(value):
            self.named += [(f"its argument {name}", e) for name, e in (*enumerate(call[0], 1), *call[1].items())]
            return type(value), call, files, digest(built(value, 0))  # the constructor may read the environment
        self.named += [(f"self.{name}", each) for name, each in vars(value).items()]
        return super().parts(value), files


def _cached_property(function: Any, name: str) -> Any:
    made = functools.cached_property(function)
    made.attrname = name
    return made


def _global_generator(place: int) -> Any:
    return GLOBAL_GENERATORS[place]


def _blank(cls: Any) -> Any:
    return cls.__new__(cls)


def _construct(blank: Any, call: Arguments) -> None:
    blank.__init__(*call.arguments, **call.keywords)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | types.FunctionType | types.ModuleType) and (address := address_of(value)):
            return member, address
        if isinstance(value, Player) and (call := origin_of(value)):
            return _blank, (type(value),), call, None, None, _construct  # in two steps: an argument may refer to it
        if isinstance(value, np.ndarray) and (view := viewed(value)):
            return view_of, view
        if isinstance(value, GENERATORS) and value in GLOBAL_GENERATORS:
            return _global_generator, (GLOBAL_GENERATORS.index(value),)
        # cloudpickle drops a function's file name, without which a traceback says nothing.
        if isinstance(value, types.CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, functools.cached_property):  # before Python 3.12 it holds a lock
            return _cached_property, (value.func, value.attrname)
        return super().reducer_override(value)


def _pickled(value: Any) -> bytes:
    _Pickler(content := io.BytesIO()).dump(value)
    return content.getvalue()


def _can_be_pickled(value: Any) -> bool:
    with contextlib.suppress(Exception):
        return bool(_pickled(value))
    return False


def round_trip(value: Any) -> Any:
    """A copy, by way of the pickle that a worker would get. A class that can be imported stays the same class."""
    return pickle.loads(_pickled(value))


@functools.cache
def _set_up(module: str) -> None:
    """Run a module's top level for what it does to libraries, if this machine has it. Its code travels by value."""
    with reading() as read, contextlib.suppress(*FAULTS):
        importlib.import_module(module)
    for name in read.imported():
        del sys.modules[name]


def _unpacked(sources: list[PluginFile], modules: list[str], lines: dict[str, list[str]], content: bytes) -> Any:
    for source in sources:
        run_source(source)
    for module in modules:
        _set_up(module)
    linecache.cache.update({file: (0, None, each, file) for file, each in lines.items()})
    return pickle.loads(content)


def pack(value: Any, what: str) -> Parcel:
    """The source lines go with it, for tracebacks on a machine that lacks the files."""
    walk = _Identity(value)
    imported = {name: sys.modules[name] for name in sorted(walk.modules & sys.modules.keys() - {"__main__", *plugins})}
    with contextlib.ExitStack() as stack:
        for pickler in cloudpickle, numba.cloudpickle:
            for name in imported.keys() - pickler.list_registry_pickle_by_value():
                pickler.register_pickle_by_value(imported[name])
                stack.callback(pickler.unregister_pickle_by_value, imported[name])
        try:
            content = _pickled(value)
        except Exception as error:
            culprit = next((name for name, each in walk.named[::-1] if not _can_be_pickled(each)), "a part of it")
            raise ArenaError(
                f"{what} cannot be sent to a worker, because of {culprit} ({type(error).__name__}: {error}). Make that "
                "in the constructor or in start, or put the class in a file and name it as file.py:Class."
            ) from error
    sources, specs = list(walk.homes.values()), [getattr(each, "__spec__", None) for each in imported.values()]
    whole = [each for each in specs if each and not getattr(each, "_initializing", False)]
    files = [(relative(file, Path.cwd()), was) for each in sources for file, was in each.digests.items()]
    identity = digest(str(walk), files, [digest_at(each.origin or "") for each in whole])
    lines = {file: linecache.getlines(file) for file in walk.files}
    packed = pickle.dumps(functools.partial(_unpacked, sources, [each.name for each in whole], lines, content))
    return Parcel(digest(identity, [str(each.path) for each in sources]), identity, packed)
