"""From a solver's answer to fractions that satisfy its matrix inequalities exactly."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

Block = tuple[Any, Any]
"""The matrix `start` + Σ y_i·`parts`[i], which must be positive semidefinite."""
_DENOMINATORS = 2, 4, 8, 20, 100, 1000, 10**5, 10**8


def squares_of(matrix: Any) -> list[tuple[Fraction, Any]] | None:
    """Weights w > 0 and rows r with Σ w·rrᵀ equal to it; or None, if it is not positive semidefinite."""
    found = []
    for place in range(len(matrix)):
        pivot, row = matrix[place, place], matrix[place]
        if pivot < 0 or (pivot == 0 and row.any()):
            return None
        if pivot:
            found.append((pivot, row / pivot))
            matrix = matrix - np.outer(row, row) / pivot
    return found


def _eliminated(rows: Any, width: int, is_exact: bool) -> Iterator[tuple[int, Any]]:
    """The rows of the reduced echelon form, each after its pivot, which is among the first `width` columns."""
    rows, pivots = rows.copy(), {}
    for place in range(len(rows)):
        sizes = np.abs(rows[place, :width])
        if sizes.any():
            pivots[place] = pivot = int(np.flatnonzero(sizes)[-1] if is_exact else sizes.argmax())
            rows[place] = rows[place] / rows[place, pivot]
            for other in np.flatnonzero(rows[:, pivot]):
                rows[other] = rows[other] - (other != place) * rows[other, pivot] * rows[place]
    return ((pivot, rows[place]) for place, pivot in pivots.items())


def _face(blocks: Sequence[Block], signed: Sequence[int], near: Any, tolerance: float) -> Any:
    """The equations of the face that it lies on.

    A round with no gradient is tight, so no solution is strictly inside.
    """
    equations = [
        np.eye(1, len(near) + 1, each, dtype=int)[0] * Fraction(1) for each in signed if near[each] < tolerance
    ]
    for start, parts in blocks:
        spectrum, basis = np.linalg.eigh(start.astype(float) + np.tensordot(near, parts.astype(float), 1))
        for _, null in _eliminated(basis[:, spectrum < tolerance].T, len(start), False):
            null = np.array([Fraction(each).limit_denominator(200) for each in null.round(4)])
            equations += list(np.vstack([parts @ null, start @ null]).T)
    return np.array(equations).reshape(-1, len(near) + 1)


def _candidates(blocks: Sequence[Block], signed: Sequence[int], points: Sequence[Any]) -> Iterator[Any]:
    for near, tolerance in [(each, -1.0) for each in points] + [
        (points[-1], each) for each in (1e-7, 1e-6, 1e-5, 1e-8)
    ]:
        solved = list(_eliminated(_face(blocks, signed, near, tolerance), len(near), True))
        for most in _DENOMINATORS:
            values = np.array([*(Fraction(each).limit_denominator(most) for each in near), Fraction(1)])
            for pivot, row in solved:
                values[pivot] -= row @ values
            yield values[:-1]


def exact_solution(
    blocks: Sequence[Block], signed: Sequence[int], points: Sequence[Any], is_cheap: Callable[[Any], bool]
) -> list[Fraction] | None:
    """Near one of the `points`, with the smallest denominators that will do. The `signed` entries are at least 0."""
    for values in _candidates(blocks, signed, points):
        is_allowed = min(values[signed]) >= 0 and is_cheap(values.astype(float))
        if is_allowed and all(
            squares_of(start + np.tensordot(values, parts, 1)) is not None for start, parts in blocks
        ):
            return list(values)
    return None
