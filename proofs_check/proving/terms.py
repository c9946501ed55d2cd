"""Expressions in real numbers and vectors. Equal trees are one object, and nothing is simplified but plain numbers."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np


class Term:
    """`op` is one of the checker's. A term `is_whole` if Python would hold it as an int."""

    __slots__ = "__weakref__", "data", "is_vector", "is_whole", "names", "op", "parts"
    _known: ClassVar[weakref.WeakValueDictionary[Any, Term]] = weakref.WeakValueDictionary()
    op: str
    parts: tuple[Term, ...]
    data: Any
    is_vector: bool
    is_whole: bool
    names: frozenset[str]

    def __new__(cls, op: str, parts: tuple[Term, ...] = (), data: Any = None, kind: str = "") -> Term:
        if (made := cls._known.get(key := (op, parts, data, kind))) is None:
            made = cls._known[key] = super().__new__(cls)
            made.op, made.parts, made.data = op, parts, data
            made.is_vector = kind == "vector" or op == "project" or (op in ("add", "times") and parts[1].is_vector)
            keeps_whole = op in ("add", "times", "max") or (op == "power" and data.denominator == 1 and data > 0)
            made.is_whole = kind == "whole" or (keeps_whole and all(e.is_whole for e in parts))
            made.is_whole |= op == "number" and data.denominator == 1
            made.names = frozenset([data] if op == "variable" else ()).union(*(each.names for each in parts))
        return made

    def __deepcopy__(self, memo: object) -> Term:
        return self

    def __add__(self, given: Any) -> Term:
        other = term(given)
        if self.op == other.op == "number":
            return term(self.data + other.data)
        return other if self is ZERO else self if other is ZERO else Term("add", (self, other))

    def __mul__(self, given: Any) -> Term:
        other = term(given)
        a, b = (other, self) if self.is_vector or (other.op == "number" and self.op != "number") else (self, other)
        if a.op == b.op == "number":
            return term(a.data * b.data)
        if a.op == "number" and b.op == "times" and b.parts[0].op == "number" and not b.is_vector:
            return a * b.parts[0] * b.parts[1]
        return ZERO if ZERO in (a, b) else b if a is ONE else Term("times", (a, b))

    def __pow__(self, given: Any) -> Term:
        power = term(given)
        if power.op != "number":
            return exp(power * log(self))
        if self.op == "number" and power.data.denominator == 1 and abs(power.data) < 2000:
            return term(self.data**power.data)
        if power.data == 2 and self.op == "power" and self.data == HALF.data and self.parts[0].op == "inner":
            return self.parts[0]  # a norm
        return ONE if power is ZERO or self is ONE else self if power is ONE else Term("power", (self,), power.data)

    def __radd__(self, other: Any) -> Term:
        return term(other) + self

    def __rmul__(self, other: Any) -> Term:
        return term(other) * self

    def __neg__(self) -> Term:
        return -1 * self

    def __sub__(self, other: Any) -> Term:
        return ZERO if self is other else self + -term(other)

    def __rsub__(self, other: Any) -> Term:
        return term(other) - self

    def __truediv__(self, other: Any) -> Term:
        return self * term(other) ** -1

    def __rtruediv__(self, other: Any) -> Term:
        return term(other) / self


def term(value: Any) -> Term:
    """A float stands for its shortest decimal, so that 0.1 is a tenth."""
    if isinstance(value, Term):
        return value
    return Term("number", (), Fraction(repr(float(value))) if isinstance(value, float) else Fraction(value))


ZERO, ONE, HALF = term(0), term(1), term(0.5)


def variable(name: str, kind: str = "") -> Term:
    """Its `kind` is "vector", "whole" or neither."""
    return Term("variable", (), name, kind)


def exp(x: Term) -> Term:
    return ONE if x is ZERO else Term("exp", (x,))


def log(x: Term) -> Term:
    return ZERO if x is ONE else Term("log", (x,))


def greater(a: Term, b: Term) -> Term:
    return term(max(a.data, b.data)) if a.op == b.op == "number" else a if a is b else Term("max", (a, b))


def inner(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else Term("inner", (a, b))


def square(x: Term) -> Term:
    return inner(x, x) if x.is_vector else x**2


def project(x: Term) -> Term:
    return x if x is ZERO else Term("project", (x,))


def total(terms: Iterable[Term]) -> Term:
    return sum(terms, ZERO)


_BUILT: dict[str, Callable[..., Term]] = {
    "add": Term.__add__, "times": Term.__mul__, "power": Term.__pow__, "exp": exp, "log": log, "max": greater,
    "inner": inner, "project": project,
}  # fmt: skip


def walk(roots: Iterable[Term], known: Any = ()) -> Iterator[Term]:
    """Each term below these once, after its parts. It does not go into those that are `known`."""
    seen: set[Term] = set()
    for root in roots:
        stack = [(root, False)]
        while stack:
            node, is_ready = stack.pop()
            if is_ready:
                yield node
            elif node not in seen and node not in known:
                seen.add(node)
                stack += [(node, True), *((each, False) for each in node.parts[::-1])]


class Substitution(dict[Term, Term]):
    """Called on a term, it puts its values in the place of its keys."""

    def __call__(self, root: Term) -> Term:
        for node in walk([root], self):
            parts = [self[each] for each in node.parts] + [node.data] * (node.op == "power")
            self[node] = _BUILT[node.op](*parts) if parts else node
        return self[root]


def linear(vector: Term) -> dict[Term, Term]:
    """The coefficient of each variable and each projection in a vector."""
    if vector.op == "times":
        return {atom: vector.parts[0] * each for atom, each in linear(vector.parts[1]).items()}
    if vector.op == "add":
        one, other = map(linear, vector.parts)
        return {atom: one.get(atom, ZERO) + other.get(atom, ZERO) for atom in one | other}
    return {} if vector is ZERO else {vector: ONE}


class Numbers(dict[Term, Any]):
    """Called on a term, it gives its value in floating point when the variables have those `values`."""

    def __init__(self, values: Mapping[str, Any], onto: Callable[[Any], Any] | None = None) -> None:
        self.values_of, self._onto = values, onto

    def __call__(self, root: Term) -> Any:
        operations: dict[str, Any] = {
            "add": np.add, "times": np.multiply, "exp": np.exp, "log": np.log, "max": np.maximum, "project": self._onto,
            "inner": lambda a, b: np.sum(a * b),
        }  # fmt: skip
        with np.errstate(all="ignore"):
            for node in walk([root], self):
                parts = [self[each] for each in node.parts]
                if node.op in ("number", "variable"):
                    self[node] = (
                        np.float64(node.data) if node.op == "number" else self.values_of.get(node.data, math.nan)
                    )
                else:
                    self[node] = (
                        np.float64(parts[0]) ** float(node.data) if node.op == "power" else operations[node.op](*parts)
                    )
        return self[root]


class Nodes:
    """Terms as the list of `nodes` that the checker reads. Called on nested data, it puts their places in for them."""

    def __init__(self) -> None:
        self.nodes: list[list[Any]] = []
        self.places: dict[Term, int] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: self(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self, value))
        if not isinstance(value, Term):
            return str(value) if isinstance(value, Fraction) else value
        for node in walk([value], self.places):
            self.places[node] = len(self.nodes)
            self.nodes.append(
                [node.op, *(self.places[each] for each in node.parts), *[str(node.data)] * (node.data is not None)]
            )
        return self.places[value]
