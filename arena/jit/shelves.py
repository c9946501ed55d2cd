"""Keeping tuples of numbers and vectors for later, in compiled code that cannot allocate.

A shelf is a tuple with an array for each field, and a slot is a row of all those arrays.
"""

from typing import Any

from numba import types
from numba.extending import overload

from arena.jit.decorator import FRAGMENT, put


def stow(shelf: Any, slot: int, values: Any) -> None:
    """Copy each of the values into its array."""


def fetch(shelf: Any, slot: int, like: Any) -> Any:
    """What the slot holds, as a tuple of the class of `like`. Its vectors are the shelf's own rows."""


def _defined(lines: list[str], **names: Any) -> Any:
    exec("\n    ".join(["def work(shelf, slot, values):", *lines]), names)
    return names["work"]


def _stow(shelf: Any, slot: Any, values: Any) -> Any:
    lines = []
    for place, kind in enumerate(values):
        if isinstance(kind, types.Array):
            lines += [
                f"if len(values[{place}]) != shelf[{place}].shape[1]:",
                "    raise ValueError('a vector of the feedback has changed its length')",
            ]
        lines.append(f"put(shelf[{place}], slot, values[{place}])")
    return _defined(lines, put=put)


def _fetch(shelf: Any, slot: Any, values: Any) -> Any:
    fields, cls = (
        "".join(f"shelf[{place}][slot], " for place in range(len(values))),
        getattr(values, "instance_class", None),
    )
    return _defined([f"return {'cls' * bool(cls)}({fields})"], cls=cls)


overload(stow, strict=False, jit_options=FRAGMENT)(_stow)
overload(fetch, strict=False, jit_options=FRAGMENT)(_fetch)
