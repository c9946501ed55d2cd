"""Operators on single numbers that would answer otherwise than Python. These stop instead."""

from __future__ import annotations

import math
import operator
from typing import Any

from numba import types

OUTGROWN = "a whole number outgrew 64 bits; use a float"
WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
"""The operators for which LLVM can tell."""
COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)
_LEAST = -(2**63)


def _power(base: int, exponent: int) -> int:
    if not 0 <= exponent < 2**53 or abs(float(base) ** exponent) >= 2.0**63:
        raise OverflowError("a power of whole numbers is not a whole number of 64 bits; write its base as a float")
    return base**exponent  # type: ignore[no-any-return]


def _real_power(base: float, exponent: float) -> float:
    value = float(base) ** float(exponent)
    if not math.isfinite(value) and math.isfinite(base) and math.isfinite(exponent):
        raise ArithmeticError("a power is not a finite real number")
    return value  # type: ignore[no-any-return]


def _shifted_up(value: int, places: int) -> int:
    if not 0 <= places < 63 or abs(value) >> (63 - places):
        raise OverflowError(OUTGROWN)
    return value << places


def _shifted_down(value: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    return value >> min(places, 63)


def _quotient(value: int, divisor: int) -> int:
    if value == _LEAST:
        raise OverflowError(OUTGROWN)
    return value // divisor


def check_negation(value: int) -> None:
    if value == _LEAST:
        raise OverflowError(OUTGROWN)


def check_as_float(value: int) -> None:
    """Where Python would keep it whole, as in a comparison with a float."""
    if not -(2**53) <= value <= 2**53:
        raise OverflowError("a whole number of more than 53 bits stands among floats")


GUARDED: dict[tuple[Any, Any], Any] = {
    (operator.pow, types.int64): _power,
    (operator.pow, types.float64): _real_power,
    (operator.lshift, types.int64): _shifted_up,
    (operator.rshift, types.int64): _shifted_down,
    (operator.floordiv, types.int64): _quotient,
}
"""By the operator and the type of its result."""
