"""Means, fits and rankings of a tournament's games.

Games seldom fail at random, so a mean of the survivors estimates nothing. Whatever would include a failed game is NaN.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from arena.base.arrays import Floats
from arena.base.rates import Fit, fit_over_seeds, mean_band
from arena.tournament.records import Matchup, Plan, Scoring

PAIR = ["learner", "adversary"]


@dataclass(frozen=True)
class Measure:
    """A kind of regret, or "error"."""

    kind: str
    loss: str
    counts_mistakes: bool

    def column(self, end: str) -> str:
        return "error" if self.kind == "error" else f"{self.kind}_{end}"

    def __str__(self) -> str:
        loss = "each learner's own loss" if self.loss == "own" else self.loss
        error = "error rate" if self.counts_mistakes else "loss a round"
        name = f"{self.kind.replace('_', '-')} regret" + f" ({loss})" * (self.kind in ("surrogate", "convex"))
        return {"error": error, "pseudo": "pseudo-regret"}.get(self.kind, name)


def _opponent_names(plan: Plan) -> tuple[list[str], dict[tuple[object, ...], str]]:
    """An adversary's name is followed by those rules in which its games differ, so that no mean mixes two games."""
    rules = plan.rules
    games: dict[str, list[Matchup]] = {}
    for each in plan.matchups:
        games.setdefault(each.adversary, []).append(each)
    names = {}
    for adversary, own in games.items():
        differing = [rule for rule in rules if len({each.game[rule] for each in own}) > 1]
        for each in own:
            suffix = ", ".join(f"{rule}={each.game[rule]}" for rule in differing)
            names[adversary, *(each.game[rule] for rule in rules)] = f"{adversary} ({suffix})" if suffix else adversary
    return rules, names


def with_opponents(frame: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """The frame with each adversary under its name in the figures, and its mistakes under `expected_loss`."""
    rules, names = _opponent_names(plan)
    frame = frame.rename(columns={"expected_mistakes": "expected_loss"})
    return frame.assign(adversary=[names[key] for key in frame[["adversary", *rules]].itertuples(False, None)])


def comparable(table: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    """The games, with their `error` rate and whether they `failed`."""
    frame = with_opponents(table, plan)
    return frame.assign(error=frame.expected_loss / frame.horizon, failed=frame.status == "failed")


def failures_in(means: pd.DataFrame) -> str:
    """How often the games behind these rows of `means` failed, in words. It is empty if none did."""
    failed = means.failed.sum()
    return f"{failed:,} of {failed + means.seeds.sum():,} games failed" if failed else ""


def span(values: pd.Series) -> str:
    """The one value that they all have, or else the range of the numbers or a list of the others."""
    if values.dtype.kind not in "if":
        return " or ".join(dict.fromkeys(values.map(str)))
    return " to ".join(dict.fromkeys(f"{each:.4g}" for each in (values.min(), values.max())))


def longest(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[frame.horizon == frame.groupby("adversary").horizon.transform("max")]


def loss_band(values: Floats, scoring: Scoring) -> tuple[float, float]:
    """The band of a mean loss a round, cut off where no round's loss can be."""
    least = -math.inf if scoring.least_loss is None else scoring.least_loss
    low, high = np.clip(mean_band(values), least, scoring.most_loss).tolist()
    return low, high


def _is_vacuous(games: pd.DataFrame, measure: Measure, scoring: Scoring) -> bool:
    """Whether the bound would allow the greatest loss in every round. A convex loss has no such limit."""
    if measure.kind in ("error", "convex") or scoring.most_loss is None:
        return False
    least = games.expected_loss - games[measure.column("lower")]
    return bool((games[measure.column("bound")] + least - scoring.most_loss * games.horizon).mean() >= 0)


def over_time(rows: pd.DataFrame, column: str, band: Callable[[Floats], tuple[float, float]]) -> pd.DataFrame:
    """The mean of that column over the seeds, for each learner and number of rounds."""
    groups = rows.groupby(["learner", "rounds"], sort=False)[column]
    found = [(*names, len(own), own.mean(), *band(own.to_numpy())) for names, own in groups]
    return pd.DataFrame(found, columns=["learner", "rounds", "seeds", "mean", "low", "high"])


def _mean(games: pd.DataFrame, measure: Measure, scoring: Scoring) -> tuple[float, float, float, float, float, bool]:
    if games.failed.any():
        return math.nan, math.nan, math.nan, math.nan, math.nan, False
    values, upper = games[measure.column("lower")].to_numpy(), games[measure.column("upper")].mean()
    bound = math.nan if measure.kind == "error" else games[measure.column("bound")].mean(skipna=False)
    band = loss_band(values, scoring) if measure.kind == "error" else mean_band(values)
    return values.mean(), *band, upper, bound, _is_vacuous(games, measure, scoring)


def means(games: pd.DataFrame, measure: Measure, scoring: Scoring) -> pd.DataFrame:
    rows = [
        (*names, (~own.failed).sum(), *_mean(own, measure, scoring), own.failed.sum())
        for _, pair in games.groupby(PAIR, sort=False)
        for names, own in pair.groupby([*PAIR, "horizon"])
    ]
    numbers = ["mean", "low", "high", "upper", "bound", "vacuous"]
    return pd.DataFrame(rows, columns=[*PAIR, "horizon", "seeds", *numbers, "failed"])


def is_wide(means: pd.DataFrame) -> pd.Series:
    """Which brackets are too wide to be shown as their lower end alone."""
    return means.upper - means["mean"] > np.maximum(0.05 * means["mean"].abs(), 0.06 * np.sqrt(means.horizon))


def _fit(games: pd.DataFrame, measure: Measure) -> Fit:
    if games.failed.any():
        return Fit((), declined=f"{games.failed.sum():,} of {len(games):,} games failed")
    values = games.pivot(index="horizon", columns="seed", values=measure.column("lower")).dropna(axis="columns")
    return fit_over_seeds(values.index.tolist(), values.to_numpy())


def exponents(games: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    rows = []
    for names, own in games.groupby(PAIR, sort=False):
        fit = _fit(own, measure)
        rows.append((*names, fit.exponent, *(fit.interval or (None, None)), fit.declined or ""))
    frame = pd.DataFrame(rows, columns=[*PAIR, "exponent", "low", "high", "declined"])
    return frame.astype(dict.fromkeys(["exponent", "low", "high"], float))


def worst(averages: pd.DataFrame, measure: Measure) -> pd.DataFrame:
    """An adversary against which a game failed may well have been the worst, so the others cannot stand in for it."""
    last = longest(averages)
    rows = averages[averages.index.isin(last.index) | (averages.failed > 0)]
    rate = rows["mean"] / (1 if measure.kind == "error" else rows.horizon)
    ranked = rows.assign(rate=rate).sort_values(["failed", "rate", "horizon"], ascending=False, kind="stable")
    found = ranked.drop_duplicates("learner").set_index("learner").loc[rows.learner.unique()].drop(columns="rate")
    return found.assign(adversaries=rows.groupby("learner").adversary.nunique()).reset_index()
