"""Letting compiled code call the methods of a `@compiled` NamedTuple.

A method is looked up in the tuple's own class whenever it is called. Nothing is registered by name, so a class that
reaches a worker as a pickle needs no preparation there.
"""

from typing import Any

from numba import types
from numba.extending import register_model

from arena.jit.internals import AbstractTemplate, AttributeTemplate, infer_getattr


class _Method(types.BoundFunction):  # type: ignore[misc]
    """A call goes straight to the compiled function, with the tuple as its first argument."""

    def __init__(self, function: Any, this: Any) -> None:
        self._function = types.Dispatcher(function)
        super().__init__(type("Method", (AbstractTemplate,), {"key": function}), this)

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        plain = {name: types.unliteral(each) for name, each in dict(keywords).items()}
        signature = self._function.get_call_type(context, (self.this, *map(types.unliteral, arguments)), plain)
        return signature and signature.as_method()

    def get_impl_key(self, signature: Any) -> Any:
        return self._function.get_impl_key(signature.as_function())


register_model(_Method)(lambda models, kind: models[kind.this])  # it is held as its tuple is


class _Members(AttributeTemplate):  # type: ignore[misc]
    def generic_resolve(self, kind: Any, name: str) -> Any:
        """None leaves a field, or any other NamedTuple's attribute, to numba."""
        function = getattr(kind.instance_class, "_compiled", {}).get(name)
        return function and _Method(function, kind)


for _key in (types.NamedTuple, types.NamedUniTuple):
    infer_getattr(type("Members", (_Members,), {"key": _key}))
