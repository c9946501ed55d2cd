"""Arithmetic on named numbers. A formula is parsed and walked, and never run as code."""

from __future__ import annotations

import ast
import functools
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena.base.errors import ArenaError, unknown

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv, ast.Pow: math.pow,
    ast.USub: operator.neg, ast.UAdd: operator.pos,
}  # fmt: skip
_COMPARISONS: dict[type, Callable[[float, float], bool]] = {
    ast.Lt: operator.lt, ast.Gt: operator.gt, ast.Eq: math.isclose,
    ast.LtE: lambda a, b: a <= b or math.isclose(a, b), ast.GtE: lambda a, b: a >= b or math.isclose(a, b),
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt, "log": math.log, "exp": math.exp, "min": min, "max": max, "ceil": math.ceil,
}  # fmt: skip
_ON_ARRAYS: dict[Any, Callable[..., Any]] = {
    math.pow: np.power, math.sqrt: np.sqrt, math.log: np.log, math.exp: np.exp, math.ceil: np.ceil,
    min: lambda *all_: functools.reduce(np.minimum, all_), max: lambda *all_: functools.reduce(np.maximum, all_),
}  # fmt: skip
_LONGEST = 400


@dataclass(frozen=True)
class Formula:
    """Numbers and names with + − * / ^, sqrt, log (natural), exp, ceil, min and max. A `condition` compares such sums.

    `sum(…)` adds up its argument over the `gaps`, each of which `gap` then stands for.

    >>> Formula("2*sqrt(K*T) + T^(1/2)")({"K": 4, "T": 100})
    50.0
    """

    text: str
    condition: bool = False
    names: frozenset[str] = field(init=False, repr=False, compare=False)
    tree: ast.expr = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or len(self.text) > _LONGEST:
            raise ArenaError(f'A formula is a text of up to {_LONGEST} characters, such as "2*sqrt(K*T)".')
        try:
            tree = ast.parse(self.text.strip().replace("^", "**").replace("−", "-").replace("·", "*"), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._refusal("it is not arithmetic. Write each product with *, as in 2*sqrt(K*T)") from None
        parts = [tree]
        if self.condition:
            if not (isinstance(tree, ast.Compare) and all(type(each) in _COMPARISONS for each in tree.ops)):
                raise self._refusal("a condition compares, with <, <=, ==, >= or >")
            parts = [tree.left, *tree.comparators]
        object.__setattr__(self, "names", frozenset().union(*map(self._names_in, parts)))
        object.__setattr__(self, "tree", tree)

    def _refusal(self, reason: str) -> ArenaError:
        return ArenaError(f"Cannot read the formula {self.text!r}: {reason}.")

    def _names_in(self, node: ast.expr) -> set[str]:
        match node:
            case ast.Constant(value) if type(value) in (int, float):
                return set()
            case ast.Name(name) if name not in _FUNCTIONS:
                return {name}
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return self._names_in(left) | self._names_in(right)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return self._names_in(operand)
            case ast.Call(ast.Name("sum"), [term], []):
                return self._names_in(term) | {"gap"}
            case ast.Call(ast.Name(name), arguments, []):
                if name not in _FUNCTIONS and name != "sum":
                    raise unknown(f"function in {self.text!r}", name, [*_FUNCTIONS, "sum"])
                if (len(arguments) < 2) if name in ("min", "max") else (len(arguments) != 1):
                    raise self._refusal(f"{name} has the wrong number of arguments")
                return set().union(*map(self._names_in, arguments))
        raise self._refusal(f"{ast.unparse(node)!r} is not arithmetic")

    def _value(self, node: Any, values: Mapping[str, Any]) -> Any:
        if isinstance(node, ast.Constant):
            return float(node.value)  # type: ignore[arg-type]
        if isinstance(node, ast.Name):
            if node.id not in values:
                raise unknown(f"name in {self.text!r}", node.id, values)
            return values[node.id] if isinstance(values[node.id], np.ndarray) else float(values[node.id])
        if isinstance(node, ast.Compare):
            sides = [self._value(side, values) for side in (node.left, *node.comparators)]
            return all(_COMPARISONS[type(op)](a, b) for op, a, b in zip(node.ops, sides, sides[1:], strict=False))
        if isinstance(node, ast.Call) and node.func.id == "sum":  # type: ignore[attr-defined]
            if "gaps" not in values:
                raise self._refusal("sum is over the gaps of the arms, which only i.i.d. losses have")
            return sum((self._value(node.args[0], {**values, "gap": each}) for each in values["gaps"]), 0.0)
        if isinstance(node, ast.Call):
            function, operands = _FUNCTIONS[node.func.id], node.args  # type: ignore[attr-defined]
        else:
            function = _OPERATORS[type(node.op)]
            operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        numbers = [self._value(operand, values) for operand in operands]
        if any(isinstance(each, np.ndarray) for each in numbers):
            with np.errstate(all="ignore"):
                on_arrays: Any = _ON_ARRAYS.get(function, function)
                return on_arrays(*numbers)
        try:
            return function(*numbers)
        except OverflowError:
            return math.inf
        except ZeroDivisionError:
            return numbers[0] * math.inf
        except ValueError:
            return math.nan

    def __call__(self, values: Mapping[str, float]) -> float:
        """Infinite where it overflows or divides by 0, and NaN where it has no value. Arrays give an array."""
        return self._value(self.tree, values)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return ast.unparse(self.tree).replace(" ** ", "^").replace(" * ", "*").replace(" / ", "/")
