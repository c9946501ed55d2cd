"""The best tuning against the worst instance, on pilot seeds."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from arena.extend import Floats
from proofs_check.search import Axis, search

Cell = tuple[float, float]  # (tuning, instance)
Measure = Callable[[Sequence[Cell]], Sequence[Floats | None]]
"""The regret on each pilot seed, for each cell. None says that the learner cannot play with that tuning."""


def minimax(means: Floats) -> tuple[int, int]:
    """The row whose worst column is least, and that column. NaN marks a cell that was not played."""
    played = np.where(np.isnan(means), -np.inf, means)
    row = int(played.max(axis=1).argmin())
    return row, int(played[row].argmax())


@dataclass(frozen=True, eq=False)
class Pilot:
    """`regrets` is tunings × instances × seeds. `edges` names the axes on whose edge the search gave up."""

    tunings: tuple[float, ...]
    instances: tuple[float, ...]
    regrets: Floats
    edges: tuple[str, ...] = ()

    @property
    def choice(self) -> Cell:
        row, column = minimax(self.regrets.mean(axis=2))
        return self.tunings[row], self.instances[column]

    def resample(self, final: Floats, count: int, rng: np.random.Generator) -> Floats:
        """Bootstrap replicates of the whole procedure, given the choice's regrets on fresh seeds.

        Each repeats the search on resampled pilot seeds. It is a resampled mean of the fresh runs, moved by as
        much as the pilot runs put the cell now chosen above or below the cell first chosen.
        """
        means, seeds = self.regrets.mean(axis=2), self.regrets.shape[2]
        shares = rng.multinomial(seeds, np.full(seeds, 1 / seeds), size=count) / seeds
        moves = np.array([means[minimax(self.regrets @ share)] for share in shares]) - means[minimax(means)]
        return rng.choice(final, size=(count, len(final))).mean(axis=1) + moves  # type: ignore[no-any-return]


def _next_cells(regrets: Floats) -> list[tuple[int, int]]:
    """What to play next. A tuning is dropped once one instance shows it to be clearly worse than another.

    The choice is the same as on the full grid.
    """
    means, missing = regrets.mean(axis=2), np.isnan(regrets[:, :, 0])
    doubt = 2 * regrets.std(axis=2) / math.sqrt(regrets.shape[2])
    complete = np.flatnonzero(~missing.any(axis=1))
    if not len(complete):
        row = min(range(len(means)), key=lambda row: (missing[row].sum(), abs(row - len(means) // 2)))
        return [(row, column) for column in np.flatnonzero(missing[row]).tolist()]
    ceiling = (means + doubt)[complete].max(axis=1).min()
    cells = []
    for row in range(len(means)):
        if not (means[row] - doubt[row] > ceiling).any():
            guide = complete[abs(complete - row).argmin()]  # what hurts its neighbour is tried first
            columns = [column for column in np.argsort(-means[guide], kind="stable") if missing[row, column]]
            cells += [(row, column) for column in columns[:2]]
    return cells


def _fill(
    rows: list[float], columns: list[float], measured: dict[Cell, Floats | None], measure: Measure
) -> Pilot | None:
    while rows := [row for row in rows if all(measured.get((row, column), 0) is not None for column in columns)]:
        seeds = max((len(found) for found in measured.values() if found is not None), default=1)
        blank = np.full(seeds, np.nan)
        regrets = np.array([[measured.get((row, column), blank) for column in columns] for row in rows])
        cells = [(rows[row], columns[column]) for row, column in _next_cells(regrets)]
        if not cells:
            return Pilot(tuple(rows), tuple(columns), regrets)
        measured.update(zip(cells, measure(cells), strict=True))
    return None


def run_pilot(
    tuning: Axis, tunings: set[float], instance: Axis, instances: set[float], measure: Measure
) -> Pilot | None:
    """Search from those two sets of values. None if the learner can play with no tuning at all."""
    solve = functools.partial(_fill, measured={}, measure=measure)
    found = search((tuning, instance), (tunings, instances), solve)
    return found and dataclasses.replace(found[0], edges=found[1])
