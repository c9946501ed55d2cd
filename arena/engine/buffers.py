"""The engine's own arrays, and the steps of a round that are the same in every game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from arena.base.arrays import Floats, Ints, as_floats, read_only, shown
from arena.base.errors import ArenaError, IllegalAction
from arena.core.spaces import NEGLIGIBLE, TOLERANCE
from arena.jit.decorator import compiled, inner
from arena.jit.kernels import fill

ROUND, TURN = range(2)  # entries of Buffers.status
LOSS, EXPECTED, LOW_BITS, STRAY = range(4)  # entries of Buffers.sums; the last is a loss that was out of range
LEARNER, ADVERSARY, GAME = range(3)  # values of status[TURN]: whose code is running, and is blamed for an exception
# Half of float32's digits, as numpy's own `choice` allows. A softmax of scores near 1,000 is off by 3e-5.
_SINGLE_TOLERANCE = 2.0**-11.5


class LossOutOfRange(ArenaError):
    pass


class LearnerState(Protocol):
    """A learner as compiled code sees it."""

    def policy(self, x: Floats, p: Floats) -> None: ...

    def update(self, x: Floats, feedback: tuple[object, ...]) -> None: ...


@compiled
class Buffers(NamedTuple):
    """`query` is the x of an adversary's question. Each `_seen` array is a read-only alias, for handing to players."""

    query: Floats
    query_seen: Floats
    p: Floats
    p_seen: Floats
    status: Ints
    sums: Floats
    least_loss: float
    most_loss: float

    @classmethod
    def allocate(cls, choices: int, dim: int, loss_range: tuple[float, float] = (0.0, 1.0)) -> Buffers:
        query, p = np.zeros(dim), np.zeros(choices)
        low, high = (min(1e300, max(-1e300, float(end))) for end in loss_range)
        low, high = low - 10 * TOLERANCE * max(1, abs(low)), high + 10 * TOLERANCE * max(1, abs(high))
        return cls(query, read_only(query), p, read_only(p), np.zeros(2, np.int64), np.zeros(4), low, high)


@compiled
class Checkpoints(NamedTuple):
    """The realised and the expected `losses` after each of some rising numbers of `rounds`, which a −1 ends."""

    rounds: Ints
    losses: Floats
    passed: Ints

    @classmethod
    def allocate(cls, rounds: Sequence[int]) -> Checkpoints:
        return cls(np.array([*rounds, -1], np.int64), np.zeros((2, len(rounds))), np.zeros(1, np.int64))

    def note(self, sums: Floats) -> int:
        """Returns the next checkpoint."""
        place = self.passed[0]
        self.losses[0, place], self.losses[1, place] = sums[LOSS], sums[EXPECTED]
        self.passed[0] = place + 1
        return self.rounds[place + 1]  # type: ignore[no-any-return]


@inner
def ask(learner: LearnerState, x: Floats, buffers: Buffers) -> None:
    """Put the learner's distribution for x into buffers.p, with its round-off mended."""
    p = buffers.p
    buffers.status[TURN] = LEARNER
    fill(0.0, p)
    learner.policy(x, p)
    normalise(p)


@inner
def normalise(p: Floats) -> None:
    """Mend the round-off of a distribution, or raise `IllegalAction`.

    If float32 can hold every entry, it may have been worked out in that, whatever it was then turned into.
    """
    total, least = 0.0, 0.0
    for k in range(len(p)):
        total += p[k]
        if p[k] < least:
            least = p[k]
    if least == 0 and abs(total - 1) <= NEGLIGIBLE:
        return
    if not (least > -TOLERANCE and abs(total - 1) <= _SINGLE_TOLERANCE):
        raise IllegalAction
    if least <= -NEGLIGIBLE or abs(total - 1) > TOLERANCE:
        for k in range(len(p)):
            if np.float32(p[k]) != p[k]:
                raise IllegalAction
    total = 0.0
    for k in range(len(p)):
        p[k] = max(p[k], 0.0)
        total += p[k]
    if abs(total - 1) > NEGLIGIBLE:
        for k in range(len(p)):
            p[k] /= total


def as_distribution(value: object, choices: int) -> Floats:
    """What the loop would make of a policy's answer."""
    p = as_floats(value, "its policy's distribution", (choices,)).copy()
    try:
        with np.errstate(all="ignore"):
            normalise.py_func(p)  # type: ignore[attr-defined]
    except IllegalAction:
        raise bad_distribution(p) from None
    return p


def bad_distribution(p: Floats) -> ArenaError:
    """Why `normalise` refused it. Compiled code cannot format a message."""
    if not np.isfinite(p).all():
        fault = "is not finite"
    else:
        fault = "has a negative entry" if p.min() <= -NEGLIGIBLE else f"sums to {p.sum():.9g}, not 1"
    return ArenaError(f"its policy gave {shown(p)}, which {fault}.")


@inner
def draw(p: Floats, coin: float) -> int:
    """The inverse of the distribution function. Round-off never selects a choice of probability 0."""
    action, below = 0, 0.0
    for k in range(len(p)):
        action = k if (coin >= below) & (p[k] > 0) else action
        below += p[k]
    return action


@inner
def check_loss(buffers: Buffers, loss: float, mean: float) -> None:
    low, high = buffers.least_loss, buffers.most_loss
    if not ((low <= loss) & (loss <= high) & (low <= mean) & (mean <= high)):
        buffers.sums[STRAY] = mean if low <= loss <= high else loss
        raise LossOutOfRange


@inner
def end_round(buffers: Buffers, loss: float, mean: float) -> None:
    # Kahan's sum: over 10^9 rounds a plain one can drift by whole mistakes.
    sums = buffers.sums
    term = mean - sums[LOW_BITS]
    total = sums[EXPECTED] + term
    sums[LOW_BITS] = (total - sums[EXPECTED]) - term
    sums[EXPECTED] = total
    sums[LOSS] += loss
    buffers.status[ROUND] += 1
