"""The points of the integer lattice in a ball."""

import math
from decimal import Decimal

import numpy as np

from arena.base.arrays import Ints


def count_points(dim: int, square: int) -> Decimal:
    """How many lattice points have a squared norm of at most `square`. Past 300, it is an estimate."""
    if square > 300:
        log_volume = dim / 2 * (math.log(math.pi) + math.log(square)) - math.lgamma(dim / 2 + 1)
        # In many dimensions the volume is far too low, and the points of a smaller ball are the better guide.
        return max(Decimal(log_volume).exp(), count_points(dim, 300))
    ways = np.zeros(square + 1, dtype=object)  # ways[s]: fillings of the non-zero entries with squared norm s
    ways[0], total = 1, 1
    for entries in range(1, min(dim, square) + 1):
        ways, before = np.zeros_like(ways), ways
        for value in range(1, math.isqrt(square) + 1):
            ways[value**2 :] += 2 * before[: square + 1 - value**2]
        total += math.comb(dim, entries) * ways.sum()
    return Decimal(total)


def list_points(dim: int, square: int) -> Ints:
    """The lattice points of squared norm at most `square`, one a row, in lexicographic order."""
    reach = math.isqrt(square)
    values, used = np.arange(-reach, reach + 1), np.zeros(1, np.int64)
    levels = []
    for _ in range(dim):
        parents, chosen = np.nonzero(used[:, None] <= square - values**2)
        used = used[parents] + values[chosen] ** 2
        levels.append((parents, values[chosen]))
    found, node = np.empty((len(used), dim), np.int64), np.arange(len(used))
    for column, (parents, entries) in reversed(list(enumerate(levels))):
        found[:, column], node = entries[node], parents[node]
    return found
