"""The separable examples on which a matrix W does worst.

For a true label y and a rival r, that is the cone program

    maximise (W_r − W_y)·x   subject to   ‖x‖ ≤ X,   (U_y − U_k)·x ≥ 1 for each k ≠ y.

With A_y the matrix of those constraints, any λ ≥ 0 bounds its value by X‖W_r − W_y + A_yᵀλ‖ − Σλ.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from adversaries._separator import Separator
from adversaries._solving import ConvexProgram, solved
from arena import ArenaError
from arena.base.arrays import Floats
from arena.base.errors import require_memory

ACCURACY = 1e-5  # of the objective, as a share of its range


class Example(NamedTuple):
    lead: float  # of the rival's score over the label's: the hinge loss is max(0, 1 + lead)
    x: Floats
    label: int


class LabelProgram(ConvexProgram):
    def __init__(self, separator: Separator, x_norm: float) -> None:
        matrix, classes = separator.matrix, len(separator.matrix)
        require_memory(8.0 * classes**2 * (classes + 2 * matrix.shape[1]), "Its tables", "Use fewer classes.")
        # In units of x_norm, so that the ball is the unit ball.
        self._x_norm, self._centres = x_norm, separator.centres / x_norm
        self._walls = np.array([x_norm * (matrix[y] - np.delete(matrix, y, axis=0)) for y in range(classes)])
        self._labels, self._rivals = np.nonzero(1 - np.eye(classes))
        # For each pair, the last answer. W moves little in a round, so these nearly settle the next one.
        self._points = self._centres[self._labels]
        self._duals = np.zeros((len(self._labels), classes - 1))

    def _build(self) -> Any:
        import cvxpy as cp

        x, direction = cp.Variable(self._centres.shape[1]), cp.Parameter(self._centres.shape[1])
        walls = cp.Parameter(self._walls.shape[1:])
        margin = walls @ x >= 1
        return cp.Problem(cp.Maximize(direction @ x), [margin, cp.norm(x) <= 1]), x, direction, walls, margin

    def _inside(self, x: Floats, label: int) -> Floats:
        """x, drawn towards its class's centre by just enough to meet the constraints in floating point."""
        walls, centre = self._walls[label], self._centres[label]
        x = x / max(1.0, float(np.linalg.norm(x)))
        here, there = walls @ x, walls @ centre
        short = here < 1 + 1e-12
        share = float(np.max((1 + 1e-12 - here[short]) / (there[short] - here[short]), initial=0))
        return (1 - share) * x + share * centre  # type: ignore[no-any-return]

    def _solve(self, pair: int, towards: Floats) -> None:
        label = self._labels[pair]
        if (self._walls[label] @ towards).min() >= 1 + 1e-12:  # no wall is in the way
            self._points[pair], self._duals[pair] = towards, 0
            return
        problem, x, direction, walls, margin = self.parts
        direction.value, walls.value = towards, self._walls[label]
        if solved(problem):
            point, dual = self._inside(x.value, label), np.maximum(margin.dual_value, 0)
            ceiling = np.linalg.norm(towards + dual @ self._walls[label]) - dual.sum()
            if ceiling - towards @ point <= ACCURACY:
                self._points[pair], self._duals[pair] = point, dual
                return
        raise ArenaError("the solver's worst example failed its recheck. Try a radius further from the least one.")

    def worst(self, weights: Floats, count: int) -> list[Example]:
        """For the `count` pairs on which the weights do worst, worst first, the example that attains it."""
        differences = self._x_norm * (weights[self._rivals] - weights[self._labels])
        sizes = np.linalg.norm(differences, axis=1)
        directions = differences / np.where(sizes > 0, sizes, 1)[:, None]
        pushes = np.einsum("pk,pkn->pn", self._duals, self._walls[self._labels])
        ceilings = np.minimum(1, np.linalg.norm(directions + pushes, axis=1) - self._duals.sum(axis=1))
        found: list[Example] = []
        for pair in np.argsort(-sizes * ceilings, kind="stable").tolist():
            if len(found) >= count and sizes[pair] * ceilings[pair] <= found[count - 1].lead:
                break
            if sizes[pair] and ceilings[pair] - directions[pair] @ self._points[pair] > ACCURACY:
                self._solve(pair, directions[pair])
            point = self._points[pair]
            found.append(Example(float(differences[pair] @ point), self._x_norm * point, int(self._labels[pair])))
            found.sort(key=lambda example: -example.lead)
        return found[:count]
