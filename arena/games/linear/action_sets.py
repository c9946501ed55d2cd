"""What a learner may play in a linear game: a finite set of points, a ball, or a polytope."""

from __future__ import annotations

import hashlib
import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite, as_rows, read_only
from arena.base.errors import ArenaError
from arena.base.parameters import MOST_CHOICES, POSITIVE, check_number, check_whole

SLACK = 1e-9  # round-off by which a point may be outside its set
MOST_DIM = 4000  # a learner factors a matrix of that side in every round


def digest(*arrays: Any) -> str:
    return hashlib.sha256(repr([np.asarray(each).tolist() for each in arrays]).encode()).hexdigest()[:10]


class ActionSet(ABC):
    """A set in `dim` coordinates, which spans `free_dim` of them. It never changes, and its `name` identifies it.

    No point of it has an ℓ₁ norm above `widest`, so a loss vector with entries up to 1/widest is always in range.
    """

    name: str
    dim: int
    free_dim: int
    widest: float
    origin: Floats  # a point well inside its convex hull

    @abstractmethod
    def best(self, loss: Floats) -> Floats:
        """A point of least loss."""

    def reach(self, loss: Floats) -> float:
        """The greatest |loss·y| on the set."""
        return float(max(-loss @ self.best(loss), loss @ self.best(-loss)))

    def __repr__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ActionSet) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __deepcopy__(self, memo: object) -> ActionSet:
        return self


class Points(ActionSet):
    """The rows of an N×d array. `coordinates` has them in an orthonormal basis of their span."""

    def __init__(self, points: ArrayLike) -> None:
        self.points: Floats = read_only(as_rows(as_finite(points, "points"), "points"))
        check_whole("The number of points", len(self.points), most=MOST_CHOICES)
        check_whole("The points' dim", self.points.shape[1], most=MOST_DIM)
        self.free_dim = int(np.linalg.matrix_rank(self.points)) if self.points.size else 0
        if len(self.points) < 2 or not self.free_dim:
            raise ArenaError("A finite set needs two points or more, not all of them 0.")
        self.basis: Floats = np.linalg.svd(self.points, full_matrices=False)[2][: self.free_dim].T
        self.coordinates: Floats = read_only(np.ascontiguousarray(self.points @ self.basis))
        self.dim, self.widest = self.points.shape[1], float(abs(self.points).sum(axis=1).max())
        self.origin = self.points.mean(axis=0)
        self.name = f"{len(self.points)} points {digest(self.points)}"

    def best(self, loss: Floats) -> Floats:
        return self.points[(self.points @ loss).argmin()]  # type: ignore[no-any-return]


class ConvexSet(ActionSet):
    """Its interior is the points `origin` + `basis`·w at which the barrier is finite. w = 0 is one of them."""

    basis: Floats
    theta: int  # the barrier's self-concordance parameter

    @abstractmethod
    def barrier(self, w: Floats) -> tuple[float, Floats, Floats]:
        """Its value, gradient and Hessian."""

    @abstractmethod
    def excess(self, points: Floats) -> Floats:
        """For each row, by how much it is outside the set, relative to the set's size; 0 or less if it is inside."""

    def realise(self, point: Floats, rng: np.random.Generator) -> Floats:
        """What is played for a point. Its mean is the point."""
        return point


class Ball(ConvexSet):
    """The Euclidean ball around 0."""

    def __init__(self, dim: int, radius: float = 1.0) -> None:
        self.dim = self.free_dim = check_whole("A ball's dim", dim, 1, MOST_DIM)
        self.radius = check_number("radius", radius, POSITIVE)
        self.origin, self.basis, self.theta = np.zeros(self.dim), self.radius * np.eye(self.dim), 1
        self.widest = self.radius * math.sqrt(self.dim)
        self.name = f"ball:dim={self.dim}" + (f",radius={self.radius}" if self.radius != 1 else "")

    def best(self, loss: Floats) -> Floats:
        return -self.radius * loss / (float(np.linalg.norm(loss)) or 1.0)

    def barrier(self, w: Floats) -> tuple[float, Floats, Floats]:
        room = 1 - w @ w
        return -math.log(room), 2 * w / room, 2 * np.eye(len(w)) / room + 4 * np.outer(w, w) / room**2

    def excess(self, points: Floats) -> Floats:
        return np.linalg.norm(points, axis=1) / self.radius - 1  # type: ignore[no-any-return]


class Polyhedral(ConvexSet):
    """Its barrier is −Σ ln(room_j − normals_j·w)."""

    _normals: Floats
    _room: Floats

    def barrier(self, w: Floats) -> tuple[float, Floats, Floats]:
        slacks = self._room - self._normals @ w
        scaled = self._normals / slacks[:, None]
        return -float(np.log(slacks).sum()), scaled.sum(axis=0), scaled.T @ scaled


class Polytope(Polyhedral):
    """The y with Ay ≤ b. It must be bounded, and have an interior."""

    def __init__(self, A: ArrayLike, b: ArrayLike) -> None:
        normals = as_rows(as_finite(A, "A"), "A")
        check_whole("A polytope's dim", normals.shape[1], most=MOST_DIM)
        lengths, limits = np.linalg.norm(normals, axis=1), as_finite(b, "b", (len(normals),))
        if not lengths.all():
            raise ArenaError(f"Row {lengths.argmin()} of A is 0, and so is no constraint.")
        self._normals, self._limits = normals / lengths[:, None], limits / lengths
        self.dim = self.free_dim = normals.shape[1]
        self.basis, self.theta = np.eye(self.dim), len(normals)
        ends = np.array([[self.best(sign * axis) @ axis for axis in self.basis] for sign in (1, -1)])
        self._box, self._size = abs(ends).max(axis=0), float(np.ptp(ends, axis=0).max())
        # The centre of the largest ball inside it.
        *centre, radius = _solve(-np.eye(self.dim + 1)[-1], np.c_[self._normals, np.ones(self.theta)], self._limits)
        if not radius > 1e-9 * self._size:
            raise ArenaError("The polytope is flat. Write it in coordinates in which it has an interior.")
        self.origin = np.array(centre)
        self._room, self.widest = self._limits - self._normals @ self.origin, float(self._box.sum())
        self.name = f"polytope of {self.theta} constraints {digest(normals, limits)}"

    def best(self, loss: Floats) -> Floats:
        return _solve(loss / (abs(loss).max() or 1.0), self._normals, self._limits)

    def reach(self, loss: Floats) -> float:
        """The greatest |loss·y|; or a bound on it if that is at most 1, which spares two linear programs."""
        bound = float(abs(loss) @ self._box)
        return bound if bound <= 1 + SLACK else super().reach(loss)

    def excess(self, points: Floats) -> Floats:
        return (points @ self._normals.T - self._limits).max(axis=1) / self._size  # type: ignore[no-any-return]


def _solve(costs: Floats, normals: Floats, limits: Floats) -> Floats:
    from scipy.optimize import linprog

    found = linprog(costs, normals, limits, bounds=(None, None), options={"presolve": False})
    if found.status == 2:
        raise ArenaError("The polytope is empty: no y meets all of Ay ≤ b.")
    if found.status == 3:
        raise ArenaError("The polytope is unbounded. Add constraints that bound each coordinate on both sides.")
    if found.status:
        raise ArenaError(f"A linear program on the polytope failed: {found.message}")
    return found.x  # type: ignore[no-any-return]
