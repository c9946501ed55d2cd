"""Telling a difference from round-off, by doing the same work with every operation rounded up, and then down.

What is exact comes out the same. What was made by cancellation or underflow comes out otherwise, however large it is.
"""

import contextlib
import ctypes
import ctypes.util
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

_Value = TypeVar("_Value")
_CODES = [0x400, 0x800, 0x400000, 0x800000, 0x100, 0x200]  # C's names for the two modes on x86, on Arm and on Windows


@functools.cache
def _c_library() -> Any:
    return ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


@contextlib.contextmanager
def _mode(code: int) -> Iterator[None]:
    usual = _c_library().fegetround()
    _c_library().fesetround(code)
    try:
        yield
    finally:
        _c_library().fesetround(usual)


@functools.cache
def _directed_codes() -> list[int]:
    """Those that are seen to round upwards and downwards on this machine."""
    codes, one, tiny = {}, float("1"), 2.0**-60
    for code in _CODES:
        with _mode(code):
            codes[one + tiny > one, -one - tiny < -one] = code
    return [codes[True, False], codes[False, True]]


def rounded_both_ways(work: Callable[[], _Value]) -> list[_Value]:
    values = []
    for code in _directed_codes():
        with _mode(code):
            values.append(work())
    return values
