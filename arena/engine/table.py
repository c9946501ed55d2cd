"""The engine's own buffers, and its checks on what players put there."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, read_only
from arena.base.errors import ArenaError
from arena.games.graphs.feedback import reveals
from arena.jit.decorator import compiled, inner
from arena.jit.kernels import dot, fill, scale

FORGIVEN = 1e-6  # round-off that is rescaled away
EXACT = 1e-14  # round-off that is left alone, so that a replayed transcript stays the same to the last bit
ROUND, MISTAKES, TURN, OFFENDER = range(4)  # entries of Table.status
EXPECTED, LOW_BITS = range(2)  # entries of Table.sums
LEARNER, ADVERSARY = range(2)  # values of status[TURN]: whom to blame for an exception


class Foul(Exception):
    """Raised by compiled code, which cannot format a message. `explain` reads the cause off the table."""


@compiled
class Table(NamedTuple):
    """Each `_seen` array is a read-only alias, and is what players are handed."""

    x: Floats
    x_seen: Floats
    query: Floats
    query_seen: Floats
    p: Floats
    p_seen: Floats
    status: Ints
    sums: Floats
    x_norm: float
    full: bool
    edges: Any  # of a feedback graph; empty under bandit or full feedback

    @classmethod
    def lay(cls, choices: int, dim: int, x_norm: float, feedback: str) -> Table:
        x, query, p = np.zeros(dim), np.zeros(dim), np.zeros(choices)
        edges = reveals(feedback, 0 if feedback in ("bandit", "full") else choices)
        buffers = (x, read_only(x), query, read_only(query), p, read_only(p))
        return cls(*buffers, np.zeros(4, np.int64), np.zeros(2), x_norm, feedback == "full", edges)

    def reveals(self, action: int, other: int) -> bool:
        return self.edges[action, other] if len(self.edges) else self.full or action == other


@inner
def ask(learner: Any, x: Floats, table: Table) -> None:
    """Put the learner's distribution for x, checked, into table.p."""
    p = table.p
    table.status[TURN] = LEARNER
    fill(0.0, p)
    learner.policy(x, p)
    total = 0.0
    for k in range(len(p)):
        if not p[k] >= 0:
            if not p[k] > -EXACT:
                raise Foul("p")
            p[k] = 0.0
        total += p[k]
    if not abs(total - 1) <= EXACT:
        if not abs(total - 1) <= FORGIVEN:
            raise Foul("p")
        for k in range(len(p)):
            p[k] /= total


@inner
def fit_into_ball(x: Floats, x_norm: float) -> bool:
    """Whether x is in the ball, after any round-off has been rescaled away."""
    square = dot(x, x)
    if square <= x_norm * x_norm * (1 + EXACT):
        return True
    if not math.sqrt(square) <= x_norm * (1 + FORGIVEN):
        return False
    scale(x_norm / math.sqrt(square), x)
    return True


@inner
def check_index(index: int, count: int, table: Table) -> bool:
    table.status[OFFENDER] = index
    return 0 <= index < count


def outside_ball(what: str, x: Floats, x_norm: float) -> ArenaError:
    if not np.isfinite(x).all():
        return ArenaError(f"{what} is not finite: {np.array2string(x, threshold=12)}.")
    return ArenaError(
        f"{what} has norm {math.hypot(*x):.7g}, outside the ball of x_norm = {x_norm:g}. "
        "Scale it down, or raise the game's x_norm."
    )


def bad_label(label: object, classes: int) -> ArenaError:
    return ArenaError(f"its label {label!r} is no class. Classes are the whole numbers 0 to {classes - 1}.")


def explain(foul: Foul, table: Table) -> ArenaError:
    (kind,), p = foul.args, table.p
    if kind == "x":
        return outside_ball("its x", table.x, table.x_norm)
    if kind == "label":
        return bad_label(int(table.status[OFFENDER]), len(p))
    if kind == "row":
        return ArenaError(f"it chose row {table.status[OFFENDER]}, which is not among its rows.")
    if not np.isfinite(p).all():
        fault = "is not finite"
    else:
        fault = "has a negative entry" if p.min() < 0 else f"sums to {p.sum():.9g}, not 1"
    return ArenaError(f"its policy gave {np.array2string(p, threshold=12)}, which {fault}.")
