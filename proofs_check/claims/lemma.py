"""One step of a proof."""

from __future__ import annotations

import inspect
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import ArenaError
from arena.base.blame import FAULTS, blame
from arena.base.errors import unknown

TOLERANCE = 1e-7  # of the larger side, or of 1


class Sides(NamedTuple):
    """The entry of the two sides that has the least slack."""

    left: float
    right: float
    slack: float
    entry: tuple[int, ...] = ()

    @property
    def fails(self) -> bool:
        return self.slack < -TOLERANCE * max(1.0, abs(self.left), abs(self.right)) or self.slack == -math.inf


@dataclass(frozen=True, eq=False)
class Lemma:
    function: Callable[[Any], Any]
    relation: str
    over: str
    uses: tuple[Lemma, ...]

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def statement(self) -> str:
        return " ".join(inspect.cleandoc(self.function.__doc__ or "").split())

    def sides(self, subject: Any) -> Sides | None:
        """None where the lemma says nothing. A side that is not a number fails."""
        try:
            with np.errstate(all="ignore"):
                if (found := self.function(subject)) is None:
                    return None
                if not (isinstance(found, tuple) and len(found) == 2):
                    raise ArenaError("it must return its two sides, or None.")
                sides = np.broadcast_arrays(*(np.asarray(each, float) for each in found))
                left, right = (each.ravel() for each in sides)
                slacks = right - left if self.relation == "<=" else -abs(right - left)
        except FAULTS as error:
            raise blame(f"The lemma {self.name} cannot be checked on this learner", error) from error
        slacks[np.isnan(slacks)] = -math.inf
        sizes = np.fmin(np.fmax(1, np.fmax(abs(left), abs(right))), sys.float_info.max)
        least = int((slacks / sizes).argmin())
        entry = tuple(map(int, np.unravel_index(least, sides[0].shape))) if len(left) > 1 else ()
        return Sides(float(left[least]), float(right[least]), float(slacks[least]) + 0.0, entry)


def lemma(relation: str, *, over: str = "round", uses: Sequence[Lemma] = ()) -> Callable[[Callable[[Any], Any]], Lemma]:
    """Make a function into a step of a proof, which rests on the lemmas that it `uses`. Its docstring states it.

    The function gets a `Round`, or with over="path" a `Path`. It returns the two sides of the `relation`, "<=" or "==",
    as numbers or arrays; or None where it says nothing.
    """
    if relation not in ("<=", "=="):
        raise ArenaError('Say how the two sides compare: @lemma("<=") or @lemma("==").')
    if over not in ("round", "path"):
        raise unknown("over", over, ("round", "path"))
    if not all(isinstance(each, Lemma) for each in uses):
        raise ArenaError("uses is a list of lemmas, not of their names.")
    return lambda function: Lemma(function, relation, over, tuple(uses))
