"""Calling code that was compiled apart, by its address, so that neither side is compiled again for the other.

Every such function takes three whole numbers: an operation, a state, and the address of a tuple of arguments.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from arena.jit.internals import cgutils

SIGNATURE = types.intp(types.intp, types.intp, types.intp)
ROOM = 512  # whole numbers, in an array that can hold a state


def _function_type(context: Any) -> Any:
    return context.call_conv.get_function_type(SIGNATURE.return_type, SIGNATURE.args)


def _call_address(_typing: Any, *_kinds: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        function = builder.inttoptr(values[0], _function_type(context).as_pointer())
        status, _ = context.call_conv.call_function(builder, function, types.intp, SIGNATURE.args, values[1:])
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return types.none(types.intp, *SIGNATURE.args), generate


def widest(kind: Any) -> Any:
    if isinstance(kind, types.Optional):
        return widest(kind.type)
    if isinstance(kind, types.BaseTuple):
        return types.BaseTuple.from_types(list(map(widest, kind)), getattr(kind, "instance_class", None))
    return {types.Integer: types.int64, types.IntegerLiteral: types.int64, types.Float: types.float64}.get(
        type(kind), types.unliteral(kind)
    )


def _widened(_typing: Any, value: Any) -> Any:
    """With 64 bits for every number and nothing that may be None, so that its types follow from its values."""
    return widest(value)(widest(value)), lambda _context, _builder, _signature, values: values[0]


def _address_of(_typing: Any, value: Any) -> Any:
    """Of a copy on the caller's stack."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.ptrtoint(cgutils.alloca_once_value(builder, values[0]), cgutils.intp_t)

    return types.intp(value), generate


def _store_in(_typing: Any, room: Any, value: Any) -> Any:
    """Copy a state into an array of the length `ROOM`. Whoever keeps that must keep the state's own arrays too."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        assert context.get_abi_sizeof(values[1].type) <= 8 * ROOM
        data = context.make_array(room)(context, builder, values[0]).data
        builder.store(values[1], builder.bitcast(data, values[1].type.as_pointer()))
        return context.get_dummy_value()

    return types.none(room, value), generate


def method_of(typing: Any, state: Any, name: str, *arguments: Any) -> tuple[Any, Any]:
    """A state's method, and its signature for those types."""
    method = types.Dispatcher(state.instance_class._compiled[name])
    return method, method.get_call_type(typing, (state, *arguments), {})


def dispatching(context: Any, builder: Any, operations: Sequence[tuple[Any, Any, Any]]) -> Any:
    """The address of a new function. Each of its operations is a method, its signature, and the tuple that it is given.

    The method's arguments are the state and the first entries of that tuple.
    """
    function = ir.Function(builder.module, _function_type(context), builder.module.get_unique_name("method"))
    function.linkage, inside = "internal", ir.IRBuilder(function.append_basic_block())
    chosen, state, given = context.call_conv.get_arguments(function)

    def load(address: Any, kind: Any) -> Any:
        return inside.load(inside.inttoptr(address, context.get_value_type(kind).as_pointer()))

    for place, (method, called, kinds) in enumerate(operations):
        with inside.if_then(inside.icmp_signed("==", chosen, chosen.type(place))):
            values = cgutils.unpack_tuple(inside, load(given, kinds), len(kinds)) if kinds else []
            context.get_function(method, called)(inside, [load(state, called.args[0]), *values][: len(called.args)])
    context.call_conv.return_value(inside, cgutils.intp_t(0))
    return builder.ptrtoint(function, cgutils.intp_t)


def _address_of_method(typing: Any, state: Any, name: Any) -> Any:
    """Of a function whose operation 0 calls that method of its state, with no arguments."""
    operation = *method_of(typing, state, name.literal_value), ()
    return types.intp(state, name), lambda context, builder, *_: dispatching(context, builder, [operation])


call_address = intrinsic(lambda typing, function, operation, state, argument: _call_address(typing))
widened = intrinsic(_widened)
store_in = intrinsic(_store_in)
address_of = intrinsic(_address_of)
address_of_method = intrinsic(prefer_literal=True)(_address_of_method)
