"""The worst sequence for gradient descent without projection: the prover's worst case, for a list of steps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from arena import ArenaError, ConvexGame, ConvexLearner, Theorem
from arena.base.arrays import Floats, as_finite
from arena.base.parameters import POSITIVE, check_number
from arena.plugins.games import GameSpec
from proofs_check.proving.certificates import scope_of
from proofs_check.proving.tracing.problems import LONGEST_UNROLLED as LONGEST
from proofs_check.proving.worst import worst_case


@dataclass(frozen=True)
class Descent:
    """Descent on the rows of `gradients` has the regret `value` to `comparator`; none has more than `upper`."""

    value: float
    upper: float
    steps: Floats = field(repr=False)
    gradients: Floats = field(repr=False)
    comparator: Floats = field(repr=False)


@dataclass(eq=False)
class _Stepping(ConvexLearner):
    steps: Any

    def start(self, game: ConvexGame, rng: np.random.Generator) -> None:
        self.point, self.t = np.zeros(game.dim), 0

    def update(self, x: Floats, feedback: Any) -> None:
        self.point, self.t = self.point - self.steps[self.t] * feedback.gradient, self.t + 1


def worst_descent(steps: Sequence[float], radius: float = 1.0, gradient_norm: float = 1.0) -> Descent:
    """The greatest regret over all gradients of norm up to `gradient_norm`, in any dimension, for these step sizes.

    >>> round(worst_descent([1 / 3] * 9).value, 4)  # √T
    3.0
    """
    etas = as_finite(steps, "steps")
    if etas.ndim != 1 or not 1 <= len(etas) <= LONGEST or etas.min() < 0:
        raise ArenaError(f"steps must be a list of 1 to {LONGEST} numbers, none negative.")
    sizes = {
        name: check_number(name, each, POSITIVE)
        for name, each in (("radius", radius), ("gradient_norm", gradient_norm))
    }
    spec = GameSpec(ConvexGame, sizes | {"family": "linear", "constrained": False})
    scope = scope_of(
        _Stepping(tuple(etas.tolist())), Theorem(name="descent", regret="external", bound="T"), spec, [len(etas)]
    )
    _, upper, game, gradients = worst_case(scope, len(etas))
    comparator, moves = game.best_comparator(gradients.sum(axis=0)), etas[:, None] * gradients
    value = float(np.vdot(gradients, moves - moves.cumsum(axis=0) - comparator))
    if not value >= 0.99 * upper:  # with no projection the program is exact, so its two ends must meet
        raise ArenaError(f"The semidefinite program was not solved: the worst regret is from {value:g} to {upper:g}.")
    return Descent(value, upper, etas, gradients, comparator)
