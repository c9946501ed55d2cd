"""The scores of some games of one attack."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import Theorem
from arena.base.arrays import Floats
from proofs_check.claims.faults import Unfit

DELTA = 0.05  # of a bound with high probability, unless the claim or the learner has its own
ROUND_OFF = 1e-9  # of the terms of a sum: 2^22 rounds, each with an error of one unit in the last place


class Comparator(NamedTuple):
    """How each game's comparator is chosen: in "hindsight", as "offered" by the adversary, or "fixed" at `value`.

    That is an array, or an expert's index. A bound in expectation for every round is tested after that one `round`.
    A claim that returns arrays is tested at that `entry`.
    """

    how: str
    value: Any = None
    round: int | None = None
    entry: int = 0


@dataclass(frozen=True)
class Sample:
    """For each seed, the regret and the comparator's loss. `worst` is the most that a learner can be charged.

    If the theorem names `quantities` of the finished game, each game has its own, and `values` has none of them.
    """

    seeds: Sequence[int]
    regrets: Floats
    losses: Floats
    values: dict[str, float]
    worst: float
    quantities: tuple[dict[str, float], ...] = ()
    terms: Floats | float = 0.0
    """For each game, the sum of the sizes of the terms that were added up to the learner's charge."""
    entries: tuple[str, ...] = ()
    """For each game, in words, which entry of a claim this is."""

    @property
    def errors(self) -> Floats:
        """What round-off may have added to each regret. It grows with the terms that cancel, and not with their sum."""
        return ROUND_OFF * (1 + np.nan_to_num(np.abs(self.losses), posinf=0.0) + self.terms)  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return len(self.seeds)

    def joined(self, other: Sample) -> Sample:
        regrets, losses = np.append(self.regrets, other.regrets), np.append(self.losses, other.losses)
        values, quantities = least_of([self.values, other.values]), self.quantities + other.quantities
        terms = np.concatenate([np.broadcast_to(each.terms, len(each)) for each in (self, other)])
        seeds, worst = [*self.seeds, *other.seeds], max(self.worst, other.worst)
        return Sample(seeds, regrets, losses, values, worst, quantities, terms, self.entries + other.entries)

    def part(self, games: slice) -> Sample:
        numbers = self.seeds[games], self.regrets[games], self.losses[games]
        terms = np.broadcast_to(self.terms, len(self))[games]
        return Sample(*numbers, self.values, self.worst, self.quantities[games], terms, self.entries[games])

    @property
    def means(self) -> dict[str, float]:
        """Of L, and of each of the quantities."""
        names = self.quantities[0] if self.quantities else ()
        return {name: float(np.mean([each[name] for each in self.quantities])) for name in names} | {
            "L": float(self.losses.mean())
        }


def ratio_of(regrets: Floats | float, bounds: Floats | float) -> Floats:
    """Above 1 if the bound is exceeded, even if that is not positive.

    No regret against a bound of 0 counts as 0. As 1, a game in which nothing happens would lead the search.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(np.greater(bounds, 0), np.divide(regrets, bounds), 1 + np.subtract(regrets, bounds))
    return np.where((np.abs(bounds) < 1e-9) & np.less(regrets, 1e-9), 0.0, ratios)


def delta_of(theorem: Theorem, values: Mapping[str, float]) -> float:
    return theorem.defined(values).get("delta", DELTA)


def least_of(values: Sequence[dict[str, float]]) -> dict[str, float]:
    if len({each.get("gaps") for each in values}) > 1:
        raise Unfit("its gaps differ from seed to seed, so the bound has no one value. Let it only permute its means")
    return {name: min(each[name] for each in values) for name in values[0]}
