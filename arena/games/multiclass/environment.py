"""One play of the multiclass game. Beyond what any game does, it has fixed rows, weights and a convex loss."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, as_finite, as_floats, as_rows, dense_row, is_sparse, row_keys
from arena.base.errors import ArenaError, IllegalMove, require_memory
from arena.core.players import Feedback
from arena.core.spaces import BallCheck
from arena.core.view import Transcript
from arena.engine.buffers import LearnerState
from arena.engine.environment import Environment
from arena.engine.loop import AdversaryState, CompiledView
from arena.games.multiclass.examples import Examples
from arena.games.multiclass.referee import ROW, SCORED, MulticlassReferee, referee_for
from arena.games.multiclass.result import MulticlassResult
from arena.games.multiclass.rows import Dense, Sparse, Spread, compiled_rows
from arena.games.multiclass.rules import Game
from arena.games.multiclass.scaled import Scaled, read_changes, write_out
from arena.jit.decorator import compiled, entry
from arena.jit.generic import is_ready_for_sparse_rows
from arena.jit.kernels import Row


@compiled
class RowMoves(NamedTuple):
    """The adversary names one of its fixed rows, which were checked before play, and a label."""

    rows: Dense | Sparse | Spread
    size: int
    classes: int
    cursor: Ints
    refused: Ints

    def take(self, adversary: AdversaryState, view: CompiledView) -> tuple[Row, int]:
        row, label = adversary.choose_row(view)
        self.cursor[ROW] = row
        if not (0 <= row < self.size and 0 <= label < self.classes):
            self.refused[0] = label
            raise IllegalMove
        return self.rows.fetch(row)[0], label


@entry
def _first_outside(entries: Floats, starts: Ints, ball: BallCheck) -> int:
    for i in range(len(starts) - 1):
        if not ball.admit(entries[starts[i] : starts[i + 1]]):
            return i
    return -1


class MulticlassEnvironment(Environment[Game]):
    referee: MulticlassReferee
    loss_type, shown = int, "weights"
    _convex_total, _stays_sparse = 0.0, False
    _scaled: Scaled | None = None  # stands in for the learner's weights during each batch

    def check_keep(self) -> None:
        """This game can keep everything, the convex loss included."""

    def needs_weights(self) -> bool:
        return self.keep.convex is not None or super().needs_weights()

    def read_weights(self) -> Floats:
        if self.learner.weights is None:
            asker = "the convex regret" if self.keep.convex else f"{type(self.adversary).__name__}'s sight"
            raise ArenaError(f"it offers no weights, which {asker} needs. Choose a learner with a matrix.")
        return as_finite(self.learner.weights, "its weights", (self.game.classes, self.game.dim))

    @property
    def fixed_rows(self) -> Any:
        return self.adversary._fixed_rows()

    def feedback_reader(self) -> Callable[[tuple[Any, ...]], Feedback]:
        return self.game.python_feedback

    def appoint_referee(self, rng: Callable[[], np.random.Generator]) -> None:
        self.referee, self._totals = referee_for(self.game.feedback, self.game.classes), np.zeros(0)
        if type(self.game).referee is not Game.referee:
            raise ArenaError("a subclass of arena.Game cannot change its referee. Subclass arena.Rules instead.")

    def accept_adversary(self) -> None:
        given, game = self.fixed_rows, self.game
        self._rows = rows = None if given is None else as_rows(given, "its rows")
        if rows is None:
            return super().accept_adversary()
        self.comparator = self.offered_comparator()
        count, dim = rows.shape
        if dim != game.dim:
            raise ArenaError(f"its rows have shape {rows.shape}, but this game needs (m, {game.dim}).")
        self._row_of = {} if self.adversary._runs_compiled() else {key: i for i, key in enumerate(row_keys(rows))}
        entries, starts = (rows.data, rows.indptr) if is_sparse(rows) else (rows.ravel(), np.arange(count + 1) * dim)
        # This also mends their round-off in place.
        if (outside := _first_outside(entries, starts.astype(np.int64), BallCheck(game.x_norm))) >= 0:
            raise self.contexts.refusal(f"its row {outside}", dense_row(rows, outside))
        require_memory(8 * count * game.classes, "A count for each row and class", "Use fewer rows or classes.")
        self.referee = self.referee._replace(counts=np.zeros((count, game.classes), np.int64))
        state = super().learner_state if self.inlines_learner else None
        self._stays_sparse = is_sparse(rows) and is_ready_for_sparse_rows(state) and not game.feedback_delay
        if self._stays_sparse and getattr(state, "radius", math.inf) < math.inf and not super().needs_weights():
            self._scaled = Scaled.zeros(game.classes, dim)
        shown = Sparse.of(rows) if self._stays_sparse else compiled_rows(rows)
        self.moves = RowMoves(shown, count, game.classes, self.referee.cursor, self.label)

    def offered_comparator(self) -> Floats | None:
        """It may lie outside the ball, which does not bind the zero-one regret."""
        offered, shape = self.adversary.comparator, (self.game.classes, self.game.dim)
        return None if offered is None else as_finite(offered, "its comparator", shape).copy()

    def context_reader(self, x: Floats, chosen: Ints) -> Callable[[Any], None]:
        rows: Any = self._rows

        def read_row(given: Any) -> None:
            if not isinstance(given, numbers.Integral):
                shown = as_floats(given, "its x", x.shape)[None]
                given = self._row_of.get(row_keys(type(rows)(shown) if is_sparse(rows) else shown)[0])
            if given is None:
                raise ArenaError("its x is none of its declared rows. Show only those, or set rows = None.")
            chosen[1] = given

        return super().context_reader(x, chosen) if rows is None else read_row

    def illegal_move(self) -> ArenaError:
        if self._rows is not None and (row := self.referee.cursor[ROW]) not in range(self._rows.shape[0]):
            return ArenaError(f"it chose row {row}, which is not among its rows.")
        return super().illegal_move()

    @property
    def needs_rounds(self) -> int | None:
        return self.game.horizon if self.keep.regret and self._rows is None else None

    @property
    def move_size(self) -> int:
        return int(np.diff(self._rows.indptr).max()) if self._stays_sparse else super().move_size  # type: ignore[union-attr]

    @property
    def shows_vectors(self) -> bool:
        return not self._stays_sparse

    @property
    def learner_state(self) -> LearnerState:
        state: Any = super().learner_state
        return state._replace(weights=self._scaled) if self._scaled else state  # type: ignore[no-any-return]

    def before_rounds(self, count: int) -> None:
        super().before_rounds(count)
        if self._scaled:
            read_changes(self._scaled, self.learner.weights)  # type: ignore[arg-type]
        if self.keep.convex:
            weights: Any = self._scaled or self.weights
            scores, labels = np.zeros((count, self.game.classes)), np.zeros(count, np.int64)
            self.referee = self.referee._replace(weights=weights, scores=scores, labels=labels)
            self.referee.cursor[SCORED] = 0

    def after_rounds(self, count: int, played: Callable[[], Transcript]) -> None:
        if self._scaled:
            write_out(self._scaled, self.learner.weights)  # type: ignore[arg-type]
        if self.keep.convex and count:
            losses = self.keep.convex(self.referee.scores[:count], self.referee.labels[:count])
            # One by one, so that the total does not depend on where the batches end.
            self._convex_total = float(np.cumsum(np.append(self._convex_total, losses))[-1])

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> MulticlassResult:
        examples, keep = None, self.keep
        if self._rows is not None:
            examples = Examples(self._rows, self.referee.counts.copy(), self.game.classes)
        elif keep.transcript or keep.regret:
            examples = Examples(played().x, played().labels, self.game.classes)
        convex = (keep.convex, self._convex_total) if keep.convex else None
        return MulticlassResult(**fields, _examples=examples, _convex=convex)
