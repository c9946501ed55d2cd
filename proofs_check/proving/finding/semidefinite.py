"""A primal-dual interior-point method for a program whose constraints all have rank two.

It maximises ⟨C, X⟩ over X ⪰ 0 with a_iᵀXb_i ≤ c_i. Its Newton system is then made of entrywise products of small
matrices, which is what makes it a hundred times as quick as a general solver.
"""

from __future__ import annotations

import contextlib
from typing import NamedTuple

import numpy as np
from scipy import linalg

from arena.base.arrays import Floats

_MOST_STEPS, _GAP, _TOWARDS_EDGE = 70, 1e-8, 0.93


class Iterate(NamedTuple):
    """The primal `gram` with its `room` in each constraint, and the dual `prices` with their `slack` Σy·A − C."""

    gram: Floats
    room: Floats
    slack: Floats
    prices: Floats

    @property
    def gap(self) -> float:
        return float(np.vdot(self.gram, self.slack) + self.room @ self.prices)

    def moved(self, step: Iterate, primal: float, dual: float) -> Iterate:
        return Iterate(
            *(own + size * each for own, each, size in zip(self, step, (primal, primal, dual, dual), strict=True))
        )


def symmetric(matrix: Floats) -> Floats:
    return (matrix + matrix.T) / 2


def combined(left: Floats, right: Floats, prices: Floats) -> Floats:
    return symmetric(left.T @ (prices[:, None] * right))


def _reach(matrix: Floats, change: Floats, vector: Floats, shift: Floats) -> float:
    """How much of a step keeps both positive."""
    least = min(linalg.eigh(change, matrix, eigvals_only=True, subset_by_index=[0, 0])[0], (shift / vector).min())
    return 1.0 if least > -_TOWARDS_EDGE else float(-_TOWARDS_EDGE / least)


def _stepped(at: Iterate, cost: Floats, left: Floats, right: Floats, limits: Floats) -> Iterate:
    """Mehrotra's predictor and corrector, in the direction of Helmberg, Kojima and Monteiro."""
    gram, room, slack, prices = at
    inverse = symmetric(linalg.cho_solve(linalg.cho_factor(slack), np.eye(len(gram))))
    residual, count = combined(left, right, prices) - cost - slack, len(gram) + len(room)
    (lx, rx), (li, ri) = ((left @ each, right @ each) for each in (gram, inverse))
    mixed = (lx @ right.T) * (ri @ left.T)
    system = (mixed + mixed.T + (lx @ left.T) * (ri @ right.T) + (rx @ right.T) * (li @ left.T)) / 4
    system[np.diag_indices_from(system)] = (system.diagonal() + room / prices) * (1 + 1e-13)
    factor, drift = (
        linalg.cho_factor(system, overwrite_a=True, check_finite=False),
        symmetric(gram @ residual @ inverse),
    )

    def direction(centre: Floats, centres: Floats) -> tuple[Iterate, float, float]:
        rise = linalg.cho_solve(
            factor, ((left @ (centre - drift)) * right).sum(axis=1) + centres - limits, check_finite=False
        )
        turn = combined(left, right, rise) + residual
        step = Iterate(
            centre - gram - symmetric(gram @ turn @ inverse), centres - room - room * rise / prices, turn, rise
        )
        return step, _reach(gram, step.gram, room, step.room), _reach(slack, step.slack, prices, step.prices)

    step, primal, dual = direction(0 * gram, 0 * room)
    target = at.gap / count * max(0.02, at.moved(step, primal, dual).gap / at.gap) ** 2
    corrected = (
        target * inverse - symmetric(step.gram @ step.slack @ inverse),
        (target - step.room * step.prices) / prices,
    )
    return at.moved(*direction(*corrected))


def solved(cost: Floats, left: Floats, right: Floats, limits: Floats) -> Iterate:
    """As far as it gets before round-off stops it. Its caller must check both ends."""
    at = Iterate(np.eye(len(cost)), np.ones(len(limits)), 10 * np.eye(len(cost)), np.full(len(limits), 10.0))
    with contextlib.suppress(linalg.LinAlgError):
        for _ in range(_MOST_STEPS):
            at = _stepped(at, cost, left, right, limits)
            if at.gap < _GAP * abs(limits @ at.prices) and np.allclose(
                combined(left, right, at.prices) - cost, at.slack, atol=1e-9
            ):
                break
    return at
