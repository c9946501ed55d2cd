"""What a user's function may do, once numba has given each of its values a type.

Every value has a type that compiled code may hold, each operator gives the type that it gives in Python, and no value
goes where it would be converted in silence.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types

from arena.compiler.internals import AnalysisPass, ir, register_pass
from arena.compiler.kinds import Reference, definite_kind, foreign, holds, in_words, parts_of, with_parts
from arena.compiler.refusals import FailedLine
from arena.compiler.samples import difference, results
from arena.compiler.scope import Scope, refusal

_SUMS, _PRODUCTS = (operator.add, operator.iadd), (operator.mul, operator.imul)
_POWERS = (operator.pow, operator.ipow, operator.lshift, operator.ilshift, operator.rshift, operator.irshift)
# The methods of lists and of dicts, and what each of their arguments is: an entry or a key (0), or a value (1).
_OF_LISTS = {"append": (0,), "remove": (0,), "index": (0,), "count": (0,), "insert": (None, 0)}
_OF_DICTS = {"get": (0, 1), "pop": (0, 1), "setdefault": (0, 1)}


def _entry(kind: Any) -> Any:
    return kind.dtype if isinstance(kind, types.Array) else types.unliteral(kind)


def _is_operator(made: Any) -> bool:
    return getattr(made, "op", None) in ("binop", "inplace_binop")


class _Function:
    def __init__(self, state: Any) -> None:
        self._state = state
        self.statements = [each for _, block in sorted(state.func_ir.blocks.items()) for each in block.body]
        self._products: set[str] = set()  # of two booleans. Python makes that a whole number, and numpy a boolean
        for each in self.statements:
            made: Any = getattr(each, "value", None)
            if _is_operator(made) and made.fn in _PRODUCTS and self._are_booleans(made):
                self._products.add(each.target.name)

    def _kind(self, variable: Any) -> Any:
        kind = definite_kind(self._state.typemap[variable.name])
        return types.boolean if variable.name in self._products and kind == types.int64 else kind

    def _are_booleans(self, made: Any) -> bool:
        return all(_entry(self._kind(each)) == types.boolean for each in (made.lhs, made.rhs))

    def faults(self, statement: Any) -> Iterator[str | None]:
        value, variables = getattr(statement, "value", None), statement.list_vars()
        for each in variables:
            if found := foreign(self._kind(each)):
                yield f"it has {found}. Compiled code has only bool, int64 and float64, and no sets."
        if not _is_operator(value) and self._products & {each.name for each in variables}:
            yield "it keeps a product of two booleans, which numpy makes a boolean. Write & or int() there."
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            yield from self._subscript(statement.target, getattr(statement, "index_var", statement.index), value)
        elif isinstance(statement, ir.Return):
            yield self._conversion(self._kind(value), self._state.return_type)
        elif isinstance(statement, ir.Assign) and isinstance(value, ir.Expr):
            yield from self._expression(value, statement.target)
        elif isinstance(statement, ir.Assign) and isinstance(value, ir.Var):
            yield self._conversion(self._kind(value), self._kind(statement.target))

    def _expression(self, made: Any, target: Any) -> Iterator[str | None]:
        result = self._kind(target)
        if _is_operator(made):
            yield from self._binary(made, target)
        elif made.op == "unary":
            yield from self._operation(made.fn, made, [made.value])
        elif made.op == "call":
            yield from self._call(made)
        elif made.op in ("getitem", "static_getitem"):
            yield from self._subscript(made.value, made.index if made.op == "getitem" else made.index_var)
        elif made.op == "phi":
            yield from (self._conversion(self._kind(each), result) for each in made.list_vars() if each != ir.UNDEFINED)
        elif made.op == "build_list":
            yield from (self._conversion(self._kind(each), result.dtype) for each in made.items)
        elif made.op == "build_map" and isinstance(result, types.DictType):
            for pair in made.items:
                yield from map(self._conversion, map(self._kind, pair), parts_of(result))

    def _conversion(self, kind: Any, into: Any) -> str | None:
        return None if holds(into, kind) else (
            f"a value of {in_words(kind)} goes among others of {in_words(into)}. Make them all of one kind, as with "
            "0.0 for 0, or int() around a boolean."
        )  # fmt: skip

    def _binary(self, made: Any, target: Any) -> Iterator[str | None]:
        left, right = self._kind(made.lhs), self._kind(made.rhs)
        has_product = self._products & {made.lhs.name, made.rhs.name}
        if made.fn in (operator.is_, operator.is_not):
            yield None if types.none in (left, right) else "it uses is, other than with None. Write == there."
        elif made.fn is operator.contains:
            if isinstance(left, types.List | types.DictType):
                yield self._conversion(right, parts_of(left)[0])
        elif target.name in self._products:
            return
        elif self._are_booleans(made) and (made.fn in _SUMS or has_product):
            yield "it does arithmetic on two booleans, and in numpy True + True is True. Put int() around one of them."
        else:
            if isinstance(left, types.List) and isinstance(right, types.List) and made.op == "inplace_binop":
                yield self._conversion(right.dtype, left.dtype)
            yield from self._operation(made.fn, made, [made.lhs, made.rhs])

    def _operation(self, function: Any, made: Any, operands: list[Any]) -> Iterator[str | None]:
        """An operator or a ufunc. numba fuses those on arrays into one loop, in which nothing can be checked."""
        kinds, result = list(map(self._kind, operands)), self._state.calltypes[made].return_type
        if {isinstance(each, TypeError) for each in results(function, kinds, (), as_numpys=False)} == {True}:
            yield f"Python has no {function.__name__}({', '.join(map(in_words, kinds))})."
        yield difference(function, kinds, (), result)
        if isinstance(result, types.Array) and result.dtype == types.int64 and function in _POWERS:
            is_small = 0 <= getattr(kinds[1], "literal_value", -1) < 64
            yield None if is_small else "it takes a varying power or shift of an array of whole numbers. Use floats."

    def _call(self, made: Any) -> Iterator[str | None]:
        """The calls that numba resolves by itself. Any other has been through `calls.plan`."""
        callee, given = self._kind(made.func), list(map(self._kind, made.args))
        if isinstance(function := getattr(callee, "typing_key", None), np.ufunc):
            yield from self._operation(function, made, made.args)
        if isinstance(holder := getattr(callee, "this", None), types.List | types.DictType):
            name = str(getattr(callee, "target", function[-1] if isinstance(function, tuple) else function))
            name, parts = name.rpartition(".")[2], parts_of(holder)
            if name in ("extend", "update"):
                yield from (
                    self._conversion(*pair) for each in given for pair in zip(_entries(each), parts, strict=False)
                )
            roles = (_OF_LISTS if isinstance(holder, types.List) else _OF_DICTS).get(name, ())
            for kind, role in zip(given, roles, strict=False):
                yield None if role is None else self._conversion(kind, parts[role])

    def _subscript(self, holder: Any, index: Any, value: Any = None) -> Iterator[str | None]:
        kind, key = self._kind(holder), index and self._kind(index)
        if isinstance(kind, types.Array):
            if types.boolean in map(types.unliteral, key if isinstance(key, types.BaseTuple) else [key]):
                yield "it indexes an array by one boolean, which numpy takes for a mask. Put int() around that."
        elif isinstance(kind, types.DictType) and key:
            yield self._conversion(key, kind.key_type)
        if value is None or not isinstance(kind, types.List | types.DictType):
            return
        if isinstance(key, types.SliceType):
            yield "it assigns to a slice of a list. Build a new list instead."
        if fault := self._conversion(entry := self._kind(value), parts_of(kind)[-1]):
            origin = self._state.func_ir._definitions.get(holder.name, [None])[0]
            if getattr(origin, "op", None) == "getattr" and isinstance(owner := self._kind(origin.value), Reference):
                wider = with_parts(kind, [*parts_of(kind)[:-1], types.unliteral(entry)])
                Scope.current.widen(owner.label, origin.attr, wider)
            yield fault


def _entries(kind: Any) -> tuple[Any, ...]:
    return parts_of(kind) if isinstance(kind, types.DictType) else (kind.iterator_type.yield_type,)


@register_pass(mutates_CFG=False, analysis_only=True)
class Checks(AnalysisPass):  # type: ignore[misc]
    _name = "arena_checks"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if label := state.func_id.func.__dict__.get("label"):  # it is a user's
            for statement in (function := _Function(state)).statements:
                if fault := next(filter(None, function.faults(statement)), None):
                    raise refusal(FailedLine(fault, label, statement.loc.line))
        return False
