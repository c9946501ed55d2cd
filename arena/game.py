"""The rules of one multiclass game."""

from dataclasses import dataclass
from typing import Literal

from arena.errors import unknown
from arena.parameters import POSITIVE, check_number, check_whole

FEEDBACKS = ("bandit", "full")


@dataclass(frozen=True)
class Game:
    """K `classes`, examples in `dim` dimensions of norm at most `x_norm`, and `horizon` rounds.

    `radius` bounds the Frobenius norm of the comparator. Under "bandit" `feedback` the learner hears
    only right or wrong; under "full" it hears the label.
    """

    classes: int
    dim: int
    horizon: int
    radius: float = 2.0
    x_norm: float = 1.0
    feedback: Literal["bandit", "full"] = "bandit"

    def __post_init__(self) -> None:
        for name, letter, least in (("classes", "K", 2), ("dim", "n", 1), ("horizon", "T", 1)):
            object.__setattr__(self, name, check_whole(f"{name} ({letter})", getattr(self, name), least))
        for name in ("radius", "x_norm"):
            object.__setattr__(self, name, check_number(name, getattr(self, name), POSITIVE))
        if self.feedback not in FEEDBACKS:
            raise unknown("feedback", self.feedback, FEEDBACKS)
