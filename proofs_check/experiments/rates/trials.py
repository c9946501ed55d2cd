"""Setting mean regrets beside a proved bound, on as many seeds as it takes to tell them apart."""

from __future__ import annotations

import math
from collections.abc import Mapping

from scipy.special import stdtrit

from proofs_check.experiments.rates.curves import CurveRunner
from proofs_check.experiments.rates.playing import Pair
from proofs_check.experiments.rates.results import BesideBound

_EARLY_DOUBT = 1e-4


def trials_at(runner: CurveRunner, horizon: int, pairs: Mapping[float, Pair], bound: float) -> list[BesideBound]:
    """A trial for each value. A mean within three standard errors of the bound is measured anew on more seeds.

    A quarter or half of the first seeds are enough only if Student's test tells it from the bound at level 10^-4.
    """
    games, seeds = runner.games, runner.plan.check_seeds(horizon)
    looks = [(seeds, few, stdtrit(few - 1, 1 - _EARLY_DOUBT)) for few in (seeds // 4, seeds // 2) if few >= 6]
    looks += [(count, count, 3.0) for count in (seeds, 4 * seeds, 16 * seeds)]
    trials, unclear = {}, list(pairs)
    for sample, count, errors in looks:
        found = games.play_or_raise([pairs[value] for value in unclear], horizon, f"check {sample}", count)
        for value, regrets in zip(unclear, found, strict=True):
            error = float(regrets.std(ddof=1)) / math.sqrt(count)
            trials[value] = BesideBound(horizon, value, float(regrets.mean()), error, bound)
        unclear = [v for v in unclear if abs(trials[v].regret - bound) <= errors * trials[v].standard_error]
    return list(trials.values())
