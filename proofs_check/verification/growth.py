"""Whether the least constant of a bound grows with the horizon or a size of the game."""

from collections.abc import Sequence

import numpy as np

from proofs_check.harness.results import MARGIN
from proofs_check.verification.results import Finding, Growth


def _fit(line: Sequence[Finding], field: str) -> Growth:
    values = np.array([getattr(each.game, field) for each in line], float)
    constants, errors = np.array([(each.least_constant, each.least_constant_error) for each in line], float).T
    weights = np.polyfit(np.log(values), np.eye(len(line)), 1)[0]
    exponent, half = float(weights @ np.log(constants)), 2 * float(np.linalg.norm(weights * errors / constants))
    interval = exponent - half, exponent + half
    return Growth(tuple(values.tolist()), tuple(constants.tolist()), exponent, interval, interval[0] > MARGIN)


def _symbol(line: Sequence[Finding], field: str) -> str:
    """The name that formulas have for a field, such as K for `classes`."""
    games = [each.game for each in line]
    return next((name for name in games[0].symbols if all(g.symbols[name] == getattr(g, field) for g in games)), field)


def growth_of(findings: Sequence[Finding]) -> dict[str, Growth]:
    """For each whole-number field, over the last three of the longest line of games that differ in it alone."""
    usable = [each for each in findings if each.least_constant and np.isfinite(each.least_constant_error or 0)]
    fields = {name: None for each in usable for name, value in each.game.to_dict().items() if type(value) is int}
    fits = {}
    for field in sorted(fields, key=lambda name: name != "horizon"):
        lines: dict[str, list[Finding]] = {}
        for each in sorted(usable, key=lambda each: getattr(each.game, field)):
            if getattr(each.game, field) > 0:
                lines.setdefault(repr((each.theorem, each.game.to_dict() | {field: None})), []).append(each)
        if long := [line for line in lines.values() if len(line) >= 3]:
            line = max(long, key=lambda line: (line[-1].game.horizon, len(line), line[-1].game.symbols.get("K", 0)))
            fits[_symbol(line, field)] = _fit(line[-3:], field)
    return fits
