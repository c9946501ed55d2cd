"""What a piece of compiled code depends on. All code that it does not reach leaves its digest as it is."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numba

from arena.base.digests import digest
from arena.base.sources import is_built_in


def _within(kind: Any) -> Iterator[Any]:
    """A numba type, and all those that it holds."""
    yield kind
    for part in kind if isinstance(kind, numba.types.BaseTuple) else ():
        yield from _within(part)


def _classes(kind: Any) -> list[type]:
    return [each.instance_class for each in _within(kind) if isinstance(each, numba.types.BaseNamedTuple)]


def is_users(kind: Any) -> bool:
    """Whether a numba type brings in code from outside the product: a plugin's state, or any function."""
    has_function = any(isinstance(each, numba.types.Callable) for each in _within(kind))
    return has_function or not all(is_built_in(each.__module__) for each in _classes(kind))


@functools.cache
def compiler_digest() -> str:
    """A digest of this folder's code, which decides how all else is compiled. The kernels count like any code."""
    files = [file for file in sorted(Path(__file__).parent.glob("*.py")) if file.stem != "kernels"]
    return digest(*(compile(file.read_bytes(), "", "exec", optimize=2, dont_inherit=True) for file in files))[:16]


def _is_compiled(module: str) -> bool:
    return is_built_in(module) and (module == "arena.jit.kernels" or not module.startswith("arena.jit"))


def code_digest(function: Any, signature: Iterable[Any]) -> str:
    """A digest of the function, the methods of the states in its signature, and all that those reach."""
    return digest(function, [each for kind in signature for each in _classes(kind)], follows=_is_compiled)
