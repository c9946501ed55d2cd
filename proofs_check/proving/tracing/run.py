"""The arithmetic of one run through a learner's code, and its decisions where that code compares."""

from __future__ import annotations

import contextlib
import itertools
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from proofs_check.proving import checker
from proofs_check.proving.terms import ZERO, Nodes, Substitution, Term, greater, inner, linear, project, variable
from proofs_check.proving.tracing.values import (
    Instance,
    Refused,
    Rows,
    Test,
    Undecided,
    Vector,
    array_of,
    as_term,
    is_whole,
    mapped,
    settled,
    why_not,
)

_Value = TypeVar("_Value")
MOST_BRANCHES, _WORK = 512, 200_000
_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
_PLAIN = {"//": operator.floordiv, "%": operator.mod, "&": operator.and_, "|": operator.or_}
_ORDERS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
_BRANCHES = "it branches on a value that depends on the losses or on the round"


class Signs:
    """The checker's algebra, on terms. A variable that has no range among the `ranges` may be anything."""

    def __init__(self, ranges: Mapping[str, Any], work: float = 1e6) -> None:
        self.ranges, self._table, self._algebra, self._values = (
            ranges,
            Nodes(),
            checker.Algebra(min(work, _WORK)),
            dict[str, Any](),
        )
        self._world = checker.World(self._algebra, self._table.nodes, self._values)
        self._statements = work / 5

    def step(self) -> None:
        """Count one statement. All the runs of one trace share these signs, and so this limit."""
        self._statements -= 1
        if self._statements < 0 or self._algebra.work <= 0:
            raise Refused("its formulas grow too large, as those of a solver that iterates do")

    def _value(self, given: Term) -> checker.Poly:
        place = self._table(given)
        for node in self._table.places if given.names - self._values.keys() else ():
            if node.op == "variable":
                span = "vector" if node.is_vector else self.ranges.get(node.data, [None, None])
                self._values[node.data] = self._algebra.variable(node.data, span)
        return self._world(place)

    def of(self, given: Term) -> int:
        """0 if nothing is seen, 1 if it is never negative, and 2 if it is positive."""
        with contextlib.suppress(checker.Invalid):
            return self._algebra.sign(self._value(given))
        return 0

    def is_zero(self, given: Term) -> bool:
        with contextlib.suppress(checker.Invalid):
            return self._algebra.is_zero(self._value(given))
        return False


