"""The best point in hindsight for convex losses that no sum stands for, with a certificate.

Each loss and gradient that is worked out gives a plane below the total loss. So does any mixture of planes, and the
least value of one plane on the domain has a closed form. Solvers only propose the points and the mixture.
"""

from __future__ import annotations

import contextlib
import warnings

import numpy as np

from arena.base.arrays import Floats, shown
from arena.base.errors import ArenaError
from arena.core.bracket import Bracket
from arena.games.convex.rules import ConvexGame

_MOST_CUTS, _FIRST_STEPS = 200, 30


class TotalLoss:
    """The sum of a game's losses over some outcomes, as a function of the point."""

    def __init__(self, game: ConvexGame, outcomes: Floats) -> None:
        self.game, (self._outcomes, self._counts) = game, np.unique(outcomes, axis=0, return_counts=True)
        self._points, self._values, self._slopes = list[Floats](), list[float](), list[Floats]()

    def __len__(self) -> int:
        """The number of distinct outcomes."""
        return len(self._counts)

    def __call__(self, point: Floats) -> tuple[float, Floats]:
        """Its value and its gradient."""
        losses, gradients = self.game.planes(point, self._outcomes)
        return float(self._counts @ losses), self._counts @ gradients

    def _cut(self, point: Floats) -> tuple[float, Floats]:
        """Note the plane at the nearest point of the domain, and return its value and slope at this one."""
        value, slope = self(near := self.game.project(point))
        self._points.append(near)
        self._values.append(value)
        self._slopes.append(slope)
        return value + float(slope @ (point - near)), slope

    def _planes(self) -> tuple[Floats, Floats]:
        """The intercepts and the slopes, which are seen to lie below every value."""
        points, values, slopes = map(np.array, (self._points, self._values, self._slopes))
        intercepts = values - (slopes * points).sum(axis=1)
        above = intercepts[:, None] + slopes @ points.T - values
        if above.max() > 1e-9 * (1 + abs(values).max() + abs(intercepts).max()):
            one, other = np.unravel_index(above.argmax(), above.shape)
            raise ArenaError(
                f"{type(self.game).__name__}'s loss is not convex, or its gradient is wrong: the tangent at "
                f"{shown(points[one])} is above the loss at {shown(points[other])}. No regret can be certified."
            )
        return intercepts, slopes

    def _floor(self, intercept: float, slope: Floats) -> float:
        return float(intercept + slope @ self.game.comparators.lowest(slope))

    def _descend(self) -> None:
        from scipy.optimize import minimize

        game, unit = self.game, max(1, self._counts.sum()) * self.game.gradient_norm * self.game.radius

        def scaled(share: Floats) -> tuple[float, Floats]:
            value, slope = self._cut(game.radius * share)
            return value / unit, game.radius * slope / unit

        ball = [{"type": "ineq", "fun": lambda w: 1 - w @ w, "jac": lambda w: -2 * w}] * (game.domain == "ball")
        simplex = [{"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like}] * (game.domain == "simplex")
        limits = {"bounds": [(0 if simplex else -1, 1)] * game.dim, "constraints": ball + simplex}
        with warnings.catch_warnings(action="ignore"):
            minimize(
                scaled, game.comparators.centre, jac=True, method="SLSQP",
                options={"maxiter": _FIRST_STEPS, "ftol": 1e-12}, **limits,
            )  # fmt: skip

    def _kelley(self, intercepts: Floats, slopes: Floats) -> tuple[Floats, Floats] | None:
        """The point at which the highest plane is lowest, and the mixture of planes that shows it."""
        import cvxpy as cp

        point, height, unit = cp.Variable(self.game.dim), cp.Variable(), self.game.radius * abs(slopes).max() or 1.0
        planes = (intercepts - intercepts.max() + self.game.radius * slopes @ point) / unit <= height
        inside = [cp.norm(point, "inf" if self.game.domain == "box" else 2) <= 1]
        inside = [point >= 0, cp.sum(point) == 1] if self.game.domain == "simplex" else inside
        with warnings.catch_warnings(action="ignore"), contextlib.suppress(cp.SolverError):
            cp.Problem(cp.Minimize(height), [planes, *inside]).solve(cp.CLARABEL)
        if point.value is None or not (shares := np.maximum(planes.dual_value, 0)).any():
            return None
        return self.game.radius * point.value, shares / shares.sum()

    def least(self, tolerance: float) -> Bracket:
        """Its least value on the domain. The bracket is wider than the `tolerance` only if the cuts run out."""
        self._descend()
        for _ in range(_MOST_CUTS):
            (intercepts, slopes), best = self._planes(), int(np.argmin(self._values))
            lower, upper = max(map(self._floor, intercepts, slopes)), self._values[best]
            if upper - lower <= tolerance or not (proposed := self._kelley(intercepts, slopes)):
                break
            lower = max(lower, self._floor(float(proposed[1] @ intercepts), proposed[1] @ slopes))
            if upper - lower <= tolerance:
                break
            for share in 1, 0.2:  # the planes' lowest point alone would jump about for long
                self._cut(self._points[best] + share * (proposed[0] - self._points[best]))
        return Bracket(min(lower, upper), upper, self._points[best])
