"""The round of a convex game: compiled for the built-in families of losses, and in Python for a user's own."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, as_finite, shown
from arena.base.errors import ArenaError, IllegalAction
from arena.core.players import Learner
from arena.core.referee import Referee
from arena.core.spaces import TOLERANCE
from arena.jit.decorator import compiled, put
from arena.jit.kernels import copy, dot, scale

_OUTSIDE = "its point is not in the domain. Use game.project(point), or play with constrained=false."


class Gradient(NamedTuple):
    """What the learner hears in a convex game: the `gradient` and the `loss` at the `point` that it played."""

    gradient: Floats
    loss: float
    point: Floats
    action: int = 0


@compiled
def _onto_simplex(weights: Floats, point: Floats) -> None:
    """Entry j falls by τ/h_j, but not below 0. Michelot's method finds τ. With no `weights`, each h_j is 1."""
    floor, level = 1e-9 * math.sqrt(dot(weights, weights)) or 1.0, -math.inf
    for _ in range(len(point)):
        total, slope = 0.0, 0.0
        for j in range(len(point)):
            weight = max(floor, weights[j]) if len(weights) else 1.0
            if weight * point[j] > level:
                total, slope = total + point[j], slope + 1 / weight
        if not (total - 1) / slope > level:
            break
        level = (total - 1) / slope
    for j in range(len(point)):
        point[j] = max(0.0, point[j] - level / (max(floor, weights[j]) if len(weights) else 1.0))


@compiled
class Domain(NamedTuple):
    """The points whose Euclidean norm, or if it `is_box` whose every entry, is at most `radius`.

    That may be infinite. If it `is_simplex`, they are the distributions instead.
    """

    is_box: bool
    radius: float
    is_simplex: bool = False

    def holds(self, point: Floats) -> bool:
        size, least, total = 0.0 if self.is_box else math.sqrt(dot(point, point)), 0.0, 0.0
        for j in range(len(point)):
            if not math.isfinite(point[j]):
                return False
            size, least, total = max(size, abs(point[j])), min(least, point[j]), total + point[j]
        if self.is_simplex:
            return max(-least, abs(total - 1)) <= TOLERANCE
        return size <= self.radius * (1 + TOLERANCE)

    def project(self, point: Floats) -> None:
        if self.is_simplex:
            _onto_simplex(point[:0], point)
            return
        if self.is_box:
            for j in range(len(point)):
                point[j] = min(self.radius, max(-self.radius, point[j]))
            return
        norm = math.sqrt(dot(point, point))
        if norm > self.radius:
            scale(self.radius / norm, point)

    def project_weighted(self, weights: Floats, point: Floats) -> None:
        """In the norm Σ h_j·w_j². On a ball, entry j shrinks by h_j/(h_j + μ), for the least μ that is enough."""
        if self.is_simplex:
            _onto_simplex(weights, point)
            return
        norm = math.sqrt(dot(point, point))
        if not self.is_box and len(point) > 1 and norm > self.radius:
            price = 0.0
            for _ in range(100):  # Newton's method on 1/‖w(μ)‖, which is concave, never passes the root
                square, slope = 0.0, 0.0
                for j in range(len(point)):
                    if weights[j] > 0:
                        part = (point[j] * weights[j] / (weights[j] + price)) ** 2
                        square, slope = square + part, slope + part / (weights[j] + price)
                excess = math.sqrt(square) / self.radius - 1
                if not excess > 1e-14:
                    break
                price += excess * square / slope
            for j in range(len(point)):
                point[j] *= weights[j] / (weights[j] + price) if price else 1.0
        self.project(point)


@compiled
class Sums(NamedTuple):
    """`squares` sums each entry of the gradients squared. `played` has a row for each round, or none."""

    squares: Floats
    played: Floats
    rounds: Ints

    def note(self, point: Floats, gradient: Floats) -> None:
        for j in range(len(gradient)):
            self.squares[j] += gradient[j] ** 2
        if self.rounds[0] < len(self.played):
            put(self.played, self.rounds[0], point)
        self.rounds[0] += 1


@compiled
class ConvexReferee(NamedTuple):
    """The loss is −ln y·w if it `is_portfolio`, curvature·‖w − y‖²/2 if it has a `curvature`, and else y·w."""

    points: Floats
    domain: Domain
    curvature: float
    is_portfolio: bool
    ledger: Sums
    heard: Floats  # the last gradient, and the point at which it was taken

    @property
    def has_memory(self) -> bool:
        return False  # `commit` only keeps the books

    def loss(self, point: Floats, y: Floats) -> float:
        if not self.curvature:
            return -math.log(dot(point, y)) if self.is_portfolio else dot(point, y)
        square = 0.0
        for j in range(len(y)):
            square += (point[j] - y[j]) ** 2
        return self.curvature * square / 2

    def losses(self, x: Floats, y: Floats, out: Floats) -> None:
        for k in range(len(out)):
            if not self.domain.holds(self.points[k]):
                raise IllegalAction(_OUTSIDE)
            out[k] = self.loss(self.points[k], y)

    def observe(self, x: Floats, y: Floats, action: int, p: Floats) -> Gradient:
        gradient, point = self.heard[0], self.heard[1]
        copy(self.points[action], point)
        factor = -1 / dot(point, y) if self.is_portfolio else 1.0
        for j in range(len(y)):
            gradient[j] = self.curvature * (point[j] - y[j]) if self.curvature else factor * y[j]
        return Gradient(gradient, self.loss(point, y), point, action)

    def comparator_losses(self, x: Floats, y: Floats, out: Floats) -> None:
        copy(y, out[: len(y)])
        if self.curvature:
            out[-2], out[-1] = dot(y, y), 1.0

    def commit(self, x: Floats, y: Floats, action: int) -> None:
        self.ledger.note(self.heard[1], self.heard[0])


class OwnReferee(Referee[Floats]):
    """`plane` gives a loss and its gradient, from a point and an outcome."""

    _has_memory = False  # `commit` only keeps the books

    def __init__(
        self, plane: Callable[[Floats, Floats], tuple[float, Floats]], domain: Domain, longest: Domain,
        learner: Learner, ledger: Sums,
    ) -> None:  # fmt: skip
        self._plane, self._domain, self._longest, self._learner, self.ledger = plane, domain, longest, learner, ledger
        self._last: Gradient | None = None

    @property
    def _points(self) -> Floats:
        try:
            points = as_finite(self._learner.points, "its point")
        except ArenaError as error:
            raise IllegalAction(*error.args) from None
        if not all(map(self._domain.holds, points)):
            raise IllegalAction(_OUTSIDE)
        return points

    def losses(self, x: Floats, y: Floats) -> list[float]:
        return [self._plane(point, y)[0] for point in self._points]

    def observe(self, x: Floats, y: Floats, action: int, p: Floats) -> Gradient:
        loss, gradient = self._plane(point := self._points[action].copy(), y)
        if not self._longest.holds(gradient):
            raise ArenaError(
                f"its gradient at {shown(point)} is {shown(gradient)}, which is longer than its gradient_norm of "
                f"{self._longest.radius:g}. Learners are tuned by that, so raise it."
            )
        self._last = Gradient(gradient, loss, point, action)
        return Gradient(gradient.copy(), loss, point.copy(), action)

    def comparator_losses(self, x: Floats, y: Floats) -> Floats:
        return np.zeros(0)  # no sum stands for such losses, so a result keeps the outcomes

    def commit(self, x: Floats, y: Floats, action: int) -> None:
        if self._last:
            self.ledger.note(self._last.point, self._last.gradient)
