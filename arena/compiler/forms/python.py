"""Python's own functions. Where Python would raise, so do these."""

from __future__ import annotations

import copy
import functools
import itertools
import math
import operator
import statistics
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from arena.compiler.forms.table import SAME, constant, form, is_array, is_none, is_number
from arena.compiler.sources import written


def unchecked(function: Any) -> Any:
    """numba's own version of a function of `math`. It gives NaN or infinity where Python raises."""
    signature = types.float64(types.float64)

    def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        return context.get_function(function, signature)(builder, values)

    return intrinsic(lambda _context, x: (signature, generate))


def _checked(function: Any) -> None:
    numbas = unchecked(function)

    def checked(x: float) -> Any:
        value = numbas(float(x))
        assert np.isfinite(value) or np.isnan(x) or (x == np.inf and value == np.inf)
        return value

    form(function)(lambda x, /: is_number(x) and checked)


for _name in "log log2 log10 log1p sqrt exp expm1 sin cos tan sinh cosh asin acos acosh atanh gamma lgamma".split():  # noqa: SIM905
    _checked(getattr(math, _name))


def _as_operator(function: Any, text: str) -> None:
    """An operator is checked for overflow and the like, and numba's own function is not."""
    operate = written(f"def operate({'a, b' if 'b' in text else 'a'}): return {text}")
    form(function)(lambda *numbers: all(map(is_number, numbers)) and len(numbers) == 1 + ("b" in text) and operate)


_SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "floordiv": "//", "pow": "**", "lshift": "<<", "rshift": ">>"}
for _name, _symbol in _SYMBOLS.items():
    for _prefix in "", "i":
        _as_operator(getattr(operator, _prefix + _name), f"a {_symbol} b")
_as_operator(operator.neg, "-a")
_as_operator(pow, "a ** b")
_as_operator(math.pow, "float(a) ** b")
_as_operator(divmod, "a // b, a % b")


@form(math.log)
def _log_to_base(x: Any, base: Any, /) -> Any:
    return lambda x, base: math.log(x) / math.log(base)


def _rounding(function: Any, numpys: Any) -> None:
    is_exact = function in (int, round)

    def rounded(x: float) -> Any:
        assert abs(x) < 2.0**63
        return np.int64(numpys(x))

    def whole(x: int) -> Any:
        assert is_exact or abs(x) <= 2**53  # math takes one of numpy's for a float
        return np.int64(x)

    form(function)(lambda x, /: rounded if isinstance(x, types.Float) else isinstance(x, types.Integer) and whole)


for _function, _numpys in (
    (int, np.trunc),
    (math.trunc, np.trunc),
    (round, np.rint),
    (math.floor, np.floor),
    (math.ceil, np.ceil),
):
    _rounding(_function, _numpys)


@form(round)
def _round_to_digits(number: Any, ndigits: Any) -> Any:
    """Python rounds the exact value, and numpy a product. They differ only if that product lies midway."""

    def to_digits(number: float, ndigits: int) -> Any:
        scaled = number * 10.0**ndigits
        assert 0 <= ndigits <= 22
        assert abs(scaled) < 2.0**52
        assert scaled % 1 != 0.5
        return np.rint(scaled) / 10.0**ndigits

    def whole(number: int, ndigits: int) -> int:
        assert ndigits >= 0
        return number

    return to_digits if isinstance(number, types.Float) else whole


@form(math.isclose)
def _isclose(a: Any, b: Any, /, *, rel_tol: Any = 0, abs_tol: Any = 0) -> Any:
    def isclose(a: float, b: float, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> Any:
        return a == b or (np.isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))

    return isclose


def _statistic(function: Any, numpys: Any) -> None:
    def of(data: Any) -> Any:
        values = np.array([float(each) for each in data])
        assert len(values)
        assert not np.isnan(values).any()
        return numpys(values)

    form(function)(lambda data, /: of)


for _pair in (statistics.mean, np.mean), (statistics.fmean, np.mean), (statistics.median, np.median):
    _statistic(*_pair)


@form(math.isqrt)
def _isqrt(n: Any, /) -> Any:
    def isqrt(n: int) -> int:
        assert 0 <= n < 2**52
        return int(math.sqrt(n))

    return isinstance(n, types.Integer) and isqrt


@form("bit_length")
def _bit_length(number: Any) -> Any:
    def bit_length(number: int) -> int:
        assert number > -(2**62)
        length = 0
        while length < 63 and abs(number) >> length:
            length += 1
        return length

    return isinstance(number, types.Integer) and bit_length


@form(any)
def _any(iterable: Any, /) -> Any:
    return lambda iterable: len([0 for each in iterable if each]) > 0


@form(all)
def _all(iterable: Any, /) -> Any:
    return lambda iterable: not len([0 for each in iterable if not each])


@form(sum)
def _sum_of_arrays(iterable: Any, /) -> Any:
    holds_arrays = (isinstance(iterable, types.List) and is_array(iterable.dtype)) or getattr(iterable, "ndim", 0) > 1
    return holds_arrays and (lambda iterable: np.sum(np.asarray(iterable), axis=0))


@form(sum)
def _sum(iterable: Any, /, start: Any = 0) -> Any:
    def total(iterable: Any, start: Any = 0) -> Any:
        for each in _listed(iterable):
            start = start + each
        return start

    return total


