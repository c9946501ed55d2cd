"""The draws of a Generator. Each takes the same bits from it as numpy does, and so gives the same numbers."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
from numba import types

from arena.compiler.forms.special import elementwise
from arena.compiler.forms.table import InPython, constant, form, is_array, is_none, is_number, is_sequence
from arena.compiler.internals import next_uint32
from arena.compiler.sources import written

# Those that numba has for numbers, with their parameters.
_REAL = {
    "random": "", "standard_normal": "", "standard_exponential": "", "standard_cauchy": "", "standard_gamma": "shape",
    "normal": "loc=0.0, scale=1.0", "uniform": "low=0.0, high=1.0", "exponential": "scale=1.0", "beta": "a, b",
    "gamma": "shape, scale=1.0", "laplace": "loc=0.0, scale=1.0", "logistic": "loc=0.0, scale=1.0", "pareto": "a",
    "lognormal": "mean=0.0, sigma=1.0", "chisquare": "df", "standard_t": "df", "weibull": "a",
}  # fmt: skip
_WHOLE = {"binomial": "n, p", "poisson": "lam=1.0", "geometric": "p"}
_POSITIVE, _NOT_NEGATIVE = ("a", "b", "df"), ("scale", "shape", "sigma", "lam", "n")
_numpys = {name: InPython(name) for name in ("integers", "choice", "dirichlet")}


def _register(name: str, parameters: str, dtype: Any, kernel: Any = None) -> None:
    header = ", ".join(filter(None, ("rng", parameters, "size=None")))
    names = [each.partition("=")[0] for each in f"rng, {parameters}".replace(" ", "").split(",") if each]
    signature = inspect.signature(written(f"def draw({header}): pass"))
    checks = [f"{each} > 0" for each in names if each in _POSITIVE] + ["0 <= p <= 1"] * ("p" in names)
    checks += [f"{each} >= 0" for each in names if each in _NOT_NEGATIVE]
    passed = [each if each == "n" else f"float({each})" for each in names[1:]]
    lines = [f"def draw({', '.join(names)}):", f"assert {' and '.join(checks) or True}"]
    kernel = kernel or written("\n    ".join([*lines, f"return rng.numbas_{name}({', '.join(passed)})"]))

    def draw(*arguments: Any, **keywords: Any) -> Any:
        if keywords.keys() - signature.parameters.keys() or len(arguments) > len(signature.parameters):
            return None
        (given := signature.bind(*arguments, **keywords)).apply_defaults()
        return elementwise(
            kernel, header, {each: given.arguments[each] for each in names}, dtype, given.arguments["size"]
        )

    form(f"Generator.{name}")(draw)


def _gumbel(rng: Any, loc: float, scale: float) -> Any:
    assert scale >= 0
    rest = 1.0
    while rest == 1.0:
        rest -= rng.random()
    return loc - scale * np.log(-np.log(rest))


for _name, _parameters in (_REAL | _WHOLE).items():
    _register(_name, _parameters, np.float64 if _name in _REAL else np.int64)
_register("gumbel", "loc=0.0, scale=1.0", np.float64, _gumbel)


def _below(rng: Any, count: int) -> int:
    """Lemire's method, which numpy uses up to 2^32."""
    if not 1 < count < 2**31:
        return 0 if count == 1 else int(_numpys["integers"](rng, count))
    product = int(next_uint32(rng.bit_generator)) * count
    while product % 2**32 < count and product % 2**32 < 2**32 % count:
        product = int(next_uint32(rng.bit_generator)) * count
    return product >> 32


def _between(rng: Any, low: int, high: int, endpoint: bool) -> int:
    return low + _below(rng, high - low + endpoint)


@form("Generator.integers")
def _integers(rng: Any, low: Any, high: Any = None, size: Any = None, *, endpoint: Any = False) -> Any:
    if not all(is_none(each) or isinstance(each, types.Integer) for each in (low, high)):
        return None
    header, given = "rng, low, high=None, size=None, endpoint=False", {"rng": rng, "low": low, "high": high}
    if is_none(high):
        given = {"rng": rng, "0": 0, "low": low}
    return elementwise(_between, header, given | {"endpoint": endpoint}, np.int64, size)


def _cumulative(p: Any, count: int) -> Any:
    sums, total = np.empty(count), 0.0
    assert len(p) == count
    for k in range(count):
        assert p[k] >= 0
        total += p[k]
        sums[k] = total
    assert abs(total - 1) <= 2.0**-26
    sums /= total
    return sums


