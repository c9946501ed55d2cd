"""Resolving a call. A user's function is compiled; a library's is one of our forms, numba's own, or left to Python."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba import types
from numba.extending import lower_builtin, register_model

from arena.compiler.boxing import blank
from arena.compiler.escapes import PURE, in_python, refuse_impure
from arena.compiler.forms.table import FORMS, IN_PYTHON, NUMBAS, SAME, InPython, is_sequence
from arena.compiler.internals import lower_constant
from arena.compiler.kinds import Named, Reference, definite_kind, in_words, parts_of
from arena.compiler.samples import difference, package_of
from arena.compiler.scope import Scope, reason_in, refusal
from arena.compiler.sources import written
from arena.compiler.survey import initialiser
from arena.jit.internals import NumbaError, Signature

_sites = itertools.count()
Plan = tuple[Any, Signature]
"""The numba function that does the work, and its signature."""


class Call(types.Callable):  # type: ignore[misc]
    """A function as one place in the code names it. If it is a method or a closure, it is held as `this` is.

    The `target` is a function, a class, or a method's name. `owner` is the class for which a method is compiled.
    """

    def __init__(self, target: Any, this: Any = None, owner: str | None = None) -> None:
        self.target, self.this, self.owner = target, this, owner
        self._chosen: dict[Any, Any] = {}
        super().__init__(f"function({getattr(target, '__name__', target)}#{next(_sites)})")

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Signature:
        arguments = (*([] if self.this is None else [self.this]), *arguments)
        function, signature = plan(context, self.target, arguments, dict(keywords), self.owner)
        self._chosen[signature.args] = function
        return signature if self.this is None else _as_method(signature)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Signature) -> Any:
        function = self._chosen[signature.args]
        return SAME if function is SAME else function.get_impl_key(signature)


register_model(Call)(lambda manager, kind: manager[types.none if kind.this is None else kind.this])
lower_constant(Call)(lambda context, _builder, _kind, _value: context.get_dummy_value())


class Callee:
    """What a rewritten function finds in its globals in the place of a function."""

    def __init__(self, target: Any) -> None:
        self.target, self._numba_type_ = target, Call(target)


def bound(target: Any, this: Any = None, owner: str | None = None) -> Call:
    """The same type each time that it is asked for, as the type of a variable must be."""
    memo = Scope.current.memo
    return memo.setdefault(("bound", target, this, owner), Call(target, this, owner))  # type: ignore[no-any-return]


def _as_method(signature: Signature) -> Signature:
    pysig = signature.pysig and signature.pysig.replace(parameters=list(signature.pysig.parameters.values())[1:])
    return Signature(signature.return_type, signature.args[1:], signature.args[0], pysig)


@lower_builtin(SAME, types.Any)  # type: ignore[untyped-decorator]
def _same(context: Any, builder: Any, signature: Signature, arguments: Any) -> Any:
    context.nrt.incref(builder, signature.args[0], arguments[0])
    return arguments[0]


def _compiled(context: Any, function: Any, arguments: Any, keywords: Any, owner: str | None = None) -> Plan:
    dispatcher = Scope.current.translate(function, owner)
    plain = {name: types.unliteral(each) for name, each in keywords.items()}
    return dispatcher.plan(context, tuple(map(types.unliteral, arguments)), plain)  # type: ignore[no-any-return]


def _forwarding(arguments: Any, keywords: Any, body: Callable[[str], str], needs_wrap: Any = None, **names: Any) -> Any:
    """A function that takes such arguments. Its `body` is given their text, with each one that is to be wrapped."""
    given = {f"a{place}": each for place, each in enumerate(arguments)} | keywords
    passed = [
        f"{name}=" * (name in keywords) + (f"wrap({name})" if needs_wrap and needs_wrap(each) else name)
        for name, each in given.items()
    ]
    return written(f"def call({', '.join(given)}):\n    {body(', '.join(passed))}", **names)


def _own(context: Any, target: Any, arguments: Any, keywords: Any) -> Plan:
    """numba's own. It caches what it compiles by type, and so is never shown a function of the user's."""
    if any(isinstance(each, Call | Named) for each in (*arguments, *keywords.values())):
        raise NumbaError("it takes a function")
    if isinstance(target, str):
        function, arguments = context.resolve_getattr(arguments[0], target), arguments[1:]
    else:
        function = context.resolve_value_type(target)
    if not (signature := function and function.get_call_type(context, arguments, keywords)) or (
        keywords and not signature.pysig
    ):
        raise NumbaError("numba has none")
    if signature.recvr is None:
        return function, signature
    this = inspect.Parameter("_this", inspect.Parameter.POSITIONAL_ONLY)
    pysig = signature.pysig and signature.pysig.replace(parameters=[this, *signature.pysig.parameters.values()])
    return function, Signature(signature.return_type, (signature.recvr, *signature.args), None, pysig)


def _ways(context: Any, target: Any, arguments: Any, keywords: Any) -> Iterator[Callable[[], Plan]]:
    if isinstance(target, InPython):
        yield lambda: in_python(context, target.target, arguments, keywords)
    if isinstance(target, str) and target.startswith(NUMBAS):
        yield lambda: _own(context, target.removeprefix(NUMBAS), arguments, keywords)
    is_containers = isinstance(target, str) and isinstance(arguments[0], types.List | types.DictType)
    key = (
        ("Generator." * isinstance(arguments[0], types.NumPyRandomGeneratorType) + target)
        if isinstance(target, str)
        else target
    )
    for form in FORMS.get(key, ()):
        try:
            inspect.signature(form).bind(*arguments, **keywords)
        except TypeError:
            continue
        if (function := form(*arguments, **keywords)) is SAME:
            yield lambda: (SAME, Signature(plain := types.unliteral(arguments[0]), (plain,), None))
        elif function is IN_PYTHON:
            yield lambda: _escape(context, target, arguments, keywords)
            return
        elif function:
            yield lambda function=function: _compiled(context, function, arguments, keywords)  # type: ignore[misc]
            if is_containers:
                return  # numba's own would corrupt the list
    yield lambda: _own(context, target, arguments, keywords)
    if is_containers:
        return  # Python would change a copy
    is_numpys = str(getattr(target, "__module__", "numpy")).startswith(("numpy", "scipy")) or isinstance(
        target, np.ufunc
    )
    if is_numpys and target is not np.array and any(map(is_sequence, (*arguments, *keywords.values()))):
        call = (
            (lambda text: f"return f({text})") if callable(target) else (lambda text: f"return a0.{target}({text[3:]})")
        )
        converts = _forwarding(arguments, keywords, call, is_sequence, f=target, wrap=np.array)
        yield lambda: _compiled(context, converts, arguments, keywords)
    yield lambda: _escape(context, target, arguments, keywords)


def _escape(context: Any, target: Any, arguments: Any, keywords: Any) -> Plan:
    found = in_python(context, target, arguments, keywords)
    Scope.current.in_python.add(getattr(target, "__name__", target))
    return found


def _library(context: Any, target: Any, arguments: Any, keywords: Any) -> Plan:
    if not isinstance(target, str):
        refuse_impure(target)
    # A None among the arguments then raises, as it would in most of numpy.
    arguments = tuple(map(definite_kind, arguments))
    keywords = {name: definite_kind(each) for name, each in keywords.items()}
    reason, kinds = None, (*arguments, *keywords.values())
    can_try = package_of(target) in (*PURE, "builtins", "operator", "itertools")
    for way in _ways(context, target, arguments, keywords):
        try:
            function, signature = way()
        except (NumbaError, ValueError, TypeError, AssertionError, NotImplementedError) as error:
            reason = reason or (getattr(found := reason_in(error), "is_users", False) and found)
            continue
        if not (differs := can_try and difference(target, kinds, tuple(keywords), signature.return_type)):
            return function, signature
        reason = reason or differs
    shown = ", ".join([*map(in_words, arguments), *(f"{name}={in_words(each)}" for name, each in keywords.items())])
    raise refusal(
        reason
        or f"{getattr(target, '__name__', target)}({shown}) has no compiled form. Write it with numpy's functions on "
        "arrays and numbers, or as a loop; or if its result never changes, work that out in start."
    )


def _plan(context: Any, target: Any, arguments: Any, keywords: Any, owner: str | None) -> Plan:
    survey = Scope.current.survey
    if not (hasattr(target, "lifted_from") or (survey.is_compiled(target) and target not in FORMS)):
        return _library(context, target, arguments, keywords)
    if isinstance(target, type):
        names = {"blank": blank(Reference(survey.label(target))), "initialise": initialiser(target)}
        body = "made = blank()\n    initialise(made, {})\n    return made".format
        return _compiled(context, _forwarding(arguments, keywords, body, **names), arguments, keywords)
    return _compiled(context, target, arguments, keywords, owner)


def _depends_on_scope(kind: Any) -> bool:
    return isinstance(kind, Reference | Call | Named) or any(map(_depends_on_scope, parts_of(kind)))


def plan(context: Any, target: Any, arguments: Any, keywords: Any, owner: str | None = None) -> Plan:
    """numba asks again and again while it infers types, so the answer is kept, and so is a refusal."""
    scope, key = Scope.current, (target, arguments, tuple(keywords.items()), owner)
    if key not in (memo := scope.memo):
        try:
            memo[key] = scope.lasting.get(key) or _plan(context, target, arguments, keywords, owner)
            if (isinstance(target, str) or target in FORMS) and not any(
                map(_depends_on_scope, (*arguments, *keywords.values()))
            ):
                scope.lasting[key] = memo[key]
        except NumbaError as error:
            memo[key] = reason_in(error) or str(error)
    if not isinstance(memo[key], tuple) or hasattr(memo[key], "is_users"):
        raise refusal(memo[key])
    return memo[key]  # type: ignore[no-any-return]
