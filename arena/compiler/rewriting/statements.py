"""Assignments, loops and exceptions."""

from __future__ import annotations

import ast
import copy
import itertools
import warnings
from typing import Any

import numpy as np

from arena.compiler import records
from arena.compiler.calls import Callee
from arena.compiler.forms.table import answer
from arena.compiler.players import ANSWERS
from arena.compiler.rewriting.expressions import Expressions
from arena.compiler.rewriting.names import At, placed
from arena.compiler.sources import path_of
from arena.jit.intrinsics import check_signals


class Raised(Exception):
    """Compiled code got to a `raise`, or a failed `assert`, of the user's."""


def _unstarred(node: Any, whole: str) -> ast.Module:
    """`a, *rest, z = value`, as one assignment each."""
    targets = node.targets[0].elts
    star = next(place for place, each in enumerate(targets) if isinstance(each, ast.Starred))
    lines = [f"{whole} = {ast.unparse(node.value)}"]
    for place, each in enumerate(targets):
        after = len(targets) - 1 - place
        part = f"{place}:{-after or ''}" if place == star else place if place < star else -1 - after
        name = ast.unparse(each).lstrip("*")
        lines += [f"{name} = {whole}[{part}]"] * (name != "_")
    return ast.parse("\n".join(lines))


def _test_of(pattern: ast.pattern, subject: str) -> str:
    if isinstance(pattern, ast.MatchValue):
        return f"{subject} == {ast.unparse(pattern.value)}"
    if isinstance(pattern, ast.MatchSingleton) and pattern.value is None:
        return f"{subject} is None"
    if isinstance(pattern, ast.MatchOr):
        return " or ".join(_test_of(each, subject) for each in pattern.patterns)
    if ast.unparse(pattern) == "_":
        return "True"
    raise At(pattern, "it matches a pattern that is no plain value. Write it with if and elif.")


