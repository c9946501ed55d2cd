"""Attacks that win in rare games only, as when a learner is unlucky early on and never tries the best arm again.

Many short games show how often that happens. The seeds of the worst are played again in a long game, which shows
whether the failure lasts. That only chooses an attack, which is then measured on fresh seeds. Nothing here accuses.
"""

from __future__ import annotations

import dataclasses
import heapq
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from proofs_check.evidence.growth import Point, heading, point_of
from proofs_check.search.families import Contender
from proofs_check.search.standings import Entry, Memory, Outlier
from proofs_check.verification.trial import Answer, Trial, opened

_MOST_SCREENED, _REPLAYED, _MOST_MEASURED = 256, 3, 500  # games of one attack
_OPENINGS = 16


def _entered(*setting: Any) -> tuple[Trial, Memory, list[Entry]] | None:
    if not ((trial := opened(*setting)) and trial.earlier):
        return None
    entries = list(filter(None, map(trial.enter, trial.earlier.outliers)))
    return (trial, trial.earlier, entries) if entries else None


def _worst_games(entry: Entry) -> Outlier:
    """Those that are at least a third of the way from the median to the worst. Their share is a cautious one."""
    assert entry.sample
    median, most = np.quantile(entry.ratios, [0.5, 1])
    seeds = np.compress(entry.ratios >= median + (most - median) / 3, entry.sample.seeds).tolist()
    return Outlier((len(seeds) - math.sqrt(len(seeds)) / 2) / len(entry.ratios), tuple(seeds[:_REPLAYED]))


def _harsher(trial: Trial, entries: Sequence[Entry]) -> list[Entry]:
    """Of the first few openings, the best on the seed of the worst game, if it doubles the ratio of that game.

    The search prefers attacks that are good in usual games, and those may make little of a learner's bad luck.
    """
    worst = max(entries, key=lambda each: each.ratios.max())
    seeds = list(_worst_games(worst).seeds[:1])
    tried = [each for each in trial.opened()[:_OPENINGS] if trial.play(each, seeds)]
    best = heapq.nlargest(1, (each for each in tried if each.score > 2 * worst.ratios.max()), lambda each: each.score)
    for each in best:
        each.forget()
    return best


def screen(*setting: Any) -> Answer:
    """Find out in which games each outlier wins."""
    if not (found := _entered(*setting)):
        return None, None
    trial, memory, entries = found
    seeds = trial.seeds(min(_MOST_SCREENED, math.ceil(trial.effort / sum(each.effort for each in entries))))
    entries = [each for each in entries if trial.play(each, seeds)]
    entries += [each for each in (_harsher(trial, entries) if entries else ()) if trial.play(each, seeds)]
    outliers = {each.contender: _worst_games(each) for each in entries}
    trails: dict[Contender, tuple[Point, ...]] = {each.contender: (trial.point(each),) for each in entries}
    return dataclasses.replace(memory, outliers=outliers, trails=trails), None


def pursue(*arguments: Any) -> Answer:
    """Measure the outlier whose wins are both common and lasting. The last argument says that it has been rising.

    A measurement that is too noisy to confirm that rise, or to deny it, is not reported, and so leaves it standing.
    """
    *setting, was_rising = arguments
    if not (entered := _entered(*setting)):
        return None, None
    trial, memory, entries = entered
    for each in entries:
        if len(entries) > 1 and (seeds := memory.outliers[each.contender].seeds):
            trial.play(each, seeds)
    worst = max(entries, key=lambda each: memory.outliers[each.contender].size * each.score)
    worst.forget()
    if not (found := trial.measure(worst, trial.effort, trial.effort, games=_MOST_MEASURED)):
        return None, None
    trail = *worst.trail, (last := point_of(found))
    is_level = was_rising and found.doubt != "excess" and not heading(trail, trial.is_free, 1.5)
    if is_level and last.ratio + 2 * last.error > 2 * trail[-2].ratio:
        return None, None
    outliers, trails = {worst.contender: memory.outliers[worst.contender]}, {worst.contender: trail}
    report = trial.left_open(worst, found)._replace(riser=found, trail=trail, is_rare=True)
    return dataclasses.replace(memory, outliers=outliers, trails=trails), report
