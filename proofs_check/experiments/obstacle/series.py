"""What `obstacle` measures of one learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Series:
    """One learner, in the round of the switch. Each tuple has a mean over the seeds for each horizon.

    For `softmax`, `step` is "full" for the step that OGD takes with full feedback, or "theorem" for its own default.
    `held` is the quantity that the learner's proof needs under `limit`; `exponent` is that of `moment` in T.
    """

    learner: str
    alpha: float | None
    step: str
    moment: tuple[float, ...]
    band: tuple[tuple[float, float], ...]
    exponent: float | None
    interval: tuple[float, float] | None
    held: tuple[float, ...]
    limit: tuple[float, ...]
    gamma: tuple[float, ...]
    mistakes_after: tuple[float, ...]

    def rows(self, horizons: Sequence[int]) -> Iterator[dict[str, Any]]:
        """What the figure shows of it, as a table."""
        names = {"learner": self.learner, "alpha": self.alpha, "step": self.step}
        for horizon, moment, (low, high), held, limit in zip(
            horizons, self.moment, self.band, self.held, self.limit, strict=True
        ):
            yield names | {"horizon": horizon, "moment": moment, "low": low, "high": high, "held": held, "limit": limit}
