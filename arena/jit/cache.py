"""The disk cache of compiled built-ins.

numba's own cache fails here in three ways. It misses an edit to a helper in another file, and so runs stale
code. A plugin's type in its shared index breaks later runs that lack the plugin. And two workers that add
to one index at once can mix up its entries. So each signature gets a file of its own, named by a digest of
all the code that it reaches, and a signature that mentions a plugin is never stored.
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
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys

from arena.jit.dependencies import code_digest, compiler_digest, is_users

_ROOT = Path(os.environ.get("ARENA_CACHE_DIR") or platformdirs.user_cache_dir("regret-arena"))


class Cache(caching.NullCache):  # type: ignore[misc]
    """Stands in for one dispatcher's cache. A file that cannot be read or written costs only a compile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _file(self, signature: Any, codegen: Any) -> Path:
        machine = codegen.magic_tuple(), sys.version, numba.__version__, np.__version__, int(numba.config.OPT)
        key = hashlib.sha256(repr((signature, code_digest(self._function, signature), machine)).encode()).hexdigest()
        return _ROOT / compiler_digest() / f"{self._function.__module__}.{self._function.__qualname__}-{key[:20]}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if any(map(is_users, signature)):
            return None
        rtsys.initialize(context)  # numba would refresh the context, which imports its whole compiler, and SciPy
        try:
            payload = pickle.loads(self._file(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return compiler.CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if any(map(is_users, signature)) or compiled.library.has_dynamic_globals:
            return
        file = self._file(signature, compiled.codegen)
        draft = file.with_name(f"draft-{uuid.uuid4().hex}")
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_bytes(serialize.dumps(compiled._reduce()))
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
