"""Fitting regret ≈ c·T^exponent."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.base.arrays import Floats

CONFIDENCE = 0.95
REPLICATES = 2000


def resampled_means(values: Floats, rng: np.random.Generator) -> Floats:
    """The bootstrap's replicates of a mean."""
    counts = rng.multinomial(len(values), np.full(len(values), 1 / len(values)), size=REPLICATES)
    return counts @ values / len(values)


def interval(replicates: Floats) -> tuple[float, float]:
    """The bootstrap's percentile interval."""
    low, high = np.quantile(replicates, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


@dataclass(frozen=True)
class Fit:
    """An exponent, its interval and its bootstrap replicates; or none of those, and the reason in `declined`."""

    local_slopes: tuple[float | None, ...]
    exponent: float | None = None
    interval: tuple[float, float] | None = None
    replicates: Floats | None = field(default=None, repr=False, compare=False)
    declined: str | None = None


def fit_exponent(horizons: Sequence[int], regrets: Sequence[float], replicates: Floats) -> Fit:
    """Least squares on log-log axes. `replicates` has a row of resampled regrets for each horizon."""
    x = np.log(horizons)
    y = np.log([regret if regret > 0 else np.nan for regret in regrets])
    slopes = tuple(None if np.isnan(slope) else float(slope) for slope in np.diff(y) / np.diff(x))
    if len(horizons) < 2:
        return Fit(slopes, declined="a slope needs two horizons")
    for horizon, regret, resampled in zip(horizons, regrets, replicates, strict=True):
        if not regret > 0:
            return Fit(slopes, declined=f"the regret at T = {horizon:,} is {regret:.4g}, which has no logarithm")
        if not resampled.min() > 0:
            return Fit(slopes, declined=f"the regret at T = {horizon:,}, {regret:.4g}, cannot be told from 0")
    exponents = np.polyfit(x, np.log(replicates), 1)[0]
    return Fit(slopes, float(np.polyfit(x, y, 1)[0]), interval(exponents), exponents)


def mean_band(values: Floats) -> tuple[float, float]:
    """Student's interval for the mean, which suits a few seeds better than the bootstrap's. NaN for one value."""
    from scipy.special import stdtrit

    if len(values) < 2:
        return math.nan, math.nan
    half = stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / math.sqrt(len(values))
    return float(values.mean() - half), float(values.mean() + half)


def fit_over_seeds(horizons: Sequence[int], regrets: Floats) -> Fit:
    """The fit to the means of `regrets`, which has a row for each horizon and a column for each seed.

    One seed's games may be alike at all horizons. So the interval is the delta method's, with the seed as the unit.
    """
    if not regrets.size:
        return Fit((), declined="no seed has finished at every horizon")
    means, single = regrets.mean(axis=1), regrets.shape[1] == 1
    fit = fit_exponent(horizons, means.tolist(), regrets if single else np.array(list(map(mean_band, regrets))))
    if fit.exponent is None or single:
        return dataclasses.replace(fit, interval=None, replicates=None)
    pulls = np.polyfit(np.log(horizons), regrets / means[:, None], 1)[0]
    return dataclasses.replace(fit, interval=mean_band(fit.exponent + pulls), replicates=None)
