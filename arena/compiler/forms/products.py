"""Products of arrays, as loops. BLAS takes longer to enter than a small product takes, and wants floats."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np
from numba import types

from arena.compiler.forms.table import constant, form, is_array, is_number
from arena.compiler.sources import written
from arena.jit.internals import as_dtype
from arena.jit.intrinsics import LANES, dot_of_blocks

_MATMUL = {(1, 1): "j,j->", (2, 1): "ij,j->i", (1, 2): "j,jk->k", (2, 2): "ij,jk->ik", (3, 1): "hij,j->hi"}
_STACKS = {(1, 3): "j,hjk->hk", (3, 2): "hij,jk->hik", (2, 3): "ij,hjk->hik", (3, 3): "hij,hjk->hik"}


@functools.cache
def _contraction(subscripts: str, dtype: Any, before: str = "") -> Any:
    """The loops of an einsum. Its parameters are any `before`, and then the arrays."""
    given, arrow, result = subscripts.replace(" ", "").partition("->")
    terms, letters = given.split(","), list(dict.fromkeys(given.replace(",", "")))
    result = result if arrow else "".join(sorted(each for each in letters if given.count(each) == 1))
    sizes = {
        c: [f"a{n}.shape[{axis}]" for n, term in enumerate(terms) for axis, d in enumerate(term) if d == c]
        for c in letters
    }
    lines = [f"if not {' == '.join(each)}: raise ValueError" for each in sizes.values() if len(each) > 1]
    lines.append(f"out = zeros(({''.join(sizes[c][0] + ', ' for c in result)}), dtype)" if result else "out = dtype(0)")
    lines += [f"{'    ' * depth}for {c}_ in range({sizes[c][0]}):" for depth, c in enumerate(letters)]
    entries = [
        f"{name}[{', '.join(f'{c}_' for c in term)}]".removesuffix("[]")
        for name, term in (("out", result), *((f"a{n}", term) for n, term in enumerate(terms)))
    ]
    lines += [f"{'    ' * len(letters)}{entries[0]} += {' * '.join(entries[1:])}", "return out"]
    header = f"def contract({before}{', '.join(f'a{n}' for n in range(len(terms)))}):"
    return written("\n    ".join([header, *lines]), zeros=np.zeros, dtype=dtype)


def _dtype(*arrays: Any) -> Any:
    found = np.result_type(*(as_dtype(each.dtype) for each in arrays))
    return None if found.kind == "b" else found.type


@form(np.einsum)
def _einsum(subscripts: Any, *operands: Any) -> Any:
    text = constant(subscripts)
    if not (isinstance(text, str) and "." not in text and is_array(*operands) and _dtype(*operands)):
        return None
    fits = [len(term) for term in text.replace(" ", "").partition("->")[0].split(",")] == [
        each.ndim for each in operands
    ]
    return fits and _contraction(text, _dtype(*operands), "subscripts, ")


def _dot(a: Any, b: Any) -> float:
    if len(a) != len(b):
        raise ValueError
    blocks = len(a) // LANES
    total: float = dot_of_blocks(a, b, blocks) if blocks else 0.0
    for j in range(blocks * LANES, len(a)):
        total += a[j] * b[j]
    return total


def _scores(a: Any, b: Any) -> Any:
    out = np.empty(len(a))
    for i in range(len(a)):
        out[i] = _dot(a[i], b)
    return out


def _product(a: Any, b: Any, patterns: dict[tuple[int, int], str]) -> Any:
    if not (is_array(a, b) and (a.ndim, b.ndim) in patterns and _dtype(a, b)):
        return None
    if patterns[a.ndim, b.ndim] in ("j,j->", "ij,j->i") and all(
        (each.dtype, each.layout) == (types.float64, "C") for each in (a, b)
    ):
        return _dot if a.ndim == 1 else _scores
    return _contraction(patterns[a.ndim, b.ndim], _dtype(a, b))


@form(np.matmul)
def _matmul(a: Any, b: Any, /) -> Any:
    return _product(a, b, _MATMUL | _STACKS)


@form(np.dot, "dot")
def _numpy_dot(a: Any, b: Any, /) -> Any:
    return (lambda a, b: a * b) if is_number(a) or is_number(b) else _product(a, b, _MATMUL)


@form(np.inner, np.vdot)
def _inner(a: Any, b: Any, /) -> Any:
    return _product(a, b, {(1, 1): _MATMUL[1, 1]})


@form(np.outer)
def _outer(a: Any, b: Any, /) -> Any:
    return _product(a, b, {(1, 1): "i,j->ij"})
