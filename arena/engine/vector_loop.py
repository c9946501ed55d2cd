"""The round of a game of loss vectors."""

import math
from typing import Any, NamedTuple

from arena.base.arrays import Floats
from arena.core.players import Observation
from arena.engine.loop import Columns, CompiledView, Sight, draw, tally, window
from arena.engine.table import ADVERSARY, FORGIVEN, OFFENDER, ROUND, TURN, Foul, Table, ask
from arena.jit.decorator import compiled, entry, inner
from arena.jit.intrinsics import call_python, check_signals
from arena.jit.kernels import add, copy, dot, fill

REALISED, MEAN, TOTAL = range(3)  # entries of Board.paid: this round's loss, its mean, and the losses so far


@compiled
class Board(NamedTuple):
    """The loss vector, and what it costs. With arms there are no `points`; on a convex set, Python works that out."""

    vector: Floats
    totals: Floats
    points: Floats
    costs: Floats
    heard: Floats
    heard_seen: Floats
    paid: Floats
    on_admit: int
    on_settle: int

    def admit(self) -> None:
        """Set the cost of each choice, or refuse the vector."""
        if self.on_admit:
            call_python(self.on_admit)
            return
        least = -1.0 if len(self.points) else 0.0
        for k in range(len(self.costs)):
            cost = dot(self.points[k], self.vector) if len(self.points) else self.vector[k]
            if not least - FORGIVEN <= cost <= 1 + FORGIVEN:
                raise Foul("losses")
            self.costs[k] = min(1.0, max(least, cost))

    def settle(self, action: int, table: Table) -> float:
        """Fill in `paid` and `heard`. Returns the loss as the learner hears it."""
        if self.on_settle:
            table.status[OFFENDER] = action
            call_python(self.on_settle)
        else:
            self.paid[REALISED], self.paid[MEAN] = self.costs[action], dot(table.p, self.costs)
        for k in range(len(self.heard)):
            self.heard[k] = self.costs[k] if table.reveals(action, k) else math.nan
        return self.heard[action] if len(self.heard) else self.paid[REALISED]  # type: ignore[no-any-return]


@inner
def _rounds(
    learner: Any, adversary: Any, board: Board, sight: Sight, table: Table, log: Columns, first_row: int, coins: Floats
) -> None:
    for i in range(len(coins)):
        row = first_row + i
        table.status[TURN] = ADVERSARY
        past = window(sight.past, max(0, row - sight.memory), row)
        fill(0.0, board.vector)
        adversary.choose(CompiledView(table.status[ROUND], past, sight.weights, sight.oracle), board.vector)
        board.admit()

        ask(learner, table.x_seen, table)
        action = draw(table.p, coins[i])
        loss = board.settle(action, table)

        if len(log.actions):
            copy(board.vector, log.x[row])
            copy(table.p, log.probabilities[row])
            log.actions[row] = action

        learner.update(table.x_seen, Observation(action, loss, table.p_seen, board.heard_seen))
        add(1.0, board.vector, board.totals)
        board.paid[TOTAL] += board.paid[REALISED]
        tally(table, True, board.paid[MEAN])
        if i % 64 == 63:
            check_signals()


@entry
def play_vector_rounds(arguments: tuple[Any, ...]) -> None:
    _rounds(*arguments)
