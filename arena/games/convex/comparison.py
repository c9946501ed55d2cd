"""How a theorem scores a convex game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from arena.core.players import Learner
from arena.core.referee import Referee
from arena.core.theorem import Theorem
from arena.engine.comparison import Comparison
from arena.engine.result import Result
from arena.games.convex.least_loss import TotalLoss
from arena.games.convex.result import tolerance_of
from arena.games.convex.rules import ConvexGame

_FITTING = 20_000.0


class ConvexComparison(Comparison[ConvexGame]):
    def __init__(self, game: ConvexGame, theorem: Theorem, learner: Learner) -> None:
        super().__init__(game, theorem, learner)
        self.effort = self.reporting_effort = _FITTING * (not game.is_summed)
        self.round_effort = 30.0 if game.has_own_losses else 0.3
        self.is_linear = game.family == "linear" and not game.has_own_losses

    def best(self, results: Sequence[Any]) -> Any:
        if self.game.is_summed:
            return super().best(results)
        return self._best_for(np.concatenate([each._outcomes for each in results]), len(results))

    def _best_for(self, outcomes: Floats, games: int) -> Any:
        if not self.game.is_summed:
            return (
                TotalLoss(self.game, outcomes).least(games * tolerance_of(self.game, len(outcomes) // games)).comparator
            )
        return self.game.best_comparator(np.append(outcomes.sum(axis=0), [0, len(outcomes)])[: self.game.totals_size])

    def best_within(self, results: Sequence[Any], first: int, last: int) -> Any:
        return self._best_for(np.concatenate([each.transcript.y[first:last] for each in results]), len(results))

    def loss(self, comparator: Any, result: Result) -> float:
        return result.expected_loss - result.regret(comparator=comparator).lower

    def by_round(self, comparator: Any, result: Result, is_best: bool) -> tuple[Floats, Floats]:
        return self.charged_by_round(result._course), self.losses_along(np.asarray(comparator, float), result).cumsum()

    def losses_along(self, comparators: Floats, result: Result) -> Floats:
        assert result.transcript
        return self.game.planes(comparators, result.transcript.y)[0]

    def suited(self, referee: Referee, moves: Sequence[tuple[Floats, Any]], rng: np.random.Generator) -> Floats:
        return super().suited(referee, moves, rng) if self.game.is_summed else self.space.sample(rng)
