"""Loading a user's .py file as a module, here or in a worker."""

from __future__ import annotations

import atexit
import contextlib
import functools
import linecache
import os
import shutil
import sys
import tempfile
import types
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.base.blame import FAULTS, blame
from arena.base.coins import Coins
from arena.base.digests import Digest, digest
from arena.base.errors import ArenaError
from arena.base.inputs import Reading, digest_at, reading

PREFIX = "arena_plugin_"
_MOST_CARRIED = 10**8  # bytes of one file; a worker must find a larger one on its own disk
_folders: list[str] = []  # that were added to sys.path, the latest first


@dataclass(frozen=True)
class PluginFile:
    """All that it takes to run a file again: the digest of each file that its top level read, and their content."""

    path: Path
    folder: Path  # that it was run from
    digests: Mapping[str, str]
    contents: Mapping[str, bytes]

    @property
    def is_on_disk(self) -> bool:
        return all(digest_at(file) == was for file, was in self.digests.items())


class _Memory(Digest):
    def parts(self, value: Any) -> Any:
        size = value.cache_info().currsize if isinstance(value, functools._lru_cache_wrapper) else None
        return super().parts(value), size


@dataclass
class Plugin:
    """A file that has been run. `modules` has it, and its neighbours that it imported, under their names."""

    source: PluginFile
    modules: dict[str, types.ModuleType]
    first_state: str = ""

    def state(self) -> str:
        """Of its globals, class attributes and caches."""
        own = [each for module in self.modules.values() for name, each in vars(module).items() if name[:2] != "__"]
        return str(_Memory(own))


plugins: dict[str, Plugin] = {}


def _put_first(folder: Path) -> None:
    """Among the plugins' folders, which come last on the path, so as to hide nothing.

    They end in a separator, by which a worker tells them from the rest of the path that it is given.
    """
    if str(folder) not in sys.path:
        _folders[:] = dict.fromkeys([os.path.join(folder, ""), *(each for each in sys.path if each.endswith(os.sep))])
        sys.path[:] = [each for each in sys.path if each not in _folders] + _folders


def _neighbours(read: Reading, folder: Path) -> Iterator[tuple[str, types.ModuleType]]:
    """They are the file's own. Two students may each have a helper.py, and one that is edited must be read again."""
    imported = read.imported()
    for name, module in imported.items():
        top, path = name.partition(".")[0], Path(getattr(module, "__file__", None) or "").resolve()
        if top in imported and (path == folder / f"{top}.py" or path.is_relative_to(folder / top)):
            yield name, sys.modules.pop(name)


def _name(path: Path, text: bytes) -> str:
    return PREFIX + digest(str(path), text)[:16]


def _run(name: str, shown: Path, path: Path, text: bytes) -> tuple[dict[str, types.ModuleType], Reading]:
    """Tracebacks call it `shown`. What its top level draws at random is the same in every process."""
    import cloudpickle
    import numba.cloudpickle

    plugins.pop(name, None)
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(path)
    linecache.checkcache(str(path))
    _put_first(path.parent)
    with reading() as read, Coins(0):
        try:
            read.note(str(path))
            exec(compile(text, shown, "exec", dont_inherit=True), vars(module))
        except FAULTS as error:
            del sys.modules[name]
            raise blame(f"The plugin file {path.name} cannot be loaded", error) from error
        finally:
            modules = {name: module} | dict(_neighbours(read, path.parent))
    # For what has no name in it, such as a lambda. numba pickles compiled functions with a cloudpickle of its own.
    for pickler in cloudpickle, numba.cloudpickle:
        pickler.register_pickle_by_value(module)
    return modules, read


def run_file(path: Path) -> types.ModuleType:
    """The file as a module. It is run again only when it, or a file that its top level read, has changed."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise ArenaError(f"Cannot read the plugin file {path}: {error.strerror}.") from None
    name = _name(path := path.resolve(), text)
    known = plugins.get(name)
    if not (known and known.source.is_on_disk and known.source.folder == Path.cwd()):
        modules, read = _run(name, path, path, text)
        small = [Path(each) for each in read.files if os.path.isfile(each) and os.path.getsize(each) <= _MOST_CARRIED]
        contents = {str(each): each.read_bytes() for each in small} | {str(path): text}
        plugins[name] = Plugin(PluginFile(path, Path.cwd(), read.files, contents), modules)
    return plugins[name].modules[name]


def _mirrored(source: PluginFile) -> tuple[Path, Path]:
    """The file and its folder in a temporary tree, which has the content that the source carries."""
    root = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)

    def moved(path: Path) -> Path:
        return root / path.relative_to(path.anchor)

    for file, content in source.contents.items():
        moved(Path(file)).parent.mkdir(parents=True, exist_ok=True)
        moved(Path(file)).write_bytes(content)
    moved(source.folder).mkdir(parents=True, exist_ok=True)
    return moved(source.path), moved(source.folder)


def run_source(source: PluginFile) -> None:
    """In a worker: have the file run as it was when it was sent, even if this machine lacks it or it has changed.

    It is run again if play has changed its globals or its classes, so that no job depends on those before it.
    """
    name = _name(source.path, text := source.contents[str(source.path)])
    known = plugins.get(name)
    if not (known and known.source.digests == source.digests and known.state() == known.first_state):
        path, folder = (source.path, source.folder) if source.is_on_disk else _mirrored(source)
        with contextlib.chdir(folder if folder.is_dir() else "."):
            plugins[name] = known = Plugin(source, _run(name, source.path, path, text)[0])
        known.first_state = known.state()
    _put_first(source.path.parent)


def _within(module: Any, qualname: str) -> Any:
    return functools.reduce(lambda holder, name: getattr(holder, name, None), filter(None, qualname.split(".")), module)


def member(plugin: str, module: str, qualname: str) -> Any:
    return _within(plugins[plugin].modules[module], qualname)


def address_of(value: Any) -> tuple[str, str, str] | None:
    """The arguments of `member` that give this class, function or module, if it is a plugin's."""
    is_module = isinstance(value, types.ModuleType)
    module, qualname = (value.__name__, "") if is_module else (value.__module__, value.__qualname__)
    holders = (name for name, each in plugins.items() if module in each.modules)
    return next(((name, module, qualname) for name in holders if member(name, module, qualname) is value), None)


def classes_in(module: types.ModuleType, role: type) -> dict[str, type]:
    """The subclasses of `role` that the file itself defines."""
    return {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, role) and value.__module__ == module.__name__
    }
