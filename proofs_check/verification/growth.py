"""Whether the least constant of a bound grows with T, K or n."""

from collections.abc import Sequence

import numpy as np

from proofs_check.harness.results import MARGIN
from proofs_check.stepwise.printing import sizes_of
from proofs_check.verification.results import Finding, Growth


def _fit(line: Sequence[Finding], name: str) -> Growth:
    values = np.array([each.game.symbols[name] for each in line], float)
    constants, errors = np.array([(each.least_constant, each.least_constant_error) for each in line], float).T
    weights = np.polyfit(np.log(values), np.eye(len(line)), 1)[0]
    exponent, half = float(weights @ np.log(constants)), 2 * float(np.linalg.norm(weights * errors / constants))
    interval = exponent - half, exponent + half
    return Growth(tuple(values.tolist()), tuple(constants.tolist()), exponent, interval, interval[0] > MARGIN)


def growth_of(findings: Sequence[Finding]) -> dict[str, Growth]:
    """For each variable, over the three greatest values of the longest line of games that differ in it alone."""
    usable = [each for each in findings if each.least_constant and np.isfinite(each.least_constant_error or 0)]
    fits = {}
    for name in "TKn":
        lines: dict[tuple[object, ...], list[Finding]] = {}
        for each in sorted(
            (each for each in usable if name in each.game.symbols), key=lambda each: each.game.symbols[name]
        ):
            lines.setdefault(tuple(value for key, value in sizes_of(each.game).items() if key != name), []).append(each)
        long = [line for line in lines.values() if len(line) >= 3]
        if long:
            line = max(long, key=lambda line: (line[-1].game.horizon, len(line), line[-1].game.symbols.get("K", 0)))
            fits[name] = _fit(line[-3:], name)
    return fits
