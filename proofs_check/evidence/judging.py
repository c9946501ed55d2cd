"""From a sample of regrets to its ratio to the bound. Nothing here accuses a claim: `betting` does that."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from arena import Theorem
from arena.base.arrays import Floats
from proofs_check.claims.samples import Sample, delta_of, ratio_of
from proofs_check.evidence.clearing import fails_seldom, half_width


class Judgement(NamedTuple):
    """`holds` says that the sample is shown to be under the bound. `excess` is by how much each game is over its own.

    If it is not, the `doubt` is "noise" if the regret is two standard errors under the bound, and else "excess". The
    true value is within `margin` of the measured one.
    """

    measured: float
    error: float
    bound: float
    holds: bool
    vacuous: bool
    excess: Floats
    doubt: str
    round: int | None = None
    margin: float = 0.0
    entry: str = ""

    @property
    def ratio(self) -> float:
        return float(ratio_of(self.measured, self.bound))

    @property
    def interval(self) -> tuple[float, float]:
        """Of the ratio."""
        low, high = ratio_of(self.measured + np.array([-self.margin, self.margin]), self.bound).tolist()
        return low, high


def bounds_of(theorem: Theorem, sample: Sample, constant: float = 1.0) -> Floats:
    """Each game's bound, at its own comparator's loss and its own quantities."""
    values = {"C": constant} | sample.values
    if "L" not in theorem.names() and not sample.quantities:
        return np.full(len(sample), theorem.value(values))
    games = itertools.zip_longest(sample.losses, sample.quantities)
    return np.array([theorem.value(values | (own or {}) | {"L": loss}) for loss, own in games])


def judge(theorem: Theorem, sample: Sample, constant: float = 1.0) -> Judgement:
    """A bound in expectation is at the means of L and the quantities. If it is concave, that passes its own mean."""
    regrets, bounds, count = sample.regrets, bounds_of(theorem, sample, constant), len(sample)
    with np.errstate(invalid="ignore"):
        excess = regrets - bounds - sample.errors
    order, is_noisy = np.argsort(excess), count > 1 and np.isfinite(excess).all()
    error = float(regrets.std(ddof=1)) if is_noisy else 0.0
    pick, holds = order[-1], excess.max() <= 0
    if theorem.holds == "high_probability":
        delta = delta_of(theorem, sample.values)
        pick = order[math.ceil((1 - delta) * count) - 1]
        holds = fails_seldom(int((excess > 0).sum()), count, delta)
        density = statistics.NormalDist().pdf(statistics.NormalDist().inv_cdf(delta))
        error *= math.sqrt(delta * (1 - delta) / count) / density  # as for a quantile of normal regrets
    measured, bound, loss = regrets[pick], bounds[pick], sample.losses[pick]
    if theorem.holds == "expectation":
        measured, bound, loss = regrets.mean(), bounds.mean(), sample.losses.mean()
        if is_noisy:
            lift = max(0.0, theorem.value({"C": constant} | sample.values | sample.means) - bound)
            error, spread = (float(each.std(ddof=1)) / math.sqrt(count) for each in (regrets, excess))
            spread *= spread > sample.errors.max()  # games that differ by round-off alone are one game
            bound, holds = bound + lift, float(excess.mean()) - lift + (spread and spread * half_width(count)) <= 0
    vacuous = (bound + loss >= sample.worst) and measured <= bound
    doubt = "" if holds else "noise" if measured + 2 * error < bound else "excess"
    t = int(sample.quantities[pick].get("t", 0)) if sample.quantities else 0
    margin = error * half_width(count) if theorem.holds != "path" and error > sample.errors.max() else 0.0
    numbers = float(measured), error, float(bound), bool(holds), bool(vacuous), excess
    return Judgement(*numbers, doubt, t or None, margin, sample.entries[pick] if sample.entries else "")


def has_free_constant(theorem: Theorem, values: Container[str] = ()) -> bool:
    """Whether it names a C that is not among the `values`."""
    return "C" in theorem.names() - {*theorem.rival_names} and "C" not in values


def least_constant(theorem: Theorem, sample: Sample, shift: float = 0.0) -> float:
    """The least C ≥ 0 at which the bound is the measured value, plus `shift` standard errors. It must grow with C."""

    def excess(constant: float) -> float:
        found = judge(theorem, sample, constant)
        return found.measured + shift * found.error - found.bound

    from scipy import optimize  # slow to import, and most claims have no free constant

    low, high = 1e-9, 1e12
    if not excess(low) > 0:
        return 0.0
    if excess(high) > 0:
        return math.inf
    return math.exp(
        optimize.brentq(lambda log: max(-1e300, excess(math.exp(log))), math.log(low), math.log(high), xtol=1e-6)
    )
