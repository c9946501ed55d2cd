"""The comparator that is hardest on a bound which depends on it through more than its loss, as through its norm."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from arena import Result, Simplex, Theorem
from arena.base.arrays import Floats
from arena.engine.comparison import Comparison

EFFORT = 5000.0  # of finding it
_REFINEMENTS = 6  # halvings of the grid's step beside the best point
_SHARES = (0.0, *(4.0**-power for power in range(10, -1, -1)))
_NORMS = (4.0, 16.0, 64.0, 256.0, 1e3, 1e4, 1e6, 1e9, 1e13, 1e20, 1e30, 1e45, 1e65, 1e90)  # where there is no domain
_MOST_CORNERS, _NUDGES = 128, 8
Worth = Callable[[Floats], float]


def worth_of(left: Any, right: Any) -> Floats:
    """How far an entry is past its bound; or if it is not, minus the share of the bound that is left."""
    with np.errstate(all="ignore"):
        over = np.subtract(left, right)
        shares = np.where((over > 0) | ~np.greater(right, 0), over, np.divide(left, right) - 1)
    is_idle = (np.abs(right) < 1e-9) & (over < 1e-9)  # 0 ≤ 0 is tight, but says nothing
    return np.where(is_idle, -1.0, np.nan_to_num(shares, nan=-math.inf))


def best_along(member: Callable[[float], Floats], worth: Worth, further: Sequence[float] = ()) -> Floats:
    """The best of a family that a number from 0 to 1 picks from, on ever finer grids.

    `further` numbers are tried until one is past the bound.
    """
    found = {each: (worth(made := member(each)), made) for each in _SHARES}
    for each in further:
        if max(value for value, _ in found.values()) <= 0:
            found[each] = worth(made := member(each)), made
    for _ in range(_REFINEMENTS):
        place = (scales := sorted(found)).index(max(found, key=lambda each: found[each][0]))
        halves = ((scales[place] + each) / 2 for each in scales[max(0, place - 1) : place + 2])
        found |= {each: (worth(made := member(each)), made) for each in halves if each not in found}
    return max(found.values(), key=lambda each: each[0])[1]


def depends_on_comparator(theorem: Theorem, comparison: Comparison, best: Any, result: Result) -> bool:
    if not (isinstance(best, np.ndarray) and 0 * best in comparison.space):
        return False
    far, near = (result.quantities(each) for each in (best, 0 * best))
    return not comparison.space.is_bounded or any(far[name] != near[name] for name in theorem.names() & far.keys())


def on_ray(comparison: Comparison, best: Floats, results: Sequence[Result], worth: Worth) -> Floats:
    """For linear losses, the best comparator of each norm lies on the ray against the summed gradients, bent along the
    domain's edge. For others, the ray through the `best` stands in.
    """
    space, slope, ray = comparison.space, np.sum([each.totals for each in results], axis=0), best
    if comparison.is_linear and space.is_bounded and slope.shape == best.shape and slope.any():
        ray = -slope * np.abs(best).max() / np.abs(slope[slope != 0]).clip(1e-3 * np.abs(slope).max()).min()
    return best_along(lambda scale: space.project(scale * ray), worth, () if space.is_bounded else _NORMS)


def corners(space: Any) -> list[Floats]:
    """Its landmarks; of a simplex that is not too large, every corner."""
    is_listed = isinstance(space, Simplex) and space.shape[0] <= _MOST_CORNERS
    return list(np.eye(space.shape[0]) if is_listed else space.landmarks())


def _tempered(results: Sequence[Result], size: int, worth: Worth) -> Iterator[Floats]:
    """Gibbs distributions, which are the best for their relative entropy to the learner's first distribution."""
    totals, played = np.mean([each.totals for each in results], axis=0), results[0].transcript
    assert played
    prior = played.probabilities[0] if played.probabilities.shape[1] == size else np.ones(size)
    if totals.shape == (size,) and np.ptp(totals) > 0:
        behind = 1e3 * (totals - totals[prior > 0].min()).clip(0) / np.ptp(totals)
        yield best_along(lambda share: (weights := prior * np.exp(-share * behind)) / weights.sum(), worth)


def hardest(comparison: Comparison, results: Sequence[Result], worth: Worth) -> Floats:
    """For a claim of which nothing is known but its `worth`: the best of the usual suspects, and of a few near that."""
    space, best, rng = comparison.space, np.asarray(comparison.best(results), float), np.random.default_rng(0)
    suspects = [best, *corners(space)]
    if isinstance(space, Simplex):
        suspects += _tempered(results, space.shape[0], worth)
    elif 0 * best in space:
        suspects.append(on_ray(comparison, best, results, worth))
    value, best = max(((worth(each), each) for each in suspects), key=lambda each: each[0])
    for turn in range(_NUDGES):
        if (other := worth(near := space.nearby(best, 0.3 * 0.6**turn, rng))) > value:
            value, best = other, near
    return best
