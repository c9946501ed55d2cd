"""What `obstacle` measures of one learner."""

from dataclasses import dataclass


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
