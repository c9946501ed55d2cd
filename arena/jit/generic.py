"""Compiled functions that take an array, or something that stands for one, such as a sparse row.

An algorithm that is written with them is compiled anew for each form of its data, at no cost in a round.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from numba import types
from numba.extending import models, register_model

from arena.jit.decorator import inner
from arena.jit.internals import AbstractTemplate, infer_global

_Target = TypeVar("_Target", bound=Callable[..., Any])


class _Generic(types.Function):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._method, self._for_arrays = function.__name__, inner(function)
        super().__init__(type("Generic", (AbstractTemplate,), {"key": function}))

    def _for(self, arguments: Sequence[Any]) -> Any:
        stand_in = getattr(arguments[0], "instance_class", None)
        return types.Dispatcher(stand_in._compiled[self._method] if stand_in else self._for_arrays)

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        return self._for(arguments).get_call_type(context, tuple(map(types.unliteral, arguments)), keywords)

    def get_impl_key(self, signature: Any) -> Any:
        return self._for(signature.args).get_impl_key(signature)


register_model(_Generic)(models.OpaqueModel)


def generic(function: _Target) -> _Target:
    """If its first argument is a `@compiled` NamedTuple, compiled code calls that one's method of the same name."""
    infer_global(function, _Generic(function))
    return function


def takes_sparse_rows(state: _Target) -> _Target:
    """Declare that a learner's state reaches x and its `weights` through generic functions alone.

    If it has a `radius`, that is the ball which it projects onto. A subclass does not inherit the declaration.
    """
    state._takes_sparse_rows = True  # type: ignore[attr-defined]
    return state


def is_ready_for_sparse_rows(state: object) -> bool:
    return "_takes_sparse_rows" in vars(type(state))
