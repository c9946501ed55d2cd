"""The disk cache of compiled code.

numba's own cache fails here in three ways. It misses an edit to a helper in another file, and so runs stale
code. A plugin's type in its shared index breaks later runs that lack the plugin. And two workers that add
to one index at once can mix up its entries. So each signature gets a file of its own, named by a digest of
all the code that it reaches. A file that is damaged, or cannot be read or written, costs only a compile.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs

from arena.base.digests import digest
from arena.base.errors import ArenaError
from arena.jit.dependencies import code_digest, compiler_digest, is_users
from arena.jit.internals import caching, compiler, rtsys, serialize
from arena.jit.requirements import has_hooks

CAN_STORE = has_hooks(compiler.CompileResult, "_reduce _rebuild", "compiled code is not cached")
_ROOT = Path(os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("regret-arena"))
_MEGABYTES = 500
_OURS = f"{'[0-9a-f]' * 16}/*-{'[0-9a-f]' * 20}"  # nothing else in the folder is ever removed


def file_for(name: str, decisive: object, codegen: Any) -> Path:
    machine = codegen.magic_tuple(), sys.version, numba.__version__, np.__version__, int(numba.config.OPT)
    return _ROOT / compiler_digest() / f"{name}-{digest(repr((decisive, machine)))[:20]}"


def read(file: Path) -> Any:
    """What was stored, or None. A file's time of change says when it was last used."""
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    if not CAN_STORE or stored[:32] != hashlib.sha256(stored[32:]).digest():  # damaged machine code would crash
        return None
    with contextlib.suppress(OSError):
        os.utime(file)
    return pickle.loads(stored[32:])


def _prune() -> None:
    """Remove the files that were used longest ago, until the rest fit."""
    given = os.environ.get("ARENA_CACHE_MB") or str(_MEGABYTES)
    if not given.isdecimal():
        raise ArenaError(f"ARENA_CACHE_MB must be a whole number of megabytes, not {given!r}.")
    room = int(given) * 10**6
    for facts, file in sorted(((each.stat(), each) for each in _ROOT.glob(_OURS)), key=lambda pair: -pair[0].st_mtime):
        if (room := room - facts.st_size) < 0:
            file.unlink(missing_ok=True)


def write(file: Path, content: bytes) -> None:
    draft = file.with_name(f"draft-{uuid.uuid4().hex}")
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(hashlib.sha256(content).digest() + content)
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        _prune()


class Cache(caching.NullCache):  # type: ignore[misc]
    """Stands in for one dispatcher's cache. A signature that mentions a plugin's NamedTuple is never stored."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _file(self, signature: Any, codegen: Any) -> Path:
        name = f"{self._function.__module__}.{self._function.__qualname__}"
        return file_for(name, (signature, code_digest(self._function, signature)), codegen)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if any(map(is_users, signature)):
            return None
        rtsys.initialize(context)  # numba would refresh the context, which imports its whole compiler, and SciPy
        payload = read(self._file(signature, context.codegen()))
        return payload and compiler.CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not (any(map(is_users, signature)) or compiled.library.has_dynamic_globals):
            write(self._file(signature, compiled.codegen), serialize.dumps(compiled._reduce()))
