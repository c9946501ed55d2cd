"""The multiclass round. It is always compiled; a Python player is called from it through a bridge."""

import math
from typing import Any, NamedTuple

from arena.base.arrays import Floats, Ints
from arena.core.players import Feedback
from arena.engine.table import ADVERSARY, EXPECTED, LOW_BITS, MISTAKES, ROUND, TURN, Table, ask
from arena.jit.decorator import compiled, entry, inner
from arena.jit.intrinsics import check_signals
from arena.jit.kernels import copy, score


@compiled
class Columns(NamedTuple):
    """A transcript as compiled code holds it."""

    x: Floats
    labels: Ints
    actions: Ints
    probabilities: Floats


@compiled
class Oracle(NamedTuple):
    learner: Any
    table: Table


@compiled
class CompiledView(NamedTuple):
    """An adversary's view in compiled code. What is out of its sight is None, and fails to compile."""

    t: int
    past: Any
    weights: Any
    oracle: Any

    def policy(self, x: Floats, out: Floats) -> None:
        """Write into `out` the distribution that the learner would use for `x` now."""
        table = self.oracle.table
        if len(x) != len(table.x) or len(out) != len(table.p):
            raise ValueError("view.policy(x, out) needs an x of length dim and an out of length classes")
        copy(x, table.query)
        ask(self.oracle.learner, table.query_seen, table)
        table.status[TURN] = ADVERSARY
        copy(table.p, out)


class Sight(NamedTuple):
    """The parts of a compiled view, each None if it is out of sight."""

    past: Columns | None = None
    memory: int = 0
    weights: Floats | None = None
    oracle: Oracle | None = None


@inner
def window(past: Columns | None, start: int, end: int) -> Columns | None:
    if past is None:
        return None
    return Columns(past.x[start:end], past.labels[start:end], past.actions[start:end], past.probabilities[start:end])


@inner
def draw(p: Floats, coin: float) -> int:
    """The inverse of the distribution function. Round-off never selects a class of probability 0."""
    action, below = 0, 0.0
    for k in range(len(p)):
        action = k if (coin >= below) & (p[k] > 0) else action
        below += p[k]
    return action


@inner
def tally(table: Table, correct: bool, error: float) -> None:
    # Kahan's sum: over 10^9 rounds a plain one can drift by whole mistakes.
    sums = table.sums
    term = error - sums[LOW_BITS]
    total = sums[EXPECTED] + term
    sums[LOW_BITS] = (total - sums[EXPECTED]) - term
    sums[EXPECTED] = total
    table.status[MISTAKES] += not correct
    table.status[ROUND] += 1


@inner
def _rounds(
    learner: Any, adversary: Any, source: Any, sight: Sight, table: Table, log: Columns, first_row: int,
    weights: Floats, scores: Floats, coins: Floats,
) -> None:  # fmt: skip
    for i in range(len(coins)):
        row = first_row + i
        table.status[TURN] = ADVERSARY
        past = window(sight.past, max(0, row - sight.memory), row)
        view = CompiledView(table.status[ROUND], past, sight.weights, sight.oracle)
        x, index, label = source.show(adversary, view, table)

        ask(learner, x, table)
        action = draw(table.p, coins[i])
        correct = action == label

        if len(log.labels):
            copy(x, log.x[row])
            copy(table.p, log.probabilities[row])
            log.labels[row], log.actions[row] = label, action
        if len(scores):
            score(weights, x, scores[i])

        if len(table.edges):
            shown = table.edges[action, label]
            told = shown or table.edges[action, action]
        else:
            shown, told = table.full, True
        loss = 1.0 - correct if told else math.nan
        learner.update(x, Feedback(action, correct and told, loss, table.p_seen, label if shown else -1))
        source.note(index, label)
        tally(table, correct, 1 - table.p[label])
        if i % 64 == 63:
            check_signals()


@entry
def play_rounds(arguments: tuple[Any, ...]) -> None:
    """Play a round for each coin. If there is a log, they go into it from `first_row` on."""
    _rounds(*arguments)
