"""Trying a library's function on small values in Python, to learn the type of its result.

Compiled code has one kind of boolean, of whole number and of float, where Python has its own and numpy's. So a function
is tried on both, and compiled code may call it only if both results have the type that it gives.
"""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numba import types

from arena.compiler.kinds import definite_kind, in_words
from arena.jit.internals import as_dtype

GENERATOR = types.NumPyRandomGeneratorType(np.random.Generator)
_NUMBERS: dict[type, list[Any]] = {types.Integer: [2, 1, 0], types.Float: [0.5, 1.0, 2.0], types.Boolean: [True] * 3}
# What a single number in compiled code can stand for. LAPACK gives a rank as an int32.
_STANDS_FOR = {"b": ["bool"], "i": ["int64", "int32"], "f": ["float64", "int64"]}


def package_of(function: Any) -> str:
    owner = getattr(function, "__self__", None)
    if isinstance(owner, np.ufunc) or isinstance(function, np.ufunc | str):
        return "numpy"
    return str(getattr(function, "__module__", None) or type(owner).__module__).partition(".")[0].lstrip("_")


def called(function: Any, values: Sequence[Any], keywords: Sequence[str]) -> Any:
    """The last of the values are given under the `keywords`. A `function` that is a name is a method of the first."""
    count = len(values) - len(keywords)
    given, named = values[:count], dict(zip(keywords, values[count:], strict=True))
    if isinstance(function, str):
        receiver, *given = given
        function = getattr(receiver if hasattr(receiver, function) else np.asarray(receiver), function)
    return function(*given, **named)


def _samples(kind: Any, as_numpys: bool) -> list[Any]:
    """Three values of that type, of which any function should take one; or none, if it cannot be handed to Python."""
    if isinstance(kind, types.Literal):
        return [kind.literal_value] * 3
    if isinstance(kind, types.Array):
        small, large = (2,) * kind.ndim, (16,) * kind.ndim
        values = [np.full(small, 0.5) + (np.eye(2) if kind.ndim > 1 else 0), np.ones(large), np.full(small, 0.5)]
        return [np.asarray(each).astype(as_dtype(kind.dtype)) for each in values]
    if isinstance(kind, types.BaseTuple):
        return list(zip(*(_samples(each, as_numpys) for each in kind), strict=False)) if len(kind) else [()] * 3
    if type(kind) is types.List:
        return [[each] * size for each, size in zip(_samples(kind.dtype, as_numpys), (2, 16, 2), strict=False)]
    if isinstance(kind, types.NumberClass | types.DType):
        return [as_dtype(kind.dtype)] * 3
    if type(kind) in _NUMBERS:
        return list(np.array(_NUMBERS[type(kind)])) if as_numpys else _NUMBERS[type(kind)]
    return [None] * 3 if kind == types.none else [np.random.default_rng(0)] * 3 if kind == GENERATOR else []


def results(function: Any, kinds: Sequence[Any], keywords: Sequence[str], as_numpys: bool) -> Iterator[Any]:
    """For each sample of the arguments, what the function returns or raises."""
    for values in zip(*(_samples(each, as_numpys) for each in kinds), strict=False):
        try:
            with warnings.catch_warnings(action="ignore"):
                result = called(function, values, keywords)
        except Exception as error:
            result = error
        yield result


def _misfit(value: Any, kind: Any) -> str | None:
    """What the value is, or that part of it is, which the type cannot stand for."""
    kind, is_numeric = definite_kind(types.unliteral(kind)), isinstance(value, np.ndarray | np.generic | int | float)
    if isinstance(kind, types.List | types.BaseTuple) and isinstance(value, Iterable) and not is_numeric:
        parts = kind if isinstance(kind, types.BaseTuple) else itertools.repeat(kind.dtype, 2)
        return next(filter(None, map(_misfit, value, parts)), None)
    if not is_numeric:
        return type(value).__name__ if isinstance(value, complex) else None
    dtype, ndim = np.dtype(getattr(value, "dtype", type(value))).name, np.ndim(value)
    if isinstance(kind, types.Array | types.Number | types.Boolean) and ndim == getattr(kind, "ndim", 0):
        ours = as_dtype(getattr(kind, "dtype", kind))
        if dtype in ([ours.name] if ndim else _STANDS_FOR.get(ours.kind, ())):
            return None
    return f"{ndim}-d array of {dtype}" if ndim else dtype


def difference(function: Any, kinds: Sequence[Any], keywords: Sequence[str], result: Any) -> str | None:
    """Why compiled code, in which the call gives that type of `result`, may not make it."""
    kinds = list(map(definite_kind, kinds))
    for as_numpys in False, True:
        found = (each for each in results(function, kinds, keywords, as_numpys) if not isinstance(each, Exception))
        if misfit := _misfit(next(found, None), result):
            return (
                f"{getattr(function, '__name__', function)}({', '.join(map(in_words, kinds))}) may give "
                f"{in_words(misfit)} in Python, but gives {in_words(result)} when compiled. Turn what it is given into "
                "numbers with int(), float() or astype(), and write logic on single booleans with and, or and not."
            )
    return None
