"""Great sizes at which to try a claim early on, since a threshold in a learner's code gives no trend before it."""

from __future__ import annotations

import types
from collections.abc import Iterator
from typing import Any

from arena import Learner
from arena.base.digests import Digest
from arena.plugins.games import GameSpec

_GREAT, _GREATEST = 65, 600  # a size that is always tried, and the greatest number in the code that is taken for one


class _WholeNumbers(Digest):
    """The whole numbers in the user's code, its globals and the learner's attributes."""

    def __init__(self, *values: Any, **options: Any) -> None:
        self.found: set[int] = set()
        super().__init__(*values, **options)

    def parts(self, value: Any) -> Any:
        parts = super().parts(value)
        if isinstance(value, types.CodeType | types.FunctionType | type | dict):
            self.found |= set(_whole_numbers(parts))
        return parts


def _whole_numbers(value: Any) -> Iterator[int]:
    if type(value) is int:
        yield value
    elif type(value) is tuple:
        yield from (each for part in value for each in _whole_numbers(part))


def great_sizes(spec: GameSpec, learner: Learner, variants: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The usual variant, with one of the sizes that the variants vary at 65, or just past a number in the code."""
    named = dict.fromkeys(name for each in variants[1:] for name, value in each.items() if type(value) is int)
    numbers, found = sorted(each + 1 for each in _WholeNumbers(learner).found if each <= _GREATEST), []
    for name in (each for each in named if each not in spec.fixed):
        tried = {each.get(name) for each in variants}
        most = max(filter(None, tried), default=0)
        sizes = dict.fromkeys([_GREAT, *[each for each in numbers if each > most][-2:]])
        found += [variants[0] | {name: size} for size in sizes if len(tried) > 1 and size > most]
    return found
