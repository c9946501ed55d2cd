"""How a contender stands: in the game being searched, and at the horizons below it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.evidence.growth import Point
from proofs_check.scripts.palette import Chart
from proofs_check.scripts.script import Epochs, Move
from proofs_check.search.families import Contender
from proofs_check.search.profile import Profile

_MOST_GROWTH = 2.0  # that is believed of a ratio from one rung to the next, as of T against √T
_DRIFT = 0.25  # the share by which a ratio is expected to change from one rung to the next
_SKEW, _FEWEST, _PRIOR = 5, 4, 16  # see `Entry.outlying`


class Outlier(NamedTuple):
    """An attack that wins in rare games: the `size` of that, and the `seeds` of some such games, if they are known."""

    size: float
    seeds: tuple[int, ...] = ()


@dataclass(eq=False)
class Entry:
    """A contender in one game. `trail` is its own record at shorter horizons, and `before` its family's last ratio.

    Its score is the mean of its `ratios`, plus `tail` standard deviations if the claim is about the worst games.
    One that `is_exact` gives the same game on every seed. `fitted` counts its games that chose the comparator.
    """

    contender: Contender
    kind: str
    effort: float
    tail: float
    is_exact: bool
    trail: tuple[Point, ...] = ()
    before: float | None = None
    comparator: Comparator | None = None
    fitted: int = 0
    sample: Sample | None = None
    ratios: Floats = field(default_factory=lambda: np.zeros(0))
    score: float = -math.inf
    error: float = 0.0

    def add(self, sample: Sample, ratios: Floats) -> None:
        self.sample = self.sample.joined(sample) if self.sample else sample
        self.ratios = np.append(self.ratios, np.clip(ratios, -1e100, 1e100))
        count, mean = len(self.ratios), float(self.ratios.mean())
        spread = float(self.ratios.std(ddof=1)) if count > 1 else 0.0
        self.score = mean + self.tail * spread
        unknown = 0.0 if self.is_exact else abs(mean) / 2 + 0.01
        self.error = spread * (1 + self.tail) * (1 + 2 / (count - 1)) / math.sqrt(count) if count > 1 else unknown

    def forget(self) -> None:
        self.sample, self.ratios = None, np.zeros(0)

    def outlying(self, past: float) -> float:
        """What its worst games add to its mean ratio, if one is `past` that ratio and far from all the usual ones.

        That is `_SKEW` times as far above the median as any game is below it. A short record counts for less.
        """
        if len(self.ratios) < _FEWEST:
            return 0.0
        least, median, most = np.quantile(self.ratios, [0, 0.5, 1])
        is_outlier = most > past and most - median > max(_SKEW * (median - least), past / 2)
        return float((self.ratios - median).sum() / (len(self.ratios) + _PRIOR)) if is_outlier else 0.0

    @property
    def floor(self) -> float:
        """A cautious score, so that luck does not win. A few unlucky games do not undo a good record, either."""
        if not (self.trail and self.error):
            return self.score - self.error
        _, earlier, doubt = self.trail[-1]
        trust = self.error**2 / (self.error**2 + doubt**2 + (_DRIFT * earlier) ** 2)
        return self.score - min(self.error, self.error * (1 - trust) ** 0.5 - trust * (earlier - self.score))

    def projected(self, rungs: int, score: float | None = None) -> float:
        """Its floor, or that score, after it has grown for so many more rungs as it did on the last."""
        score = self.floor if score is None else score
        if self.before is None or min(score, self.before) <= 0:
            return score
        return score * min(_MOST_GROWTH, max(1.0, score / self.before)) ** rungs


@dataclass(frozen=True)
class Memory:
    """What the search of one game hands on to that of the same game at the next horizon.

    `trails` has the record of the `leaders`, and of all that were not bred. `promise` is the greatest projected ratio.
    `outliers` are those against which the learner has failed in rare games, at this horizon or the last few.
    """

    horizon: int
    profile: Profile
    survey: Chart
    borrowed: tuple[Move, ...]
    epochs: Epochs | None
    leaders: tuple[Contender, ...]
    trails: dict[Contender, tuple[Point, ...]]
    promise: float
    outliers: dict[Contender, Outlier]
