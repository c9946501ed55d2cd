"""Records in memory, and the conversion between compiled values and the packed form of `state`."""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_model

from arena.compiler.internals import Dict, ListInstance, dictobject, models
from arena.compiler.kinds import Deque, Named, Pointer, Reference, Tally, Unheld, ZeroDict
from arena.compiler.scope import Scope, refusal
from arena.compiler.state import carrier, held
from arena.jit.internals import cgutils

_MEMORY = types.MemInfoPointer(types.voidptr)
register_model(Reference)(lambda manager, kind: models.StructModel(manager, kind, [("meminfo", _MEMORY)]))
register_model(Pointer)(lambda manager, kind: manager[types.intp])
register_model(Deque)(models.ListModel)
for _kind in ZeroDict, Tally:
    register_model(_kind)(dictobject.DictModel)
for _dummy in Named, Unheld:
    register_model(_dummy)(models.OpaqueModel)


class Body:
    """A record's memory: its number in the `Packer`, and for each attribute whether it is set, and its value."""

    def __init__(self, context: Any, builder: Any, kind: Reference, record: Any = None) -> None:
        """With no `record` a new one is made, in which nothing is set."""
        self._context, self._builder, self.layout = context, builder, held(Scope.current.layouts[kind.label])
        self._type = types.Tuple([types.intp, *(types.Tuple([types.uint8, each]) for each in self.layout.values())])
        body = context.get_value_type(self._type)
        if record is None:
            size = context.get_constant(types.uintp, context.get_abi_sizeof(body))
            memory = context.nrt.meminfo_alloc_dtor(builder, size, self._destructor(body))
            builder.store(body(None), builder.bitcast(context.nrt.meminfo_data(builder, memory), body.as_pointer()))
            record = cgutils.make_anonymous_struct(builder, [memory])
        self.record, self.memory = record, builder.extract_value(record, 0)
        self._address = builder.bitcast(context.nrt.meminfo_data(builder, self.memory), body.as_pointer())
        self.number = cgutils.gep_inbounds(builder, self._address, 0, 0)

    def _destructor(self, body: Any) -> Any:
        module, word = self._builder.module, self._context.get_value_type(types.uintp)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, cgutils.voidptr_t])
        function = ir.Function(module, kind, module.get_unique_name("free_record"))
        function.linkage, builder = "internal", ir.IRBuilder(function.append_basic_block())
        self._context.nrt.decref(
            builder, self._type, builder.load(builder.bitcast(function.args[0], body.as_pointer()))
        )
        builder.ret_void()
        return function

    def _place(self, name: str, part: int) -> Any:
        return cgutils.gep_inbounds(self._builder, self._address, 0, 1 + list(self.layout).index(name), part)

    def has(self, name: str) -> Any:
        return cgutils.is_not_null(self._builder, self._builder.load(self._place(name, 0)))

    def get(self, name: str) -> Any:
        """A borrowed reference."""
        return self._builder.load(self._place(name, 1))

    def put(self, name: str, value: Any) -> None:
        """It takes over the caller's reference."""
        old = self.get(name)
        self._builder.store(value, self._place(name, 1))
        self._builder.store(ir.IntType(8)(1), self._place(name, 0))
        self._context.nrt.decref(self._builder, self.layout[name], old)


def blank(record: Reference) -> Any:
    """What makes a new instance, which has only the values that its class gives."""
    scope = Scope.current
    cls = scope.survey.things[record.label]
    starts = {
        name: getattr(cls, name)
        for name in sorted(scope.survey.names)
        if isinstance(getattr(cls, name, ()), int | float | None)
    }
    if not all([scope.widen(record.label, name, scope.survey.kind_of(value)) for name, value in starts.items()]):  # noqa: C419
        raise refusal(f"the attributes of {cls.__name__} are not known yet.")

    def generate(context: Any, builder: Any, _called: Any, _values: Any) -> Any:
        body = Body(context, builder, record)
        for name in starts.keys() & body.layout.keys():
            value = context.get_constant_generic(builder, kind := scope.survey.kind_of(starts[name]), starts[name])
            body.put(name, context.cast(builder, value, kind, body.layout[name]))
        return body.record

    return intrinsic(lambda _context: (record(), generate))


def _from_carrier(kind: Any) -> Any:
    if isinstance(kind, types.DictType):
        key_type, value_type = kind.key_type, kind.value_type

        def from_pairs(pairs: Any) -> Any:
            made = Dict.empty(key_type, value_type)
            for key, value in pairs:
                made[key] = value
            return made

        return from_pairs
    return lambda ends: range(ends[0], ends[1], ends[2])


def _to_carrier(kind: Any) -> Any:
    if isinstance(kind, types.DictType):
        return lambda mapping: list(mapping.items())
    return lambda it: (it.start, it.stop, it.step)


def _plain(kind: Any) -> Any:
    return types.DictType(kind.key_type, kind.value_type) if isinstance(kind, ZeroDict) else kind


