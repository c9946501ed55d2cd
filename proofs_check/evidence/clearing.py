"""The evidence that a regret is under its bound. It is valid at any stopping time.

Each statistic is a martingale with a mean of 1 if the bound is just met. By Ville's inequality it ever reaches
1/`DOUBT` with a chance of at most `DOUBT`, so games may be added until it decides.
"""

import math

import numpy as np

DOUBT = 0.01
_PRECISION = 0.1  # of the normal prior on the mean, in units of the regret's own variance
_SHARES, _WEIGHTS = np.array([0.0, 0.5]), np.array([0.6, 0.4])  # the failure rates that are bet on, as shares of δ


def half_width(count: int) -> float:
    """Of the interval for a mean, in standard errors. It is infinite for fewer than four games.

    This is the confidence sequence of Student's statistic, mixed over a normal prior (Wang and Ramdas 2024). It is
    exact for normal regrets of any variance. No test on so few games can allow for a failure that it has not seen.
    """
    total = count + _PRECISION
    root = (DOUBT**2 * _PRECISION / total) ** (1 / count)
    room = root * total - _PRECISION
    return math.sqrt((count - 1) * total * (1 - root) / room) if room > 0 else math.inf


def fails_seldom(failures: int, count: int, delta: float) -> bool:
    """Whether so few games past the bound show that their chance is under `delta`. This holds for any distribution."""
    failing = np.array([-math.inf if failures else 0.0, failures * math.log(_SHARES[1])])
    logs = failing + (count - failures) * (np.log1p(-_SHARES * delta) - math.log1p(-delta))
    return bool(np.logaddexp.reduce(logs + np.log(_WEIGHTS)) >= -math.log(DOUBT))
