"""The program of exploration by optimisation: where to explore, and how to estimate, for given exponential weights.

It is solved for all weights q between `low` and `high` at once. The learner plays p + (q − low).
"""

from __future__ import annotations

import functools
import math
import warnings
from typing import Any, NamedTuple

import numpy as np

from arena import ArenaError
from arena.base.arrays import Floats
from arena.games.monitoring.classification import classification_of
from arena.games.monitoring.tables import Matrices

_LEAST = 1e-9  # probability of an action whose signal is used


class Exploration(NamedTuple):
    """`extra` is p − low, which is added to q. `value` is the objective, worked out again from the other two."""

    extra: Floats
    estimator: Floats
    value: float


class ExplorationProgram:
    """Minimise, over p and an unbiased G ≥ −p/η, the greatest over the outcomes of (p − low)·L/η + Σ_a high·G²/p_a.

    Losses are in units of the game's span while it is solved.
    """

    def __init__(self, tables: Matrices) -> None:
        self._tables, self._pareto = tables, list(classification_of(tables).pareto)
        self._targets = classification_of(tables).estimator.sum(axis=0) / tables.span
        self._centring = np.eye(len(self._pareto)) - 1 / len(self._pareto)

    @functools.cached_property
    def _problem(self) -> Any:
        """`values` is G, with a row for each signal, and `squares` bounds each signal's high·G²/p."""
        import cvxpy as cp

        tables, (rows, count) = self._tables, (len(self._tables.owners), len(self._pareto))
        p, values, squares = cp.Variable(len(tables.losses), nonneg=True), cp.Variable((rows, count)), cp.Variable(rows)
        low, roots, eta, value = cp.Parameter(len(tables.losses)), cp.Parameter(count), cp.Parameter(), cp.Variable()
        own, weighted = p[tables.owners], values @ cp.diag(roots)
        cone = cp.hstack([2 * weighted, cp.reshape(squares - own, (rows, 1), order="C")])
        # Only independent equations, or the solver's system would be singular.
        basis = np.linalg.svd(tables.views, full_matrices=False)[2][: np.linalg.matrix_rank(tables.views)]
        limits = [
            cp.SOC(squares + own, cone, axis=1),
            (p - low) @ tables.scaled + eta * (squares @ tables.views) <= eta * value,
            eta * values >= -cp.reshape(own, (rows, 1), order="C") @ np.ones((1, count)),
            cp.sum(p) == cp.sum(low),
            (basis @ tables.views.T @ values - basis @ self._targets) @ self._centring[:, 1:] == 0,
        ]
        return cp.Problem(cp.Minimize(value), limits), (low, roots, eta), (p, values)

    def _proposal(self, low: Floats, high: Floats, eta: float) -> tuple[Floats, Floats]:
        import cvxpy as cp

        problem, parameters, variables = self._problem
        for parameter, value in zip(parameters, (low, np.sqrt(high), eta), strict=True):
            parameter.value = value
        with warnings.catch_warnings(action="ignore"):
            try:
                problem.solve(cp.CLARABEL, warm_start=False, canon_backend="SCIPY")
            except cp.SolverError:
                variables[0].value = None
        if variables[0].value is None:
            raise ArenaError("its program was not solved. Try an eta that is nearer to its default.")
        return variables[0].value, variables[1].value

    def solve(self, low: Floats, high: Floats, eta: float) -> Exploration:
        """The solver's answer is mended until it is unbiased and allowed, so its value is a true one."""
        tables, spread, eta = self._tables, np.zeros(len(self._tables.losses)), eta * self._tables.span
        spread[self._pareto] = low
        if len(self._pareto) == 1:
            return Exploration(0 * spread, tables.by_outcome(np.zeros((len(tables.owners), 1))), 0.0)
        p, values = self._proposal(spread, high, eta)
        values = values + tables.estimate((self._targets - tables.views.T @ values) @ self._centring)[0]
        p = np.maximum(p, _LEAST)
        own = (p := p * low.sum() / p.sum())[tables.owners]
        values += np.maximum(0, -own / eta - values.min(axis=1))[:, None]
        value = ((p - spread) @ tables.scaled / eta + (values**2 @ high / own) @ tables.views).max()
        return Exploration(p - spread, tables.span * tables.by_outcome(values), tables.span**2 * float(value))


@functools.lru_cache(maxsize=8)
def _program(tables: Matrices) -> ExplorationProgram:
    return ExplorationProgram(tables)


@functools.lru_cache(maxsize=2**14)
def plan_for(tables: Matrices, low: tuple[float, ...], high: tuple[float, ...], eta: float) -> Exploration:
    """It depends on nothing else, so what earlier games have left in the cache changes no game."""
    return _program(tables).solve(np.array(low), np.array(high), eta)


@functools.lru_cache(maxsize=256)
def usual_eta(tables: Matrices, horizon: int) -> float:
    """The fixed point of η = √(ln N/(T·V(η))), where V is at equal weights: of all, or of the hardest pair."""
    found = classification_of(tables)
    count, eta = len(found.pareto), 1 / (tables.span * math.sqrt(horizon))
    if found.hardest is None:
        return eta
    weights = (1 / count,) * count, tuple(0.5 * (each in found.hardest.pair) for each in found.pareto)
    for _ in range(4):
        value = max(plan_for(tables, q, tuple(max(each, 1e-4) for each in q), eta).value for q in weights)
        eta = float(f"{math.sqrt(math.log(count) / (horizon * max(value, 1e-3 * tables.span**2))):.3g}")
    return eta