class Converter:
    """What it is given is borrowed, and what it returns is a new reference. Packing has made sure of every type."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder, self.python = context, builder, context.get_python_api(builder)

    def constant(self, value: Any) -> Any:
        return self.python.unserialize(self.python.serialize_object(value))

    # numba's boxing keeps constants in a function's environment, which a fragment does not have.
    add_const, read_const = staticmethod(lambda value: value), constant

    def _through(self, function: Any, value: Any, kind: Any, result: Any) -> Any:
        return self._context.compile_internal(self._builder, function, _plain(result)(_plain(kind)), [value])

    def native(self, packed: Any, kind: Any) -> Any:
        context, builder, python = self._context, self._builder, self.python
        if isinstance(kind, Reference):
            body = Body(context, builder, kind)
            builder.store(self.native(python.tuple_getitem(packed, 0), types.intp), body.number)
            for place, (name, each) in enumerate(body.layout.items(), 2):
                with builder.if_then(self._is_given(item := python.tuple_getitem(packed, place))):
                    body.put(name, self.native(python.tuple_getitem(item, 0), each))
            return body.record
        if isinstance(kind, types.Optional):
            made = cgutils.alloca_once(builder, context.get_value_type(kind))
            builder.store(context.make_optional_none(builder, kind.type), made)
            with builder.if_then(self._is_given(packed)):
                value = self.native(python.tuple_getitem(packed, 0), kind.type)
                builder.store(context.make_optional_value(builder, kind.type, value), made)
            return builder.load(made)
        if isinstance(kind, types.BaseTuple):
            items = [self.native(python.tuple_getitem(packed, place), each) for place, each in enumerate(kind)]
            return context.make_tuple(builder, kind, items)
        if isinstance(kind, types.List):
            entries = python.tuple_getitem(packed, 1) if isinstance(kind, Deque) else packed
            made = ListInstance.allocate(context, builder, kind, size := python.list_size(entries))
            made.size = size
            with cgutils.for_range(builder, size) as loop:
                made.inititem(loop.index, self.native(python.list_getitem(entries, loop.index), kind.dtype), False)
            if isinstance(kind, Deque):
                made.parent = builder.inttoptr(self.native(python.tuple_getitem(packed, 0), types.intp), python.pyobj)
            return made.value
        if by := carrier(kind):
            made = self._through(_from_carrier(kind), entries := self.native(packed, by), by, kind)
            context.nrt.decref(builder, by, entries)
            return made
        if isinstance(kind, types.Dummy):
            return context.get_dummy_value()
        return python.to_native_value(types.intp if isinstance(kind, Pointer) else kind, packed).value

    def _is_given(self, item: Any) -> Any:
        return self._builder.icmp_unsigned("!=", item, self.python.borrow_none())

    def _tuple(self, items: list[Any]) -> Any:
        made = self.python.tuple_new(len(items))
        for place, item in enumerate(items):
            self.python.tuple_setitem(made, place, item)
        return made

    def _maybe(self, is_given: Any, value: Any, kind: Any) -> Any:
        builder, made = self._builder, cgutils.alloca_once(self._builder, self.python.pyobj)
        with builder.if_else(is_given) as (given, absent):
            with given:
                builder.store(self._tuple([self.packed(value, kind)]), made)
            with absent:
                builder.store(self.python.make_none(), made)
        return builder.load(made)

    def packed(self, value: Any, kind: Any) -> Any:
        context, builder, python = self._context, self._builder, self.python
        if isinstance(kind, Reference):
            body = Body(context, builder, kind, value)
            numbers = builder.load(body.number), builder.ptrtoint(body.memory, cgutils.intp_t)
            attributes = [self._maybe(body.has(name), body.get(name), each) for name, each in body.layout.items()]
            return self._tuple([*map(python.long_from_ssize_t, numbers), *attributes])
        if isinstance(kind, types.Optional):
            parts = context.make_helper(builder, kind, value)
            return self._maybe(cgutils.as_bool_bit(builder, parts.valid), parts.data, kind.type)
        if isinstance(kind, types.BaseTuple):
            return self._tuple(list(map(self.packed, cgutils.unpack_tuple(builder, value, len(kind)), kind)))
        if isinstance(kind, types.List):
            entries = ListInstance(context, builder, kind, value)
            made = python.list_new(entries.size)
            with cgutils.for_range(builder, entries.size) as loop:
                python.list_setitem(made, loop.index, self.packed(entries.getitem(loop.index), kind.dtype))
            most = builder.ptrtoint(entries.parent, cgutils.intp_t)
            return self._tuple([python.long_from_ssize_t(most), made]) if isinstance(kind, Deque) else made
        if by := carrier(kind):
            made = self.packed(entries := self._through(_to_carrier(kind), value, kind, by), by)
            context.nrt.decref(builder, by, entries)
            return made
        if isinstance(kind, Pointer | Named):
            return python.make_none()
        context.nrt.incref(builder, kind, value)
        return python.from_native_value(kind, value, self)
