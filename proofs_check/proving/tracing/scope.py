"""All that a claim speaks of: its games, its tunings and its horizons. A proof must cover every one."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from arena import ArenaError, Learner, Range, Rules, Theorem
from arena.base.formulas import Formula
from arena.base.parameters import declared_range, parameters_of
from arena.plugins.games import GameSpec
from proofs_check.claims.tunings import left_open
from proofs_check.proving import terms
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.values import Refused, as_term, exact

_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}


class Horizons(NamedTuple):
    """The horizons from `first` to `last`, or on without end.

    The `searched` parameters take every value of their ranges.
    """

    searched: tuple[str, ...]
    first: int
    last: int | None
    is_unrolled: bool = False


def symbolic(run: Run, node: Any, names: Any) -> Any:
    """A formula's value, where `names` gives that of each name."""
    match node:
        case ast.Constant(value):
            return exact(float(value), "")  # type: ignore[arg-type]
        case ast.Name(name):
            return names(name)
        case ast.BinOp(left, op, right):
            return run.binary(_SIGNS[type(op)], symbolic(run, left, names), symbolic(run, right, names))
        case ast.UnaryOp(op, operand):
            return run.binary("*", -1 if isinstance(op, ast.USub) else 1, symbolic(run, operand, names))
        case ast.Call(ast.Name("min" | "max" as name), [first, *others]):
            value = symbolic(run, first, names)
            for each in others:
                value = (run.least if name == "min" else run.greatest)(value, symbolic(run, each, names))
            return value
        case ast.Call(ast.Name("sqrt" | "log" | "exp" as name), [argument]):
            given = as_term(symbolic(run, argument, names))
            return given**0.5 if name == "sqrt" else getattr(terms, name)(given)
    raise Refused(f"the prover does not know {ast.unparse(node)} in the bound")


@dataclass(frozen=True)
class Extent:
    """`given` is the learner as the user named it. `games` are the variants of `spec` that the theorem covers."""

    given: Learner | str
    learner: Learner
    theorem: Theorem
    spec: GameSpec
    games: Sequence[Rules]
    horizons: Sequence[int] | None
    work: float = 1e6
    """The most that the checker may spend on one candidate proof, in monomials."""

    @property
    def _named(self) -> list[str]:
        return left_open(self.given, self.theorem.names() - {*self.theorem.parameters, *self.games[0].symbols})

    @property
    def ranges(self) -> dict[str, Range]:
        """Of the parameters that the bound names and the spec leaves open, as far as the assumptions allow."""
        found = {name: declared_range(type(self.learner), name) for name in self._named}
        return {name: self._narrowed(name, each) for name, each in found.items() if each != Range()}

    @property
    def untried(self) -> list[str]:
        """Those that declare no range, and so are covered only as they are played."""
        return [name for name in self._named if name not in self.ranges]

    def _narrowed(self, name: str, span: Range) -> Range:
        for tree in (Formula(each, True).tree for each in self.theorem.assumes):
            match tree:
                case ast.Compare(ast.Name(own), [op], [limit]) if (
                    own == name and not (value := Formula(ast.unparse(limit))).names
                ):
                    end, is_open = value({}), isinstance(op, ast.Lt | ast.Gt)
                    if isinstance(op, ast.Lt | ast.LtE | ast.Eq) and end <= span.high:
                        span = Range(span.low, end, span.open_low, is_open or (span.open_high and end == span.high))
                    if isinstance(op, ast.Gt | ast.GtE | ast.Eq) and end >= span.low:
                        span = Range(end, span.high, is_open or (span.open_low and end == span.low), span.open_high)
        return (
            Range(0, span.high, True, span.open_high) if span.low == 0 < span.high and self._divides_by(name) else span
        )

    def _divides_by(self, name: str) -> bool:
        """Whether the bound is a sum of which one term is divided by it, so that at 0 it says nothing."""
        parts = [Formula(self.theorem.bound).tree]
        for each in parts:
            parts += (
                [each.left, each.right]
                if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Add | ast.Mult)
                else []
            )
        values = dict.fromkeys(self.theorem.names(), 2.0) | {name: 0.0}
        divisors = [each.right for each in parts if isinstance(each, ast.BinOp) and isinstance(each.op, ast.Div)]
        try:
            is_infinite = self.theorem.value(values) == math.inf
        except ArenaError:  # it needs more than numbers, as a sum over the gaps does
            return False
        return is_infinite and any(name in Formula(ast.unparse(e)).names for e in divisors)

    def pinned(self, name: str) -> ast.expr | None:
        """Its formula, if the theorem assumes that it is 1 over something, as in eta*curvature == 1."""
        for tree in (Formula(each, True).tree for each in self.theorem.assumes):
            match tree:
                case ast.Compare(
                    ast.BinOp(ast.Name(own), ast.Mult(), ast.Name() as other), [ast.Eq()], [ast.Constant() as value]
                ) if own == name:
                    return ast.BinOp(value, ast.Div(), other)
        return None

    @property
    def tunings(self) -> list[tuple[str, ...]]:
        """A parameter whose default is no number of its range is also covered at that default."""
        if self.theorem.tunings.keys() & {*left_open(self.given, self.theorem.tunings)}:
            raise Refused(
                "the theorem lists tunings, and a proof needs the ranges of the parameters that its bound names"
            )
        known = parameters_of(type(self.learner))
        is_within = {name: isinstance(known[name].default, int | float) for name in self.ranges}
        ways = [[(name,), *[()] * (not each)] for name, each in is_within.items()]
        return [sum(each, ()) for each in itertools.product(*ways)]


def span_of(limits: Range) -> list[Any]:
    ends: list[Fraction | None] = [
        exact(float(each), "") if math.isfinite(each) else None for each in (limits.low, limits.high)
    ]
    return [*ends, limits.open_low, limits.open_high]


def covers_all(cases: Sequence[Horizons], scope: Extent) -> bool:
    def has_all(own: Sequence[Horizons]) -> bool:
        longest = max((each.first for each in own if each.last is None), default=None)
        needed = scope.horizons or (longest and range(1, longest + 1))
        return bool(needed) and all(any(e.first <= T <= (e.last or T) for e in own) for T in needed or ())

    return all(has_all([each for each in cases if each.searched == tuning]) for tuning in scope.tunings)


def names_of(theorem: Theorem, run: Run, known: Mapping[str, Any]) -> Any:
    def names(name: str) -> Any:
        if name in theorem.where:
            return symbolic(run, Formula(theorem.where[name]).tree, names)
        if name not in known:
            raise Refused(
                "C is a free constant. Give it a value" if name == "C" else f"the prover does not know {name}"
            )
        return known[name]

    return names
