"""Clipping, sorting, masking and reshaping an array."""

from __future__ import annotations

import operator
from typing import Any

import numpy as np
from numba import types

from arena.compiler.forms.table import (
    IN_PYTHON,
    InPython,
    constant,
    form,
    is_array,
    is_none,
    is_number,
)


@form(np.clip, "clip")
def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    has_low, has_high = not is_none(a_min), not is_none(a_max)

    def clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
        if has_low and has_high:
            return np.minimum(np.maximum(a, a_min), a_max)
        return np.maximum(a, a_min) if has_low else np.minimum(a, a_max)

    return (has_low or has_high) and clip


@form(np.clip, "clip")
def _clip_by_name(a: Any, *, min: Any = None, max: Any = None) -> Any:
    return lambda a, min=None, max=None: np.clip(a, min, max)


@form(np.unique)
def _unique(ar: Any, *, return_counts: Any) -> Any:
    def counted(ar: Any, return_counts: Any) -> Any:
        assert not np.isnan(ar).any()
        values = np.unique(ar)
        return values, np.bincount(np.searchsorted(values, ar.ravel()))

    return is_array(ar) and constant(return_counts) is True and counted


_numpys_argsort = InPython(np.argsort)


def _order(a: Any) -> Any:
    order = np.arange(len(a))
    for i in range(1, len(a)):
        while i and a[order[i - 1]] > a[order[i]]:
            order[i - 1], order[i] = order[i], order[i - 1]
            i -= 1
    return order


@form(np.argsort, "argsort")
def _argsort(a: Any, *, kind: Any = None) -> Any:
    """numpy's order of equal entries depends on the processor, so numpy is asked if there are any."""
    is_stable = constant(kind) in ("stable", "mergesort")

    def argsort(a: Any, kind: Any = None) -> Any:
        if len(a) <= 64:
            order, is_plain = _order(a), True
            for i in range(1, len(a)):
                is_plain &= a[order[i - 1]] < a[order[i]] or (is_stable and a[order[i - 1]] == a[order[i]])
            if is_plain:
                return order
        return _numpys_argsort(a, kind="stable" if is_stable else None).copy()

    return is_array(a) and a.ndim == 1 and (is_stable or is_none(kind)) and argsort


form(np.argpartition, np.partition, "argpartition", "partition")(lambda *_, **__: IN_PYTHON)  # numba's order differs
form(np.block)(lambda *_, **__: IN_PYTHON)  # its lists are no arrays


@form(operator.getitem)
def _masked(a: Any, mask: Any, /) -> Any:
    def masked(a: Any, mask: Any) -> Any:
        assert mask.shape == a.shape
        return a.ravel()[mask.ravel()]

    is_mask = is_array(a, mask) and mask.dtype == types.boolean
    return is_mask and (masked if a.ndim == mask.ndim > 1 else lambda a, mask: a[mask])


@form("reshape")
def _reshape(a: Any, *shape: Any) -> Any:
    return is_array(a) and a.layout != "C" and (lambda a, *shape: np.ascontiguousarray(a).reshape(*shape))


@form("fill")
def _fill(a: Any, value: Any) -> Any:
    """An assignment checks that the array can hold the value."""

    def fill(a: Any, value: Any) -> None:
        a[...] = value

    return is_array(a) and is_number(value) and fill


@form("round")
def _round(a: Any, decimals: Any = 0) -> Any:
    return is_array(a) and (lambda a, decimals=0: np.round(a, decimals))


@form("diagonal", np.diagonal)
def _diagonal(a: Any) -> Any:
    return is_array(a) and a.ndim == 2 and (lambda a: np.diag(a))


@form(np.unravel_index)
def _unravel_index(indices: Any, shape: Any) -> Any:
    def unravel_index(indices: int, shape: Any) -> Any:
        assert 0 <= indices < shape[0] * shape[1]
        return divmod(indices, shape[1])

    return is_number(indices) and isinstance(shape, types.BaseTuple) and len(shape) == 2 and unravel_index


@form(np.fromiter)
def _fromiter(iter: Any, dtype: Any) -> Any:
    return lambda iter, dtype: np.array([each for each in iter]).astype(dtype)  # noqa: C416


@form("tolist")
def _tolist(a: Any) -> Any:
    return is_array(a) and a.ndim == 1 and (lambda a: [each for each in a])  # noqa: C416
