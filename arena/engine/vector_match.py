"""One game of loss vectors in progress: on arms, on a finite set of points, or on a convex set."""

from __future__ import annotations

from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_finite, read_only
from arena.base.errors import ArenaError
from arena.core.players import Adversary, Learner
from arena.engine.bridge import ObserverBridge, VectorBridge
from arena.engine.seating import Seating
from arena.engine.table import EXPECTED, FORGIVEN, OFFENDER, Foul, Table
from arena.engine.vector_loop import MEAN, REALISED, TOTAL, Board, play_vector_rounds
from arena.games.linear.action_sets import SLACK, ConvexSet, Points
from arena.games.result import VectorResult
from arena.games.rules import ArmGame, LinearGame


class VectorMatch(Seating):
    """What an adversary sees as `weights` are the points that the learner's distribution is over."""

    def __init__(
        self, learner: Learner, adversary: Adversary, game: ArmGame | LinearGame, seed: int, record: bool
    ) -> None:
        self._actions: Any = getattr(game, "actions", None)
        self._played: list[Floats] = []
        super().__init__(learner, adversary, game, seed, record)
        self._walks = self._coins.spawn(1)[0]  # apart from the coins, which are drawn a chunk at a time

    @property
    def losses(self) -> tuple[float, float]:
        return float(self._board.paid[TOTAL]), float(self._table.sums[EXPECTED])

    def _seat_learner(self) -> None:
        learner, dim, convex = self._learner, self._game.dim, isinstance(self._actions, ConvexSet)
        if convex:
            if learner.points is None or np.ndim(learner.points) != 2:
                raise ArenaError(
                    f"on {self._actions} it must offer `points`, the m×{dim} array that its policy is over."
                )
            self._weights = as_finite(learner.points, "its points", (len(learner.points), dim)).copy()
        elif isinstance(self._actions, Points):
            self._weights = self._actions.points
        elif self._adversary.sight == "weights":
            raise ArenaError(
                f'there are no weights on arms. Declare {type(self._adversary).__name__}\'s sight as "policy".'
            )
        choices = len(self._weights) or dim
        self._table = Table.lay(choices, 0, 1.0, self._game.feedback)
        heard = np.zeros(0 if self._actions else dim)
        self._callbacks = (self._admit, self._settle) if convex else ()
        self._board = Board(
            np.zeros(dim), np.zeros(dim), read_only(self._weights), np.zeros(choices), heard, read_only(heard),
            np.zeros(3), *([id(each) for each in self._callbacks] or (0, 0)),
        )  # fmt: skip
        if not learner._runs_compiled():
            self._learner_bridge = ObserverBridge(choices, len(heard), learner.policy, learner.update)

    def _seat_adversary(self) -> None:
        if not self._adversary._runs_compiled():
            self._adversary_bridge = VectorBridge(self._game.dim, self._adversary, self._view)

    def _rounds_to_keep(self) -> int | None:
        return (self._game.horizon if self._record else self._memory) or None

    def _refresh_points(self) -> None:
        if self._callbacks:
            self._weights[:] = as_finite(self._learner.points, "its points", self._weights.shape)

    def _copy_of_weights(self) -> Floats:
        self._refresh_points()
        return super()._copy_of_weights()

    def _admit(self) -> None:
        vector = self._board.vector
        if not (np.isfinite(vector).all() and self._actions.reach(vector) <= 1 + FORGIVEN):
            raise Foul("losses")

    def _settle(self) -> None:
        self._refresh_points()
        points, p, board = self._weights, self._table.p, self._board
        if (excess := self._actions.excess(points) * (p > 0)).max() > SLACK:
            point = np.array2string(points[excess.argmax()], threshold=12)
            raise ArenaError(f"its point {excess.argmax()}, {point}, is outside {self._actions}.")
        played = self._actions.realise(points[self._table.status[OFFENDER]], self._walks)
        board.paid[REALISED], board.paid[MEAN] = played @ board.vector, p @ points @ board.vector
        if self._record:
            self._played.append(played.copy())

    def _explain(self, foul: Foul) -> ArenaError:
        if foul.args != ("losses",):
            return super()._explain(foul)
        vector = self._board.vector
        rule = f"keep |f·y| ≤ 1 for every y in {self._actions}" if self._actions else "lie in [0, 1]"
        return ArenaError(f"its losses {np.array2string(vector, threshold=12)} are out of range. They must {rule}.")

    def _play(self, learner: Any, adversary: Any, first_row: int, coins: Floats) -> None:
        if self.sight == "weights" and self._callbacks and not self._adversary_bridge:
            raise ArenaError("on a convex set only a Python adversary can see the learner's points.")
        seats = learner, adversary, self._board, self._sight(), self._table
        play_vector_rounds((*seats, self._log.columns, first_row, coins))

    def result(self) -> VectorResult:
        fields, played = self._shared_fields(), None
        if self._record and self._actions:
            played = (
                np.array(self._played[: self.rounds])
                if self._callbacks
                else self._weights[fields["transcript"].actions]
            )
        totals = self._board.totals.copy()
        return VectorResult(**fields, comparator=None, _examples=None, _convex=None, totals=totals, points=played)
