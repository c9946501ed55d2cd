"""One multiclass game in progress."""

from __future__ import annotations

from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_finite, as_rows
from arena.base.errors import ArenaError, require_memory
from arena.core.losses import Loss
from arena.core.players import Adversary, Feedback, Learner
from arena.engine.bridge import AdversaryBridge, LearnerBridge
from arena.engine.loop import play_rounds
from arena.engine.seating import Seating
from arena.engine.sources import Fixed, source_for
from arena.engine.table import EXPECTED, MISTAKES, Table
from arena.games.multiclass.examples import Examples
from arena.games.multiclass.result import Result
from arena.games.multiclass.rules import Game


class Match(Seating):
    def __init__(
        self, learner: Learner, adversary: Adversary, game: Game, seed: int, *, record: bool, regret: bool,
        convex: Loss | None,
    ) -> None:  # fmt: skip
        require_memory(8 * game.classes * game.dim, "One K×n matrix", "Use fewer classes or features.")
        self._regret, self._convex, self._convex_total = regret, convex, 0.0
        super().__init__(learner, adversary, game, seed, record)

    @property
    def losses(self) -> tuple[int, float]:
        return int(self._table.status[MISTAKES]), float(self._table.sums[EXPECTED])

    def _seat_learner(self) -> None:
        learner, game = self._learner, self._game
        self._table = Table.lay(game.classes, game.dim, game.x_norm, game.feedback)
        if not learner._runs_compiled():
            self._learner_bridge = LearnerBridge(game.classes, game.dim, learner.policy, self._update)
        self._needs_weights = self._convex is not None or self._adversary.sight == "weights"
        if self._needs_weights:
            if learner.weights is None:
                asker = "the convex regret" if self._convex else f"{type(self._adversary).__name__}'s sight"
                raise ArenaError(f"it offers no weights, which {asker} needs. Choose a learner with a matrix.")
            self._weights = self._read_weights().copy()

    def _seat_adversary(self) -> None:
        adversary, game = self._adversary, self._game
        rows = adversary._fixed_rows()
        self._rows = rows = None if rows is None else as_rows(rows, "its rows")
        if not adversary._runs_compiled():
            self._adversary_bridge = AdversaryBridge(game, adversary, rows, self._view)
        self._source = source_for(rows, game)
        self._comparator = None
        if adversary.comparator is not None:
            self._comparator = as_finite(adversary.comparator, "its comparator", (game.classes, game.dim)).copy()

    def _rounds_to_keep(self) -> int | None:
        keeps_all = self._record or (self._regret and not isinstance(self._source, Fixed))
        keep: int = self._game.horizon if keeps_all else self._memory
        return keep if keep or self._convex else None

    def _read_weights(self) -> Floats:
        return as_finite(self._learner.weights, "its weights", (self._game.classes, self._game.dim))

    def _update(self, x: Floats, feedback: Feedback) -> None:
        self._learner.update(x, feedback)
        if self._needs_weights:
            self._weights[:] = self._read_weights()

    def _play(self, learner: Any, adversary: Any, first_row: int, coins: Floats) -> None:
        if self._needs_weights and not self._learner_bridge:
            self._weights = learner.weights
        start, scores = self.rounds, np.zeros((len(coins) if self._convex else 0, self._game.classes))
        seats = learner, adversary, self._source, self._sight(), self._table
        try:
            play_rounds((*seats, self._log.columns, first_row, self._weights, scores, coins))
        finally:
            if self._convex and self.rounds > start:
                losses = self._convex(scores[: self.rounds - start], self._log.between(start, self.rounds).labels)
                # One by one, so that the total does not depend on where the chunks end.
                self._convex_total = float(np.cumsum(np.append(self._convex_total, losses))[-1])

    def result(self) -> Result:
        examples: Examples | None = None
        if isinstance(self._source, Fixed):
            examples = Examples(self._rows, self._source.counts.copy(), self._game.classes)
        elif self._record or self._regret:
            played = self._log.between(0, self.rounds)
            examples = Examples(played.x, played.labels, self._game.classes)
        convex = (self._convex, self._convex_total) if self._convex else None
        return Result(**self._shared_fields(), comparator=self._comparator, _examples=examples, _convex=convex)
