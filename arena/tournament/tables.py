"""A tournament's results, as tables."""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

import pandas as pd

from arena.base.errors import ArenaError, unknown
from arena.base.sources import changed_versions
from arena.tournament import summaries
from arena.tournament.cells import Cell, Shard, cells_of, name_of_best
from arena.tournament.migrations import OLD_BOUNDS, covering_bounds, has_old_bounds
from arena.tournament.records import Outcome, Outcomes, Plan

_NAMES = ["learner", "adversary", "horizon", "seed"]
_MISTAKES = {"loss": "mistakes", "expected_loss": "expected_mistakes"}
_WHOLE = Shard()


def _names(cell: Cell) -> dict[str, Any]:
    game = cell.matchup.game
    names = cell.learner, cell.matchup.adversary, game["horizon"], cell.seed
    return dict(zip(_NAMES, names, strict=True)) | dict(game)


def _row(plan: Plan, cell: Cell, outcome: Outcome) -> dict[str, Any]:
    numbers, matchup = outcome.numbers, cell.matchup
    row = _names(cell) | {name: numbers.get(name) for name in ("loss", "expected_loss")}
    for kind, bracket in numbers.get("regret", {}).items():
        row |= {f"{kind}_lower": bracket["lower"], f"{kind}_upper": bracket["upper"]}
    row |= {f"{kind}_bound": bound for kind, bound in covering_bounds(plan, matchup, outcome).items()}
    row |= {"status": outcome.status, "failure": outcome.error, "clipped": ",".join(numbers.get("clipped", ()))}
    row |= {
        f"learner.{name}": value for name, value in {**matchup.learner_parameters, **numbers.get("tuning", {})}.items()
    }
    return row | {f"adversary.{name}": value for name, value in matchup.adversary_parameters.items()}


def _ended(cells: Iterable[Cell], outcomes: Outcomes) -> list[tuple[Cell, Outcome]]:
    """Players that refuse some seeds and play others would choose their own sample, so those refusals are failures."""
    playable = {key for (key, _), each in outcomes.items() if each.status != "refused"}

    def judged(key: str, outcome: Outcome) -> Outcome:
        if outcome.status != "refused" or key not in playable:
            return outcome
        error = f"This seed was refused, and others were not: {outcome.error}"
        return dataclasses.replace(outcome, status="failed", error=error, traceback=error)

    return [(cell, judged(cell.matchup.key, outcomes[cell.place])) for cell in cells if cell.place in outcomes]


