"""The methods of ufuncs, and their `out=` and `where=`."""

from __future__ import annotations

from typing import Any

import numpy as np

from arena.compiler.forms.table import IN_PYTHON, form, is_array, is_number, is_sequence
from arena.jit.internals import as_dtype


def into(value: Any, out: Any, where: Any = True) -> Any:
    """What `out=` does with a function's value."""
    np.copyto(out, value, where=where)
    return out


@form(into)
def _into(value: Any, out: Any, where: Any = True) -> Any:
    is_whole = where is True

    def store(value: Any, out: Any, where: Any = True) -> Any:
        out[...] = value if is_whole else np.where(where, value, out)
        return out

    dtype = as_dtype(getattr(value, "dtype", value))
    return is_array(out) and np.can_cast(dtype, as_dtype(out.dtype), "same_kind") and store


@form(np.fmod, np.power, np.left_shift, np.right_shift, np.isclose, np.allclose)
def _of_whole_numbers(a: Any, b: Any, /) -> Any:
    """numba's answers differ when one is negative or large."""
    return "float" not in f"{a} {b}" and IN_PYTHON


def _are_vectors(*kinds: Any) -> bool:
    return all(is_array(each) and each.ndim == 1 for each in kinds)


def _methods(ufunc: Any, reduction: Any = None) -> None:
    def accumulate(array: Any) -> Any:
        out = array + 0
        for i in range(1, len(out)):
            out[i] = ufunc(out[i - 1], out[i])
        return out

    def outer(a: Any, b: Any) -> Any:
        return ufunc(a.reshape((len(a), 1)), b)

    def reduce(array: Any, axis: int = 0) -> Any:
        return reduction(np.asarray(array), axis)

    form(ufunc.outer)(lambda a, b, /: _are_vectors(a, b) and outer)
    if reduction:
        form(ufunc.accumulate)(lambda array: _are_vectors(array) and str(array.dtype) != "bool" and accumulate)
        form(ufunc.reduce)(lambda array, axis=0: (is_array(array) or is_sequence(array)) and reduce)


for _pair in (np.add, np.sum), (np.multiply, np.prod), (np.maximum, np.max), (np.minimum, np.min), (np.subtract,):
    _methods(*_pair)


@form(np.add.at)
def _add_at(a: Any, indices: Any, b: Any) -> Any:
    is_one = is_number(b)

    def add_at(a: Any, indices: Any, b: Any) -> None:
        for place in range(len(indices)):
            if not (-len(a) <= indices[place] < len(a) and (is_one or len(b) == len(indices))):
                raise IndexError
            a[indices[place]] += b if is_one else b[place]

    return _are_vectors(a, indices) and add_at
