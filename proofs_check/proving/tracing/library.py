"""The functions and the methods of arrays that the tracer knows.

Each is given the run first. All others are refused.
"""

from __future__ import annotations

import copy
import functools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from proofs_check.proving import terms
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.values import (
    Dimension,
    Known,
    Refused,
    Rows,
    Unknown,
    Vector,
    array_of,
    as_float,
    as_index,
    as_term,
    is_whole,
    mapped,
    settled,
    why_not,
)

Function = Callable[..., Any]


def _each(function: Callable[[terms.Term], terms.Term]) -> Function:
    return lambda run, x: mapped(lambda each: settled(function(as_term(each))), x)


def _binary(op: str) -> Function:
    return lambda run, a, b: run.binary(op, *(array_of(e) if isinstance(e, list | tuple) else e for e in (a, b)))


def _typed(dtype: Any, value: Any) -> Any:
    if dtype in (float, np.float64):
        return as_float(value)
    if dtype is not None and not (dtype in (int, np.int64) and is_whole(value)):
        raise Refused("it converts to another type of number")
    return int(value) if dtype and isinstance(value, bool) else value


def full(run: Run, shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    *outer, last = shape if isinstance(shape, tuple | list) else [shape]
    if not isinstance(last, Dimension):
        made = np.empty(as_index((*outer, last)), object)
        made[...] = array_of(_typed(dtype, settled(as_term(fill_value), is_whole(fill_value))))
        return made
    if not isinstance(_typed(dtype, fill_value), Fraction) or fill_value or len(outer) > 1:
        raise Refused(
            "it makes a vector that is not 0, or not of floats, which a proof for every dimension cannot follow"
        )
    return Rows([Vector() for _ in range(as_index(outer[0]))]) if outer else Vector()


def shape_of(value: Any) -> tuple[Any, ...]:
    if isinstance(value, Vector | Rows):
        return (len(value.rows), Dimension(None)) if isinstance(value, Rows) else (Dimension(None),)
    return array_of(value).shape  # type: ignore[no-any-return]


def _like(fill: int | None) -> Function:
    def make(run: Run, like: Any, *given: Any, dtype: Any = None) -> Any:
        are_whole = not isinstance(like, Vector | Rows) and all(map(is_whole, array_of(like).flat))
        return full(run, shape_of(like), *given or [fill], dtype or (int if are_whole else float))  # type: ignore[call-arg]

    return make


def _array(run: Run, value: Any, dtype: Any = None) -> Any:
    if isinstance(value, list | tuple) and value and all(isinstance(each, Vector) for each in value):
        value = Rows(list(value))
    if isinstance(value, Vector | Rows):
        return _typed(dtype, Fraction(0)) or copy.deepcopy(value)
    return array_of(mapped(functools.partial(_typed, dtype), value))


def _as_array(run: Run, value: Any, dtype: Any = None) -> Any:
    """As in numpy, it is no copy if it has that type already."""
    is_floats = isinstance(value, Vector | Rows) or not any(map(is_whole, array_of(value).flat))
    is_same = dtype is None or is_floats == (dtype in (float, np.float64))
    return value if isinstance(value, Vector | Rows | np.ndarray) and is_same else _array(run, value, dtype)


def assign(target: Any, index: Any, value: Any) -> None:
    """target[index] = value. numpy would cut a float that goes into an array of whole numbers."""
    if isinstance(target, Rows | Vector):
        is_all = index is ... or (isinstance(index, slice) and index == slice(None))
        place = target if is_all else item(target, index)
        if isinstance(value, int | Fraction) and not value:
            value = Vector()
        rows = place.rows if isinstance(place, Rows) else [place]
        news = value.rows if isinstance(value, Rows) else [value] * len(rows)
        if not all(isinstance(each, Vector) for each in news):
            raise Refused(why_not(target, ""))
        for row, new in zip(rows, [each.value for each in news], strict=True):
            row.value = new
    elif isinstance(target, np.ndarray):
        are_whole = any(map(is_whole, target.flat))
        target[as_index(index)] = mapped(functools.partial(_typed, int if are_whole else float), value)
    elif isinstance(target, list | dict):
        target[index if isinstance(index, str) else as_index(index)] = value  # type: ignore[index]
    else:
        raise Refused(why_not(target, "an array"))


def item(value: Any, index: Any) -> Any:
    if isinstance(value, Rows):
        first, *rest = index if isinstance(index, tuple) else [index]
        if isinstance(place := as_index(first), int) and not isinstance(place, bool) and rest in ([], [slice(None)]):
            return value.rows[place]
    if not (isinstance(value, np.ndarray | list | dict) or type(value) is tuple):
        raise Refused(why_not(value, "an array"))
    return value[index if isinstance(index, str) else as_index(index)]  # type: ignore[index]


def items(value: Any) -> list[Any]:
    if isinstance(value, Rows):
        return value.rows
    if not (isinstance(value, np.ndarray | list | range | dict) or type(value) is tuple):
        raise Refused(why_not(value, "something to loop over"))
    return list(value)


def _extreme(name: str, is_builtin: bool) -> Function:
    def extreme(run: Run, *values: Any) -> Any:
        if not is_builtin and len(values) > 1:
            raise Refused("the tracer does not know an extreme along an axis")
        among = values if len(values) > 1 else items(values[0]) if is_builtin else array_of(values[0]).flat
        return functools.reduce(getattr(run, name), among)

    return extreme


def _sum(run: Run, values: Any, axis: Any = None) -> Any:
    return run.sum(array_of(values), as_index(axis))


def _norm(run: Run, value: Any) -> Any:
    return settled(
        run.norm(value.value) if isinstance(value, Vector) else as_term(_sum(run, run.binary("**", value, 2))) ** 0.5
    )


def _clip(run: Run, value: Any, low: Any = None, high: Any = None, **named: Any) -> Any:
    low, high = named.pop("min", named.pop("a_min", low)), named.pop("max", named.pop("a_max", high))
    if named:
        raise Refused(f"the tracer does not know clip's {next(iter(named))}")
    value = value if low is None else mapped(run.greatest, value, low)
    return value if high is None else mapped(run.least, value, high)


def _any(run: Run, values: Any) -> bool:
    flat = list(array_of(values).flat)
    if all(isinstance(each, terms.Term) and run.signs.of(each) for each in flat):
        return run.truth(_sum(run, flat))
    return any(map(run.truth, flat))


def _softmax(run: Run, scores: Any) -> Any:
    return run.binary("/", weights := FUNCTIONS[np.exp](run, scores), _sum(run, weights))


def _whole(rounding: Callable[[Fraction], int]) -> Function:
    def whole(run: Run, value: Any) -> Any:
        if not isinstance(value, int | Fraction):
            raise Refused("it rounds a number that depends on the horizon, the round or the losses")
        return rounding(Fraction(value))

    return whole


def _add_scaled(run: Run, factor: Any, x: Any, out: Any) -> None:
    assign(out, ..., run.binary("+", out, run.binary("*", factor, x)))


def _absolute(run: Run, x: Any) -> Any:
    return mapped(lambda each: run.greatest(each, run.negative(each)), x)


def _outer(run: Run, a: Any, b: Any) -> Any:
    return run.binary("*", array_of(a).reshape(-1, 1), b if isinstance(b, Vector) else array_of(b).ravel())


def _dot(run: Run, a: Any, b: Any) -> Any:
    return run.binary("@", a, b)


FUNCTIONS: dict[Any, Function] = {
    **dict.fromkeys((np.sqrt, math.sqrt), _each(lambda x: x**0.5 if x is not terms.ZERO else x)),
    **dict.fromkeys((np.exp, math.exp), _each(terms.exp)),
    **dict.fromkeys((np.expm1, math.expm1), _each(lambda x: terms.exp(x) - 1)),
    **dict.fromkeys((np.log, math.log), _each(terms.log)),
    **dict.fromkeys((np.log1p, math.log1p), _each(lambda x: terms.log(1 + x))),
    **dict.fromkeys((np.log2, math.log2), _each(lambda x: terms.log(x) / terms.log(terms.term(2)))),
    **dict.fromkeys((np.power, pow), _binary("**")),
    **dict.fromkeys((np.abs, abs), _absolute),
    **dict.fromkeys((np.dot, np.matmul), _dot),
    **dict.fromkeys((float, np.float64), lambda run, x: x if isinstance(x, float) else exact_float(x)),
    **dict.fromkeys(
        (np.copy, copy.copy, copy.deepcopy),
        lambda run, x: _array(run, x) if isinstance(x, Vector | Rows | np.ndarray) else _refuse(x),
    ),
    np.add: _binary("+"), np.subtract: _binary("-"), np.multiply: _binary("*"), np.divide: _binary("/"),
    np.negative: lambda run, x: run.negative(x), np.square: lambda run, x: run.binary("**", x, 2),
    np.zeros: lambda run, shape, dtype=float: full(run, shape, 0, dtype),
    np.ones: lambda run, shape, dtype=float: full(run, shape, 1, dtype),
    np.full: full, np.zeros_like: _like(0), np.ones_like: _like(1), np.full_like: _like(None),
    np.array: _array, np.asarray: _as_array, np.outer: _outer, np.clip: _clip, np.linalg.norm: _norm,
    np.eye: lambda run, size: _array(run, np.eye(as_index(size), dtype=int).tolist(), float),
    np.arange: lambda run, *ends: array_of(range(*as_index(ends))),
    np.sum: _sum, np.mean: lambda run, x: run.binary("/", _sum(run, x), array_of(x).size),
    np.max: _extreme("greatest", False), np.min: _extreme("least", False),
    max: _extreme("greatest", True), min: _extreme("least", True),
    np.maximum: lambda run, a, b: mapped(run.greatest, a, b), np.minimum: lambda run, a, b: mapped(run.least, a, b),
    np.where: lambda run, test, a, b: mapped(run.where, test, a, b),
    np.argmax: lambda run, x: run.place_of_greatest(list(array_of(x).flat)),
    np.argmin: lambda run, x: run.place_of_greatest(list(run.negative(array_of(x)).flat)),
    np.any: _any, np.all: lambda run, x: all(map(run.truth, array_of(x).flat)),
    np.errstate: lambda run, **options: None,
    int: _whole(math.trunc), math.floor: _whole(math.floor), math.ceil: _whole(math.ceil),
    bool: lambda run, x: run.truth(x), len: lambda run,
    x: len(x) if isinstance(x, list | dict) or type(x) is tuple else shape_of(x)[0],
    range: lambda run, *ends: range(*as_index(ends)), list: lambda run, x=(): items(x), tuple: lambda run,
    x: tuple(items(x)),
    sum: lambda run, x: functools.reduce(functools.partial(run.binary, "+"), items(x), 0),
    zip: lambda run, *each, strict=False: list(zip(*map(items, each), strict=strict)),
    enumerate: lambda run, x: list(enumerate(items(x))),
}  # fmt: skip

# Functions that are slow to import, by their module and name. The product's own are what its compiled learners are made
# of.
NAMED: dict[str, Function] = {
    "scipy.special._logsumexp.softmax": _softmax,
    "scipy.special._logsumexp.logsumexp": lambda run, x: FUNCTIONS[np.log](run, _sum(run, FUNCTIONS[np.exp](run, x))),
    "arena.jit.kernels.add": _add_scaled,
    "arena.jit.kernels.dot": _dot,
    "arena.jit.kernels.height": lambda run, weights: shape_of(weights)[0],
    "arena.jit.kernels.row_dot": lambda run, weights, k, x: _dot(run, item(weights, k), x),
    "arena.jit.kernels.add_to_row": lambda run, weights, k, factor, x: _add_scaled(run, factor, x, item(weights, k)),
    "arena.base.arrays.aligned_zeros": lambda run, *shape: full(run, shape, 0, float),
    "learners._convex.first_points": lambda run, game: Rows([Vector()]),
    "learners._convex.domain_of": lambda run, game, project=True: game.attributes["the domain"][run.truth(project)],
}
_METHODS = {
    "sum": np.sum, "max": np.max, "min": np.min, "mean": np.mean, "argmax": np.argmax, "argmin": np.argmin,
    "dot": np.dot,
    "copy": np.copy, "clip": np.clip, "any": np.any, "all": np.all, "astype": np.array,
}  # fmt: skip


def exact_float(value: Any) -> Any:
    return settled(as_term(value))


def _refuse(value: Any) -> Any:
    raise Refused(why_not(value, "an array"))


def member(value: Any, name: str) -> Any:
    """An attribute or a method of an array, a vector or a number."""
    if name in _METHODS and not isinstance(value, list | tuple | dict | str):
        return Known(FUNCTIONS[_METHODS[name]], (value,))
    if isinstance(value, Vector | Rows | np.ndarray):
        if name == "fill":
            return Known(lambda run, fill: assign(value, ..., fill))
        if name == "shape" or (name == "size" and len(shape_of(value)) == 1):
            return shape_of(value) if name == "shape" else shape_of(value)[0]
    raise Refused(
        why_not(value, "")
        if isinstance(value, Unknown | Vector | Rows)
        else f"the tracer does not know .{name} of this value"
    )
