"""Solving and factoring: scipy.linalg's common calls, and the uses of numpy.linalg that numba lacks."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import types
from scipy import linalg

from arena.compiler.forms.table import constant, form, is_array, is_none

_EPSILON = float(np.finfo(float).eps)


def _are_matrices(*kinds: Any) -> bool:
    return is_array(*kinds) and all((each.ndim, each.dtype) == (2, types.float64) for each in kinds)


@form(np.linalg.inv)
def _inverses(a: Any, /) -> Any:
    return is_array(a) and a.ndim == 3 and (lambda a: np.array([np.linalg.inv(each) for each in a]))


@form(np.linalg.solve)
def _solutions(a: Any, b: Any, /) -> Any:
    def solve(a: Any, b: Any) -> Any:
        assert len(a) == len(b)
        return np.array([np.linalg.solve(a[k], b[k]) for k in range(len(a))])

    return is_array(a, b) and a.ndim == b.ndim == 3 and solve


@form(np.linalg.lstsq)
def _least_squares(a: Any, b: Any, rcond: Any = None) -> Any:
    """numba's default cuts off fewer singular values than numpy's, and its rank is an int32."""

    def least_squares(a: Any, b: Any, rcond: Any = None) -> Any:
        x, residuals, rank, singular = np.linalg.lstsq(a, b, _EPSILON * max(a.shape))
        return x, residuals, int(rank), singular

    return is_none(rcond) and least_squares


for _name in "inv", "det":
    form(getattr(linalg, _name))(
        lambda a, /, *, numpys=getattr(np.linalg, _name): _are_matrices(a) and (lambda a: numpys(a))  # noqa: B008
    )


def _mirrored(a: Any, lower: bool) -> Any:
    """The symmetric matrix that has that triangle of this one."""
    return np.tril(a) + np.tril(a, -1).T if lower else np.triu(a) + np.triu(a, 1).T


@form(linalg.solve)
def _solve(a: Any, b: Any, *, assume_a: Any = None) -> Any:
    is_general = constant(assume_a) in (None, "gen", "general")

    def solve(a: Any, b: Any, assume_a: Any = None) -> Any:
        return np.linalg.solve(a if is_general else _mirrored(a, False), b)

    return _are_matrices(a) and (is_general or constant(assume_a) in ("pos", "sym")) and solve


@form(linalg.cholesky)
def _cholesky(a: Any, lower: Any = False) -> Any:
    def cholesky(a: Any, lower: Any = False) -> Any:
        factor = np.ascontiguousarray(np.linalg.cholesky(_mirrored(a, lower)))
        return factor if lower else factor.T.copy()

    return _are_matrices(a) and cholesky


@form(linalg.cho_factor)
def _cho_factor(a: Any, lower: Any = False) -> Any:
    def cho_factor(a: Any, lower: Any = False) -> Any:
        return linalg.cholesky(a, lower) + (np.triu(a, 1) if lower else np.tril(a, -1)), lower

    return _are_matrices(a) and cho_factor


def _substituted(a: Any, b: Any, lower: bool) -> Any:
    size, out = len(a), b * 1.0
    assert a.shape[1] == size == len(b)
    for step in range(size):
        i = step if lower else size - 1 - step
        assert a[i, i] != 0
        for j in range(0 if lower else i + 1, i if lower else size):
            out[i] -= a[i, j] * out[j]
        out[i] /= a[i, i]
    return out


@form(linalg.solve_triangular)
def _solve_triangular(a: Any, b: Any, *, lower: Any = False) -> Any:
    return _are_matrices(a) and is_array(b) and (lambda a, b, lower=False: _substituted(a, b, lower))


@form(linalg.cho_solve)
def _cho_solve(c_and_lower: Any, b: Any) -> Any:
    def cho_solve(c_and_lower: Any, b: Any) -> Any:
        factor = c_and_lower[0].copy() if c_and_lower[1] else c_and_lower[0].T.copy()
        return _substituted(factor.T, _substituted(factor, b, True), False)

    return is_array(b) and cho_solve
