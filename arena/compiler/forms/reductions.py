"""Sums, extremes, norms and the like, along any axis."""

from __future__ import annotations

from typing import Any

import numpy as np

from arena.compiler.forms.table import (
    IN_PYTHON,
    constant,
    form,
    is_array,
    is_none,
    is_number,
)
from arena.compiler.internals import tuple_setitem
from arena.jit.internals import as_dtype


def lanes(a: Any, axis: int) -> Any:
    """The array in three dimensions, of which the middle one is that axis."""
    if not -a.ndim <= axis < a.ndim:
        raise ValueError
    before, after = 1, 1
    for place in range(a.ndim):
        before *= a.shape[place] if place < axis % a.ndim else 1
        after *= a.shape[place] if place > axis % a.ndim else 1
    return np.ascontiguousarray(a).reshape((before, a.shape[axis], after))


def along(whole: Any, a: Any, axis: Any, keepdims: Any) -> Any:
    """A form that applies `whole`, a function from a vector to a number, along an axis or to all entries."""
    keeps, ones = constant(keepdims), (1,) * getattr(a, "ndim", 0)
    if not (is_array(a) and a.ndim and isinstance(keeps, bool) and (is_none(axis) or is_number(axis))):
        return None
    if is_none(axis) or a.ndim == 1:
        is_flat = a.ndim == 1

        def of_all(a: Any, axis: Any = None, keepdims: Any = False) -> Any:
            value = whole(a if is_flat else a.ravel())
            return np.full(ones, value) if keeps else value

        return of_all
    dtype = np.asarray(whole(np.ones(2, as_dtype(a.dtype)))).dtype.type

    def of_each(a: Any, axis: Any = None, keepdims: Any = False) -> Any:
        cut, shape = lanes(a, axis), ones if keeps else ones[1:]
        out = np.empty((cut.shape[0], cut.shape[2]), dtype)
        for i in range(cut.shape[0]):
            for j in range(cut.shape[2]):
                out[i, j] = whole(cut[i, :, j])
        for place in range(a.ndim):
            if place != axis % a.ndim:
                shape = tuple_setitem(shape, place - (not keeps and place > axis % a.ndim), a.shape[place])
        return out.reshape(shape)

    return of_each


def _sum(a: Any) -> Any:
    total = 0
    for i in range(len(a)):
        total += a[i]
    return total


def _argmax(a: Any) -> int:
    if not len(a):
        raise ValueError
    best = 0
    for i in range(1, len(a)):
        if a[i] > a[best] or (a[i] != a[i] and a[best] == a[best]):
            best = i
    return best


def _argmin(a: Any) -> int:
    if not len(a):
        raise ValueError
    best = 0
    for i in range(1, len(a)):
        if a[i] < a[best] or (a[i] != a[i] and a[best] == a[best]):
            best = i
    return best


def _mean(a: Any) -> Any:
    return _sum(a) / len(a)


def _any(a: Any) -> Any:
    return np.count_nonzero(a) > 0


def _all(a: Any) -> bool:
    return bool(np.count_nonzero(a) == len(a))


def _count(a: Any) -> int:
    count = 0
    for i in range(len(a)):
        count += a[i] != 0
    return count


def _prod(a: Any) -> Any:
    product = 1
    for i in range(len(a)):
        product *= a[i]
    return product


def _var(a: Any) -> Any:
    return _mean((a - _mean(a)) ** 2)


_WHOLE = {
    "sum": _sum, "mean": _mean, "argmax": _argmax, "argmin": _argmin, "any": _any, "all": _all, "prod": _prod,
    "count_nonzero": _count, "var": _var,
    "max": lambda a: a[_argmax(a)],
    "min": lambda a: a[_argmin(a)],
    "std": lambda a: np.sqrt(_var(a)),
}  # fmt: skip
for _name, _whole in _WHOLE.items():
    _targets = getattr(np, _name), _name, *([getattr(np, f"a{_name}")] if _name in ("max", "min") else [])
    form(*_targets)(lambda a, axis=None, *, keepdims=False, whole=_whole: along(whole, a, axis, keepdims))


def _spread(whole: Any, root: float) -> None:
    def corrected(a: Any, axis: Any = None, ddof: int = 0) -> Any:
        count = np.sum(np.ones(a.shape), axis)
        return (np.var(a, axis) * np.divide(count, np.maximum(count - ddof, 0))) ** root

    form(whole, whole.__name__)(lambda a, axis=None, *, ddof: is_array(a) and corrected)


_spread(np.var, 1.0)
_spread(np.std, 0.5)


@form(np.median)
def _median(a: Any) -> Any:
    """numba's own overlooks a NaN."""

    def median(a: Any) -> float:
        ranked = np.sort(np.asarray(a).ravel() * 1.0)
        assert len(ranked)
        middle = ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1]
        return np.nan if np.isnan(ranked[-1]) else float(_mean(middle))

    return median


form(np.percentile, np.quantile, np.nanpercentile, np.nanquantile)(lambda *_, **__: IN_PYTHON)  # numba's differ at ±inf


def _two_norm(a: Any) -> Any:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * a[i]
    return np.sqrt(total)


@form(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    is_of_vectors = is_array(x) and (x.ndim == 1 or not is_none(axis))
    if constant(ord) in (None, "fro") or (constant(ord) == 2 and is_of_vectors):
        reduce = along(_two_norm, x, axis, keepdims)
        keeps = constant(keepdims)
        return reduce and (lambda x, ord=None, axis=None, keepdims=False: reduce(x, axis, keeps))
    if constant(ord) == 1 and is_of_vectors:
        keeps = constant(keepdims)
        return lambda x, ord=None, axis=None, keepdims=False: np.sum(np.abs(x * 1.0), axis, keepdims=keeps)
    return None


@form(np.average)
def _average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    """numba's own takes no axis."""

    def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
        assert len(weights) == a.shape[axis]
        assert np.sum(weights) != 0
        return (weights @ a if axis % 2 == 0 else a @ weights) / np.sum(weights)

    if not is_number(axis):
        return None
    return average if is_array(a, weights) and (a.ndim, weights.ndim) == (2, 1) else IN_PYTHON


@form(np.cumsum, "cumsum")
def _cumsum(a: Any, axis: Any = None) -> Any:
    def cumsum(a: Any, axis: Any = None) -> Any:
        out = lanes(a + 0, axis)
        for j in range(1, out.shape[1]):
            out[:, j] += out[:, j - 1]
        return out.reshape(a.shape)

    return is_array(a) and is_number(axis) and cumsum