def _listed(iterable: Any) -> Any:
    """Something to loop over. numba cannot loop over a tuple of several types."""


@form(_listed)
def _listed_form(iterable: Any) -> Any:
    if not isinstance(iterable, types.Tuple):
        return SAME
    return written(f"def listed(parts): return [{', '.join(f'parts[{place}]' for place in range(len(iterable)))}]")


def _extreme(function: Any, sign: int) -> None:
    """As in Python, the first stays until another beats it. So a NaN wins if it comes first, and only then."""

    def of_two(first: Any, second: Any) -> Any:
        return second if (second > first if sign > 0 else second < first) else first

    def best(iterable: Any, key: Any) -> Any:
        entries = [each for each in _listed(iterable)]  # noqa: C416
        assert len(entries)
        found, value = entries[0], key(entries[0])
        for each in entries[1:]:
            other = key(each)
            if other > value if sign > 0 else other < value:
                found, value = each, other
        return found

    def or_default(iterable: Any, default: Any) -> Any:
        return function(iterable) if len(iterable) else default

    form(function)(lambda first, second, /: of_two)
    form(function)(lambda a, b, c, /, *more: lambda *values: function(values))
    form(function)(lambda iterable, /: lambda iterable: best(iterable, lambda each: each))
    form(function)(lambda iterable, /, *, key: best)
    form(function)(lambda iterable, /, *, default: or_default)


_extreme(max, 1)
_extreme(min, -1)


@form(sorted)
def _sorted(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    has_key = not is_none(key)

    def merge_sort(iterable: Any, key: Any = None, reverse: bool = False) -> Any:
        entries = [each for each in _listed(iterable)]  # noqa: C416
        keys = [key(each) for each in entries] if has_key else entries
        for each in keys:
            assert each == each  # with a NaN, the order depends on the algorithm
        order, width, size = list(range(len(keys))), 1, len(keys)
        while width < size:
            runs = order.copy()
            for start in range(0, size, 2 * width):
                left, middle, end = start, min(start + width, size), min(start + 2 * width, size)
                right = middle
                for place in range(start, end):
                    takes_right = left == middle
                    if left < middle and right < end:
                        one, other = keys[runs[left]], keys[runs[right]]
                        takes_right = one < other if reverse else other < one
                    order[place] = runs[right if takes_right else left]
                    left, right = left + (not takes_right), right + takes_right
            width *= 2
        return [entries[place] for place in order]

    return merge_sort


@form("sort")
def _sort(entries: Any, *, key: Any = None, reverse: Any = False) -> Any:
    def sort(entries: Any, key: Any = None, reverse: bool = False) -> None:
        for place, each in enumerate(sorted(entries, key=key, reverse=reverse)):
            entries[place] = each

    return isinstance(entries, types.List) and sort


@form(itertools.accumulate)
def _accumulate(iterable: Any, /) -> Any:
    return lambda iterable: np.cumsum(np.asarray(iterable)).tolist()


@form(functools.reduce)
def _reduce(function: Any, iterable: Any, /) -> Any:
    def reduce(function: Any, iterable: Any) -> Any:
        assert len(iterable)
        total = iterable[0]
        for each in iterable[1:]:
            total = function(total, each)
        return total

    return reduce


@form(itertools.product)
def _pairs(first: Any, second: Any, /) -> Any:
    return lambda first, second: [(one, other) for one in first for other in second]


@form(itertools.combinations)
def _combinations(iterable: Any, r: Any) -> Any:
    def pairs(iterable: Any, r: int) -> Any:
        entries = list(iterable)
        return [(one, other) for place, one in enumerate(entries) for other in entries[place + 1 :]]

    return constant(r) == 2 and pairs


@form("_replace")
def _replace(fields: Any, /, **changes: Any) -> Any:
    values = ", ".join(name if name in changes else f"fields_.{name}" for name in fields.fields)
    return written(f"def replace(fields_, {', '.join(changes)}): return cls({values})", cls=fields.instance_class)


@form(reversed)
def _reversed(sequence: Any, /) -> Any:
    return lambda sequence: [each for each in sequence][::-1]  # noqa: C416


@form(map)
def _map(function: Any, iterable: Any, /) -> Any:
    return lambda function, iterable: [function(each) for each in iterable]


@form(next)
def _first(entries: Any, default: Any = SAME, /) -> Any:
    """A generator expression is compiled as a list."""

    def first(entries: Any) -> Any:
        assert len(entries)
        return entries[0]

    if isinstance(entries, types.List):
        return first if default is SAME else lambda entries, default: entries[0] if len(entries) else default
    return None


@form(abs)
def _abs(x: Any, /) -> Any:
    return (lambda x: -x if x < 0 else x) if isinstance(x, types.Integer) else is_array(x) and (lambda x: np.abs(x))


@form(float)
def _float(x: Any, /) -> Any:
    return isinstance(x, types.Boolean) and (lambda x: 1.0 if x else 0.0)


@form(copy.copy, copy.deepcopy)
def _copy(x: Any, /) -> Any:
    is_flat = is_array(x) or (isinstance(x, types.List) and is_number(x.dtype))
    return SAME if is_number(x) else is_flat and (lambda x: x.copy())
