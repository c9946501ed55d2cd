"""A library call that has no compiled form is made in Python, from within compiled code.

The type of its result is found by trying it on small arguments, and is checked at each call.
"""

from __future__ import annotations

import inspect
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from arena.compiler.boxing import Converter
from arena.compiler.samples import GENERATOR, called, package_of, results
from arena.compiler.scope import refusal
from arena.jit.internals import NumbaError, Signature, as_dtype, cgutils, registry

PURE = {"numpy", "scipy", "math", "statistics", "bisect"}


def refuse_impure(function: Any) -> None:
    """Refuse what depends on, or changes, something outside the player."""
    owner, name = getattr(function, "__self__", None), getattr(function, "__name__", "")
    is_global = getattr(np.random, name, None) is function and inspect.isroutine(function) and name != "default_rng"
    if is_global or isinstance(owner, np.random.Generator | np.random.RandomState) or package_of(function) == "random":
        raise refusal(f"{name} draws from a global generator. Keep the rng that start is given, and draw from that.")
    if function is print or package_of(function) in ("logging", "warnings", "time"):
        raise refusal(f"{name} reaches outside the player. Leave it out, and look at the game with watch= instead.")


def _kind_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return types.BaseTuple.from_types(
            list(map(_kind_of, value)), type(value) if hasattr(value, "_fields") else None
        )
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return types.Array(numba.from_dtype(value.dtype), value.ndim, "A") if value.ndim else _kind_of(value[()])
    if isinstance(value, int | float | np.integer | np.floating | np.bool_ | np.random.Generator | None):
        return numba.typeof(value)
    raise NumbaError(f"a {type(value).__name__} cannot be handed back")


class _Numeric(NamedTuple):
    dtype: Any
    ndim: int


def _shape_of(kind: Any) -> Any:
    """A type in the terms that Python checks quickly."""
    if isinstance(kind, types.BaseTuple):
        return tuple(map(_shape_of, kind))
    is_numeric = isinstance(kind, types.Array | types.Number | types.Boolean)
    return _Numeric(as_dtype(getattr(kind, "dtype", kind)), getattr(kind, "ndim", 0)) if is_numeric else None


def _as_kind(value: Any, shape: Any) -> Any:
    if type(shape) is not _Numeric:
        return value if shape is None else tuple(_as_kind(*pair) for pair in zip(value, shape, strict=True))
    array = np.asarray(value).astype(shape.dtype, casting="safe", copy=False)
    if array.ndim != shape.ndim:
        raise TypeError("the number of dimensions of a result has changed")
    return (array if array.flags.writeable else array.copy()) if array.ndim else array.item()


class _Escape(NamedTuple):
    function: Any
    keywords: tuple[str, ...]
    result: Any

    def __call__(self, *values: Any) -> Any:
        return _as_kind(called(self.function, values, self.keywords), self.result)


class _Lowered(NamedTuple):
    """Stands for the escape in numba's table of implementations."""

    escape: _Escape

    def get_impl_key(self, signature: Signature) -> Any:
        return self.generate

    def generate(self, context: Any, builder: Any, signature: Signature, values: Any) -> Any:
        converter = Converter(context, builder)
        python, function = converter.python, converter.constant(self.escape)
        given = converter.packed(context.make_tuple(builder, kind := types.Tuple(signature.args), values), kind)
        returned = python.call(function, given)
        for each in given, function:
            python.decref(each)
        with builder.if_then(cgutils.is_null(builder, returned), likely=False):
            context.call_conv.return_exc(builder)
        result = converter.native(returned, signature.return_type)
        python.decref(returned)
        return result


def in_python(context: Any, function: Any, arguments: Any, keywords: dict[str, Any]) -> tuple[Any, Signature]:
    kinds, name = (*arguments, *keywords.values()), getattr(function, "__name__", function)
    if package_of(function) not in PURE or (name == "rvs" and GENERATOR not in kinds):
        raise NumbaError("it may have side effects")
    for value in results(function, kinds, tuple(keywords), as_numpys=False):
        if isinstance(value, Exception):
            continue
        result, plain = _kind_of(value), tuple(map(types.unliteral, kinds))
        lowered = _Lowered(_Escape(function, tuple(keywords), _shape_of(result)))
        registry.cpu_target.target_context.insert_func_defn([(lowered.generate, lowered.generate, plain)])
        names = [*(f"_{place}" for place in range(len(arguments))), *keywords]
        pysig = inspect.Signature([inspect.Parameter(each, inspect.Parameter.POSITIONAL_OR_KEYWORD) for each in names])
        return lowered, Signature(result, plain, None, pysig)
    raise NumbaError("the type of its result is not known")
