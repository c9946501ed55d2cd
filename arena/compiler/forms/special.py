"""The common functions of scipy.special, and the loop that applies a function of numbers to arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numba import types
from scipy import special, stats

from arena.compiler.forms.python import unchecked
from arena.compiler.forms.reductions import along
from arena.compiler.forms.table import form, is_array, is_none, is_number, is_sequence, operand
from arena.compiler.sources import written


def elementwise(kernel: Any, header: str, given: Mapping[str, Any], dtype: Any = np.float64, size: Any = None) -> Any:
    """A function with that `header` that calls `kernel` on the `given` parameters, which broadcast, in C's order.

    A parameter that is a generator is passed whole. If `size` is a type, the parameter of that name gives the shape.
    """
    arrays = [name for name, kind in given.items() if is_array(kind) or is_sequence(kind)]
    if not all(
        name in arrays or is_number(kind) or isinstance(kind, types.NumPyRandomGeneratorType)
        for name, kind in given.items()
    ):
        return None
    call = f"kernel({', '.join(f'{name}_[i]' if name in arrays else name for name in given)})"
    lines = [f"return {call}"]
    if arrays or not is_none(size):
        shape = f"({' + '.join(f'operand({name})' for name in arrays)}).shape" if is_none(size) else "size"
        lines = [f"out = np.empty({shape}, dtype)"]
        lines += [f"{name}_ = spread(operand({name}), out.shape)" for name in arrays]
        lines += ["flat = out.ravel()", f"for i in range(out.size): flat[i] = {call}", "return out"]
    names = {"kernel": kernel, "np": np, "dtype": dtype, "operand": operand, "spread": _spread}
    return written("\n    ".join([f"def each({header}):", *lines]), **names)


def _spread(a: Any, shape: Any) -> Any:
    """Its entries, broadcast to that shape, in one dimension."""
    if a.shape == shape:
        return a.ravel()
    out = np.empty(shape, a.dtype)
    out[...] = a
    return out.ravel()


def _xlogy(x: float, y: float) -> float:
    return 0.0 if x == 0 and y == y else float(x * np.log(y))


def _rel_entr(x: float, y: float) -> float:
    if x > 0 and y > 0:
        return float(x * (np.log1p((x - y) / y) if 0.5 < x / y < 2 else np.log(x / y)))
    return math.nan if x != x or y != y else 0.0 if x == 0 and y >= 0 else math.inf


def _logit(x: float) -> float:
    return float(np.log(np.divide(x, 1 - x)))


def _log_expit(x: float) -> float:
    return float(min(x, 0) - np.log1p(np.exp(-abs(x))))


def _ndtr(x: float) -> float:
    return math.erfc(-x / math.sqrt(2)) / 2


def _density(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(2 * math.pi)


def _ndtri(p: float) -> float:
    """Newton's method on the logarithm of the lower tail. That is concave, so it converges from the left."""
    if not 0 < p < 1 or p == 0.5:
        return -math.inf if p == 0 else math.inf if p == 1 else 0.0 if p == 0.5 else math.nan
    tail = min(p, 1 - p)
    x = -math.sqrt(-2 * math.log(2 * tail))
    for _ in range(50):
        step = math.log(_ndtr(x) / tail) * _ndtr(x) / _density(x)
        x -= step
        if abs(step) < 1e-10:
            break
    return x if p < 0.5 else -x


_log_gamma = unchecked(math.lgamma)
_OF_ONE = {
    special.expit: lambda x: 1 / (1 + np.exp(-x)),
    special.logit: _logit,
    special.log_expit: _log_expit,
    special.gammaln: lambda x: _log_gamma(float(x)),
    special.erf: lambda x: math.erf(x),
    special.erfc: lambda x: math.erfc(x),
    special.ndtr: _ndtr,
    special.ndtri: _ndtri,
    special.entr: lambda x: -math.inf if x < 0 else -_xlogy(x, x),
}
_OF_TWO = {
    special.xlogy: _xlogy,
    special.rel_entr: _rel_entr,
    special.kl_div: lambda x, y: _rel_entr(x, y) - x + y,
}
for _function, _kernel in _OF_ONE.items():
    form(_function)(lambda x, /, *, kernel=_kernel: elementwise(kernel, "x", {"x": x}))
for _function, _pair in _OF_TWO.items():
    form(_function)(lambda x, y, /, *, kernel=_pair: elementwise(kernel, "x, y", {"x": x, "y": y}))


_OF_NORMALS = {
    stats.norm.cdf: lambda x, loc, scale: _ndtr((x - loc) / scale),
    stats.norm.sf: lambda x, loc, scale: _ndtr((loc - x) / scale),
    stats.norm.pdf: lambda x, loc, scale: _density((x - loc) / scale) / scale,
    stats.norm.ppf: lambda x, loc, scale: loc + scale * _ndtri(x),
}


def _of_normal(function: Any, kernel: Any) -> None:
    def checked(x: float, loc: float, scale: float) -> Any:
        return kernel(x, loc, scale) if scale > 0 else math.nan

    @form(function)
    def resolve(x: Any, /, loc: Any = 0, scale: Any = 1) -> Any:
        return elementwise(checked, "x, loc=0, scale=1", {"x": x, "loc": loc, "scale": scale})


for _function, _triple in _OF_NORMALS.items():
    _of_normal(_function, _triple)


def _log_sum_exp(a: Any) -> float:
    top, total = np.max(a), 0.0
    if not np.isfinite(top):
        return float(top)
    for i in range(len(a)):
        total += np.exp(a[i] - top)
    return float(top + np.log(total))


@form(special.logsumexp)
def _logsumexp(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return along(_log_sum_exp, a, axis, keepdims)


@form(special.logsumexp)
def _weighted_logsumexp(a: Any, axis: Any = None, *, b: Any) -> Any:
    def logsumexp(a: Any, axis: Any = None, b: Any = None) -> Any:
        assert np.all(np.asarray(b) >= 0)
        return special.logsumexp(a + np.log(b), axis)

    return is_array(a) and logsumexp


@form(stats.entropy)
def _entropy(pk: Any, qk: Any = None) -> Any:
    is_relative = not is_none(qk)

    def entropy(pk: Any, qk: Any = None) -> Any:
        p = pk / np.sum(pk)
        return np.sum(special.rel_entr(p, qk / np.sum(qk)) if is_relative else special.entr(p))

    return all(is_array(each) and each.ndim == 1 for each in (pk, qk)[: 1 + is_relative]) and entropy


@form(np.logaddexp.reduce)
def _logaddexp_of_all(array: Any) -> Any:
    return is_array(array) and array.ndim == 1 and _log_sum_exp


@form(special.softmax)
def _softmax(x: Any, axis: Any = None) -> Any:
    keeps = not is_none(axis) and getattr(x, "ndim", 1) > 1

    def softmax(x: Any, axis: Any = None) -> Any:
        weights = np.exp(x - np.max(x, axis, keepdims=keeps))
        weights /= np.sum(weights, axis, keepdims=keeps)
        return weights

    return is_array(x) and softmax


@form(special.log_softmax)
def _log_softmax(x: Any, axis: Any = None) -> Any:
    def log_softmax(x: Any, axis: Any = None) -> Any:
        shifted = x - np.max(x, axis, keepdims=True)
        return shifted - np.log(np.sum(np.exp(shifted), axis, keepdims=True))

    return is_array(x) and log_softmax
