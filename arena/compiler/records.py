"""What compiled code can do with an instance: read and assign attributes, call methods, and make another.

The functions that are given a typing context are made into intrinsics at each place that uses them, since numba
remembers an intrinsic's answers, and these depend on the scope.
"""

from __future__ import annotations

import functools
import operator
from types import FunctionType
from typing import Any

from numba import TypingError, types
from numba.extending import intrinsic, lower_builtin, register_model

from arena.compiler.boxing import Body, Converter
from arena.compiler.calls import Call, bound, plan
from arena.compiler.forms.table import FORMS, NUMBAS, form
from arena.compiler.internals import impl_ret_borrowed, lower_cast, lower_getattr_generic
from arena.compiler.kinds import (
    EMPTY,
    Deque,
    Named,
    Pointer,
    Reference,
    Unheld,
    definite_kind,
    in_words,
    parts_of,
    with_parts,
)
from arena.compiler.scope import Scope, refusal
from arena.compiler.survey import definitions, unwrapped
from arena.jit.internals import AbstractTemplate, AttributeTemplate, cgutils, infer_getattr, infer_global, signature


class Slot(types.Type):  # type: ignore[misc]
    """An attribute that is assigned to. `self.w = v` becomes `slot(self, "w")[0] = v`, whose typing sees v's type."""

    def __init__(self, record: Reference, attribute: str) -> None:
        self.record, self.attribute = record, attribute
        super().__init__(f"slot({record}, {attribute})")


register_model(Slot)(lambda manager, kind: manager[kind.record])


def _text(name: Any) -> str:
    if not isinstance(name, types.StringLiteral):  # numba tries again without literals
        raise TypingError("the name is not a constant")
    return name.literal_value  # type: ignore[no-any-return]


def _member(record: Reference, name: str, after: type | None = None) -> Any:
    """What its class, or the next one `after` that, defines under the name."""
    cls = Scope.current.survey.things[record.label]
    found = [
        each
        for base, each in definitions(cls, name)
        if not after or base in cls.__mro__[cls.__mro__.index(after) + 1 :]
    ]
    return found[0] if found else None


def _method(record: Reference, member: Any) -> Any:
    if isinstance(member, staticmethod):
        return bound(unwrapped(member))
    return bound(unwrapped(member), record, record.label) if isinstance(unwrapped(member), FunctionType) else None


def _call(context: Any, builder: Any, record: Reference, function: Any, kinds: Any, values: Any) -> Any:
    callee, called = plan(context.typing_context, function, kinds, {}, record.label)
    return context.get_function(callee, called)(
        builder, list(map(functools.partial(context.cast, builder), values, kinds, called.args))
    )


def _attribute(context: Any, record: Reference, name: str, member: Any = None) -> Any:
    scope = Scope.current
    if member is None and (kind := scope.layouts[record.label].get(name)) is not None:
        if isinstance(kind, Unheld):
            raise refusal(
                f"the attribute {name} is {kind}, which compiled code cannot hold. Keep to numbers and arrays of bool, "
                "int64 or float64, instances of your own classes, and lists or dicts whose entries are all of one kind."
            )
        return bound(scope.survey.things[kind.label]) if isinstance(kind, Named) else kind
    member = member or _member(record, name)
    if isinstance(member, property) and record.label not in scope.survey.frozen:
        return plan(context, member.fget, (record,), {}, record.label)[1].return_type
    if method := _method(record, member):
        return method
    raise refusal(f"{in_words(record.label)} has no attribute {name} that compiled code can read. Set it in start.")


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, record: Reference, name: str) -> Any:
        return _attribute(self.context, record, name)


def _read(context: Any, builder: Any, record: Reference, value: Any, name: str, member: Any = None) -> Any:
    body, kind = Body(context, builder, record, value), _attribute(context.typing_context, record, name, member)
    if member is None and name in body.layout:
        with builder.if_then(builder.not_(body.has(name)), likely=False):
            context.call_conv.return_user_exc(builder, AttributeError, (f"{name} has not been set",))
        return impl_ret_borrowed(context, builder, kind, body.get(name))
    if (
        isinstance(found := member or _member(record, name), property)
        and record.label not in Scope.current.survey.frozen
    ):
        return _call(context, builder, record, found.fget, (record,), [value])
    if isinstance(kind, Call) and kind.this is not None:
        return impl_ret_borrowed(context, builder, record, value)
    return context.get_dummy_value()


lower_getattr_generic(Reference)(_read)


def _borrowed(context: Any, builder: Any, called: Any, values: Any) -> Any:
    return impl_ret_borrowed(context, builder, called.return_type, values[0])


def _record(kind: Any) -> Reference:
    kind = definite_kind(kind)
    if not isinstance(kind, Reference) or kind.label in Scope.current.survey.frozen:
        raise refusal(f"it assigns to an attribute of {in_words(kind)}. Keep what changes in attributes of self.")
    return kind


def slot(_context: Any, record: Any, name: Any) -> Any:
    return Slot(_record(record), _text(name))(_record(record), name), _borrowed


