"""A regret bound, as data."""

from __future__ import annotations

import functools
import importlib.metadata
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from arena.errors import unknown
from arena.formulas import Formula
from arena.game import FEEDBACKS, Game
from arena.losses import Loss, as_loss
from arena.parameters import parameters_of
from arena.players import Learner
from arena.registry import name_of
from arena.result import KINDS

HOLDS = ("path", "expectation", "high_probability")


@dataclass(frozen=True, kw_only=True)
class Theorem:
    """The `regret` of `learner`, in `loss`, to any comparator in the `ball`, is at most `bound`.

    It `holds` on every "path", in "expectation" for a comparator fixed before play, or with "high_probability"
    1 − delta. Formulas may use T, K, n, B (the radius), X (the greatest norm), L (the comparator's loss), N (the number
    of experts), delta, the learner's numeric parameters as tuned, and the names defined in `where`.

    It speaks only of games with that `feedback`, against an `adversary` that is "adaptive" or only "oblivious", of a
    learner with those `parameters`, and where each condition that it `assumes` is true. A `loss` of "own" is the
    learner's `convex_loss`.
    """

    name: str
    learner: str
    regret: str
    bound: str
    holds: Literal["path", "expectation", "high_probability"] = "expectation"
    loss: Loss | str = "hinge"
    ball: Literal["frobenius", "rows"] = "frobenius"
    feedback: Literal["bandit", "full"] = "bandit"
    adversary: Literal["adaptive", "oblivious"] = "adaptive"
    parameters: Mapping[str, Any] = field(default_factory=dict)
    assumes: Sequence[str] = ()
    where: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        choices = {"regret": KINDS, "holds": HOLDS, "feedback": FEEDBACKS, "ball": ("frobenius", "rows")}
        for name, known in (choices | {"adversary": ("adaptive", "oblivious")}).items():
            if getattr(self, name) not in known:
                raise unknown(f"{name} of the theorem {self.name}", getattr(self, name), known)
        for text in self.bound, *self.where.values():
            _formula(text)
        for text in self.assumes:
            _formula(text, True)

    def loss_of(self, learner: Learner) -> Loss:
        return as_loss(learner.convex_loss if self.loss == "own" else self.loss)

    def values(self, learner: Learner, game: Game, **more: float) -> dict[str, float]:
        """What the formulas may name, for a learner that has been started in this game."""
        given = {name: getattr(learner, name, None) for name in parameters_of(type(learner))}
        values = {name: float(value) for name, value in given.items() if isinstance(value, numbers.Real)}
        values |= learner.tuning
        values |= {"T": game.horizon, "K": game.classes, "n": game.dim, "B": game.radius, "X": game.x_norm} | more
        for name, text in self.where.items():
            if _formula(text).names <= values.keys():
                values[name] = _formula(text)(values)
        return values

    def outside(self, learner: Learner, game: Game, sight: str) -> str | None:
        """Why the theorem says nothing of this game, if it does not."""
        if game.feedback != self.feedback:
            return f"it is about {self.feedback} feedback"
        if self.adversary == "oblivious" and sight != "none":
            return "it is about oblivious adversaries"
        for name, value in self.parameters.items():
            if getattr(learner, name, None) != value:
                return f"it is about {name} = {value}"
        values = self.values(learner, game)
        return next((f"it assumes {text}" for text in self.assumes if not _formula(text, True)(values)), None)

    def value(self, learner: Learner, game: Game, **more: float) -> float:
        return _formula(self.bound)(self.values(learner, game, **more))


_formula = functools.lru_cache(maxsize=1024)(Formula)


@functools.cache
def _registered() -> list[Theorem]:
    return [each for point in importlib.metadata.entry_points(group="arena.theorems") for each in point.load()]


def theorems_of(learner: Learner) -> list[Theorem]:
    """The installed theorems about this very class. A subclass may play otherwise."""
    name = name_of(Learner, learner)
    return [each for each in _registered() if each.learner == name and name != type(learner).__name__]
