"""From a sample of regrets to a verdict."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from arena import Theorem
from arena.extend import Floats
from proofs_check.verification.measuring import DELTA, Sample


class Judgement(NamedTuple):
    """`chance` is how often a true bound would be exceeded this clearly. `holds` says that it clearly was not."""

    measured: float
    error: float
    bound: float
    seed: int  # of the game that comes nearest to the bound, or furthest past it
    holds: bool
    chance: float
    vacuous: bool

    @property
    def ratio(self) -> float:
        return self.measured / self.bound if self.bound > 0 else 1 + self.measured - self.bound


def _bounds(theorem: Theorem, sample: Sample, constant: float) -> Floats:
    """Each game's bound. A bound in expectation is at the mean of L, which is more than their mean if it is concave."""
    values = {"C": constant} | sample.values
    bounds = np.array([theorem.value(values | {"L": loss}) for loss in sample.losses])
    if theorem.holds == "expectation" and np.isfinite(bounds).all():
        bounds += max(0.0, theorem.value(values | {"L": sample.losses.mean()}) - bounds.mean())
    return bounds


def judge(theorem: Theorem, sample: Sample, constant: float = 1.0) -> Judgement:
    regrets, bounds, count = sample.regrets, _bounds(theorem, sample, constant), len(sample.regrets)
    sizes = np.abs([sample.worst, *sample.losses])
    with np.errstate(invalid="ignore"):
        excess = regrets - bounds - 1e-9 * (sizes[np.isfinite(sizes)].max(initial=0) + 1)  # round-off, over T rounds
    order = np.argsort(excess)
    error, pick = 0.0, order[-1]
    if theorem.holds == "high_probability":
        pick, over = order[math.ceil((1 - DELTA) * count) - 1], int((excess > 0).sum())
        chance = float(special.bdtrc(over - 1, count, DELTA)) if over else 1.0
    else:
        chance = float(not excess[pick] > 0)
    measured, bound, holds, loss = regrets[pick], bounds[pick], excess[pick] <= 0, sample.losses[pick]
    if theorem.holds == "expectation":
        measured, bound, loss = regrets.mean(), bounds.mean(), sample.losses.mean()
        if np.isfinite(excess).all():
            error, spread = (float(each.std(ddof=1)) / math.sqrt(count) for each in (regrets, excess))
            score = float(excess.mean()) / max(spread, 1e-300)
            chance, holds = float(special.stdtr(count - 1, -score)), special.stdtr(count - 1, score) < 0.025
    vacuous = (bound + loss >= sample.worst) and measured <= bound
    return Judgement(float(measured), error, float(bound), sample.seeds[order[-1]], bool(holds), chance, bool(vacuous))


def least_constant(theorem: Theorem, sample: Sample, shift: float = 0.0) -> float:
    """The least C ≥ 0 at which the bound is the measured value, plus `shift` standard errors. It must grow with C."""

    def excess(constant: float) -> float:
        found = judge(theorem, sample, constant)
        return found.measured + shift * found.error - found.bound

    low, high = 1e-9, 1e12
    if not excess(low) > 0:
        return 0.0
    if excess(high) > 0:
        return math.inf
    return math.exp(
        optimize.brentq(lambda log: max(-1e300, excess(math.exp(log))), math.log(low), math.log(high), xtol=1e-6)
    )