def _storable(kind: Any) -> Any:
    """The type under which a value is kept."""
    if isinstance(kind, Call) and kind.this is None and Scope.current.survey.has(kind.target):
        return Named(Scope.current.survey.label(kind.target))
    kind = types.unliteral(kind)
    if parts_of(kind) or isinstance(kind, types.BaseTuple):
        return with_parts(kind, [EMPTY if each == types.undefined else _storable(each) for each in parts_of(kind)])
    is_data = isinstance(kind, types.Number | types.Boolean | types.Array | types.NoneType | types.UnicodeType)
    is_object = isinstance(kind, Reference | Pointer | types.RangeType | types.NumPyRandomGeneratorType)
    return kind if is_data or is_object else Unheld(f"a {in_words(kind)}")


def _place(holder: Any, index: Any) -> Slot | None:
    """Of an assignment to an attribute, or of `holder["key"]` in a dict that is held like an instance."""
    if isinstance(holder, Reference) and Scope.current.survey.things[holder.label] is dict:
        return Slot(holder, index.literal_value) if isinstance(index, types.StringLiteral) else None
    return holder if isinstance(holder, Slot) else None


@infer_global(operator.setitem)
class _Assign(AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, _keywords: Any) -> Any:
        holder, index, value = arguments
        if not (place := _place(holder, index)):
            return None
        record, name, scope = place.record, place.attribute, Scope.current
        if isinstance(member := _member(record, name), property) and member.fset:
            plan(self.context, member.fset, (record, value), {}, record.label)
            return signature(types.none, holder, index, value)
        known = scope.layouts[record.label].get(name)
        if not isinstance(known, Pointer) and not scope.widen(record.label, name, _storable(value)):
            _attribute(self.context, record, name)
            raise refusal(f"it gives the attribute {name} values of ever more kinds.")
        return signature(types.none, holder, index, value)


def _converted(context: Any, builder: Any, value: Any, source: Any, target: Any) -> Any:
    """A new reference to the value in an attribute's type. Whole numbers in a list become floats."""
    wanted = definite_kind(target)
    if isinstance(source, types.List) and isinstance(dtype := wanted.dtype, types.Number) and source.dtype != dtype:
        made = context.compile_internal(builder, lambda entries: [dtype(k) for k in entries], wanted(source), [value])
        return context.cast(builder, made, wanted, target)
    value = value if isinstance(target, Pointer) else context.cast(builder, value, source, target)
    return impl_ret_borrowed(context, builder, target, value)


@lower_builtin(operator.setitem, Slot, types.Any, types.Any)  # type: ignore[untyped-decorator]
@lower_builtin(operator.setitem, Reference, types.StringLiteral, types.Any)  # type: ignore[untyped-decorator]
def _assign(context: Any, builder: Any, called: Any, values: Any) -> Any:
    place: Any = _place(*called.args[:2])
    record, name, kind = place.record, place.attribute, called.args[2]
    if isinstance(member := _member(record, name), property):
        _call(context, builder, record, member.fset, (record, kind), [values[0], values[2]])
    elif name in (body := Body(context, builder, record, values[0])).layout:
        body.put(name, _converted(context, builder, values[2], kind, body.layout[name]))
    return context.get_dummy_value()


@infer_global(operator.getitem)
class _Item(AbstractTemplate):  # type: ignore[misc]
    prefer_literal = True

    def generic(self, arguments: Any, _keywords: Any) -> Any:
        holder, index = arguments
        if place := _place(holder, index):
            kind = _attribute(self.context, place.record, place.attribute)
            return signature(definite_kind(kind) if place is holder else kind, holder, index)
        if isinstance(holder, Pointer) and isinstance(index, types.IntegerLiteral):
            return signature(holder.target[index.literal_value], holder, index)
        return None


@lower_builtin(operator.getitem, Slot, types.Any)  # type: ignore[untyped-decorator]
@lower_builtin(operator.getitem, Reference, types.StringLiteral)  # type: ignore[untyped-decorator]
def _current(context: Any, builder: Any, called: Any, values: Any) -> Any:
    place: Any = _place(*called.args)
    record, name = place.record, place.attribute
    value = _read(context, builder, record, values[0], name)
    return context.cast(builder, value, _attribute(context.typing_context, record, name), called.return_type)


@lower_builtin(operator.getitem, Pointer, types.IntegerLiteral)  # type: ignore[untyped-decorator]
def _pointed(context: Any, builder: Any, called: Any, values: Any) -> Any:
    pointer, place = called.args[0], called.args[1].literal_value
    if pointer.is_packed:
        converter = Converter(context, builder)
        item = converter.python.tuple_getitem(builder.inttoptr(values[0], cgutils.voidptr_t), place)
        return converter.native(item, called.return_type)
    address = builder.inttoptr(values[0], context.get_value_type(pointer.target).as_pointer())
    item = builder.load(cgutils.gep_inbounds(builder, address, 0, place))
    return impl_ret_borrowed(context, builder, called.return_type, item)


