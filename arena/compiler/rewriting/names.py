"""What a function's names stand for, and dropping the branches that their values rule out."""

from __future__ import annotations

import ast
import copy
import inspect
import itertools
import math
from collections.abc import Container
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from arena.compiler import records
from arena.compiler.calls import Callee
from arena.compiler.internals import Intrinsic
from arena.compiler.kinds import Layout
from arena.compiler.scope import Scope
from arena.compiler.sources import Definition, Unsupported, path_of
from arena.compiler.survey import MISSING, resolve

CHANGES_A_GLOBAL = "it changes a global. Keep what changes in an attribute of self."
_SET = "it makes a set, whose order compiled code cannot follow. Use a list, a dict or an array of booleans."
_DTYPES = {float: np.float64, int: np.int64, bool: np.bool_}
_REFUSED = {
    ast.Set: _SET,
    ast.SetComp: _SET,
    ast.Global: CHANGES_A_GLOBAL,
    ast.Nonlocal: "it changes a variable of the function around it. Return the new value instead.",
    ast.Yield: "it yields. Build a list instead.",
    ast.YieldFrom: "it yields. Build a list instead.",
    ast.JoinedStr: "it formats a text. Leave that out, and look at the game with watch= instead.",
    ast.Import: "it imports. Move that to the top of the file.",
    ast.ImportFrom: "it imports. Move that to the top of the file.",
    ast.ClassDef: "it defines a class. Move that to the top of the file.",
}


class At(Unsupported):
    def __init__(self, node: Any, reason: str) -> None:
        super().__init__(reason)
        self.line = node.lineno


def frozen(value: Any) -> Any:
    """A global, as a constant."""
    if isinstance(value, list | tuple):
        entries = list(map(frozen, value))
        if any(isinstance(each, float) for each in entries) and all(type(each) in (int, float) for each in entries):
            entries = list(map(float, entries)) if isinstance(value, list) else entries
        return tuple.__new__(type(value) if isinstance(value, tuple) else tuple, entries)
    if isinstance(value, np.ndarray | np.generic | int | float | str | range | None):
        return value
    raise Unsupported


def placed(made: Any, node: ast.AST) -> Any:
    for each in ast.walk(made):
        ast.copy_location(each, node)
    return made


def _only_constants(node: ast.AST) -> bool:
    allowed = (ast.Constant, ast.Compare, ast.cmpop, ast.UnaryOp, ast.Not, ast.Tuple, ast.Load)
    return all(isinstance(each, allowed) for each in ast.walk(node))


