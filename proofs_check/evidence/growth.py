"""Whether a ratio is heading for 1, and whether the least constant of a bound grows, as a size of the game does."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from proofs_check.evidence.findings import Finding, Growth

MARGIN = 0.07  # the least exponent that counts as growth, and not as the slow approach to a limit
_NEAR = 4**5  # a ratio that rises slowly is heading for 1 only if it would get there within this factor of the size
_SLOWEST = 0.01  # the exponent of a steady rise that is worth a doubt
_OVERSHOOT = 1.05  # by which the estimate of a limit of 1 may be too high


class Point(NamedTuple):
    """At one size: the ratio of regret to bound, or the least constant if that is free; and its standard error."""

    horizon: int
    ratio: float
    error: float

    @property
    def is_positive(self) -> bool:
        """Beyond its noise. No power can be fitted to a point that may be 0."""
        return 2 * self.error + 1e-9 < self.ratio < math.inf


class Heading(NamedTuple):
    """The ratio goes like the size to this `exponent`, and would reach its target at the size `crossing`."""

    exponent: float
    crossing: float


class Rise(NamedTuple):
    """An attack whose ratio is heading for 1, or whose least constant grows. `found` is its last game."""

    found: Finding
    points: Sequence[Point]
    heading: Heading


def _is_above(high: Point, low: Point, errors: float) -> bool:
    return high.ratio - low.ratio > errors * math.hypot(high.error, low.error) + 0.002 * abs(high.ratio)


def _limit(first: Point, middle: Point, last: Point) -> float:
    """Where the ratio levels off, by Aitken's extrapolation of its inverse, with each point moved by its error.

    That is exact if the bound is the regret's own rate plus terms of a lower power, and infinite for a power law.
    """
    steps = np.diff(np.log([each.horizon for each in (first, middle, last)]))
    inverses = 1 / np.array([first.ratio, max(middle.ratio - middle.error, middle.ratio / 2), last.ratio + last.error])
    earlier, later = -np.diff(inverses) / steps
    if earlier <= later:
        return math.inf
    left = inverses[2] - later * steps[1] / math.expm1(math.log(earlier / later) / steps.mean() * steps[1])
    return 1 / left if left > 0 else math.inf


def _keeps_rising(points: Sequence[Point]) -> bool:
    """Whether it has clearly risen three times running, by factors that do not shrink."""
    pairs = list(itertools.pairwise(points[-4:]))
    if len(pairs) < 3 or not all(low.ratio > 0 and _is_above(high, low, 2) for low, high in pairs):
        return False
    first, *later = (math.log(high.ratio / low.ratio) / math.log(high.horizon / low.horizon) for low, high in pairs)
    return min(later) > 0.95 * first > _SLOWEST


def heading(points: Sequence[Point], is_free: bool = False, errors: float = 3) -> Heading | None:
    """Judged by the last few, over which it must have risen by so many standard `errors`.

    If the constant `is_free`, the question is whether the ratio levels off at all.
    """
    is_steady, points = _keeps_rising(points), points[-3:]
    if len(points) < 2 or min(points[-2].ratio, points[-1].ratio) <= 0:
        return None
    if is_free and not all(each.is_positive for each in points[-2:]):
        return None
    *_, middle, last = points
    if not (_is_above(last, middle, 1) and _is_above(last, min(points, key=lambda each: each.ratio), errors)):
        return None
    exponent = math.log(last.ratio / middle.ratio) / math.log(last.horizon / middle.horizon)
    factor = math.exp(min(100.0, max(0.0, -math.log(last.ratio) / exponent)))
    if len(points) < 3 or points[0].ratio <= 0:
        rises = exponent > 2 * MARGIN
    elif points[0].ratio > middle.ratio:  # one step up after one down is most often the luck of the search
        rises = _is_above(last, points[0], 2) and (exponent > 2 * MARGIN or (factor < _NEAR and not is_free))
    elif is_free:
        rises = exponent > MARGIN and _limit(*points) > 2 * last.ratio
    else:
        rises = (exponent > MARGIN or factor < _NEAR or is_steady) and _limit(*points) > _OVERSHOOT
    return Heading(exponent, last.horizon * factor) if rises else None


def rise(found: Finding, points: Sequence[Point], errors: float) -> Rise | None:
    """A ratio also rises as the bound's lesser terms fade. That is no doubt if the leading term alone stays above."""
    is_free, leads = found.least_constant is not None, [found.leads.get(each.horizon, 1.0) for each in points]
    lead = [Point(e.horizon, e.ratio * factor, e.error * factor) for e, factor in zip(points, leads, strict=True)]
    plain, leading = heading(points, is_free, errors), heading(lead, is_free, errors)
    ahead = (plain or leading) if leading or (lead and lead[-1].ratio > 1) else None
    return ahead and Rise(found, points[-3:], ahead)


