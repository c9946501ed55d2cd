"""The comparator that is hardest on a bound which depends on it through more than its loss, as through its norm."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from arena import Result, Theorem
from arena.extend import Floats

EFFORT = 1500.0  # of finding it
_REFINEMENTS = 6  # halvings of the grid's step beside the best point


def depends_on_comparator(theorem: Theorem, comparison: Any, best: Any, result: Result) -> bool:
    if not (isinstance(best, np.ndarray) and 0 * best in comparison.space):
        return False
    far, near = (result.quantities(each) for each in (best, 0 * best))
    return any(far[name] != near[name] for name in theorem.names() & far.keys())


def hardest(
    comparison: Any, best: Floats, results: Sequence[Result], bound_at: Callable[[dict[str, float]], float]
) -> Floats:
    """The one whose regret is furthest past its bound; or if none is past, nearest to it as a share.

    For linear losses, the best comparator of each norm lies on the ray against the summed gradients, bent along the
    domain's edge. For others, the ray through the `best` stands in. It is searched on ever finer grids.
    """
    charged, slope = np.mean(list(map(comparison.charged, results))), np.sum([each.totals for each in results], axis=0)
    ray = best
    if comparison.is_linear and slope.shape == best.shape and slope.any():
        ray = -slope * np.abs(best).max() / np.abs(slope[slope != 0]).clip(1e-3 * np.abs(slope).max()).min()

    def worth(scale: float) -> float:
        point = comparison.space.project(scale * ray)
        loss = float(np.mean([comparison.loss(point, each) for each in results]))
        bound = float(np.mean([bound_at({"L": loss} | each.quantities(point)) for each in results]))
        over = float(charged - loss - bound)
        return -math.inf if math.isnan(over) else over if over > 0 or not 0 < bound < math.inf else over / bound

    worths = {each: worth(each) for each in (0.0, *(4.0**-power for power in range(10, -1, -1)))}
    for _ in range(_REFINEMENTS):
        place = (scales := sorted(worths)).index(max(worths, key=worths.__getitem__))
        halves = ((scales[place] + each) / 2 for each in scales[max(0, place - 1) : place + 2])
        worths |= {each: worth(each) for each in halves if each not in worths}
    return comparison.space.project(max(worths, key=worths.__getitem__) * ray)  # type: ignore[no-any-return]