class Names(ast.NodeTransformer):
    """`layout` is that of self. It tells the value of an attribute that is None, or an unchanging flag or text.

    A branch that such a value rules out may make no sense for it, and so is never compiled.
    """

    def __init__(self, function: FunctionType, tree: Definition, layout: Layout, vectors: Container[str]) -> None:
        self._vectors, self._masks = vectors, set[str]()
        self._function, self._layout, self._count, self._lists = function, layout, itertools.count(), set[str]()
        self._self = next((each.arg for each in (*tree.args.posonlyargs, *tree.args.args)), "")
        self._local, self._depth = set[str](), 0
        self._nested: dict[str, ast.expr] = {}
        self.globals: dict[str, Any] = {"__name__": __name__}

    def _constant(self, value: Any) -> ast.expr:
        self.globals[name := f"constant_{next(self._count)}_"] = value
        return ast.Name(name, ast.Load())

    def _apply(self, function: Any, *arguments: Any) -> ast.Call:
        given = [each if isinstance(each, ast.expr) else ast.Constant(each) for each in arguments]
        is_hook = getattr(function, "__module__", None) == records.__name__ and inspect.isfunction(function)
        return ast.Call(self._constant(intrinsic(prefer_literal=True)(function) if is_hook else function), given, [])

    def visit(self, node: Any) -> Any:
        if type(node) in _REFUSED:
            raise At(node, _REFUSED[type(node)])
        if (path := path_of(node)) and path[0] not in self._local and self._value(node) is not MISSING:
            return ast.copy_location(self._global(node, self._value(node)), node)
        made = super().visit(node)
        return ast.copy_location(made, node) if isinstance(made, ast.AST) and made is not node else made

    def _value(self, node: ast.AST) -> Any:
        """What the whole of the node names outside the function."""
        if not (path := path_of(node)) or path[0] in self._local:
            return MISSING
        value, steps = resolve(self._function, path, Scope.current.survey.changing)
        return value if steps == len(path) else MISSING

    def _global(self, node: Any, value: Any) -> ast.expr:
        survey = Scope.current.survey
        if isinstance(value, Intrinsic | types.Type):
            return self._constant(value)
        if isinstance(value, type) and not survey.is_compiled(value):
            return self._constant(_DTYPES.get(value, value))
        if callable(value):
            return self._constant(Callee(value))
        if type(value) in (bool, int, str, type(None)) or (type(value) is float and math.isfinite(value)):
            return ast.Constant(value)
        try:
            return self._constant(value if isinstance(value, np.dtype) else frozen(value))
        except Unsupported:
            if id(value) in survey.changing:
                raise At(node, f"a stored function reads {ast.unparse(node)}. Make that function a method.") from None
            what = "module" if isinstance(value, ModuleType) else f"global {type(value).__name__}"
            raise At(node, f"it uses the {what} {ast.unparse(node)}. Keep that in an attribute of self.") from None

    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Load) and node.id not in self._local:
            raise At(node, f"{node.id} is not defined.")
        return copy.deepcopy(self._nested.get(node.id, node)) if isinstance(node.ctx, ast.Load) else node

    def _is_self(self, node: ast.AST) -> bool:
        return ast.unparse(node) in (self._self, f"type({self._self})", f"{self._self}.__class__")

    def _kind(self, node: ast.AST) -> Any:
        """The type of an attribute of self."""
        return self._layout.get(node.attr) if isinstance(node, ast.Attribute) and self._is_self(node.value) else None

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if not isinstance(node.ctx, ast.Load):
            if not self._is_self(node.value) and (self._value(node.value) is not MISSING):
                raise At(node, CHANGES_A_GLOBAL)
            return ast.Subscript(
                self._apply(records.slot, self.visit(node.value), node.attr), ast.Constant(0), node.ctx
            )
        if isinstance(node.value, ast.Call) and self._value(node.value.func) is super:
            owner = self._value(node.value.args[0]) if node.value.args else resolve(self._function, ("__class__",))[0]
            return self._apply(records.inherited(owner, node.attr), ast.Name(self._self, ast.Load()))
        if self._is_self(node.value):
            if isinstance(kind := self._kind(node), types.Literal | types.NoneType):
                return ast.Constant(getattr(kind, "literal_value", None))
            return ast.Attribute(ast.Name(self._self, ast.Load()), node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> Any:
        kind, is_test = self._kind(node.left), isinstance(node.ops[0], ast.Is | ast.IsNot) and len(node.ops) == 1
        if is_test and kind and ast.unparse(node.comparators[0]) == "None" and not isinstance(kind, types.Optional):
            return ast.Constant((kind == types.none) == isinstance(node.ops[0], ast.Is))
        return self.generic_visit(node)

    def _truth(self, node: ast.expr) -> bool | None:
        if not _only_constants(node):
            return None
        return bool(eval(ast.unparse(node).replace(" is not ", " != ").replace(" is ", " == "), {}))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        values: list[ast.expr] = []
        for each in node.values:
            truth = self._truth(value := self.visit(each))
            if truth is None or truth == isinstance(node.op, ast.Or) or each is node.values[-1]:
                values.append(value)
                if truth is not None:
                    break
        return ast.BoolOp(node.op, values) if len(values) > 1 else values[0]

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for each in statements:
            block += made if isinstance(made := self.visit(each), list) else [made]
            if isinstance(block[-1], ast.Return):
                break
        return block or [ast.Pass()]

    def visit_If(self, node: ast.If) -> Any:
        if (truth := self._truth(test := self.visit(node.test))) is None:
            return ast.If(test, self._block(node.body), self._block(node.orelse) if node.orelse else [])
        return self._block(node.body if truth else node.orelse)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (truth := self._truth(test := self.visit(node.test))) is None:
            return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))
        return self.visit(node.body if truth else node.orelse)
