"""Which games a plan calls for. With `select = "best"` that depends on the pilot games, and on nothing else."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from arena.base.errors import ArenaError
from arena.tournament.records import Matchup, Outcome, Outcomes, Plan


class Cell(NamedTuple):
    """One game. `learner` is the name that it is shown under, and cells of one `unit` go to one shard."""

    matchup: Matchup
    seed: int
    learner: str
    pilot: bool
    unit: int

    @property
    def place(self) -> tuple[str, int]:
        return self.matchup.key, self.seed


class Shard(NamedTuple):
    number: int = 0
    of: int = 1

    @classmethod
    def read(cls, text: str | None) -> Shard:
        """0/N and N/N are the same shard, so job arrays may count from 0 or from 1."""
        match = re.fullmatch(r"\s*(\d+)\s*/\s*([1-9]\d*)\s*", "0/1" if text is None else str(text))
        if not match or int(match[1]) > int(match[2]):
            raise ArenaError(f'A shard is i/N, such as "3/8", with i from 1 to N or from 0 to N − 1, not {text!r}.')
        return cls(int(match[1]) % int(match[2]), int(match[2]))


def _score(outcome: Outcome, plan: Plan) -> float:
    if outcome.status != "finished":
        return math.inf
    numbers = outcome.numbers
    return float(numbers["regret"][plan.regret[0]]["lower"] if plan.regret else numbers["expected_loss"])


def _best(grid: Sequence[Matchup], plan: Plan, outcomes: Outcomes) -> Matchup | None:
    """The least mean of the first regret, or else of the loss; the first on a tie.

    It is None until every pilot has ended, and also if no setting has finished all its pilots.
    """
    if any((each.key, seed) not in outcomes for each in grid for seed in plan.pilot_seeds):
        return None
    totals = [sum(_score(outcomes[each.key, seed], plan) for seed in plan.pilot_seeds) for each in grid]
    return grid[totals.index(min(totals))] if min(totals) < math.inf else None


def name_of_best(matchup: Matchup) -> str:
    return f"{matchup.family} (best {', '.join(matchup.varied)})"


def _all(plan: Plan, outcomes: Outcomes) -> Iterator[Cell]:
    grids: dict[tuple[Any, ...], list[Matchup]] = {}
    for each in plan.matchups:
        selects = bool(plan.pilot_seeds and each.varied)
        name = name_of_best(each) if selects else each.learner
        grids.setdefault((name, selects, each.adversary, *each.game.values()), []).append(each)
    units = itertools.count()
    for (name, selects, *_), grid in grids.items():
        if not selects:
            yield from (Cell(grid[0], seed, grid[0].learner, False, next(units)) for seed in plan.seeds)
            continue
        unit = next(units)
        yield from (Cell(each, seed, each.learner, True, unit) for each in grid for seed in plan.pilot_seeds)
        if best := _best(grid, plan, outcomes):
            yield from (Cell(best, seed, name, False, unit) for seed in plan.seeds)


def cells_of(plan: Plan, outcomes: Outcomes, shard: Shard) -> list[Cell]:
    return [cell for cell in _all(plan, outcomes) if cell.unit % shard.of == shard.number]
