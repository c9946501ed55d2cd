"""Whether one step of compiled code left what the same step leaves in Python.

Round-off may differ. So a difference beyond `TOLERANCE` is excused only if Python's own answer moves about as far when
the last bits of its inputs are changed, as at a near tie or with an ill-conditioned matrix. Equal numbers are changed
alike and whole ones not at all, so an exact tie stays one, and must be broken in the same way.
"""

from __future__ import annotations

import collections
import itertools
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from arena.base.arrays import shown
from arena.base.copying import copied
from arena.compiler.survey import Survey, put

TOLERANCE = 1e-9  # relative to each number
_FLOOR = 1e-13  # relative to the greatest entry of its array
_LONG = 64  # a longer history of tuples is compared column by column, which is much quicker
_NUMBERS = {int, float, np.float64, np.int64}
_NUDGE, _NUDGES, _SPREAD = 1e-14, 24, 30
Leaves = dict[str, Any]
Step = Callable[[Any, Callable[[Any], Any]], Any]
"""It is given a copy of the player, and a function to pass its other inputs through. It returns its answer."""


def _attributes(value: Any, survey: Survey) -> dict[str, Any] | None:
    """Those of an instance that compiled code may change."""
    label = survey.label(type(value)) if survey.has(type(value)) else None
    return survey.attributes(value, label) if label in survey.layouts and label not in survey.frozen else None


def _leaves(value: Any, survey: Survey, path: str, seen: set[int]) -> Iterator[tuple[str, Any]]:
    if isinstance(value, numbers.Real | np.bool_ | str | None):
        yield path, value
    elif isinstance(value, np.ndarray):
        yield path, value.copy()
    elif isinstance(value, np.random.Generator):
        yield path, f"a generator at {value.bit_generator.state}"
    elif isinstance(value, list | tuple | collections.deque | range):
        entries: Any = value
        yield f"len({path})", len(entries)
        if set(map(type, entries)) <= _NUMBERS:
            yield path, np.array(entries)
        elif len(entries) > _LONG and set(map(type, entries)) == {tuple} and len(set(map(len, entries))) == 1:
            for place, column in enumerate(zip(*entries, strict=True)):
                yield from _leaves(column, survey, f"entry {place} of each of {path}", seen)
        else:
            for place, each in enumerate(entries):
                yield from _leaves(each, survey, f"{path}[{place}]", seen)
    elif isinstance(value, dict):
        yield from _leaves(list(value), survey, f"list({path})", seen)
        yield from _leaves(list(value.values()), survey, f"list({path}.values())", seen)
    elif id(value) not in seen:
        seen.add(id(value))
        for name, each in (_attributes(value, survey) or {}).items():
            yield from _leaves(each, survey, f"{path}.{name}", seen)


def leaves(player: Any, survey: Survey, answer: Any = None) -> Leaves:
    """A copy of each number and array of the answer and the state, under the name by which the user knows it."""
    return dict([*_leaves(answer, survey, "the answer", set()), *_leaves(player, survey, "self", set())])


def _distance(one: Any, other: Any) -> float:
    """How far apart they are beyond the tolerance. It is infinite for what cannot be subtracted."""
    ours, theirs = np.asarray(one), np.asarray(other)
    if ours.shape != theirs.shape:
        return np.inf
    if np.array_equal(ours, theirs):
        return 0.0
    if not {ours.dtype.kind, theirs.dtype.kind} <= set("biuf"):
        return 0.0 if ours.dtype == theirs.dtype == object and ours.ndim else np.inf
    ours, theirs = ours.astype(float), theirs.astype(float)
    with np.errstate(all="ignore"):
        gaps = np.where((ours == theirs) | (np.isnan(ours) & np.isnan(theirs)), 0, abs(ours - theirs))
        sizes = np.nan_to_num(abs(ours), posinf=0)
        beyond = ~(gaps <= TOLERANCE * sizes + _FLOOR * sizes.max())
    return float(np.nan_to_num(gaps[beyond], nan=np.inf, posinf=np.inf).max(initial=0))


def distances(one: Leaves, other: Leaves) -> dict[str, float]:
    found = {
        name: _distance(one[name], other[name]) if name in one and name in other else np.inf for name in one | other
    }
    return {name: each for name, each in found.items() if each}


def _nudged(value: Any, survey: Survey, salt: int, seen: set[int]) -> Any:
    """With the last bits of each float changed, in a way that depends only on that float and on `salt`."""
    if isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == np.float64):
        array = np.array(value, ndmin=1)
        mixed = (abs(array).view(np.uint64) ^ np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15 + 2 * salt)
        array = np.where(array == np.round(array), array, array * (1 + _NUDGE * (mixed / 2**63 - 1)))
        return type(value)(array[0]) if isinstance(value, float) else array.reshape(value.shape)
    if isinstance(value, list | tuple):
        entries = [_nudged(each, survey, salt, seen) for each in value]
        return entries if isinstance(value, list) else tuple.__new__(type(value), entries)
    if id(value) not in seen:
        seen.add(id(value))
        for name, each in (_attributes(value, survey) or {}).items():
            put(value, name, _nudged(each, survey, salt, seen))
    return value


def _copied(value: Any) -> Any:
    """A deep copy, which does not go through a long history of numbers or of their tuples one by one."""
    histories = {}
    for each in getattr(value, "__dict__", {}).values():
        if type(each) is list and len(each) > _LONG:
            entries = itertools.chain.from_iterable(each) if set(map(type, each)) == {tuple} else each
            if set(map(type, entries)) <= _NUMBERS:
                histories[id(each)] = each.copy()
    return copied(value, histories)


class Audit:
    """Takes the step in Python, on a copy of the player. An exception in it is the user's own, and is passed on."""

    def __init__(self, player: Any, survey: Survey, step: Step) -> None:
        self._before, self._survey, self._step = _copied(player), survey, step
        self._expected = self._in_python(_copied)

    def _in_python(self, change: Callable[[Any], Any]) -> Leaves:
        answer = self._step(player := change(self._before), change)
        return leaves(player, self._survey, answer)

    def _spreads(self) -> Iterator[dict[str, float]]:
        for salt in np.random.default_rng(0).integers(2**60, size=_NUDGES).tolist():
            try:
                moved = self._in_python(lambda value: _nudged(copied(value), self._survey, salt, set()))  # noqa: B023
            except Exception:
                continue
            yield distances(self._expected, moved)

    def disagreement(self, player: Any, answer: Any) -> str | None:
        """Given what the compiled step left, the first thing that differs, in words."""
        found = leaves(player, self._survey, answer)
        apart = distances(self._expected, found)
        for spread in self._spreads() if apart else ():
            if not (apart := {name: each for name, each in apart.items() if each > _SPREAD * spread.get(name, 0)}):
                break
        for name in apart:
            ours, theirs = (shown(each[name]) if name in each else "missing" for each in (self._expected, found))
            if "a generator" in ours:
                return f"{name} has made other draws when compiled than in Python"
            return f"{name} is {ours} in Python, but {theirs} when compiled"
        return None
