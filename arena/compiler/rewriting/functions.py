"""A whole function, and those nested in it."""

from __future__ import annotations

import ast
import copy
import inspect
from collections.abc import Container
from types import FunctionType
from typing import Any

from arena.compiler import records
from arena.compiler.rewriting.names import At, frozen, placed
from arena.compiler.rewriting.statements import Statements
from arena.compiler.scope import Scope
from arena.compiler.sources import Definition, Unsupported, bound_in, outer_paths, source_of

_COMPREHENSIONS = {
    ast.ListComp: ("[]", "made_.append(({}))"),
    ast.GeneratorExp: ("[]", "made_.append(({}))"),
    ast.DictComp: ("dict()", "made_[{}] = ({})"),
}


class _Rewriter(Statements):
    """A nested function is compiled by itself, and is given the variables that it captures whenever it is named."""

    def definition(self, node: Definition) -> ast.FunctionDef:
        if node.args.kwarg:
            raise At(node, "it takes **keywords. Name each of them.")
        self._local, self._depth = self._local | bound_in(node), self._depth + 1
        body = self._block(
            node.body if isinstance(node.body, list) else [ast.copy_location(ast.Return(node.body), node)]
        )
        self._depth -= 1
        given = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        arguments = ast.arguments([], [ast.arg(each.arg) for each in given], node.args.vararg, [], [], None, [])
        made: Any = ast.parse("def function(): pass").body[0]
        made.args, made.body = arguments, body
        return ast.copy_location(made, node)  # type: ignore[no-any-return]

    def function(self, node: ast.FunctionDef, defaults: tuple[Any, ...]) -> FunctionType:
        module = ast.fix_missing_locations(ast.Module([node], []))
        for each in ast.walk(module):
            if hasattr(each, "lineno"):
                each.end_lineno, each.col_offset, each.end_col_offset = each.lineno, 0, 0  # type: ignore[attr-defined]
        code = next(filter(inspect.iscode, compile(module, self._function.__code__.co_filename, "exec").co_consts))
        function = FunctionType(code, self.globals, argdefs=defaults)
        # Two programs in one process must not have a symbol in common.
        function.__qualname__ = f"{self._function.__code__.co_name.strip('<>')}_{Scope.current.name}"
        return function

    def _lift(self, node: Definition) -> ast.expr:
        if not all(isinstance(self.visit(copy.deepcopy(each)), ast.Constant) for each in node.args.defaults):
            raise At(node, "a nested function has a default that is not a constant. Pass it as an argument.")
        defaults, outer, local = tuple(self.visit(each).value for each in node.args.defaults), self._nested, self._local
        self._nested = {name: each for name, each in outer.items() if name not in bound_in(node)}
        made, self._nested, self._local = self.definition(node), outer, local
        captured = sorted({path[0] for path in outer_paths(made)} - self.globals.keys())
        made.args.args.insert(0, ast.arg("captured_"))
        targets, values = (
            ast.Tuple([ast.Name(name, each) for name in captured], each) for each in (ast.Store(), ast.Load())
        )
        made.body[:0] = [ast.Assign([targets], ast.Name("captured_", ast.Load()))] * bool(captured)
        values.elts = values.elts or [ast.Constant(0)]  # numba takes an empty tuple for no receiver at all
        function = self.function(made, defaults)
        function.lifted_from = self._function  # type: ignore[attr-defined]
        return self._apply(records.closure(function), values)

    def visit_Lambda(self, node: ast.Lambda) -> Any:
        return self._lift(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if node.decorator_list or node.name in self._nested:
            raise At(node, "a nested function is decorated, or defined twice. Make it a method.")
        self._nested[node.name] = self._lift(node)
        return ast.Pass()

    def _comprehension(self, node: Any) -> ast.expr:
        """As a function with loops. numba would inline it, and then drop assignments that it wrongly takes for dead."""
        start, step = _COMPREHENSIONS[type(node)]
        parts = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        lines, depth = ["def comprehension(first_):", f" made_ = {start}"], 1
        for each in node.generators:
            over = "first_" if each is node.generators[0] else ast.unparse(each.iter)
            for clause in (
                f"for {ast.unparse(each.target)} in {over}",
                *(f"if ({ast.unparse(test)})" for test in each.ifs),
            ):
                lines, depth = [*lines, f"{' ' * depth}{clause}:"], depth + 1
        lines += [" " * depth + step.format(*map(ast.unparse, parts)), " return made_"]
        function: Any = ast.parse("\n".join(lines)).body[0]
        return ast.Call(self._lift(placed(function, node)), [self.visit(node.generators[0].iter)], [])

    visit_ListComp = visit_GeneratorExp = visit_DictComp = _comprehension


def rewritten(function: FunctionType, owner: str | None, vectors: Container[str]) -> FunctionType:
    """`owner` is the label of the class of its first argument, if it is a method.

    Whatever is assigned to one of the `vectors`, or returned if "return" is among them, becomes an array of floats.
    """
    tree, layout = copy.deepcopy(source_of(function).tree), Scope.current.layouts.get(owner or "", {})
    rewriter, given, named = _Rewriter(function, tree, layout, vectors), function.__defaults__, function.__kwdefaults__
    try:
        defaults = frozen(
            (*(given or ()), *((named or {})[each.arg] for each in tree.args.kwonlyargs if given or named))
        )
    except (Unsupported, KeyError):
        raise At(tree, "its defaults are not all numbers, texts or None. Pass them as arguments.") from None
    return rewriter.function(rewriter.definition(tree), defaults)
