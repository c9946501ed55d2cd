"""The disk cache of compiled built-ins.

numba's own cache fails here in three ways. It misses an edit to a helper in another file, and so runs stale
code. A plugin's type in its shared index breaks later runs that lack the plugin. And two workers that add
to one index at once can mix up its entries. So each signature gets a file of its own, in a folder named by
the hash of all our sources, and a signature that mentions a plugin is never stored.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, compiler, serialize, types
from numba.core.runtime import rtsys

from arena.base.sources import is_built_in, source_hash

_FOLDER = Path(os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("regret-arena")) / source_hash()


def _all_built_in(signature: Iterable[Any]) -> bool:
    for kind in signature:
        if isinstance(kind, types.BaseNamedTuple) and not is_built_in(kind.instance_class.__module__):
            return False
        if isinstance(kind, types.BaseTuple) and not _all_built_in(kind):
            return False
        if isinstance(kind, types.Callable):
            return False
    return True


class Cache(caching.NullCache):  # type: ignore[misc]
    """Stands in for one dispatcher's cache. A file that cannot be read or written costs only a compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def _file(self, signature: Any, codegen: Any) -> Path:
        key = (signature, codegen.magic_tuple(), sys.version, numba.__version__, np.__version__)
        return _FOLDER / f"{self._name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if not _all_built_in(signature):
            return None
        rtsys.initialize(context)  # numba would refresh the context, which imports its whole compiler, and SciPy
        try:
            payload = pickle.loads(self._file(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return compiler.CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not _all_built_in(signature) or compiled.library.has_dynamic_globals:
            return
        draft = _FOLDER / f"draft-{uuid.uuid4().hex}"
        with contextlib.suppress(OSError):
            _FOLDER.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(serialize.dumps(compiled._reduce()))
                draft.replace(self._file(signature, compiled.codegen))
            finally:
                draft.unlink(missing_ok=True)
