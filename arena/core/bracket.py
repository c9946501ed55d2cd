from __future__ import annotations

from dataclasses import dataclass, field

from arena.base.arrays import Floats


@dataclass(frozen=True)
class Bracket:
    """The true value lies in [lower, upper], up to floating-point round-off.

    `comparator` is the best matrix found, if the class is one of matrices. In a regret it attains `lower`.
    """

    lower: float
    upper: float
    comparator: Floats | None = field(default=None, repr=False, compare=False)

    @property
    def width(self) -> float:
        return self.upper - self.lower

    def subtracted_from(self, total: float) -> Bracket:
        return Bracket(total - self.upper, total - self.lower, self.comparator)
