"""Runs a small part of Python on symbols. What it does not know it refuses, so no code can tell that it is traced."""

from __future__ import annotations

import ast
import builtins
import dataclasses
import inspect
import linecache
import types
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena.base.building import is_noting
from arena.base.sources import is_built_in, is_users
from proofs_check.proving.tracing import library
from proofs_check.proving.tracing.run import Run
from proofs_check.proving.tracing.syntax import tree_of
from proofs_check.proving.tracing.values import (
    Instance,
    Known,
    Refused,
    Rows,
    Unknown,
    Vector,
    as_index,
    exact,
    why_not,
)

_SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.MatMult: "@", ast.FloorDiv: "//",
    ast.Mod: "%", ast.BitAnd: "&", ast.BitOr: "|", ast.Gt: ">", ast.GtE: ">=", ast.Lt: "<", ast.LtE: "<=", ast.Eq: "==",
    ast.NotEq: "!=",
}  # fmt: skip
_HOOKS = "__getattr__", "__getattribute__", "__setattr__", "__slots__", "__bool__", "__len__", "__del__", "__new__"
OVERRIDES: dict[Any, library.Function] = {}
"""For methods of the product's base classes, what stands in for them."""


@dataclasses.dataclass(frozen=True)
class Closure:
    """A function of the traced code, with the `frame` that it was made in."""

    tree: Any
    frame: Frame
    defaults: Mapping[str, Any]


class _Super(NamedTuple):
    instance: Instance
    after: type


class _Leaves(Exception):
    """A return with its value, a break or a continue."""


@dataclasses.dataclass(eq=False)
class Frame:
    function: types.FunctionType
    names: dict[str, Any]
    outer: Frame | None = None
    own: frozenset[str] = frozenset()
    first: Any = None

    def __deepcopy__(self, memo: object) -> Frame:
        raise Refused("the learner keeps a function in its state")

    def find(self, name: str) -> Any:
        if name in self.names:
            return self.names[name]
        if name in self.own:
            raise Refused(f"{name} has no value yet")
        if self.outer:
            return self.outer.find(name)
        code, cells = self.function.__code__, self.function.__closure__ or ()
        known = vars(builtins) | self.function.__globals__
        known |= {key: cell.cell_contents for key, cell in zip(code.co_freevars, cells, strict=True) if key == name}
        if name not in known:
            raise Refused(f"{name} is not defined")
        return exact(known[name], f"the global {name}")


def _stored(tree: Any) -> frozenset[str]:
    """The names that a function's body binds, and some that functions within it do, which only refuses more."""
    nodes = [each for part in (tree.body if isinstance(tree.body, list) else [tree.body]) for each in ast.walk(part)]
    looped = {id(name) for each in nodes if isinstance(each, ast.comprehension) for name in ast.walk(each.target)}
    return frozenset(
        e.id for e in nodes if isinstance(e, ast.Name) and isinstance(e.ctx, ast.Store) and id(e) not in looped
    )


def check_class(cls: type) -> None:
    for base, hook in ((base, hook) for base in cls.__mro__ if is_users(base.__module__) for hook in _HOOKS):
        if hook in vars(base) and not issubclass(cls, tuple):
            raise Refused(f"{base.__name__} defines {hook}, which changes what its attributes mean")


