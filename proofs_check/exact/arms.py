"""The value of the game on arms under full feedback, by backward induction.

A state is how far each arm is behind the leader, in order. An arm that is behind by the number of rounds left can no
longer lead alone, so greater distances count as that one. The value is convex in the losses, so 0 and 1 suffice.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from arena import ArenaError
from arena.base.arrays import Floats

MOST_MOVES = 1_000_000


def corners(arms: int) -> Floats:
    return np.array(list(itertools.product((0.0, 1.0), repeat=arms)))


def standing(losses: Floats, rounds_left: int) -> tuple[tuple[int, ...], list[int]]:
    """The state, and the actual arm that each of its arms stands for."""
    order = np.argsort(losses, kind="stable")
    return tuple(np.minimum(losses[order] - losses.min(), rounds_left).astype(int).tolist()), order.tolist()


class Solution(NamedTuple):
    """Each player's distribution for each round and state, and what the two guarantee."""

    learner: dict[Any, Floats]
    adversary: dict[Any, Floats]
    lower: float
    upper: float


def _matrix_games(moves: Floats, ahead: Floats) -> tuple[Floats, Floats]:
    """For each row of `ahead`, both strategies of min over p of max over moves of p·move + ahead, in one program."""
    count, arms = len(ahead), moves.shape[1]
    beats, sums = (
        sparse.kron(sparse.eye(count), each) for each in (np.c_[moves, -np.ones(len(moves))], [[1] * arms + [0]])
    )
    limits = ([(0, 1)] * arms + [(None, None)]) * count
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    found = optimize.linprog(
        ([0] * arms + [1]) * count, beats, -ahead.ravel(), sums, np.ones(count), limits, options=tight
    )
    if not found.success:
        raise ArenaError(f"A linear program was not solved: {found.message}")
    both = found.x.reshape(count, -1)[:, :arms].clip(0), (-found.ineqlin.marginals).reshape(count, -1).clip(0)
    return tuple(each / each.sum(axis=1, keepdims=True) for each in both)


def solve_arms(arms: int, horizon: int, each_round: Callable[[int], object]) -> Solution:
    """The two ends are worked out from the two strategies alone, so they do not rest on the solver."""
    sizes = (math.comb(min(t, horizon - t) + arms - 1, arms - 1) * 2**arms for t in range(horizon))
    if arms > 16 or any(each > MOST_MOVES for each in itertools.accumulate(sizes)):
        raise ArenaError(
            f"With K = {arms} and T = {horizon:,} the game has more than {MOST_MOVES:,} moves. Lower T or K."
        )
    moves, learner, adversary, later = (
        corners(arms),
        dict[Any, Floats](),
        dict[Any, Floats](),
        {(0,) * arms: (0.0, 0.0)},
    )
    for t in reversed(range(horizon)):
        behind = itertools.combinations_with_replacement(range(min(t, horizon - t) + 1), arms - 1)
        states = [(0, *each) for each in behind]
        totals = np.sort(np.array(states)[:, None] + moves, axis=2).astype(int)
        following = np.minimum(totals - totals[:, :, :1], horizon - t - 1).tolist()
        ahead = np.array([[later[tuple(each)] for each in row] for row in following]) - totals[:, :, :1]
        p, q = _matrix_games(moves, ahead.mean(axis=2))
        lower, upper = (
            (q @ moves).min(axis=1) + (q * ahead[..., 0]).sum(axis=1),
            (p @ moves.T + ahead[..., 1]).max(axis=1),
        )
        later = dict(zip(states, zip(lower.tolist(), upper.tolist(), strict=True), strict=True))
        learner |= {(t, state): each for state, each in zip(states, p, strict=True)}
        adversary |= {(t, state): each for state, each in zip(states, q, strict=True)}
        each_round(horizon - t)
    return Solution(learner, adversary, *later[(0,) * arms])
