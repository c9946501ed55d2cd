"""What a piece of compiled code depends on, as a digest.

It follows the bytecode that is loaded: from a function to the globals that it names, and from a NamedTuple to its
methods. Comments, docstrings, line numbers and all code that is not reached leave the digest as it is.
"""

import ast
import dis
import functools
import hashlib
import inspect
import types
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np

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


def _instructions(code: types.CodeType) -> Iterator[tuple[str, Any]]:
    for each in dis.get_instructions(code):
        if isinstance(each.argval, types.CodeType):
            yield from _instructions(each.argval)
        else:
            yield each.opname, each.argval


@functools.cache
def _read(function: types.FunctionType) -> tuple[str, list[Any]]:
    """Its own code as text, and what it names outside itself."""
    code, steps = function.__code__, list(_instructions(function.__code__))
    named = [function.__globals__.get(name) for operation, name in steps if operation == "LOAD_GLOBAL"]
    modules = [each for each in named if inspect.ismodule(each) and is_built_in(each.__name__)]
    named += [getattr(module, name, None) for module in modules for name in code.co_names]
    named += [*(cell.cell_contents for cell in function.__closure__ or ()), *(function.__defaults__ or ())]
    return repr((code.co_varnames[: code.co_argcount], steps)), named


def _describe(value: Any, seen: set[int]) -> Iterator[str]:
    if isinstance(value, bool | int | float | str | np.generic | None):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.tolist()))
    elif isinstance(value, tuple):
        yield "".join(text for each in value for text in _describe(each, seen))
    else:
        yield f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', type(value).__name__)}"
        if id(value) not in seen:
            seen.add(id(value))
            yield from _describe(_parts(value), seen)


def _parts(value: Any) -> tuple[Any, ...]:
    if numba.extending.is_jitted(value):
        return value.py_func, *sorted(map(repr, value.targetoptions.items()))
    if inspect.isfunction(value) and is_built_in(value.__module__):
        text, named = _read(value)
        return text, *named
    return getattr(value, "_fields", ()), *getattr(value, "_compiled", {}).items()


@functools.cache
def compiler_digest() -> str:
    """A digest of this folder's code, which decides how all else is compiled. The kernels count like any code."""
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parent.glob("*.py")):
        tree = ast.parse(b"" if file.stem == "kernels" else file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = None  # a docstring
        digest.update(ast.dump(tree).encode())
    return digest.hexdigest()[:16]


def code_digest(function: Any, signature: Iterable[Any]) -> str:
    """A digest of the function, the methods of the states in its signature, and all that those reach."""
    roots = function, *(each for kind in signature for each in _classes(kind))
    return hashlib.sha256("".join(_describe(roots, set())).encode()).hexdigest()
