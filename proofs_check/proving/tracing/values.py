"""What a learner's code holds while it is traced. A number is an int, a Fraction for a float, or a `Term`."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from proofs_check.proving.terms import ZERO, Term, term

NUMBERS = int, Fraction, Term


class Refused(Exception):
    """The tracer cannot follow this. `place` is the line of the user's code, once that is known."""

    place = ""

    def __str__(self) -> str:
        return f"{self.place}: {self.args[0]}" if self.place else str(self.args[0])


class Undecided(Refused):
    """A comparison of constants goes one way in short games, and may go the other in long ones."""


@dataclass(frozen=True)
class Unknown:
    """A value that may be passed on, but not used, for that `reason`."""

    reason: str


@dataclass(frozen=True)
class Dimension:
    """The length of a vector. It is a number only if the user has fixed its `value`."""

    value: int | None


@dataclass(frozen=True)
class Test:
    """Whether the `difference` is above 0, or unless it `is_strict` at 0. `sides` are the two that were compared."""

    difference: Term
    is_strict: bool
    sides: tuple[Any, Any] = None, None


@dataclass(eq=False)
class Vector:
    """An array of the game's dimension, whose entries are never seen."""

    value: Term = ZERO


@dataclass(eq=False)
class Rows:
    """A matrix whose rows are such vectors. Like a view, a row changes with it."""

    rows: list[Vector]


@dataclass(eq=False)
class Instance:
    """Of the class `cls`, or if that is None a stand-in for the engine's objects, which has only these attributes."""

    cls: Any
    attributes: dict[str, Any] = field(default_factory=dict)
    is_frozen: bool = False
    name: str = ""

    def __deepcopy__(self, memo: dict[int, Any]) -> Instance:
        if self.cls is None:
            return self
        made = memo[id(self)] = Instance(self.cls, {}, self.is_frozen)
        made.attributes = copy.deepcopy(self.attributes, memo)
        return made


@dataclass(frozen=True)
class Known:
    """A function that the tracer knows. It is given the run, and then its own arguments."""

    function: Callable[..., Any]
    bound: tuple[Any, ...] = ()


def settled(value: Term, is_whole: bool = False) -> Any:
    """As a plain number, if it is one."""
    return value if value.op != "number" else int(value.data) if is_whole else value.data


def is_whole(value: Any) -> bool:
    return isinstance(value, int) or (isinstance(value, Term) and value.is_whole)


def as_term(value: Any) -> Term:
    if isinstance(value, Dimension) and value.value:
        value = value.value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, NUMBERS):
        raise Refused(why_not(value, "a number"))
    return term(value)


def why_not(value: Any, wanted: str) -> str:
    if isinstance(value, Unknown):
        return f"it uses {value.reason}"
    if isinstance(value, Dimension):
        return "it uses the dimension as a number, and the claim is about every dimension"
    if isinstance(value, Vector | Rows):
        return "it looks at the entries of a vector, which a proof for every dimension cannot"
    what = "an infinity" if isinstance(value, float) else f"a {type(value).__name__}"
    return f"{what} stands where the tracer needs {wanted}"


def as_index(value: Any) -> Any:
    """A plain int, or a slice, tuple, list or array of those."""
    if isinstance(value, slice):
        return slice(*map(as_index, (value.start, value.stop, value.step)))
    if isinstance(value, tuple):
        return tuple(map(as_index, value))
    if isinstance(value, list | np.ndarray):
        return np.array(list(map(as_index, value)), int if not len(value) else None)
    if isinstance(value, Dimension) and value.value:
        return value.value
    if value is None or value is ... or isinstance(value, int):
        return value
    if isinstance(value, Term | Test):
        raise Refused("an index or a size depends on a value, the round or the horizon")
    raise Refused(why_not(value, "a whole number"))


def array_of(value: Any) -> Any:
    """An array of objects, which is `value` itself if that is one. As in numpy, one float makes all entries floats."""
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, list | tuple | range):
        parts = list(map(array_of, value))
        made = np.stack(parts) if parts else np.empty(0, object)
        return made if all(is_whole(e) or isinstance(e, Test) for e in made.flat) else mapped(as_float, made)
    if not isinstance(value, (*NUMBERS, float, Test, Unknown)):
        raise Refused(why_not(value, "an array of numbers"))
    made = np.empty((), object)
    made[()] = value
    return made


def as_float(value: Any) -> Any:
    return Fraction(value) if isinstance(value, int) else value


def mapped(function: Callable[..., Any], *values: Any) -> Any:
    """Entry by entry, as numpy broadcasts. It is an array only if some value is one."""
    arrays = np.broadcast_arrays(*map(array_of, values))
    made = np.empty(arrays[0].shape, object)
    for place in np.ndindex(made.shape):
        made[place] = function(*(each[place] for each in arrays))
    return made if made.ndim else made[()]


def exact(value: Any, what: str) -> Any:
    """A value from outside the traced code. One that can change is refused, since something else may change it."""
    if isinstance(value, np.generic) and value.dtype in (np.float64, np.int64, np.bool_):
        value = value.item()
    if type(value) is float:
        if math.isnan(value):
            return Unknown("a NaN")
        return value if math.isinf(value) else Term("exp", (term(1),)) if value == math.e else term(value).data
    if type(value) is tuple:
        return tuple(exact(each, what) for each in value)
    if value is None or type(value) in (bool, int, str) or callable(value) or isinstance(value, type(math)):
        return value
    if isinstance(value, np.random.Generator | np.random.RandomState):
        return Unknown("a coin")
    return Unknown(f"{what}, which is a {type(value).__name__} that could change")


def cells(value: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    """Each place that a value has below it, depth first: its path, its holder, and its key there."""
    holder: Any
    keys: dict[str, Any]
    if isinstance(value, Instance) and value.cls:
        holder, keys = value.attributes, {f".{name}": name for name in value.attributes}
    elif isinstance(value, np.ndarray):
        holder, keys = value, {str(list(each)): each for each in np.ndindex(value.shape)}
    elif isinstance(value, dict | list | tuple | Rows):
        holder = value.rows if isinstance(value, Rows) else value
        keys = {f"[{each}]": each for each in (holder if isinstance(holder, dict) else range(len(holder)))}
    else:
        holder, keys = (vars(value), {"": "value"}) if isinstance(value, Vector) else (None, {})
    if path.count(".") + path.count("[") > 8:
        raise Refused(f"{path} is nested too deeply, or holds the learner itself")
    for suffix, key in keys.items():
        yield path + suffix, holder, key
        yield from cells(holder[key], path + suffix)