def fitted(points: Sequence[Point], last: Finding) -> Growth:
    """The points are least constants, and `last` is the game of the last of them."""
    values, constants, errors = np.array(points, float).T
    weights = np.polyfit(np.log(values), np.eye(len(points)), 1)[0]
    exponent, half = float(weights @ np.log(constants)), 2 * float(np.linalg.norm(weights * errors / constants))
    numbers = tuple(values.tolist()), tuple(constants.tolist()), exponent, (exponent - half, exponent + half)
    return Growth(*numbers, exponent - half > MARGIN, last.adversary, last.attack)


def point_of(found: Finding, field: str = "horizon") -> Point:
    size = getattr(found.game, field)
    if found.least_constant is not None:
        return Point(size, found.least_constant, found.least_constant_error or 0.0)
    return Point(size, found.ratio or 0.0, (found.standard_error or 0.0) / (found.bound or 1.0))


def _symbol(line: Sequence[Finding], field: str) -> str:
    """The name that formulas have for a field, such as K for `classes`."""
    games = [each.game for each in line]
    return next((name for name in games[0].symbols if all(g.symbols[name] == getattr(g, field) for g in games)), field)


def lines_of(findings: Sequence[Finding]) -> Iterator[tuple[str, list[Finding]]]:
    """Each whole-number field, the horizon first, with each line of three or more games that differ in it alone."""
    fields = {name: None for each in findings for name, value in each.game.to_dict().items() if type(value) is int}
    for field in sorted(fields, key=lambda name: name != "horizon"):
        lines: dict[str, list[Finding]] = {}
        for each in sorted(findings, key=lambda each: getattr(each.game, field)):
            if getattr(each.game, field) > 0:
                lines.setdefault(repr((each.theorem, each.tuning, each.game.to_dict() | {field: None})), []).append(
                    each
                )
        yield from ((field, line) for line in lines.values() if len(line) >= 3)


def growth_of(findings: Sequence[Finding]) -> dict[str, Growth]:
    """For each size, over the last three games of the line that reaches the longest horizon."""
    usable = [each for each in findings if each.least_constant and point_of(each).is_positive]
    chosen: dict[str, list[Finding]] = {}
    for field, line in lines_of(usable):
        rivals = line, chosen.get(field, line)
        chosen[field] = max(rivals, key=lambda each: (each[-1].game.horizon, len(each), each[-1].least_constant))
    return {
        _symbol(line, field): fitted([point_of(each, field) for each in line[-3:]], line[-1])
        for field, line in chosen.items()
    }


def growth_along(trails: Sequence[tuple[Finding, Sequence[Point], float]]) -> Growth | None:
    """With the horizon, along one attack at a time: the steepest that grows, or else the one that reaches furthest.

    Each trail has one attack's least constants. It ends in that finding, in a game whose tightest attack needs that
    constant. One that is still under the tightest may only be catching up, and grows only if it does not level off.
    """
    fits = []
    for found, trail, tightest in trails:
        if sum(each.is_positive for each in trail[-3:]) == 3:
            fit, is_tightest = fitted(trail[-3:], found), trail[-1].ratio + 2 * trail[-1].error >= tightest
            fits.append(dataclasses.replace(fit, grows=fit.grows and bool(is_tightest or heading(trail, True))))
    return max(fits, key=lambda e: (e.grows, e.exponent if e.grows else e.values[-1], e.constants[-1]), default=None)
