"""Fitting regret ≈ c·T^exponent."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.arrays import Floats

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
