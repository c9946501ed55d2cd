"""The numba types that stand for Python's objects, and the type that holds the values of two others.

None of them refers to a user's class, so they can be stored. A label is looked up in the survey.
"""

from __future__ import annotations

import contextlib
import re
from typing import Any

import numba
from numba import types

from arena.jit.internals import containers

Layout = dict[str, Any]
"""The type of each attribute of one class."""

CHANGES_KIND = "at times"
NUMBERS = (types.boolean, types.int64, types.float64)
EMPTY = types.Dummy("empty")  # the entries of a list or a dict that has none yet


class Reference(types.Type):  # type: ignore[misc]
    """An instance of a class. It is a counted reference, so it is the same type whatever the class's layout."""

    def __init__(self, label: str) -> None:
        self.label = label
        super().__init__(f"object({label})")


class Named(types.Dummy):  # type: ignore[misc]
    """An attribute that holds a function or a class."""

    def __init__(self, label: str) -> None:
        self.label = label
        super().__init__(f"function({label})")


class Unheld(types.Dummy):  # type: ignore[misc]
    """An attribute that compiled code cannot hold. That matters only if the code uses it."""


class Pointer(types.Type):  # type: ignore[misc]
    """The address of a tuple of the caller's. Its items are loaded one by one, when they are used.

    The tuple is compiled code's own, or if it `is_packed`, a Python object as `Packer.pack` gives it.
    """

    def __init__(self, target: Any, is_packed: bool) -> None:
        self.target, self.is_packed = target, is_packed
        super().__init__(f"pointer({target}, {is_packed})")


class Deque(types.List):  # type: ignore[misc]
    """A list whose `parent`, which numba uses only for lists that mirror one in Python, holds its maxlen."""

    def __init__(self, dtype: Any) -> None:
        super().__init__(dtype)
        self.name = f"deque({dtype})"

    def __unliteral__(self) -> Deque:
        return self


class ZeroDict(types.DictType):  # type: ignore[misc]
    """A defaultdict of int, float or list."""

    def __init__(self, key: Any, value: Any) -> None:
        super().__init__(key, value)
        self.name = f"defaultdict({key}, {value})"

    def __unliteral__(self) -> ZeroDict:
        return self


class Tally(ZeroDict):
    """A Counter. Unlike a defaultdict, it does not keep a key that was only read."""

    def __init__(self, key: Any, value: Any) -> None:
        super().__init__(key, value)
        self.name = f"Counter({key}, {value})"


def definite_kind(kind: Any) -> Any:
    """Without None. A cast to it raises if the value is None."""
    return kind.type if isinstance(kind, types.Optional) else kind


def parts_of(kind: Any) -> tuple[Any, ...]:
    if isinstance(kind, types.BaseTuple):
        return tuple(kind)
    if isinstance(kind, types.DictType):
        return kind.key_type, kind.value_type
    if isinstance(kind, types.Optional):
        return (kind.type,)
    return (kind.dtype,) if isinstance(kind, types.List) else ()


def foreign(kind: Any) -> str | None:
    """The part of a type that compiled code may not have anywhere, in words.

    numba widens smaller numbers where numpy does not, and goes through a set in another order than Python.
    """
    if isinstance(kind, types.Set):
        return "a set"
    if isinstance(kind, types.Array) and kind.dtype not in NUMBERS:
        return f"an array of {kind.dtype}"
    if isinstance(kind, types.Number) and types.unliteral(kind) not in NUMBERS:
        return f"a number of type {kind}"
    return next(filter(None, map(foreign, parts_of(kind))), None)


def lists_in_dicts() -> Any:
    """numba forbids them only because it cannot hand one to Python, which `boxing` does by itself."""
    from unittest import mock

    return mock.patch.object(containers, "_sentry_forbidden_types")


def with_parts(kind: Any, parts: list[Any]) -> Any:
    """A container like this one, of other entries."""
    if unfit := [each for each in parts if isinstance(each, Unheld)]:
        return unfit[0]
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types(parts, getattr(kind, "instance_class", None))
    try:
        with lists_in_dicts() if isinstance(kind, types.DictType) else contextlib.nullcontext():
            return type(kind)(*parts) if parts_of(kind) else kind
    except (numba.TypingError, AssertionError):
        return Unheld(f"a dict of {' and '.join(map(in_words, parts))}")


def filled(kind: Any) -> Any:
    """With a guess for the entries of whatever was always empty."""
    guesses = (types.int64, types.float64) if isinstance(kind, types.DictType) else (types.float64,)
    parts = parts_of(kind)
    return with_parts(kind, [guesses[i] if each == EMPTY else filled(each) for i, each in enumerate(parts)])


def unified(one: Any, other: Any) -> Any:
    """A type for the values of both, or else an `Unheld`."""
    if one == other or other == EMPTY or isinstance(one, Unheld):
        return one
    if one == EMPTY or isinstance(other, Unheld):
        return other
    one, other = (each.literal_type if isinstance(each, types.Literal) else each for each in (one, other))
    if any(isinstance(each, types.NoneType | types.Optional) for each in (one, other)):
        first, second = (EMPTY if each == types.none else getattr(each, "type", each) for each in (one, other))
        return with_parts(types.Optional(types.int64), [unified(first, second)])
    if {one, other} == {types.int64, types.float64}:  # a boolean is no number, since it does not add like one
        return types.float64
    if all(isinstance(each, types.Array) and (each.ndim, each.dtype) == (one.ndim, one.dtype) for each in (one, other)):
        # An array's dtype is never widened, since it decides how what is stored in it is rounded.
        return one.copy(
            layout=one.layout if one.layout == other.layout else "A", readonly=not one.mutable & other.mutable
        )
    ours, theirs = parts_of(one), parts_of(other)
    are_tuples = isinstance(one, types.BaseAnonymousTuple) and isinstance(other, types.BaseAnonymousTuple)
    same_class = getattr(one, "fields", 0) == getattr(other, "fields", 1) or type(one) is type(other)
    if ours and len(ours) == len(theirs) and (are_tuples or same_class):
        return with_parts(one, list(map(unified, ours, theirs)))
    return one if one == other else Unheld(f"{CHANGES_KIND} {in_words(one)} and at other times {in_words(other)}")


def holds(kind: Any, given: Any) -> bool:
    """Whether the numbers in a `given` type keep their meaning in the other, to which numba would convert them."""
    kind, given = (definite_kind(types.unliteral(each)) for each in (kind, given))
    if kind in NUMBERS and given in NUMBERS:
        return bool(unified(kind, given) == kind)
    return all(map(holds, parts_of(kind), parts_of(given)))


def in_words(kind: Any) -> str:
    """A type, or a text of numba's that names some, as a user would say it."""
    text = re.sub(r"(?:readonly )?array\((\w+), (\d)d, \w\)", r"\2-d array of \1", str(kind))
    text = re.sub(r"\bUniTuple\((.+?) x (\d+)\)", r"a tuple of \2 × \1", text)
    text = re.sub(r"Literal\[(\w+)\]\([^)]*\)|<iv=[^>]*>|#\d+", lambda found: found[1] or "", text)
    return re.sub(r"\b(int|float)64", r"\1", text).replace("unicode_type", "str").replace("none", "None")
