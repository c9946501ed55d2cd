"""A class's parameters are its constructor's keyword arguments. This reads and checks them."""

from __future__ import annotations

import contextlib
import functools
import inspect
import math
import numbers
import sys
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from arena.base.errors import ArenaError, unknown


@dataclass(frozen=True)
class Range:
    """The values that a number may take: `gamma: Annotated[float, Range(0, 0.5, open_low=True)]`.

    Both ends are allowed unless they are marked open. Infinity and NaN never are.
    """

    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False

    def __contains__(self, value: float) -> bool:
        above = value > self.low if self.open_low else value >= self.low
        below = value < self.high if self.open_high else value <= self.high
        return above and below and abs(value) != math.inf

    def __str__(self) -> str:
        left = "(" if self.open_low or self.low == -math.inf else "["
        right = ")" if self.open_high or self.high == math.inf else "]"
        return f"{left}{self.low:g}, {self.high:g}{right}"


POSITIVE = Range(0, open_low=True)
MOST_CHOICES = 10**6  # actions, classes or outcomes
MOST_NUMBERS = 2**27  # in any one array that a game's sizes call for: 1 GiB


def check_number(what: str, value: Any, allowed: Range) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or float(value) not in allowed:
        raise ArenaError(f"{what} must be a number in {allowed}, not {value!r}.")
    return float(value)


def check_whole(what: str, value: Any, least: float = -math.inf, most: float = math.inf) -> int:
    """`value` as an int. A whole float, such as 1e6, counts."""
    if type(value) is int and least <= value <= most:
        return value
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or int(value) < least:
        limit = f" of at least {least:g}" if least > -math.inf else ""
        raise ArenaError(f"{what} must be a whole number{limit}, not {value!r}.")
    if int(value) > most:
        raise ArenaError(f"{what} may be {most:,.0f} at most, not {int(value):,}.")
    return int(value)


def check_array(what: str, *shape: int) -> None:
    """Refuse an array of that shape before it is allocated, if it would be too large."""
    sizes = " × ".join(f"{each:,}" for each in shape)
    check_whole(f"{what} ({sizes})", math.prod(map(int, shape)), most=MOST_NUMBERS)


@dataclass(frozen=True)
class Parameter:
    """One keyword argument. `kind` is float, int, bool or str where the annotation says just that."""

    name: str
    default: Any
    kind: type | None = None
    range: Range | None = None
    choices: tuple[str, ...] = ()
    optional: bool = False

    @property
    def required(self) -> bool:
        return self.default is inspect.Parameter.empty

    def check(self, owner: str, value: Any) -> Any:
        """`value` in the declared type, or a refusal."""
        what = f"{owner}'s {self.name}"
        if value is None and (self.optional or self.default is None):
            return None
        if self.choices and value not in self.choices:
            raise unknown(f"{self.name} for {owner}", value, self.choices)
        if self.kind is bool and not isinstance(value, bool | np.bool_):
            raise ArenaError(f"{what} must be true or false, not {value!r}.")
        if self.kind is int and self.range and not self.range.open_high:
            check_whole(what, value, most=self.range.high)
        if self.range or self.kind is float:
            check_number(what, value, self.range or Range())
        if self.kind is int:
            return check_whole(what, value)
        return float(value) if self.kind is float else value


def _read(parameter: inspect.Parameter, namespace: dict[str, Any]) -> Parameter:
    holder = types.SimpleNamespace(__annotations__={"it": parameter.annotation})
    pending = []
    # An annotation that cannot be evaluated, such as one imported for type checking alone, declares nothing.
    with contextlib.suppress(NameError, AttributeError, TypeError, SyntaxError):
        pending.append(typing.get_type_hints(holder, namespace, include_extras=True)["it"])
    allowed, choices = None, ()
    kinds: set[Any] = set()
    while pending:
        hint = pending.pop()
        origin, arguments = typing.get_origin(hint), typing.get_args(hint)
        if origin is Annotated:
            pending.append(arguments[0])
            allowed = next((item for item in arguments[1:] if isinstance(item, Range)), allowed)
        elif origin in (typing.Union, types.UnionType):
            pending.extend(arguments)
        elif origin is Literal and all(isinstance(item, str) for item in arguments):
            choices = arguments
            kinds.add(str)
        else:
            kinds.add(origin or hint)
    kind = next((simple for simple in (float, int, bool, str) if kinds - {type(None)} == {simple}), None)
    return Parameter(parameter.name, parameter.default, kind, allowed, choices if kind else (), type(None) in kinds)


def _signature(function: Any) -> inspect.Signature:
    if sys.version_info >= (3, 14):  # annotations are evaluated only now, and may name what was never imported
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def parameters_of(cls: type) -> Mapping[str, Parameter]:
    """The parameters of a class. A constructor that takes **kwargs is taken to pass them to its base."""
    return vars(cls).get("_parameters") or _parameters_of(cls)


def pin_parameters(cls: type) -> None:
    """Keep them in the class. Pickled by value, it loses the globals that its annotations are evaluated in."""
    cls._parameters = parameters_of(cls)  # type: ignore[attr-defined]


@functools.lru_cache(maxsize=256)
def _parameters_of(cls: type) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for base in cls.__mro__[:-1]:
        if "__init__" not in vars(base):
            continue
        constructor = inspect.unwrap(vars(base)["__init__"])
        arguments = list(_signature(constructor).parameters.values())[1:]
        for argument in arguments:
            if argument.kind in (argument.POSITIONAL_OR_KEYWORD, argument.KEYWORD_ONLY):
                found.setdefault(argument.name, _read(argument, getattr(constructor, "__globals__", {})))
        if not any(argument.kind is argument.VAR_KEYWORD for argument in arguments):
            break
    return found


def declared_range(cls: type, name: str) -> Range:
    """A subclass that does not declare the range again keeps its base's."""
    declared = (parameters_of(base).get(name) for base in cls.__mro__)
    return next((parameter.range for parameter in declared if parameter and parameter.range), Range())


class Parametrised:
    """A base that checks parameters: at once in a dataclass, and before play in any other class."""

    def __post_init__(self) -> None:
        self._check_parameters()

    def _check_parameters(self) -> None:
        for name, parameter in parameters_of(type(self)).items():
            if name in vars(self):
                vars(self)[name] = parameter.check(type(self).__name__, vars(self)[name])
