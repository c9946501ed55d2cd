"""The tunings that a claim covers: those that its theorem lists, and the ranges of the names in its bound."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator, Mapping, Sequence

from arena import Learner, Range, Theorem
from arena.base.parameters import declared_range, parameters_of
from arena.base.specs import parse
from arena.plugins.registry import make
from proofs_check.claims.axes import Axis

Tuning = Mapping[str, float]


def left_open(given: Learner | str, names: Container[str]) -> list[str]:
    """Those of these parameters that a spec does not name, or that an instance has at their defaults."""
    learner = make(Learner, given)
    known = {name: each for name, each in parameters_of(type(learner)).items() if name in names}
    if isinstance(given, str):
        return [name for name in known if name not in parse(given)[1]]
    return [name for name, each in known.items() if getattr(learner, name, None) == each.default]


def tuned(learner: Learner, tuning: Tuning) -> Learner:
    return make(Learner, learner, **tuning) if tuning else learner


def in_words(tuning: Tuning) -> str:
    return ", ".join(f"{name} = {value:g}" for name, value in tuning.items())


def _across(axis: Axis, usual: float) -> list[float]:
    """Near both ends of its range and between them; or if it has no end, far to both sides of the `usual` value."""
    low, width = axis.limits.low, axis.limits.high - axis.limits.low
    ends = 1 - 0.01 * axis.limits.open_high, 0.01 * axis.limits.open_low
    wide = [factor * (usual or 1.0) for factor in (32, 1 / 32, 4, 1 / 4)]
    values = [low + share * width for share in (*ends, 0.5, 0.15)] if width < math.inf else wide
    values += wide[1:3] if width > 100 else []
    return list(dict.fromkeys(each for value in values for each in axis.allowed([float(f"{value:.3g}")])))


class Tunings:
    """`usual` has the values of the learner's parameters as they are played, but for those that the game names.

    `untried` are those that the bound names and that have no range to search. `unnamed` have a range, and a
    number as their default, but the claim says nothing of them.
    """

    def __init__(self, given: Learner | str, theorem: Theorem, usual: Tuning | None = None) -> None:
        cls, usual = type(make(Learner, given)), usual or {}
        self._grid: dict[str, Sequence[float]] = {n: theorem.tunings[n] for n in left_open(given, theorem.tunings)}
        names = theorem.names() | (theorem.claim.names if theorem.claim else set())
        named = left_open(given, (names & usual.keys()) - {*theorem.tunings, *theorem.parameters})
        axes = [Axis(name, declared_range(cls, name), parameters_of(cls)[name].kind is int, True) for name in named]
        self._ranges = {axis: _across(axis, usual[axis.name]) for axis in axes if axis.limits != Range()}
        self.untried = {axis.name: usual[axis.name] for axis in axes if axis not in self._ranges}
        unnamed = left_open(given, usual.keys() - {*names, *theorem.tunings, *theorem.parameters})
        ranged = [name for name in unnamed if declared_range(cls, name) != Range()]
        self.unnamed = {name: usual[name] for name in ranged if parameters_of(cls)[name].default is not None}

    @property
    def starts(self) -> list[Tuning]:
        """The most usual one, and then enough others for each listed value of each parameter to be in one."""
        count = max(map(len, self._grid.values()), default=1)
        return [{name: values[place % len(values)] for name, values in self._grid.items()} for place in range(count)]

    @property
    def far(self) -> list[Tuning]:
        """Across the ranges: one parameter at a time, and all at their high or their low ends."""
        alone = [{axis.name: value} for axis, values in self._ranges.items() for value in values]
        ends = [{axis.name: end(values) for axis, values in self._ranges.items()} for end in (max, min)]
        return [{**self.starts[0], **each} for each in alone + ends * (len(self._ranges) > 1)]

    def beside(self, tuning: Tuning, tried: Sequence[Tuning]) -> Iterator[Tuning]:
        """With one parameter changed: to the next listed value, or halfway to the next that has been `tried`."""
        for name, values in self._grid.items():
            place = (ordered := sorted(values)).index(tuning[name])
            yield from ({**tuning, name: each} for each in ordered[max(0, place - 1) : place + 2])
        for axis in (each for each in self._ranges if each.name in tuning):
            known = sorted({each[axis.name] for each in tried if axis.name in each})
            between = sorted(axis.beside(known, tuning[axis.name]), reverse=True)
            yield from ({**tuning, axis.name: each} for v in between for each in axis.allowed([float(f"{v:.3g}")]))
