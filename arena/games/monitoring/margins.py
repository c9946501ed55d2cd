"""The classification's one linear program: by how much can some linear functions all be positive on a simplex?"""

from __future__ import annotations

import contextlib
import functools
from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError

WIDEST = 1e-6  # of a margin's bracket


class Clearance(NamedTuple):
    """The greatest t with rows·u ≥ t, over the distributions u with level·u = 0. A solver proposes its two proofs.

    The distribution `point` shows how great it is at least. A `mixture` of the rows, plus `price` times the level,
    shows how great it is at most.
    """

    point: Floats
    mixture: Floats
    price: float

    def ends(self, rows: Floats, level: Floats) -> tuple[float, float]:
        """Worked out without the solver."""
        shares = np.r_[self.point, self.mixture]
        if shares.min() < 0 or not np.allclose(
            [self.point.sum(), self.mixture.sum(), 1 + level @ self.point], 1, 0, 1e-11
        ):
            return -np.inf, np.inf
        return float((rows @ self.point).min()), float((self.mixture @ rows + self.price * level).max())


@functools.lru_cache(maxsize=4)
def _program(height: int, width: int) -> Any:
    import cvxpy as cp

    rows, level, point, least = (
        cp.Parameter((height, width)),
        cp.Parameter(width),
        cp.Variable(width, nonneg=True),
        cp.Variable(),
    )
    limits = [rows @ point >= least, level @ point == 0, cp.sum(point) == 1]
    return cp.Problem(cp.Maximize(least), limits), rows, level, point


def _distribution(values: Floats) -> Floats:
    return np.maximum(values, 0) / np.maximum(values, 0).sum()  # type: ignore[no-any-return]


def _on_level(point: Floats, level: Floats) -> Floats:
    """Mixed with just enough of one outcome."""
    if not (miss := level @ point):
        return point
    outcome = int((-np.sign(miss) * level).argmax())
    share = miss / (miss - level[outcome]) if miss * level[outcome] < 0 else 0.0
    return (1 - share) * point + share * (np.arange(len(point)) == outcome)  # type: ignore[no-any-return]


def margin_of(rows: Floats, level: Floats) -> Clearance:
    import cvxpy as cp

    problem, given_rows, given_level, point = _program(*rows.shape)
    given_rows.value, given_level.value, point.value = rows, level, None
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    with contextlib.suppress(cp.SolverError):
        problem.solve(cp.SCIPY, scipy_options={"method": "highs-ds", **tight}, ignore_dpp=rows.size > 2000)
    if point.value is not None:
        mixture, price = (each.dual_value for each in problem.constraints[:2])
        found = Clearance(
            _on_level(_distribution(point.value), level), _distribution(np.atleast_1d(mixture)), -float(price)
        )
        lower, upper = found.ends(rows, level)
        if upper - lower < WIDEST:
            return found
    raise ArenaError("A linear program for the game's cells was not solved. Round its losses to fewer digits.")