def _inverse(rng: Any, sums: Any) -> int:
    coin, low, high = rng.random(), 0, len(sums)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if sums[middle] <= coin else (low, middle)
    return low


def _distinct(rng: Any, count: int, size: int) -> Any:
    """Floyd's method and a shuffle, which numpy uses on all but large sets."""
    if count > 10_000 or not 0 <= size <= min(count, 64):
        return _numpys["choice"](rng, count, size, False).copy()
    out = np.empty(size, np.int64)
    for place in range(size):
        drawn = _below(rng, count - size + place + 1)
        out[place] = count - size + place if drawn in out[:place] else drawn
    for place in range(size - 1, 0, -1):
        other = _below(rng, place + 1)
        out[place], out[other] = out[other], out[place]
    return out


@form("Generator.choice")
def _choice(rng: Any, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
    is_count, is_one, is_even, repeats = is_number(a), is_none(size), is_none(p), constant(replace)

    def choice(rng: Any, a: Any, size: Any = None, replace: Any = True, p: Any = None) -> Any:
        count = a if is_count else len(a)
        sums = None if is_even else _cumulative(p, count)
        drawn: Any
        if is_one:
            drawn = _below(rng, count) if is_even else _inverse(rng, sums)
        elif not repeats:
            drawn = _distinct(rng, count, size)
        else:
            drawn = np.array([_below(rng, count) if is_even else _inverse(rng, sums) for _ in range(size)])
        return drawn if is_count else np.asarray(a)[drawn]

    is_known = repeats is True or (repeats is False and is_even and not is_one)
    return is_known and (is_one or is_number(size)) and (is_count or is_array(a) or is_sequence(a)) and choice


@form("Generator.choice")
def _weighted_and_distinct(rng: Any, a: Any, size: Any, replace: Any, p: Any) -> Any:
    """numpy draws them, given arguments whose values are not part of their types."""
    is_count = is_number(a)

    def choice(rng: Any, a: Any, size: Any, replace: Any, p: Any) -> Any:
        drawn = _numpys["choice"](rng, a if is_count else len(a), size, False, p).copy()
        return drawn if is_count else np.asarray(a)[drawn]

    return constant(replace) is False and is_number(size) and is_array(p) and choice


@form("Generator.multinomial")
def _multinomial(rng: Any, n: Any, pvals: Any) -> Any:
    def multinomial(rng: Any, n: int, pvals: Any) -> Any:
        counts, left = np.zeros(len(pvals), np.int64), 1.0
        assert np.all(pvals >= 0)
        assert np.sum(pvals[:-1]) <= 1 + 1e-12
        for k in range(len(pvals) - 1):
            counts[k] = rng.numbas_binomial(n, pvals[k] / left)
            n, left = n - counts[k], left - pvals[k]
            if n <= 0:
                break
        counts[-1] += n
        return counts

    return is_number(n) and is_array(pvals) and pvals.ndim == 1 and multinomial


@form("Generator.shuffle")
def _shuffle(rng: Any, x: Any) -> Any:
    def shuffle(rng: Any, x: Any) -> None:
        for place, each in enumerate([x[other] for other in rng.permutation(len(x))]):
            x[place] = each

    return isinstance(x, types.List) and shuffle


@form("Generator.dirichlet")
def _dirichlet(rng: Any, alpha: Any) -> Any:
    def dirichlet(rng: Any, alpha: Any) -> Any:
        if np.max(alpha) < 0.1:
            return _numpys["dirichlet"](rng, alpha).copy()
        drawn = rng.standard_gamma(alpha)
        return drawn * (1 / np.sum(drawn))

    return is_array(alpha) and dirichlet


@form("Generator.multivariate_normal")
def _multivariate_normal(rng: Any, mean: Any, cov: Any) -> Any:
    def multivariate_normal(rng: Any, mean: Any, cov: Any) -> Any:
        noise = rng.standard_normal(len(mean))
        directions, variances, _ = np.linalg.svd(cov.astype(np.float64))
        return mean + (directions * np.sqrt(variances)) @ noise

    return is_array(mean, cov) and multivariate_normal


@form("Generator.multivariate_normal")
def _by_cholesky(rng: Any, mean: Any, cov: Any, *, method: Any) -> Any:
    def multivariate_normal(rng: Any, mean: Any, cov: Any, method: str) -> Any:
        return mean + np.linalg.cholesky(cov.astype(np.float64)) @ rng.standard_normal(len(mean))

    return is_array(mean, cov) and constant(method) == "cholesky" and multivariate_normal
