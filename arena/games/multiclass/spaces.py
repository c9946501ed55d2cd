"""The examples, the labels and the comparators of the multiclass game."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats, shown
from arena.base.errors import ArenaError
from arena.base.parameters import check_array
from arena.core.spaces import MOST_LANDMARKS, BallCheck, Choice, NormBall, Region

_SHORTEST = 0.05  # of the radius: an estimate that a lemma reads off a smaller step would be mostly round-off


class ExampleBall(NormBall):
    """Every x of norm at most x_norm is allowed, but searches keep away from 0."""

    def project(self, value: Floats) -> Floats:
        norm, longest = math.hypot(*value), float(self.radius)
        if not norm:
            return self.landmarks()[0]
        return value * (min(longest, max(_SHORTEST * longest, norm)) / norm)

    def refusal(self, what: str, value: Any) -> ArenaError:
        if not np.isfinite(value).all():
            return ArenaError(f"{what} is not finite: {shown(value)}.")
        return ArenaError(
            f"{what} has norm {math.hypot(*value):.7g}, outside the ball of x_norm = {self.radius:g}. "
            "Scale it down, or raise the game's x_norm."
        )

    def compiled_check(self) -> BallCheck:
        return BallCheck(float(self.radius))  # `project` is narrower than the ball, and must not be taken for the rule


class Labels(Choice):
    def refusal(self, what: str, value: Any) -> ArenaError:
        return ArenaError(f"{what} {shown(value)} is no class. Classes are the whole numbers 0 to {self.count - 1}.")


class MatrixBall(Region):
    """K×n matrices of at most that "frobenius" norm, or whose "rows" each have at most that norm."""

    def __init__(self, classes: int, dim: int, radius: float, ball: str = "frobenius") -> None:
        super().__init__(np.zeros((classes, dim)), radius)
        self._axis = 1 if ball == "rows" else None

    def norms(self, matrix: Floats) -> Floats:
        return np.linalg.norm(matrix, axis=self._axis, keepdims=True)  # type: ignore[no-any-return]

    def stretched(self, matrix: Floats, share: float) -> Floats:
        """At that share of the radius."""
        return matrix * (share * self.radius / np.maximum(self.norms(matrix), 1e-12))

    def project(self, value: Floats) -> Floats:
        return value * np.minimum(1, self.radius / np.maximum(self.norms(value), 1e-12))

    def landmarks(self) -> Sequence[Floats]:
        """0, and for the first few classes the matrix that gives that label to every basis vector."""
        classes, dim = self.shape
        check_array("landmarks × classes × dim", min(classes, MOST_LANDMARKS), *self.shape)
        favouring = (np.outer(np.eye(1, classes, k), np.ones(dim)) for k in range(min(classes, MOST_LANDMARKS - 1)))
        return [self.centre, *(self.stretched(each, 1) for each in favouring)]

    def refusal(self, what: str, value: Any) -> ArenaError:
        return ArenaError(f"its norm is {self.norms(value).max():.4g}. Scale it into the ball of game.radius.")