def method(context: Any, receiver: Any, name: Any) -> Any:
    """`receiver.name`, for calling. The methods of arrays, numbers and generators go the way of library functions."""
    receiver = types.unliteral(definite_kind(receiver))
    attribute = _text(name)
    if attribute == "__call__" and not isinstance(receiver, Reference):
        return signature(receiver, receiver, name), _borrowed
    if isinstance(receiver, types.Array | types.Number | types.Boolean | types.NumPyRandomGeneratorType) or (
        (attribute in FORMS or attribute.startswith(NUMBAS)) and not isinstance(receiver, Reference)
    ):
        return bound(attribute, receiver)(receiver, name), _borrowed
    if (found := context.resolve_getattr(receiver, attribute)) is None:
        raise refusal(f"a {in_words(receiver)} has no method {attribute} in compiled code. Use a list or an array.")

    if isinstance(found, Reference):
        found = _attribute(context, found, "__call__")

    def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        if isinstance(found, types.BoundFunction):
            return impl_ret_borrowed(context, builder, receiver, values[0])
        return context.get_getattr(receiver, attribute)(context, builder, receiver, values[0], attribute)

    return signature(found, receiver, name), generate


def inherited(owner: type, name: str) -> Any:
    """What `super().name` becomes in a method that the class `owner` defines."""

    def resolve(context: Any, record: Any) -> Any:
        member = _member(record, name, owner) or (lambda self: None)

        def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
            return _read(context, builder, record, values[0], name, member)

        return signature(_attribute(context, record, name, member), record), generate

    return intrinsic(resolve)


def closure(function: Any) -> Any:
    """What makes a nested function from the tuple of the variables that it captures."""

    def resolve(_context: Any, captured: Any) -> Any:
        captured = types.unliteral(captured)
        return signature(bound(function, captured), captured), _borrowed

    return intrinsic(resolve)


def is_set(_context: Any, record: Any, name: Any) -> Any:
    """`hasattr`."""
    attribute, layout = _text(name), Scope.current.layouts[record.label]

    def generate(context: Any, builder: Any, _called: Any, values: Any) -> Any:
        body = Body(context, builder, record, values[0])
        exists = attribute in layout or _member(record, attribute) is not None
        return body.has(attribute) if attribute in body.layout else cgutils.true_bit.type(exists)

    return types.boolean(record, name), generate


def _with_entry(kind: Any, entry: Any, depth: int) -> tuple[Any, Any]:
    """A container like that one, with such entries in the lists that lie `depth` deep in it; and their present type."""
    kind = definite_kind(kind)
    if not isinstance(kind, types.List | types.DictType):
        return None, None
    inner, present = _with_entry(parts_of(kind)[-1], entry, depth - 1) if depth else (entry, parts_of(kind)[-1])
    return None if inner is None else with_parts(kind, [*parts_of(kind)[:-1], inner]), present


def adding(_context: Any, value: Any, record: Any, name: Any, depth: Any) -> Any:
    """The value, which is about to be appended to that attribute, or to a list `depth` subscripts inside it."""
    scope, attribute = Scope.current, _text(name)
    known = scope.layouts[record.label].get(attribute) if isinstance(record, Reference) else None
    wanted, kind = _with_entry(known, _storable(value), depth.literal_value)
    if wanted is not None and not scope.widen(record.label, attribute, wanted):
        raise refusal(f"the entries of {attribute} are of several kinds. Keep to one.")
    kind = types.unliteral(value) if kind is None else kind

    def generate(context: Any, builder: Any, called: Any, values: Any) -> Any:
        return _converted(context, builder, values[0], called.args[0], kind)

    return signature(kind, types.unliteral(value), record, name, depth), generate


def emptied(example: Any) -> Any:
    """What makes an empty list or dict for an attribute. numba cannot tell its entries from an assignment."""
    shape = Scope.current.survey.kind_of(example)

    def resolve(_context: Any, record: Any, name: Any) -> Any:
        scope, record = Scope.current, _record(record)
        if not scope.widen(record.label, _text(name), shape):
            raise refusal(f"it gives the attribute {_text(name)} values of several kinds. Keep to one.")
        kind = definite_kind(scope.layouts[record.label][_text(name)])

        def generate(context: Any, builder: Any, _called: Any, _values: Any) -> Any:
            converter = Converter(context, builder)
            made = converter.native(nothing := converter.python.list_new(cgutils.intp_t(0)), kind)
            converter.python.decref(nothing)
            return made

        return signature(kind, record, name), generate

    return intrinsic(prefer_literal=True)(resolve)


@form(len)
def _length(record: Any) -> Any:
    return isinstance(record, Reference) and (lambda record: record.__len__())


@lower_cast(types.List, types.List)  # type: ignore[untyped-decorator]
def _list_to_list(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    if source.dtype != target.dtype or isinstance(source, Deque) != isinstance(target, Deque):
        raise refusal(
            f"a {in_words(source)} becomes a {in_words(target)}. Keep a list's entries of one kind, as in [0.0] * K."
        )
    return value
