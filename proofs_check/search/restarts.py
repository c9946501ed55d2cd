"""Finding the rounds at which a learner starts afresh, as under the doubling trick."""

from __future__ import annotations

import math

import numpy as np

from arena.base.arrays import Floats
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.mutation import POWERS, amount_of
from proofs_check.scripts.script import Amount, Epochs, Move, Phase, Rule, Script
from proofs_check.scripts.scripted import Scripted

LONGEST_PROBED = 2**18
_MOST_GROWTH = 10


def restarts_in(losses: Floats) -> list[int]:
    """The rounds in which a learner that had improved on one repeated move is back at its first loss."""
    learnt = losses[0] - losses[:-1]
    return (1 + np.flatnonzero((learnt > 1e-9) & (np.abs(losses[1:] - losses[0]) < learnt / 10))).tolist()


def epochs_through(restarts: list[int], horizon: int) -> Epochs | None:
    """Epochs that begin at the last of these rounds and at no later one, if their lengths have a whole ratio."""
    if len(restarts) < 2:
        return None
    begin, middle, last = [0, *restarts][-3:]
    length = middle - begin
    growth, rest = divmod(last - middle, length)
    if rest or not 1 <= growth <= _MOST_GROWTH or last + growth * (last - middle) < horizon:
        return None
    while length % growth == 0 and begin >= length // growth:
        begin, length = begin - length // growth, length // growth
    return Epochs(Amount(begin), Amount(length), growth)


def _scaled(amount: Amount, horizon: int, earlier: Amount, then: int) -> Amount:
    """The same whole number of rounds, with the power of T by which it has grown, and as few digits as will do."""
    now, before = amount.factor, math.floor(earlier.at(then))
    if not (now and before):
        return amount
    power = min(POWERS, key=lambda each: abs(each - math.log(now / before) / math.log(horizon / then)))
    tries = (amount_of(now + part, power, horizon, digits) for digits in range(1, 12) for part in (0, 0.5))
    return next(each for each in tries if math.floor(each.at(horizon)) == now) if power else amount


def epochs_of(sampler: Sampler, move: Move, earlier: Epochs | None, then: int) -> Epochs | None:
    """From one game of that move. The `earlier` epochs, at the horizon `then`, tell how they depend on T."""
    horizon, probe = sampler.game.horizon, Scripted(Script((move,), (Phase(Rule("cycle", (0,))),)))
    match = sampler.advance(sampler.open(probe, 0, record=False, checkpoints=range(1, horizon + 1)))
    found = epochs_through(restarts_in(np.diff(match.checkpoint_losses[1], prepend=0)), horizon)
    if not (found and earlier):
        return found
    begin, length = (_scaled(new, horizon, old, then) for new, old in zip(found[:2], earlier[:2], strict=True))
    return Epochs(begin, length, found.growth)
