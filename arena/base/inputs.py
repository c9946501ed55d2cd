"""The files that some code really read or imported, and whether they are still the same.

Python tells an audit hook of each file that it opens. It cannot tell of one that a library opens from C.
"""

import contextlib
import functools
import hashlib
import importlib.machinery
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.base.digests import digest, digest_of_code_in
from arena.base.sources import PACKAGES, is_installed, is_users

Inputs = Mapping[str, str]
"""A digest for each path, which is empty if nothing was there; and for each installed library, as `import NAME`."""

LIBRARY = "import "
_EVENTS = {"open", "os.listdir", "os.scandir", "sqlite3.connect"}
_NO_INPUTS = "/proc/", "/sys/", "/dev/"
_PLUMBING = "arena.base.", "arena.jit.", "importlib.metadata"  # they read caches, and look through every folder
_readings: list["Reading"] = []


def digest_at(path: str | Path) -> str:
    """Of a file's content, or of the names in a folder."""
    with contextlib.suppress(OSError):
        if os.path.isdir(path):
            return digest(sorted(set(os.listdir(path)) - {"__pycache__"}))[:16]
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""


def _library(name: str) -> str:
    found = importlib.machinery.PathFinder.find_spec(name)
    places = [] if found is None else found.submodule_search_locations or [found.origin or ""]
    return digest_of_code_in(*map(Path, places)) if places and all(map(is_installed, places)) else ""


_loaded_library = functools.cache(_library)


@dataclass
class Reading:
    """`files` has each one's digest from when it was first opened, under its absolute path."""

    files: dict[str, str] = field(default_factory=dict)
    _relative: set[str] = field(default_factory=set)
    _written: set[str] = field(default_factory=set)
    _folder: str = field(default_factory=os.getcwd)
    _modules: set[str] = field(default_factory=lambda: set(sys.modules))

    def note(self, given: str, is_emptied: bool = False) -> None:
        path = os.path.abspath(given)
        if is_emptied:  # whatever is read from it later is the code's own work
            self._written.add(path)
        elif path not in self.files and path not in self._written:
            self.files[path] = digest_at(path)
            self._relative |= set() if os.path.isabs(given) else {path}

    def imported(self) -> dict[str, Any]:
        """The user's modules that are new since the reading began."""
        new = {name: sys.modules[name] for name in sorted(sys.modules.keys() - self._modules) if is_users(name)}
        return {name: each for name, each in new.items() if getattr(each, "__spec__", None)}

    def inputs(self) -> dict[str, str]:
        """A path that was given as a relative one stays so. Every library that is loaded may have played a part."""
        files = {os.path.relpath(p, self._folder) if p in self._relative else p: d for p, d in self.files.items()}
        names = sorted({name for name in sys.modules if "." not in name} - sys.stdlib_module_names - set(PACKAGES))
        return files | {LIBRARY + name: each for name in names if (each := _loaded_library(name))}


def _callers(frame: Any) -> Iterator[str]:
    """The modules that are running, from the innermost to the first that is not of the standard library."""
    while frame:
        yield (name := str(frame.f_globals.get("__name__")))
        frame = frame.f_back if name.partition(".")[0] in sys.stdlib_module_names else None


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _EVENTS or not _readings or isinstance(arguments[0], int):
        return
    callers = list(_callers(sys._getframe(1)))
    if any(each.startswith(_PLUMBING) or (event != "open" and "importlib" in each) for each in callers):
        return
    path, flags = os.fsdecode(arguments[0] or "."), arguments[2] if event == "open" else os.O_RDONLY
    if "__pycache__" in path:
        if not path.endswith(".pyc"):
            return
        path = os.path.join(os.path.dirname(os.path.dirname(path)), os.path.basename(path).partition(".")[0] + ".py")
    is_emptied = bool(flags & (os.O_TRUNC | os.O_EXCL))
    is_read = not (flags & os.O_WRONLY or os.path.abspath(path).startswith(_NO_INPUTS))
    if is_emptied or (is_read and not is_installed(os.path.abspath(path))):
        _readings[-1].note(path, is_emptied)


_install = functools.cache(lambda: sys.addaudithook(_audit))


@contextlib.contextmanager
def reading() -> Iterator[Reading]:
    _install()
    _readings.append(read := Reading())
    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # a .pyc misses an edit within one second
    try:
        yield read
    finally:
        _readings.pop()
        sys.dont_write_bytecode = writes


def read_so_far() -> dict[str, str]:
    """In a worker, the inputs of the job that it is running."""
    return _readings[-1].inputs() if _readings else {}


class Home:
    """Where an experiment's paths start. It reads each input once, so a run makes its own."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._now = functools.cache(self._digest)

    def _digest(self, name: str) -> str:
        return _library(name.removeprefix(LIBRARY)) if name.startswith(LIBRARY) else digest_at(self._path / name)

    def portable(self, inputs: Inputs) -> dict[str, str]:
        """With all paths starting here, so that a copy of the folder is held to its own files."""
        return {relative(name, self._path) if os.path.isabs(name) else name: each for name, each in inputs.items()}

    def still_has(self, inputs: Inputs) -> bool:
        return all(self._now(name) == each for name, each in inputs.items())


def relative(path: str | Path, folder: Path) -> str:
    with contextlib.suppress(ValueError):  # they are on two drives
        path = os.path.relpath(path, folder)
    return Path(path).as_posix()
