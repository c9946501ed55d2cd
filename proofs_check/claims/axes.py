"""The search over parameters: a grid that grows, and then becomes finer, wherever the answer falls.

The separation uses it for the best tuning against the worst instance, and `verify` for the tightest adversary.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from arena import Range

GROWTHS = 12


@dataclass(frozen=True)
class Axis:
    """A parameter, searched in steps of a factor 2 and then, beside the choice, of √2.

    On a `linear` axis, which may hold 0 and negative values, a step beside the choice is halved instead.
    """

    name: str
    limits: Range
    whole: bool = False
    linear: bool = False

    def allowed(self, values: Iterable[float]) -> set[float]:
        """Those values, with any that pass an end of the range moved onto it, or dropped if it is open."""
        clamped = (min(max(value, self.limits.low), self.limits.high) for value in values)
        rounded = (round(value) if self.whole else float(f"{value:.12g}") for value in clamped)
        return {value for value in rounded if value in self.limits}

    def ladder(self, centre: float, down: int, up: int) -> set[float]:
        return self.allowed(centre * 2.0**step for step in range(-down, up + 1))

    def spread(self, usual: float | None) -> set[float]:
        """A few values to start from: across a narrow range, or else on both sides of the `usual` one."""
        low, width = self.limits.low, self.limits.high - self.limits.low
        if width <= 100:
            return self.allowed(low + share * width for share in (0, 0.03, 0.2, 0.5, 1))
        return self.allowed(factor * (usual or 1.0) for factor in (1 / 16, 1 / 4, 4, 16))

    def beyond(self, grid: Sequence[float], choice: float) -> set[float]:
        """The next values out, if the choice is on an edge that is not the parameter's own limit."""
        lower = [choice / 2] if choice == grid[0] else []
        higher = [choice * 2] if choice == grid[-1] else []
        return self.allowed(lower + higher) - set(grid)

    def beside(self, grid: Sequence[float], choice: float) -> set[float]:
        """Values that halve a wide step next to the choice."""

        steps = [(low, high) for low, high in itertools.pairwise(grid) if choice in (low, high)]
        wide = [math.sqrt(low * high) for low, high in steps if low > 0 and high / low > 1.5]
        return self.allowed([(low + high) / 2 for low, high in steps] if self.linear else wide) - set(grid)


class _Answer(Protocol):
    @property
    def choice(self) -> Sequence[float]:
        """A value on each axis."""


Answer = TypeVar("Answer", bound=_Answer)


def search(
    axes: Sequence[Axis], starts: Sequence[Iterable[float]], solve: Callable[..., Answer | None], growths: int = GROWTHS
) -> tuple[Answer, tuple[str, ...]] | None:
    """The last answer, and the axes on whose edge the search gave up; or None if there is no answer.

    `solve` is given the sorted values of each axis. It is called again on each larger grid, so it should remember what
    it has measured.
    """
    grids = [sorted(each) for each in starts]
    for left in range(growths, -1, -1):
        if (answer := solve(*grids)) is None:
            return None
        sides = list(zip(axes, grids, answer.choice, strict=True))
        outward = [axis.beyond(grid, value) for axis, grid, value in sides]
        # Refine only once the choice is surrounded, since it may yet move far.
        more = outward if any(outward) else [axis.beside(grid, value) for axis, grid, value in sides]
        if not (any(more) and left):
            break
        grids = [sorted({*grid, *added}) for grid, added in zip(grids, more, strict=True)]
    assert answer
    return answer, tuple(axis.name for axis, values in zip(axes, outward, strict=True) if values)
