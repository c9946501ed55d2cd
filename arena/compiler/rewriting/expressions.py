"""Calls, arithmetic and subscripts."""

from __future__ import annotations

import ast
import copy
import functools
import operator
from typing import Any

import numpy as np
from numba import types

from arena.compiler import records
from arena.compiler.calls import Callee
from arena.compiler.forms.joining import ARITHMETIC
from arena.compiler.forms.table import FORMS, index, operand
from arena.compiler.forms.ufuncs import into
from arena.compiler.internals import Intrinsic, get_ufuncs
from arena.compiler.rewriting.names import CHANGES_A_GLOBAL, At, Names, placed
from arena.compiler.scope import Scope
from arena.compiler.survey import MISSING

_AS_THEY_ARE = (range, enumerate, zip, slice)  # numba's passes look for these by name
_GROWING = ("append", "extend", "insert")  # numba infers an empty list's entries from a plain call of these


def _as_tuple(node: ast.expr) -> ast.expr:
    """numba takes a shape, or arrays to join, only as a tuple."""
    return ast.Tuple(node.elts, ast.Load()) if isinstance(node, ast.List) and node.elts else node


class Expressions(Names):
    def visit_Call(self, node: ast.Call) -> Any:
        function, callee = self._value(node.func), node.func
        if function in (hasattr, getattr) and isinstance(node.args[1], ast.Constant):
            return self._reflection(function, *node.args)
        if function is float and len(node.args) == 1 and isinstance(getattr(node.args[0], "value", None), str):
            return self._constant(float(ast.literal_eval(node.args[0])))
        node.keywords = [] if function is zip else node.keywords
        if function is isinstance:
            raise At(node, "it asks for a value's class, which compiled code may have changed. Decide that in start.")
        if any(each.arg is None for each in node.keywords):
            raise At(node, "it passes **keywords. Name each of them.")
        if (entry := self._named_entry(node)) is not None:
            return self.visit(entry)
        node.args, node.keywords = list(map(self.visit, node.args)), list(map(self.visit, node.keywords))
        if function is not MISSING:
            return self._function_call(function, node)
        if isinstance(callee, ast.Attribute):
            return self._method_call(node)
        if getattr(callee, "id", None) in self._nested:
            return ast.Call(self.visit(callee), node.args, node.keywords)
        return ast.Call(self._apply(records.method, self.visit(callee), "__call__"), node.args, node.keywords)

    def _named_entry(self, node: Any) -> ast.expr | None:
        """What `self.name.get("key", default)` comes to, if that dict is held like an instance."""
        is_get = getattr(node.func, "attr", None) == "get" and node.args and isinstance(node.args[0], ast.Constant)
        label, scope = getattr(is_get and self._kind(node.func.value), "label", None), Scope.current
        if label is None or scope.survey.things[label] is not dict:
            return None
        entry = ast.Subscript(node.func.value, node.args[0], ast.Load())
        default = node.args[1] if node.args[1:] else ast.Constant(None)
        return ast.copy_location(entry if node.args[0].value in scope.layouts[label] else default, node)

    def _function_call(self, function: Any, node: ast.Call) -> ast.expr:
        is_numpys = isinstance(function, np.ufunc) and getattr(np, function.__name__, None) is function
        named = {each.arg: each.value for each in node.keywords}
        if "out" in named and (is_numpys or function in (np.clip, np.dot, np.matmul, np.outer, np.cumsum)):
            stores = [named.pop(name) for name in ("out", "where") if name in named]
            node.keywords = [each for each in node.keywords if each.arg in named]
            return self._apply(Callee(into), self._function_call(function, node), *stores)
        is_fused = is_numpys and function in get_ufuncs() and function not in FORMS
        if is_fused and not node.keywords and len(node.args) == function.nin:
            # Called directly, it is fused with the arithmetic around it into one loop.
            given = [each if isinstance(each, ast.BinOp) else self._apply(Callee(operand), each) for each in node.args]
            return self._apply(function, *given)
        if str(getattr(function, "__module__", "")).startswith("numpy"):
            node.args = list(map(_as_tuple, node.args))
        is_direct = (
            function in _AS_THEY_ARE
            or isinstance(function, Intrinsic)
            or (isinstance(function, type) and issubclass(function, (tuple, np.generic)) and function is not tuple)
            or (function in (list, dict) and not node.args)
        )
        return ast.Call(self._constant(function if is_direct else Callee(function)), node.args, node.keywords)

    def _reflection(self, function: Any, holder: ast.expr, name: Any, default: ast.expr | None = None) -> Any:
        """`hasattr` or `getattr`."""
        classes = map(Scope.current.survey.things.get, Scope.current.layouts)
        is_known = name.value in self._layout or any(hasattr(each, name.value) for each in classes)
        if self._is_self(holder) and self._layout and not is_known and (function is hasattr or default):
            return ast.Constant(False) if default is None else self.visit(default)
        is_set = self._apply(records.is_set, self.visit(copy.deepcopy(holder)), name)
        if function is hasattr:
            return is_set
        read = self.visit(ast.copy_location(ast.Attribute(holder, name.value, ast.Load()), holder))
        return ast.IfExp(is_set, read, self.visit(default)) if default else read

    def _method_call(self, node: Any) -> ast.expr:
        receiver, name = node.func.value, node.func.attr
        if name in (*_GROWING, "pop") and self._value(receiver) is not MISSING:
            raise At(node, CHANGES_A_GLOBAL)
        outermost, depth = receiver, 0
        while isinstance(outermost, ast.Subscript):
            outermost, depth = outermost.value, depth + 1
        if name == "append" and isinstance(outermost, ast.Attribute) and len(node.args) == 1:
            holder = self.visit(copy.deepcopy(outermost.value))
            node.args = [self._apply(records.adding, node.args[0], holder, outermost.attr, depth)]
        is_super = isinstance(receiver, ast.Call) and self._value(receiver.func) is super
        if is_super or (name in _GROWING and isinstance(receiver, ast.Name)):
            return ast.Call(self.visit(node.func), node.args, node.keywords)
        holder = ast.Name(self._self, ast.Load()) if self._is_self(receiver) else self.visit(receiver)
        return ast.Call(self._apply(records.method, holder, name), node.args, node.keywords)

    def visit_keyword(self, node: ast.keyword) -> Any:
        if node.arg == "key" and getattr(node.value, "attr", None) in ("get", "__getitem__"):
            text = f"lambda key_: {ast.unparse(node.value.value)}[key_]"  # type: ignore[attr-defined]
            node.value = placed(ast.parse(text, mode="eval").body, node)
        elif isinstance(call := node.value, ast.Call) and self._value(call.func) is operator.itemgetter:
            entries = ", ".join(f"item_[{ast.unparse(each)}]" for each in call.args)
            node.value = placed(ast.parse(f"lambda item_: ({entries})", mode="eval").body, node)
        return self.generic_visit(node)

    def visit_List(self, node: ast.List) -> Any:
        """numba has no `[a, *more]`, so that becomes a sum of lists. It can splice in tuples, as a shape needs."""
        spliced = [each.value for each in node.elts if isinstance(each, ast.Starred)]
        tuples = (getattr(e, "attr", None) == "shape" or isinstance(self._kind(e), types.BaseTuple) for e in spliced)
        if all(tuples) or not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        parts = [
            self._apply(Callee(list), self.visit(each.value)) if isinstance(each, ast.Starred)
            else ast.List([self.visit(each)], ast.Load())
            for each in node.elts
        ]  # fmt: skip
        return functools.reduce(lambda left, right: self._apply(Callee(operator.add), left, right), parts)

    def _is_list(self, node: ast.AST) -> bool:
        """Whether it plainly may be one. numba fuses arithmetic on arrays into a loop that cannot take a list."""
        if isinstance(node, ast.BinOp):
            return isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List)
        is_named = isinstance(node, ast.Name) and node.id in self._lists
        return is_named or isinstance(node, ast.List | ast.ListComp) or isinstance(self._kind(node), types.List)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        has_list = type(node.op) in ARITHMETIC and (self._is_list(node.left) or self._is_list(node.right))
        self.generic_visit(node)
        if has_list:
            return self._apply(Callee(ARITHMETIC[type(node.op)]), node.left, node.right)
        if isinstance(node.op, ast.MatMult):
            return self._apply(Callee(np.matmul), node.left, node.right)
        if isinstance(node.op, ast.Pow) and isinstance(node.right, ast.UnaryOp) and isinstance(node.right.op, ast.USub):
            node.right = ast.BinOp(node.right, ast.Mult(), ast.Constant(1.0))  # 2 ** -k is no whole number
        return node

    def _is_mask(self, node: ast.AST) -> bool:
        """Whether it plainly may be one. numba gets the type wrong if a mask has several dimensions."""
        is_logic = isinstance(getattr(node, "op", None), ast.BitAnd | ast.BitOr | ast.Invert)
        parts = list(ast.iter_child_nodes(node)) if is_logic else []
        return (
            isinstance(node, ast.Compare) or getattr(node, "id", None) in self._masks or any(map(self._is_mask, parts))
        )

    def _index(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Tuple):
            return ast.Tuple(list(map(self._index, node.elts)), ast.Load())
        return self._apply(Callee(index), node) if isinstance(node, ast.Name | ast.Attribute | ast.List) else node

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        join = {id(np.r_): np.hstack, id(np.c_): np.column_stack}.get(id(self._value(node.value)))
        parts = getattr(node.slice, "elts", [node.slice])
        if join and not any(isinstance(each, ast.Slice) for each in parts):
            return self._apply(Callee(join), ast.Tuple(list(map(self.visit, parts)), ast.Load()))
        if isinstance(node.ctx, ast.Load) and self._is_mask(node.slice):
            return self._apply(Callee(operator.getitem), self.visit(node.value), self.visit(node.slice))
        return ast.Subscript(self.visit(node.value), self._index(self.visit(node.slice)), node.ctx)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        """numba loses a value that is both named and used at once, unless it comes out of a branch."""
        values = [self.visit(copy.deepcopy(node.value)) for _ in range(2)]
        return ast.NamedExpr(node.target, ast.IfExp(self._constant(True), *values))
