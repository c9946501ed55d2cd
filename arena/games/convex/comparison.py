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
        self.effort = self.reporting_effort = _FITTING * game.has_own_losses
        self.is_linear = game.family == "linear" and not game.has_own_losses

    def best(self, results: Sequence[Any]) -> Any:
        if not self.game.has_own_losses:
            return super().best(results)
        outcomes = np.concatenate([each._outcomes for each in results])
        return (
            TotalLoss(self.game, outcomes).least(len(results) * tolerance_of(self.game, self.game.horizon)).comparator
        )

    def loss(self, comparator: Any, result: Result) -> float:
        return result.expected_loss - result.regret(comparator=comparator).lower

    def suited(self, referee: Referee, moves: Sequence[tuple[Floats, Any]], rng: np.random.Generator) -> Floats:
        return self.space.sample(rng) if self.game.has_own_losses else super().suited(referee, moves, rng)
