"""`run`, `load_tournament` and `merge`."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.base.errors import ArenaError
from arena.base.inputs import LIBRARY, Home
from arena.engine.opening import hint
from arena.runner.jobs import Failure, Job
from arena.runner.pool import Pool, open_pool, run_in_order
from arena.tournament.cells import Cell, Shard, cells_of
from arena.tournament.records import Outcome
from arena.tournament.results import Tournament
from arena.tournament.store import Store

if TYPE_CHECKING:
    from arena.tournament.planning import Lineup

Folder = str | os.PathLike[str]
Progress = Callable[[float, str], object]


class _Meter:
    """The work is counted in rounds. The seeds are played one after another, so the first ones stand for the rest."""

    def __init__(self, stage: str, cells: Sequence[Cell], report: Progress | None) -> None:
        self._stage, self._count, self._report = stage, len(cells), report
        self._total, self._games, self._done = sum(map(self._work, cells)), 0, 0
        self._marks: list[tuple[float, int]] = []
        self.passed([])

    @staticmethod
    def _work(cell: Cell) -> int:
        return int(cell.matchup.game["horizon"]) + 1000

    def passed(self, cells: Sequence[Cell]) -> None:
        self._games, self._done = self._games + len(cells), self._done + sum(map(self._work, cells))
        label = f"{self._games:,} of {self._count:,} {self._stage}"
        if cells:
            self._marks.append((time.monotonic(), self._done))
        if len(self._marks) > 2:  # from the last half alone, since the first games also compile
            (then, before), (now, _) = self._marks[len(self._marks) // 2], self._marks[-1]
            left = (now - then) * (self._total - self._done) / (self._done - before)
            amount, unit = (left, "s") if left < 120 else (left / 60, "min") if left < 7200 else (left / 3600, "h")
            label += f", about {amount:.0f} {unit} left"
        if self._report and self._total:
            self._report(self._done / self._total, label)


def _as_outcome(value: Outcome | Failure, home: Home) -> Outcome:
    if isinstance(value, Failure):
        return Outcome("failed", error=value.message, traceback=value.traceback or value.message)
    return dataclasses.replace(value, inputs=home.portable(value.inputs))


def _play(lineup: Lineup, cells: Sequence[Cell], pool: Pool, store: Store, meter: _Meter, home: Home) -> None:
    tasks = [(cell, lineup.job(*cell.place)) for cell in cells]
    store.save({cell.place: _as_outcome(job, home) for cell, job in tasks if isinstance(job, Failure)})
    meter.passed([cell for cell, job in tasks if isinstance(job, Failure)])
    sent = [(cell, job) for cell, job in tasks if isinstance(job, Job)]
    plain = {key for key in {cell.place[0] for cell, _ in sent} if lineup.could_compile(key)}
    seconds = 0.0
    for finished in pool.run([job for _, job in sent]):
        seconds += sum(_as_outcome(value, home).seconds or 0 for at, value in finished if sent[at][0].place[0] in plain)
        store.save({sent[place][0].place: _as_outcome(value, home) for place, value in finished})
        meter.passed([sent[place][0] for place, _ in finished])
    hint(
        seconds / pool.size,
        lambda: all(each is True for each in run_in_order(pool, list(map(lineup.compile_trial, sorted(plain))))),
        "compile = true in the experiment, or --compile",
    )


def _line_up(experiment: Folder | Mapping[str, Any], compile: bool) -> tuple[Lineup, Path]:
    """The experiment's lineup, and the folder that its paths start from."""
    from arena.tournament.planning import line_up
    from arena.tournament.settings import at_key, check_settings, read_settings

    asked = {"compile": True} if compile else {}
    if isinstance(experiment, Mapping):
        return line_up(check_settings({**experiment, **asked})), Path.cwd()
    if not isinstance(experiment, str | os.PathLike):
        raise ArenaError(f"An experiment is a TOML file's path, or a dict of its keys, not {experiment!r:.80}.")
    file = Path(experiment).expanduser().absolute()
    with at_key(os.fspath(experiment)):
        settings = read_settings(file).model_copy(update=asked)
        with contextlib.chdir(file.parent):
            return line_up(settings), file.parent


def run(
    experiment: Folder | Mapping[str, Any],
    out: Folder,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    shard: str | None = None,
    progress: Progress | None = None,
    compile: bool = False,
) -> Tournament:
    """Play the games of an experiment that the folder `out` does not hold yet, and store each as it ends.

    The experiment is a TOML file, or a dict of the same keys, in which a player may also be an instance or a class.
    It runs on `workers` processes, by default one for each core, or on the Dask `scheduler` at that address. A `shard`
    such as "3/8" plays only that part. `progress` is told the share done, and a line to show. `compile`
    turns on the key of that name.

    A game that fails raises nothing: see the result's `failed` and `failures`. It is tried again in the next run.
    """
    part = Shard.read(shard)
    lineup, folder = _line_up(experiment, compile)
    plan, tried, home = lineup.plan, set[tuple[str, int]](), Home(folder)
    with (
        open_pool(workers, scheduler, folder) as pool,
        contextlib.closing(Store(Path(out).expanduser(), create=True)) as store,
    ):
        store.announce(plan)
        store.retire(place for place, each in store.outcomes(plan).items() if not home.still_has(each.inputs))
        for stage in ("pilot games", "games") if plan.pilot_seeds else ("games",):
            outcomes = store.outcomes(plan)
            finished = {place for place, each in outcomes.items() if each.status == "finished"}
            due = {
                cell.place: cell
                for cell in cells_of(plan, outcomes, part)
                if cell.pilot == (stage != "games") and cell.place not in finished
            }
            cells = sorted(due.values(), key=lambda cell: (cell.seed, -cell.matchup.game["horizon"]))
            _play(lineup, cells, pool, store, _Meter(stage, cells, progress), home)
            tried |= due.keys()
        return Tournament(plan, store.outcomes(plan), part, tried)


def load_tournament(folder: Folder) -> Tournament:
    """What the folder holds of the experiment that was last run into it. No player is loaded or run."""
    with contextlib.closing(Store(Path(folder).expanduser())) as store:
        return Tournament(plan := store.plan(), store.outcomes(plan))


def merge(folders: Sequence[Folder], out: Folder) -> Tournament:
    """Copy the games of one experiment's shards into the folder `out`. The shards are left as they are."""
    if isinstance(folders, str | os.PathLike) or not folders:
        raise ArenaError("Give a list of the shards' folders.")
    shards = [load_tournament(folder) for folder in folders]
    plan = shards[0]._plan
    for folder, each in zip(folders, shards, strict=True):
        if (each._plan.matchups, each._plan.seeds, each._plan.pilot_seeds) != (
            plan.matchups,
            plan.seeds,
            plan.pilot_seeds,
        ):
            raise ArenaError(
                f"{folder} and {folders[0]} are not shards of one experiment: its file, a plugin, a data file, Python "
                "or regret-arena differed. Run the outdated shards again."
            )
    read = {pair for each in shards for outcome in each._outcomes.values() for pair in outcome.inputs.items()}
    files = {name: was for name, was in read if not name.startswith(LIBRARY)}
    for name in sorted(name for name, was in read if files.get(name, was) != was):
        raise ArenaError(f"The shards' games read different versions of {name}. Run the outdated shards again.")
    with contextlib.closing(Store(Path(out).expanduser(), create=True)) as store:
        store.announce(plan)
        held = store.outcomes(plan).items()
        store.retire(place for place, each in held if any(files.get(n, was) != was for n, was in each.inputs.items()))
        for each in shards:
            store.save(each._outcomes)
        return Tournament(plan, store.outcomes(plan))
