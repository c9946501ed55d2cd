"""The test that may accuse a claim. Its chance of a false alarm is a theorem, for any regret that is bounded below.

Each game gives a payoff Z ≥ −1, whose mean is at most 0 if the claim is true. For any stake c in [0, 1], the product of
1 + cZ over the games is then a supermartingale that is never negative, and so is a mixture over stakes. By Ville's
inequality it ever reaches 1/α with a chance of at most α, so the test may stop whenever it likes.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena import Theorem
from arena.base.arrays import Floats
from proofs_check.claims.samples import Comparator, Sample, delta_of
from proofs_check.claims.scoring import Sampler
from proofs_check.evidence.judging import bounds_of, judge

_STAKES = np.array([0.99, 0.5, 0.25, 0.1, 0.03, 0.01])
_WEIGHTS = np.array([16, 8, 4, 2, 1, 1]) / 32
_GRID = 257  # comparators' losses at which a line is held above the bound


def chance_of(payoffs: Floats) -> Floats:
    """After each game, 1 over the greatest wealth so far: a p-value that is valid at any time."""
    logs = np.cumsum(np.log1p(np.outer(np.minimum(payoffs, 1e100), _STAKES)), axis=0)
    return np.exp(-np.maximum.accumulate(np.maximum(0, np.logaddexp.reduce(logs + np.log(_WEIGHTS), axis=1))))


def games_needed(payoffs: Floats, level: float) -> float:
    """About how many more such games it takes to reach the level."""
    rates = np.log1p(np.outer(np.minimum(payoffs, 1e100), _STAKES)).mean(axis=0)
    counts = [math.log(1 / level / weight) / rate for weight, rate in zip(_WEIGHTS, rates, strict=True) if rate > 0]
    return math.ceil(min(counts)) if counts else math.inf


class Bet(NamedTuple):
    """How a game's payoff is worked out. All of it is settled before the games that test the claim.

    The learner's charge is never below `least`, or if that is None, below L. Against an oblivious adversary the claim
    covers each sequence of moves by itself, so the comparator's loss L counts as known, and Z is the excess over the
    bound b(L), as a share of the room L + b(L) − least. Otherwise L is random. Then the `line`, an intercept and a
    slope, stands in for b. It is nowhere below b, and touches it at the `usual` L. `room` is the greatest L + line(L) −
    least.

    A claim that is a function has `ends` instead: its left side is never under the first, and its right side is either
    settled before the draws, or never above the second.
    """

    least: float | None
    line: tuple[float, float] | None = None
    room: float = math.inf
    usual: float | None = None
    ends: tuple[float, float] | None = None

    def payoffs(self, theorem: Theorem, sample: Sample) -> Floats:
        excess = judge(theorem, sample).excess
        if theorem.holds != "expectation":
            delta = delta_of(theorem, sample.values) if theorem.holds == "high_probability" else 1e-300
            return (excess > 0) / delta - 1.0
        rooms = bounds_of(theorem, sample) + sample.errors + (0 if self.least is None else sample.losses - self.least)
        if self.ends:
            rights, (low, high) = bounds_of(theorem, sample), self.ends
            is_known = high == -math.inf or rights.max() <= high or np.ptp(rights) <= sample.errors.max()
            rooms = np.maximum(rights, high) - low + sample.errors if is_known else np.full(len(sample), math.inf)
        if self.line:
            excess = sample.regrets - self.line[0] - self.line[1] * sample.losses - sample.errors
            rooms = self.room + sample.errors
        with np.errstate(invalid="ignore", over="ignore"):
            payoffs = np.nan_to_num(excess / np.maximum(rooms, 1e-300), nan=0.0)
        # A payoff below −1 shows that a charge or a loss has left its range, and then nothing can be concluded.
        return np.maximum(payoffs, -1) if payoffs.min() > -1 - 1e-6 else np.zeros(len(sample))


def bet_for(sampler: Sampler, kind: str, comparator: Comparator, values: Mapping[str, float], usual: float) -> Bet:
    """The line touches the bound where L is as `usual`."""
    theorem, comparison = sampler.theorem, sampler.comparison
    if ends := sampler.ends(kind):
        return Bet(0.0, ends=ends)
    share = (comparator.round or sampler.game.horizon) / sampler.game.horizon
    least, values = (
        share * comparison.least,
        {**values, **(theorem.at_round(comparator.round) if comparator.round else {})},
    )
    is_known = kind != "adaptive" and theorem.adversary in ("adaptive", "oblivious")
    is_known &= not (comparison.has_memory or comparison.follows_learner)
    is_unbounded = sampler.names_quantities  # then no room is known before play, and no bet can be made
    if comparison.is_never_negative and not is_unbounded:
        return Bet(None)
    if theorem.holds != "expectation" or (is_known and not is_unbounded):
        return Bet(least)
    low, high = (share * each for each in comparison.loss_range(comparator.value))
    if is_unbounded or not math.isfinite(high - low):
        return Bet(least, (0.0, 0.0))
    usual = float(np.clip(usual, low + 1e-3 * (high - low), high - 1e-3 * (high - low)))
    step = 1e-6 * (high - low)
    losses = np.array([usual - step, usual + step, usual, *np.linspace(low, high, _GRID)])
    bounds = np.array([theorem.value({"C": 1.0, **values} | {"L": loss}) for loss in losses])
    slope = float(np.nan_to_num((bounds[1] - bounds[0]) / (2 * step), posinf=0.0, neginf=0.0)) if step else 0.0
    # A concave bound is under its tangent. Any other is, between two points of the grid, no higher than at one of them.
    above, grid = bounds - slope * losses, np.nan_to_num(bounds[3:])
    is_concave = np.all(np.diff(grid, 2) <= 1e-9 * np.abs(grid).max())
    intercept = float(np.nanmax(above)) + (0.0 if is_concave else abs(slope) * (high - low) / (_GRID - 1))
    room = max(intercept + (1 + slope) * each for each in (low, high)) - least
    return Bet(least, (intercept, slope), room, usual)