class Interpreter:
    def __init__(self, run: Run) -> None:
        self.run = run

    # Attributes and calls.

    def attribute(self, value: Any, name: str) -> Any:
        if isinstance(value, types.ModuleType):
            if value.__name__ in ("numpy.random", "random"):
                raise Refused("it draws a coin")
            return exact(getattr(value, name), f"{value.__name__}.{name}")
        if name[:2] == "__" and name[-2:] != "__":
            raise Refused(f"the tracer does not know private names such as {name}")
        if isinstance(value, type):
            return exact(getattr(value, name), f"{value.__name__}.{name}")
        own, after = value if isinstance(value, _Super) else (value, None)
        if not isinstance(own, Instance):
            return library.member(own, name)
        bases = own.cls.__mro__[own.cls.__mro__.index(after) + 1 if after else 0 :] if own.cls else ()
        found = next((vars(base)[name] for base in bases if name in vars(base)), ...)
        if isinstance(found, property):
            return self.call(found.fget, [own])
        if name in own.attributes and not after:
            return own.attributes[name]
        if found is ...:
            raise Refused(f"it reads {own.name or own.cls.__name__}.{name}, which the tracer does not know")
        if isinstance(found, staticmethod):
            return found.__func__
        if isinstance(found, types.FunctionType | types.WrapperDescriptorType):
            return Known(lambda _, *given, **named: self.call(found, given, named), (own,))
        return exact(
            None if found is None else found if not hasattr(found, "__get__") else object(), f"the class's {name}"
        )

    def set_attribute(self, value: Any, name: str, new: Any) -> None:
        if not isinstance(value, Instance) or value.is_frozen or name[:2] == "__":
            raise Refused(f"it sets {name} on a class, a module or an object that is not the learner's own")
        if hasattr(inspect.getattr_static(value.cls, name, None), "__set__") or isinstance(new, Known | Closure):
            raise Refused(f"{name} is a property or a function, which the tracer does not set")
        value.attributes[name] = new

    def call(self, function: Any, given: Sequence[Any], named: Mapping[str, Any] | None = None) -> Any:
        named = dict(named or {})
        if isinstance(function, Known):
            return function.function(self.run, *function.bound, *given, **named)
        if isinstance(function, Closure):
            return self._enter(function, given, named)
        if isinstance(function, Unknown) or not callable(function):
            raise Refused(why_not(function, "a function"))
        function = function.__wrapped__ if is_noting(function) else function
        function = function.py_func if type(function).__module__.startswith("numba.") else function
        module, name = getattr(function, "__module__", None) or "", getattr(function, "__qualname__", "")
        if function is object.__init__:
            return None
        if (
            native := OVERRIDES.get(function)
            or library.FUNCTIONS.get(function)
            or library.NAMED.get(f"{module}.{name}")
        ):
            return native(self.run, *given, **named)
        if isinstance(function, type | types.FunctionType) and (is_users(module) or is_built_in(module)):
            if isinstance(function, type):
                return self.build(function, given, named)
            code, own = function.__code__, function.__defaults__ or ()
            defaults = dict(zip(code.co_varnames[: code.co_argcount][::-1], own[::-1], strict=False))
            defaults = {
                key: exact(e, f"the default of {key}")
                for key, e in (defaults | (function.__kwdefaults__ or {})).items()
            }
            return self._enter(Closure(tree_of(code), Frame(function, {}), defaults), given, named)
        raise Refused(f"it calls {name or getattr(function, '__name__', 'a function')}, which the tracer does not know")

    def build(self, cls: Any, given: Sequence[Any], named: Mapping[str, Any]) -> Instance:
        check_class(cls)
        made = Instance(cls, is_frozen=issubclass(cls, tuple))
        is_generated = dataclasses.is_dataclass(cls) and cls.__init__.__code__.co_filename == "<string>"  # type: ignore[misc]
        if not (made.is_frozen or is_generated):
            self.call(cls.__init__, [made, *given], named)
            return made
        bound = inspect.signature(cls).bind(*given, **named)
        for name, each in bound.signature.parameters.items():
            made.attributes[name] = bound.arguments[name] if name in bound.arguments else exact(each.default, name)
        if is_generated and any(not each.init for each in dataclasses.fields(cls)):
            raise Refused(f"{cls.__name__} has a field that its constructor does not take")
        if is_generated and hasattr(cls, "__post_init__"):
            self.call(self.attribute(made, "__post_init__"), [])
        return made

    def _enter(self, closure: Closure, given: Sequence[Any], named: dict[str, Any]) -> Any:
        tree, spec = closure.tree, closure.tree.args
        places = [each.arg for each in (*spec.posonlyargs, *spec.args)]
        names, wanted = dict(zip(places, given, strict=False)), [*places, *(each.arg for each in spec.kwonlyargs)]
        names = {
            **closure.defaults,
            **{key: named.pop(key) for key in wanted if key in named and key not in names},
            **names,
        }
        if names.keys() != set(wanted) or (named and not spec.kwarg) or (len(given) > len(places) and not spec.vararg):
            raise Refused("a function is called with other arguments than it takes")
        names |= {e.arg: value for e, value in ((spec.vararg, tuple(given[len(places) :])), (spec.kwarg, named)) if e}
        frame = Frame(closure.frame.function, names, closure.frame, _stored(tree), given[0] if given else None)
        try:
            if isinstance(tree, ast.Lambda):
                return self.value(tree.body, frame)
            self.block(tree.body, frame)
        except _Leaves as leaving:
            return leaving.args[1]
        return None

    # Statements.

    def block(self, statements: Sequence[ast.stmt], frame: Frame) -> None:
        for node in statements:
            try:
                self.run.signs.step()
                self.statement(node, frame)
            except (
                Refused,
                TypeError,
                ValueError,
                LookupError,
                AttributeError,
                ArithmeticError,
                RecursionError,
            ) as error:
                refusal = error if isinstance(error, Refused) else Refused(f"the tracer cannot follow this ({error})")
                file = frame.function.__code__.co_filename
                if not refusal.place:
                    line = linecache.getline(file, node.lineno).strip()
                    refusal.place = f"In line {node.lineno} of {Path(file).name}, `{line}`"
                raise refusal from None

    def statement(self, node: ast.stmt, frame: Frame) -> None:
        match node:
            case ast.Expr(value):
                self.value(value, frame)
            case ast.Assign(targets, value):
                new = self.value(value, frame)
                for target in targets:
                    self.store(target, new, frame)
            case ast.AnnAssign(target, _, value) if value:
                self.store(target, self.value(value, frame), frame)
            case ast.AugAssign(target, op, value):
                self._augment(target, _SIGNS.get(type(op), "that"), value, frame)
            case ast.If(test, body, other):
                self.block(body if self.run.truth(self.value(test, frame)) else other, frame)
            case ast.For(_, _, body, []) | ast.While(_, body, []):
                self._loop(node, body, frame)
            case ast.Return(value):
                raise _Leaves(node, self.value(value, frame) if value else None)
            case ast.Break() | ast.Continue():
                raise _Leaves(node, None)
            case ast.With([ast.withitem(call, None)], body) if self.value(call, frame) is None:
                self.block(body, frame)
            case ast.FunctionDef(name) if not node.decorator_list:
                frame.names[name] = self._closure(node, frame)
            case ast.Assert(test):
                self.value(test, frame)  # a game that it ends has no regret
            case ast.Pass():
                pass
            case ast.Global() | ast.Nonlocal():
                raise Refused("it changes a global")
            case _:
                raise Refused(
                    "it raises an error" if isinstance(node, ast.Raise) else "the tracer does not know this statement"
                )

    def _turns(self, node: Any, frame: Frame) -> Iterator[None]:
        if isinstance(node, ast.While):
            while self.run.truth(self.value(node.test, frame)):
                yield
            return
        source, place = self.value(node.iter, frame), 0
        while place < len(members := library.items(source)):  # a loop sees what its body changes
            self.store(node.target, members[place], frame)
            place += 1
            yield

    def _loop(self, node: Any, body: Sequence[ast.stmt], frame: Frame) -> None:
        for _ in self._turns(node, frame):
            try:
                self.block(body, frame)
            except _Leaves as leaving:
                if isinstance(leaving.args[0], ast.Return):
                    raise
                if isinstance(leaving.args[0], ast.Break):
                    return

    def store(self, target: ast.expr, new: Any, frame: Frame) -> None:
        match target:
            case ast.Name(name):
                frame.names[name] = new
            case ast.Attribute(holder, name):
                self.set_attribute(self.value(holder, frame), name, new)
            case ast.Subscript(holder, index):
                library.assign(self.value(holder, frame), self.value(index, frame), new)
            case ast.Tuple(parts) | ast.List(parts):
                for part, each in zip(parts, library.items(new), strict=True):
                    self.store(part, each, frame)
            case _:
                raise Refused("the tracer does not know this assignment")

    def _augment(self, target: Any, op: str, value: ast.expr, frame: Frame) -> None:
        """An array changes in place, so that its aliases do too."""
        holder = None if isinstance(target, ast.Name) else self.value(target.value, frame)
        if is_item := isinstance(target, ast.Subscript):
            old = library.item(holder, index := self.value(target.slice, frame))
        else:
            old = frame.find(target.id) if holder is None else self.attribute(holder, target.attr)
        new = self.run.binary(op, old, self.value(value, frame))
        if isinstance(old, list):
            raise Refused("a list grows")
        if isinstance(old, Vector | Rows | np.ndarray):
            library.assign(old, ..., new)
            new = old
        if is_item:
            library.assign(holder, index, new)
        elif holder is None:
            frame.names[target.id] = new
        else:
            self.set_attribute(holder, target.attr, new)

    # Expressions.

    def _closure(self, node: Any, frame: Frame) -> Closure:
        names = [each.arg for each in node.args.args]
        values = [self.value(each, frame) for each in node.args.defaults]
        return Closure(node, frame, dict(zip(names[::-1], values[::-1], strict=False)))

    def _compare(self, op: ast.cmpop, a: Any, b: Any) -> Any:
        if type(op) in _SIGNS:
            return self.run.compare(_SIGNS[type(op)], a, b)
        if isinstance(op, ast.In | ast.NotIn) and not isinstance(b, np.ndarray):
            return any(self.run.truth(self.run.compare("==", a, e)) for e in library.items(b)) == isinstance(op, ast.In)
        if isinstance(op, ast.In | ast.NotIn) or b is not None or isinstance(a, Unknown):
            raise Refused(why_not(a, "") if isinstance(a, Unknown) else "the tracer knows `is` only of None")
        return (a is None) == isinstance(op, ast.Is)

    def _listed(self, node: Any, frame: Frame) -> list[Any]:
        (loop,) = node.generators
        inner, made = Frame(frame.function, {}, frame), []
        for each in library.items(self.value(loop.iter, frame)):
            self.store(loop.target, each, inner)
            if all(self.run.truth(self.value(test, inner)) for test in loop.ifs):
                made.append(self.value(node.elt, inner))
        return made

    def _call(self, node: ast.Call, frame: Frame) -> Any:
        function = self.value(node.func, frame)
        if function is super and not node.args:
            return _Super(frame.first, frame.find("__class__"))
        given, named = list[Any](), dict[str, Any]()
        for each in node.args:
            if isinstance(each, ast.GeneratorExp) and any(function is known for known in (sum, min, max, list, tuple)):
                given.append(self._listed(each, frame))
            else:
                given += (
                    library.items(self.value(each.value, frame))
                    if isinstance(each, ast.Starred)
                    else [self.value(each, frame)]
                )
        for word in node.keywords:
            named |= {word.arg: self.value(word.value, frame)} if word.arg else self.value(word.value, frame)
        return self.call(function, given, named)

    def value(self, node: ast.expr, frame: Frame) -> Any:
        run = self.run
        match node:
            case ast.Constant(value):
                return ... if value is ... else exact(value, "a constant")
            case ast.Name(name):
                return frame.find(name)
            case ast.Attribute(holder, name):
                return self.attribute(self.value(holder, frame), name)
            case ast.Subscript(holder, index):
                return library.item(self.value(holder, frame), self.value(index, frame))
            case ast.Slice():
                return as_index(
                    slice(*(each and self.value(each, frame) for each in (node.lower, node.upper, node.step)))
                )
            case ast.BinOp(left, op, right):
                return run.binary(_SIGNS.get(type(op), "that"), self.value(left, frame), self.value(right, frame))
            case ast.UnaryOp(ast.USub() | ast.Not() as op, operand):
                own = self.value(operand, frame)
                return run.negative(own) if isinstance(op, ast.USub) else not run.truth(own)
            case ast.BoolOp(op, [*firsts, last]):
                for each in firsts:
                    if run.truth(found := self.value(each, frame)) == isinstance(op, ast.Or):
                        return found
                return self.value(last, frame)
            case ast.Compare(left, ops, rights):
                found, before = True, self.value(left, frame)
                for order, right in zip(ops, rights, strict=True):
                    if not run.truth(found):
                        return False
                    found = self._compare(order, before, before := self.value(right, frame))
                return found
            case ast.IfExp(test, one, other):
                return self.value(one if run.truth(self.value(test, frame)) else other, frame)
            case ast.Call():
                return self._call(node, frame)
            case ast.Tuple(parts) | ast.List(parts):
                return (tuple if isinstance(node, ast.Tuple) else list)(self.value(each, frame) for each in parts)
            case ast.Dict(keys, values) if all(isinstance(e, ast.Constant) and isinstance(e.value, str) for e in keys):
                return {key.value: self.value(each, frame) for key, each in zip(keys, values, strict=True)}  # type: ignore[union-attr]
            case ast.ListComp():
                return self._listed(node, frame)
            case ast.Lambda():
                return self._closure(node, frame)
            case ast.NamedExpr(target, value) if frame.own:
                self.store(target, found := self.value(value, frame), frame)
                return found
        raise Refused("the tracer does not know this expression")