class Run:
    """At each decision it takes the next of its `choices`, or once those run out, the first way. It `forks` if allowed.

    If the domain is a ball of that `radius`, a vector's norm may be compared with it. The `norms` are variables, each
    of its vector, and `is_outside` says how each compared. If the run `merges`, it takes each such vector to be
    outside, and a vector that is scaled by its norm to be projected. `projections.py` checks that guess.
    """

    def __init__(
        self, signs: Signs, choices: Sequence[int] = (), forks: bool = False, radius: Term | None = None
    ) -> None:
        self.signs, self.choices, self.forks, self.radius = signs, list(choices), forks, radius
        self.ways: list[int] = []
        self.conditions: list[tuple[Term, bool]] = []
        self.norms: dict[Term, Term] = {}
        self.is_outside: dict[Term, bool] = {}
        self.merges, self._decided = False, dict[Any, int]()

    def decide(self, key: Any, ways: Sequence[Sequence[tuple[Term, bool]]]) -> int:
        """Which of those ways it goes, each of which has its conditions. The same question gets the same answer."""
        if key not in self._decided:
            self.choices += [0] * (len(self.choices) == len(self.ways))
            self._decided[key] = self.choices[len(self.ways)]
            self.ways.append(len(ways))
            self.conditions += ways[self._decided[key]]
        return self._decided[key]

    def _check_fork(self, terms: Sequence[Term]) -> None:
        if all(each.names <= self.signs.ranges.keys() for each in terms):
            raise Undecided("a comparison of its constants does not go the same way at every horizon and tuning")
        if not self.forks:
            raise Refused(_BRANCHES)

    # Truth.

    def truth(self, value: Any) -> bool:
        if isinstance(value, np.ndarray) and value.size == 1:
            value = value.item()
        if isinstance(value, Term):
            value = self.compare("!=", value, 0)
        if isinstance(value, Test):
            difference, is_strict = value.difference, value.is_strict
            self._check_fork([difference])
            return not self.decide((difference, is_strict), [[(difference, is_strict)], [(-difference, not is_strict)]])
        if isinstance(value, Instance) and value.cls is None:
            return True
        if not (value is None or isinstance(value, int | float | str | Fraction) or type(value) in (list, tuple, dict)):
            raise Refused(why_not(value, "a truth value"))
        return bool(value)

    def compare(self, op: str, a: Any, b: Any) -> Any:
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return mapped(lambda x, y: self.compare(op, x, y), a, b)
        if op in ("==", "!=") and any(each is None or isinstance(each, str) for each in (a, b)):
            if not all(each is None or isinstance(each, str | int | Term | Fraction) for each in (a, b)):
                raise Refused("it compares a text or None with what the tracer does not know")
            return _ORDERS[op](a, b)
        if isinstance(a, float) or isinstance(b, float):  # an infinity
            return _ORDERS[op](*(each if isinstance(each, float) else as_term(each) and 0 for each in (a, b)))  # type: ignore[arg-type]
        a, b = (b, a) if op in ("<", "<=") else (a, b)
        difference, is_strict = as_term(a) - as_term(b), op in ("<", ">")
        if difference.op == "number":
            return _ORDERS[op.replace("<", ">")](difference.data, 0)
        if difference.names & {each.data for each in self.norms}:
            return self._side_of(difference, op)
        above, below = self.signs.of(difference), self.signs.of(-difference)
        if op not in ("==", "!="):
            return (
                True if above > is_strict else False if below > (not is_strict) else Test(difference, is_strict, (a, b))
            )
        sides = [Test(each, True) for each, other in ((difference, below), (-difference, above)) if not other]
        return (2 in (above, below) or any(map(self.truth, sides))) == (op == "!=")

    def greatest(self, a: Any, b: Any) -> Any:
        if isinstance(a, float) or isinstance(b, float):
            return a if self.compare(">", a, b) else b
        names = as_term(a).names | as_term(b).names
        if names <= self.signs.ranges.keys() or names & {each.data for each in self.norms}:
            if isinstance(is_first := self.compare(">=", a, b), Test) and self.compare(">=", b, a) is True:
                return b
            return a if self.truth(is_first) else b
        return greater(as_term(a), as_term(b))

    def least(self, a: Any, b: Any) -> Any:
        return self.negative(self.greatest(self.negative(a), self.negative(b)))

    def place_of_greatest(self, values: Sequence[Any]) -> int:
        """The first, as in numpy."""
        terms = tuple(map(as_term, values))
        if all(each.op == "number" for each in terms):
            return max(range(len(terms)), key=lambda place: terms[place].data)
        self._check_fork(terms)
        ways = [[(own - other, j < i) for j, other in enumerate(terms) if j != i] for i, own in enumerate(terms)]
        return self.decide(terms, ways)

    # Norms.

    def norm(self, vector: Term) -> Term:
        if vector is ZERO or vector.op == "variable" or self.radius is None:
            return inner(vector, vector) ** 0.5 if vector is not ZERO else ZERO
        known = {each: name for name, each in self.norms.items()}
        self.norms.setdefault(name := known.get(vector) or variable(f"norm {len(known)}"), vector)
        return name

    def dot(self, a: Term, b: Term) -> Any:
        return settled(self.norm(a) ** 2 if a is b and a.op != "variable" and self.radius else inner(a, b))

    def _side_of(self, difference: Term, op: str) -> bool:
        """The difference must be a constant times n − R, n² − R², or 1 − R/n."""
        norm, *others = [each for each in self.norms if each.data in difference.names]
        assert self.radius
        signs = Signs({**self.signs.ranges, norm.data: [0, None, True, False]})
        forms = norm - self.radius, norm**2 - self.radius**2, 1 - self.radius / norm
        for form, side in itertools.product(forms, (1, -1)):
            factor = Substitution({norm: 2 * self.radius})(difference / form)
            is_multiple = signs.of(side * factor) == 2 and signs.is_zero(difference - factor * form)
            if is_multiple and not others and op not in ("==", "!=") and norm not in self.is_outside:
                self.is_outside[norm] = self.merges or not self.decide(norm, [[], []])
                return self.is_outside[norm] == (side > 0)
        raise Refused("it compares a norm, and not as one projection onto the game's ball does")

    def _scaled(self, factor: Term, vector: Term) -> Term:
        if not (self.merges and self.is_outside and self.radius):
            return factor * vector
        for norm in (each for each in self.is_outside if each.data in factor.names):
            own = self.norms[norm]
            factor, vector = Substitution({norm: self.radius})(factor), Substitution({own: project(own)})(vector)
        atoms = list(linear(factor * vector).items())
        return atoms[0][0] if len(atoms) == 1 and self.signs.is_zero(atoms[0][1] - 1) else factor * vector

    # Arithmetic.

    def negative(self, value: Any) -> Any:
        return self.binary("*", -1, value)

    def binary(self, op: str, a: Any, b: Any) -> Any:
        if isinstance(a, Vector | Rows) or isinstance(b, Vector | Rows):
            return self._on_vectors(op, a, b)
        if op == "@":
            a, b = array_of(a), array_of(b)
            if not (a.ndim and b.ndim and b.ndim <= 2 and a.shape[-1] == len(b)):
                raise Refused("the tracer does not know this product of arrays")
            return self.sum(self.binary("*", a[..., None] if b.ndim > 1 else a, b), a.ndim - 1)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            return mapped(lambda x, y: self.binary(op, x, y), a, b)
        if {type(a), type(b)} in ({list}, {tuple}) and op == "+":
            return a + b
        if op == "*" and {type(a), type(b)} == {list, int}:
            return a * b
        return self._on_numbers(op, a, b)

    def sum(self, values: Any, axis: int | None = None) -> Any:
        rows = values.ravel() if axis is None else np.moveaxis(values, axis, 0)
        total: Any = 0
        for each in rows:
            total = self.binary("+", total, each)
        return total

    def _on_numbers(self, op: str, a: Any, b: Any) -> Any:
        if op == "*" and isinstance(test := a if isinstance(a, Test) else b, Test):
            return self.where(test, b if test is a else a, 0)
        a, b = (self.truth(each) if isinstance(each, Test) else each for each in (a, b))
        if isinstance(a, bool) and isinstance(b, bool) and op in ("+", "-"):
            raise Refused("it adds two truth values, which numpy and Python do differently")
        if isinstance(b, float) and op == "*" and isinstance(a, int) and a:
            return math.copysign(b, a * b)
        x, y, whole = as_term(a), as_term(b), is_whole(a) and is_whole(b)
        if op in _PLAIN and x.op == y.op == "number":
            found = _PLAIN[op](a, b)
            return found if whole else Fraction(found)
        if op not in _OPERATIONS:
            raise Refused(
                f"it takes {op} of the round, the horizon or a value: a counter matters here, and the tracer cannot "
                "follow it"
            )
        return settled(
            _OPERATIONS[op](x, y), whole and op != "/" and not (op == "**" and y.op == "number" and y.data < 0)
        )

    def where(self, test: Any, a: Any, b: Any) -> Any:
        if isinstance(test, Test) and not isinstance(a, float | Test) and not isinstance(b, float | Test):
            sides = [as_term(each) for each in test.sides if each is not None]
            if sides == [as_term(a), as_term(b)] or sides == [as_term(b), as_term(a)]:
                return (self.greatest if sides[0] is as_term(a) else self.least)(a, b)
        return a if self.truth(test) else b

    def _on_vectors(self, op: str, a: Any, b: Any) -> Any:
        kinds = type(a), type(b)
        if op == "@" and kinds == (Vector, Vector):
            return self.dot(a.value, b.value)
        if op == "@" and kinds == (Rows, Vector):
            return array_of([self.dot(each.value, b.value) for each in a.rows])
        if op in ("+", "-") and kinds == (Vector, Vector):
            return Vector(_OPERATIONS[op](a.value, b.value))
        if op in ("+", "-") and kinds == (Rows, Rows):
            return Rows([self._on_vectors(op, *each) for each in zip(a.rows, b.rows, strict=True)])
        own, other = (a, b) if isinstance(a, Vector | Rows) else (b, a)
        if op == "*" and isinstance(own, Vector) and isinstance(other, np.ndarray) and other.shape[1:] == (1,):
            return Rows([self._on_vectors(op, own, each) for each in other[:, 0]])
        if op != "*" and not (op == "/" and own is a):
            raise Refused(why_not(own, ""))
        factor = as_term(other) if op == "*" else 1 / as_term(other)
        if isinstance(own, Rows):
            return Rows([Vector(factor * each.value) for each in own.rows])
        return Vector(self._scaled(factor, own.value))


def branches(make: Callable[[Sequence[int]], Run], work: Callable[[Run], _Value]) -> Iterator[tuple[Run, _Value]]:
    """Do the work once for each way that its decisions can go."""
    choices: list[int] = []
    for _ in range(MOST_BRANCHES):
        value = work(run := make(choices))
        yield run, value
        choices = run.choices
        while choices and choices[-1] == run.ways[len(choices) - 1] - 1:
            choices = choices[:-1]
        if not choices:
            return
        choices = [*choices[:-1], choices[-1] + 1]
    raise Refused(f"a round has more than {MOST_BRANCHES} branches")
