"""The best tuning against the worst instance, on pilot seeds."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.axes import Axis, search
from proofs_check.experiments.rates.race import Race, contending, minimax, stages_of

Cell = tuple[float, float]  # (tuning, instance)
Measure = Callable[[Sequence[Cell], int], Sequence[Floats | None]]
"""For each cell, the regrets on the first so many pilot seeds. None says that the learner cannot play that tuning."""


@dataclass(frozen=True, eq=False)
class Pilot:
    """`edges` names the axes on whose edge the search gave up."""

    tunings: tuple[float, ...]
    instances: tuple[float, ...]
    race: Race
    edges: tuple[str, ...] = ()

    @property
    def choice(self) -> Cell:
        row, column = minimax(self.race.means)
        return self.tunings[row], self.instances[column]

    def resample(self, final: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Bootstrap replicates of the whole procedure, given the choice's regrets on fresh seeds.

        Each repeats the race on resampled pilot seeds. It is a resampled mean of the fresh runs, moved by as
        much as the pilot runs put the cell now chosen above or below the cell first chosen.
        """
        means = self.race.means
        moves = means[self.race.rerun(count, rng)] - means[minimax(means)]
        return rng.choice(final, size=(count, len(final))).mean(axis=1) + moves  # type: ignore[no-any-return]


def _next_cells(race: Race) -> tuple[list[tuple[int, int]], int]:
    """What to play next, and on how many seeds. No tuning is chosen before it has met every instance."""
    means, missing, first = race.means, race.counts == 0, race.stages[0]

    def rest_of(row: int) -> tuple[list[tuple[int, int]], int]:
        return [(row, column) for column in np.flatnonzero(missing[row]).tolist()], first

    complete = np.flatnonzero(~missing.any(axis=1))
    if not len(complete):
        return rest_of(min(range(len(means)), key=lambda row: (missing[row].sum(), abs(row - len(means) // 2))))
    rows, worst = contending(means, race.margins(race.counts))
    entering = []
    for row in np.flatnonzero(rows).tolist():
        guide = complete[abs(complete - row).argmin()]  # a tuning first meets what hurts its neighbour
        columns = [c for c in np.argsort(-means[guide], kind="stable").tolist() if missing[row, c] and worst[guide, c]]
        entering += [(row, column) for column in columns[:2]]
    if entering:
        return entering, first
    if (doubled := race.to_double(means, race.counts)).any():
        return [(row, column) for row, column in np.argwhere(doubled).tolist()], 2 * int(race.counts[doubled][0])
    return rest_of(minimax(means)[0])


def _fill(
    rows: list[float], columns: list[float], measured: dict[Cell, Floats], failed: set[float], measure: Measure,
    stages: tuple[int, ...],
) -> Pilot | None:  # fmt: skip
    while rows := [row for row in rows if row not in failed]:
        race = Race([[measured.get((row, column), np.zeros(0)) for column in columns] for row in rows], stages)
        places, seeds = _next_cells(race)
        if not places:
            return Pilot(tuple(rows), tuple(columns), race)
        cells = [(rows[row], columns[column]) for row, column in places]
        for cell, regrets in zip(cells, measure(cells, seeds), strict=True):
            if regrets is None:
                failed.add(cell[0])
            else:
                measured[cell] = regrets
    return None


def run_pilot(
    tuning: Axis, tunings: set[float], instance: Axis, instances: set[float], measure: Measure, seeds: int
) -> Pilot | None:
    """Search from those two sets of values, on at most `seeds` a cell. None if the learner can play no tuning."""
    solve = functools.partial(_fill, measured={}, failed=set(), measure=measure, stages=stages_of(seeds))
    found = search((tuning, instance), (tunings, instances), solve)
    return found and dataclasses.replace(found[0], edges=found[1])