class Tables:
    """The numbers of a `Tournament`, which its figures and its report read."""

    def __init__(
        self, plan: Plan, outcomes: Outcomes, shard: Shard = _WHOLE, tried: Collection[tuple[str, int]] = ()
    ) -> None:
        self._plan, self._outcomes = plan, outcomes
        cells = cells_of(plan, outcomes, shard)
        self._ended = _ended(cells, outcomes)
        self._chosen = {cell.unit for cell in cells if not cell.pilot}
        counts = Counter((outcome.status, cell.place in tried) for cell, outcome in self._ended)
        self.played, self.reused = counts["finished", True], counts["finished", False]
        self.failed = counts["failed", True] + counts["failed", False]
        self.missing = len(cells) - len(self._ended)
        self.cells = self.played + self.reused + self.failed + self.missing
        reused = (each for cell, each in self._ended if each.status == "finished" and cell.place not in tried)
        changed = ", ".join(changed_versions(each.versions for each in reused))
        stale = f"Some stored games were played under {changed}. A new game's last digits may differ from theirs."
        old = [OLD_BOUNDS] * any(has_old_bounds(each) for _, each in self._ended)
        self.notes = (*plan.notes, *[stale + " To play them again, use a new --out."] * bool(changed), *old)

    def __repr__(self) -> str:
        counts = ", ".join(
            f"{name}={getattr(self, name)}" for name in ("cells", "played", "reused", "failed", "missing")
        )
        return f"Tournament({counts})"

    def _named(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Where the loss counts mistakes, its columns say so."""
        frame = frame.astype(dict.fromkeys(_MISTAKES, float))
        if not self._plan.scoring.counts_mistakes:
            return frame
        return frame.astype({"loss": "Int64" if frame.loss.isna().any() else int}).rename(columns=_MISTAKES)

    def _frame(self, games: Iterable[tuple[Cell, Outcome]]) -> pd.DataFrame:
        rows = [_row(self._plan, *game) for game in games if game[1].status != "refused"]
        regrets = [f"{kind}_{part}" for kind in self._plan.regret for part in ("lower", "upper", "bound")]
        first = [*_NAMES, "loss", "expected_loss", *regrets, *self._plan.rules, "status", "failure", "clipped"]
        rest = sorted({name for row in rows for name in row} - set(first), key=lambda name: (name[0] != "l", name))
        frame = pd.DataFrame(rows, columns=first + rest)
        return self._named(frame.astype(dict.fromkeys(regrets, float)))

    @property
    def table(self) -> pd.DataFrame:
        """A row for each game but the pilots. A failed game has its row, with no numbers."""
        return self._frame(game for game in self._ended if not game[0].pilot)

    @property
    def pilots(self) -> pd.DataFrame:
        """The same for the games that `select = "best"` chose by."""
        return self._frame(game for game in self._ended if game[0].pilot)

    @property
    def checkpoints(self) -> pd.DataFrame:
        """For each finished game of `table`, the mistakes after about 100 log-spaced numbers of `rounds`."""
        columns = ["rounds", "loss", "expected_loss"]
        games = [(cell, each) for cell, each in self._ended if not cell.pilot and each.status == "finished"]
        rows = [_names(cell) | dict(each.checkpoints) for cell, each in games]
        frame = pd.DataFrame(rows, columns=[*_NAMES, *columns, *self._plan.rules]).explode(columns, ignore_index=True)
        return self._named(frame.astype({"rounds": int}))

    @property
    def failures(self) -> pd.DataFrame:
        """The failed games, pilots included, each with its `error` and `traceback`."""
        failed = [(cell, each) for cell, each in self._ended if each.status == "failed"]
        rows = [_names(cell) | {"error": each.error, "traceback": each.traceback} for cell, each in failed]
        return pd.DataFrame(rows, columns=[*_NAMES, *self._plan.rules, "error", "traceback"])

    @property
    def skipped(self) -> pd.DataFrame:
        """The pairs that cannot play each other, in some or all of the games, each with the `reason`."""
        refused = [(cell.matchup, each.error) for cell, each in self._ended if each.status == "refused"]
        found = [{"learner": each.learner, "adversary": each.adversary, "reason": why} for each, why in refused]
        frame = pd.DataFrame([*self._plan.skipped, *found], columns=["learner", "adversary", "reason"])
        return frame.drop_duplicates(ignore_index=True)

    @functools.cached_property
    def _games(self) -> pd.DataFrame:
        """What is summarised: `table`, and in the place of a best setting that failures left unchosen, its pilots."""
        finals = [(cell, each) for cell, each in self._ended if not cell.pilot]
        unchosen = {cell.unit for cell, each in self._ended if cell.pilot and each.status == "failed"} - self._chosen
        pilots = [(c._replace(learner=name_of_best(c.matchup)), each) for c, each in self._ended if c.unit in unchosen]
        return summaries.comparable(self._frame([*finals, *pilots]), self._plan)

    @property
    def _finished(self) -> pd.DataFrame:
        return self._games[self._games.status == "finished"]

    @functools.cached_property
    def _courses(self) -> pd.DataFrame:
        return summaries.with_opponents(self.checkpoints, self._plan)

    def _label(self, rows: pd.DataFrame) -> str:
        """The learner of these rows, as a figure names it. The best of a grid shows what was chosen in their games."""
        name, places = rows.learner.iloc[0], rows[["learner", "adversary", "horizon"]].drop_duplicates()
        like = next((cell.matchup for cell, _ in self._ended if cell.learner == name != cell.matchup.learner), None)
        if like is None or (games := self._finished.merge(places)).empty:
            return str(name)
        chosen = (f"{each} = {summaries.span(games[f'learner.{each}'])}" for each in like.varied)
        return f"{like.family} ({', '.join(chosen)})"

    def _measure(self, regret: str | None) -> summaries.Measure:
        known = [*self._plan.regret, "error"]
        if regret not in (None, *known):
            raise unknown("regret in this tournament", regret, known)
        if self._finished.empty:
            raise ArenaError("No game of this tournament has finished, so there is nothing to summarise.")
        return summaries.Measure(regret or known[0], self._plan.loss, self._plan.scoring.counts_mistakes)

    def means(self, regret: str | None = None) -> pd.DataFrame:
        """For each learner, adversary and horizon: the `mean` over the `seeds`, and its 95% band from `low` to `high`.

        `upper` is the mean of the regret's upper end, and `bound` that of the learner's theorem. That is `vacuous` if
        it would allow the greatest loss in every round. If any games `failed`, the row has none of these numbers, and
        `seeds` counts the others.
        """
        return summaries.means(self._games, self._measure(regret), self._plan.scoring)

    def regret_over_time(self, regret: str | None = None) -> pd.DataFrame:
        """For each finished game, the `regret` after up to 40 evenly spaced numbers of `rounds`.

        The `comparator` is the "best so far", or where that is costly to find, the "best at the end" in every round.
        """
        if (kind := self._measure(regret).kind) == "error":
            raise ArenaError("The error over time is in checkpoints, and plot_running_error draws it. Name a regret.")
        rows = []
        for cell, outcome in self._ended:
            if not cell.pilot and (course := outcome.numbers.get("over_time")):
                comparator = "best at the end" if course["holds_comparator"] else "best so far"
                rows.append(_names(cell) | {"rounds": course["rounds"], "regret": course["regret"][kind]})
                rows[-1]["comparator"] = comparator
        frame = pd.DataFrame(rows, columns=[*_NAMES, "rounds", "regret", "comparator", *self._plan.rules])
        return frame.explode(["rounds", "regret"], ignore_index=True).astype({"rounds": int, "regret": float})

    def exponents(self, regret: str | None = None) -> pd.DataFrame:
        """For each pair, the fitted `exponent` in T, with its 95% interval; or why the fit `declined`.

        A pair with any failed games has no fit.
        """
        return summaries.exponents(self._games, self._measure(regret))

    def worst_adversaries(self, regret: str | None = None) -> pd.DataFrame:
        """For each learner, the row of `means` that is greatest a round, of each adversary's longest horizon.

        It is the worst of so many `adversaries`. A learner with failed games gets the row with most of those instead.
        """
        return summaries.worst(self.means(regret), self._measure(regret))