class Statements(Expressions):
    """Compiled code stops at any exception. Only Python can say what the user's code then does."""

    def visit_Assign(self, node: ast.Assign) -> Any:
        self._lists |= {each.id for each in node.targets if isinstance(each, ast.Name) and self._is_list(node.value)}
        self._masks |= {each.id for each in node.targets if isinstance(each, ast.Name) and self._is_mask(node.value)}
        if isinstance(node.value, ast.Lambda) and isinstance(target := node.targets[0], ast.Name):
            body = ast.copy_location(ast.Return(node.value.body), node)
            return self.visit(ast.copy_location(ast.FunctionDef(target.id, node.value.args, [body], []), node))  # type: ignore[call-overload,unused-ignore]
        if any(isinstance(each, ast.Starred) for each in getattr(node.targets[0], "elts", ())):
            self._local.add(whole := f"whole_{next(self._count)}_")
            return self._block(placed(_unstarred(node, whole), node).body)
        empty = self._empty(node.value)
        if isinstance(target := node.targets[0], ast.Attribute) and len(node.targets) == 1 and empty is not None:
            made = self._apply(records.emptied(empty), self.visit(copy.deepcopy(target.value)), target.attr)
            return ast.Assign([self.visit(target)], made)
        self.generic_visit(node)
        if isinstance(target, ast.Name) and target.id in self._vectors:
            node.value = self._as_vector(node.value)
        return node

    def _as_vector(self, node: Any) -> ast.expr:
        if isinstance(node, ast.IfExp):
            return ast.IfExp(node.test, self._as_vector(node.body), self._as_vector(node.orelse))
        return self._apply(Callee(answer), node)

    def _empty(self, node: ast.expr) -> Any:
        """The empty list or dict that the node makes, if it does."""
        if isinstance(node, ast.Call) and not (node.args or node.keywords) and self._value(node.func) in (list, dict):
            return self._value(node.func)()
        return {"[]": [], "{}": {}}.get(ast.unparse(node))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not isinstance(node.op, ast.MatMult):
            return self.generic_visit(node)
        line = ast.parse("{0}[...] = {0} @ ({1})".format(*map(ast.unparse, (node.target, node.value)))).body[0]
        return self.visit(placed(line, node))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node)) if node.value else ast.Pass()

    def visit_Delete(self, node: ast.Delete) -> Any:
        pops = []
        for each in node.targets:
            if not isinstance(each, ast.Subscript) or isinstance(each.slice, ast.Slice):
                raise At(node, "it deletes a name or a slice. Assign what is to be kept instead.")
            pops.append(ast.Expr(ast.Call(ast.Attribute(each.value, "pop", ast.Load()), [each.slice], [])))
        return self._block([ast.fix_missing_locations(ast.copy_location(each, node)) for each in pops])

    def visit_Return(self, node: ast.Return) -> Any:
        self.generic_visit(node)
        if isinstance(node.value, ast.Call | ast.Tuple) and any(isinstance(each, ast.IfExp) for each in ast.walk(node)):
            # From 3.12 on, Python copies a short ending into both branches, whose types numba then never joins.
            node.value = ast.Subscript(
                ast.Tuple([node.value, ast.Constant(0)], ast.Load()), ast.Constant(0), ast.Load()
            )
        is_answer = (
            (self._function.__name__ in ANSWERS or "return" in self._vectors) and self._depth == 1 and node.value
        )
        return ast.Return(self._as_vector(node.value)) if is_answer else node

    def visit_Match(self, node: ast.Match) -> Any:
        subject, first, rest = ast.unparse(node.subject), list[ast.stmt](), list[ast.stmt]()
        if not path_of(node.subject):
            self._local.add(name := f"subject_{next(self._count)}_")
            subject, first = name, placed(ast.parse(f"{name} = {subject}"), node).body
        for case in reversed(node.cases):
            test = placed(ast.parse(_test_of(case.pattern, subject), mode="eval").body, case.pattern)
            test = ast.BoolOp(ast.And(), [test, case.guard]) if case.guard else test
            rest = [ast.copy_location(ast.If(test, case.body, rest), case.pattern)]
        return self._block([*first, *rest])

    def _counting(self, node: Any) -> list[ast.stmt]:
        """A loop over `itertools.count`, as one that Ctrl-C can end."""
        given = dict(zip(("start", "step"), node.iter.args, strict=False))
        given |= {each.arg: each.value for each in node.iter.keywords}
        start, step = (ast.unparse(given.get(name, ast.Constant(usual))) for name, usual in (("start", 0), ("step", 1)))
        self._local |= {count := f"count_{next(self._count)}_", by := f"step_{next(self._count)}_"}
        lines = f"{count}, {by} = {start}, {step}\nwhile True:\n {ast.unparse(node.target)} = {count}\n {count} += {by}"
        first, loop = placed(ast.parse(lines), node).body
        loop.body += node.body
        return self._block([first, loop])

    def visit_For(self, node: ast.For) -> Any:
        if isinstance(node.iter, ast.Call) and self._value(node.iter.func) is itertools.count:
            return self._counting(node)
        if isinstance(node.iter, ast.Tuple):  # numba finds one type for a list's entries, but not for a tuple's
            node.iter = ast.copy_location(ast.List(node.iter.elts, ast.Load()), node)
        return self.generic_visit(node)

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(self._apply(check_signals)))  # Ctrl-C ends a loop that would never end
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        """A warning is for what should not happen, so it is no reason to refuse until it does."""
        is_warning = isinstance(node.value, ast.Call) and self._value(node.value.func) is warnings.warn
        return self.visit_Raise(node) if is_warning else self.generic_visit(node)

    def visit_Raise(self, node: Any) -> Any:
        return ast.Raise(self._constant(Raised), None)

    def visit_Assert(self, node: ast.Assert) -> Any:
        return ast.If(self.visit(node.test), [ast.Pass()], [self.visit_Raise(node)])

    def visit_Try(self, node: ast.Try) -> Any:
        if node.finalbody:
            raise At(node, "it has a finally clause. Put that code after the try statement.")
        return self._block([*node.body, *node.orelse])

    def visit_With(self, node: ast.With) -> Any:
        functions = {self._value(getattr(each.context_expr, "func", node)) is np.errstate for each in node.items}
        if functions != {True} or "'raise'" in "".join(map(ast.unparse, node.items)):
            raise At(node, "it has a with statement, other than an np.errstate that only silences. Leave that out.")
        return self._block(node.body)
