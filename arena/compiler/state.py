"""An object's state as nested tuples and lists of exactly its types, which is how it enters and leaves compiled code.

An instance is (its number, its address, and each attribute). Something that may be absent is None, or a tuple of one.
A dict is a list of pairs, and a deque is (its maxlen or −1, a list). Arrays are shared, not copied.
"""

from __future__ import annotations

import collections
import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types

from arena.compiler.kinds import Deque, Layout, Pointer, Reference, Tally, ZeroDict, parts_of
from arena.compiler.sources import Unsupported
from arena.compiler.survey import Survey, put
from arena.jit.internals import as_dtype


def held(layout: Layout) -> Layout:
    """The attributes that take up memory. The type of any other says all there is to know of it."""
    return {name: kind for name, kind in layout.items() if not isinstance(kind, types.Dummy)}


def carrier(kind: Any) -> Any:
    """The type in which a dict or a range is carried."""
    if isinstance(kind, types.DictType):
        return types.List(types.Tuple((kind.key_type, kind.value_type)))
    return types.UniTuple(types.int64, 3) if isinstance(kind, types.RangeType) else None


@functools.cache
def _is_plain(kind: Any) -> bool:
    """Whether what comes out of compiled code is already the value."""
    if type(kind) in (types.List, types.Tuple, types.UniTuple):
        return all(map(_is_plain, parts_of(kind)))
    return not (parts_of(kind) or isinstance(kind, Reference | types.RangeType))


@functools.cache
def _packer(kind: Any) -> Callable[[Any], Any] | None:
    """For a type that holds nothing that two attributes could share, and so needs no `Packer`."""
    if isinstance(kind, types.Number | types.Boolean):
        return {"b": bool, "f": float}.get(as_dtype(kind).kind, int)
    if isinstance(kind, Reference | types.List | types.DictType | types.Optional):
        return None
    if isinstance(kind, types.BaseTuple):
        parts: list[Any] = list(map(_packer, kind))
        return (lambda values: tuple(map(operator.call, parts, values))) if all(parts) else None
    if isinstance(kind, types.RangeType):
        return lambda value: (value.start, value.stop, value.step)
    return (lambda _: 0) if isinstance(kind, Pointer) else lambda value: value


class Packer:
    """It remembers the instances that it has packed, so as to unpack into the same ones."""

    def __init__(self, survey: Survey, layouts: dict[str, Layout]) -> None:
        """The `layouts` have only the attributes that are `held`."""
        self._survey, self._layouts = survey, layouts
        self._instances: list[Any] = [None]
        self._packed: set[int] = set()
        self._made: dict[int, Any] = {}

    def pack(self, value: Any, kind: Any) -> Any:
        if packer := _packer(kind):
            return packer(value)
        if isinstance(kind, types.Optional):
            return None if value is None else (self.pack(value, kind.type),)
        if isinstance(kind, types.BaseTuple):
            return tuple(map(self.pack, value, kind))
        if id(value) in self._packed and getattr(kind, "label", None) not in self._survey.frozen:
            raise Unsupported(f"two attributes hold the same {type(value).__name__}. Keep it in one of them.")
        self._packed.add(id(value))
        self._instances.append(value)
        if isinstance(kind, Reference):
            number, found = len(self._instances) - 1, self._survey.attributes(value, kind.label)
            layout = self._layouts[kind.label].items()
            return number, 0, *((self.pack(found[name], each),) if name in found else None for name, each in layout)
        entry = (carrier(kind) or kind).dtype
        entries = [self.pack(each, entry) for each in (value.items() if isinstance(value, dict) else value)]
        return (-1 if value.maxlen is None else value.maxlen, entries) if isinstance(kind, Deque) else entries

    def unpack_into(self, packed: Any, kind: Reference) -> None:
        """Bring the instances that were packed up to date."""
        self._made = {}
        self._unpack(packed, kind)

    def _instance(self, packed: Any, label: str) -> Any:
        (number, address, *values), survey = packed, self._survey
        if address in self._made or (number and label in survey.frozen):
            return self._made.get(address, self._instances[number])
        instance = self._made[address] = self._instances[number] if number else object.__new__(survey.things[label])
        for (name, kind), value in zip(self._layouts[label].items(), values, strict=True):
            if value is None or type(kind) is Pointer:
                continue
            if name in survey.stored or not number or not isinstance(value[0], int | float):
                made = self._unpack(value[0], kind)
                is_numpys = (label, name) in survey.numpy_scalars and isinstance(made, int | float)
                put(instance, name, np.array(made)[()] if is_numpys else made)
        return instance

    def _unpack(self, packed: Any, kind: Any) -> Any:
        if _is_plain(kind):
            return packed
        if isinstance(kind, Reference):
            return self._instance(packed, kind.label)
        if isinstance(kind, types.Optional):
            return packed and self._unpack(packed[0], kind.type)
        if isinstance(kind, types.BaseTuple):
            return tuple.__new__(getattr(kind, "instance_class", tuple), map(self._unpack, packed, kind))
        if isinstance(kind, Deque):
            most, entries = packed
            return collections.deque(self._unpack(entries, types.List(kind.dtype)), None if most < 0 else most)
        if isinstance(kind, types.List):
            return [self._unpack(each, kind.dtype) for each in packed]
        if isinstance(kind, ZeroDict):
            factory = {types.float64: float, types.int64: int}.get(kind.value_type, list)
            return (
                collections.Counter(dict(packed)) if type(kind) is Tally else collections.defaultdict(factory, packed)
            )
        if isinstance(kind, types.RangeType):
            return range(*packed)
        return dict(self._unpack(packed, carrier(kind)))
