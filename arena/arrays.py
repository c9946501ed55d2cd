"""Names for array types, and conversions that refuse what they cannot convert."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena.errors import ArenaError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """The same memory, through which nothing can be written."""
    view = array.view()
    view.setflags(write=False)
    return view


def as_floats(value: object, what: str, shape: tuple[int, ...] | None = None) -> Floats:
    """`value` as a C-ordered float64 array. It is copied only if it has to be."""
    try:
        array = np.asarray(value)
        if value is None or array.dtype.kind not in "biufO":
            raise TypeError
        floats = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError):
        raise ArenaError(f"{what} must be an array of real numbers, not {value!r:.80}.") from None
    if shape is not None and floats.shape != shape:
        raise ArenaError(f"{what} must have shape {shape}, not {floats.shape}.")
    return floats


def as_finite(value: object, what: str, shape: tuple[int, ...] | None = None) -> Floats:
    """As `as_floats`, and free of NaN and infinity."""
    floats = as_floats(value, what, shape)
    finite = np.isfinite(floats)
    if not finite.all():
        index = np.argwhere(~finite)[0].tolist()
        raise ArenaError(f"{what} must be finite, but entry {index} is {floats[tuple(index)]}.")
    return floats
