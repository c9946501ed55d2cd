"""What a convex game leaves behind."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite
from arena.base.errors import ArenaError
from arena.core.bracket import Bracket
from arena.core.losses import Loss
from arena.engine.result import Reported, Result, refuse_unused
from arena.games.convex.least_loss import TotalLoss
from arena.games.convex.rules import ConvexGame

TOLERANCE = 1e-3  # of a bracket's width, as a share of RG√T


def tolerance_of(game: ConvexGame, rounds: int) -> float:
    return TOLERANCE * game.symbols["R"] * game.symbols["G"] * math.sqrt(rounds)


@dataclass(frozen=True, eq=False, kw_only=True)
class ConvexResult(Result[ConvexGame]):
    """Its `quantities` are V = Σ‖g_t‖², V_1 = Σ_j √(Σ_t g_tj²), and the comparator's Euclidean norm U."""

    _squares: Floats = field(repr=False)
    _outcomes: Floats | None = field(repr=False)

    @functools.cached_property
    def _total(self) -> TotalLoss:
        if self._outcomes is None:
            raise ArenaError("The regret needs the outcomes, which were not kept. Play with regret=True.")
        return TotalLoss(self.game, self._outcomes)

    @functools.cached_property
    def _least(self) -> Bracket:
        return self._total.least(tolerance_of(self.game, self.rounds))

    def regret(
        self, kind: str = "external", *, comparator: ArrayLike | None = None, realised: bool = False, **options: Any
    ) -> Bracket:
        """The loss, minus that of the best point in hindsight, or of the point `comparator`."""
        if self.game.is_summed or kind not in self.game.regrets:
            found = super().regret(kind, comparator=comparator, realised=realised, **options)
            is_endless = comparator is None and self.game.radius == math.inf and self.totals.any()
            return Bracket(math.inf, math.inf, found.comparator) if is_endless else found
        refuse_unused(f"the {kind} regret", **options)
        if comparator is None:
            least = self._least
        else:
            loss = self._total(point := as_finite(comparator, "comparator", (self.game.dim,)))[0]
            least = Bracket(loss, loss, point)
        return least.subtracted_from(self.loss if realised else self.expected_loss)

    def reported(self, kind: str, loss: Loss | str | None = None, ball: str | None = None) -> Reported:
        if self.game.radius < math.inf:
            return super().reported(kind, loss, ball)
        bracket = self.regret(kind, comparator=self.game.best_comparator(self.totals))
        return Reported(bracket, self.expected_loss, "the best fixed point of norm at most 1", has_theorems=False)

    def quantities(self, comparator: Any = None) -> dict[str, float]:
        point: Any = self.regret().comparator if comparator is None else comparator
        own = {"V": self._squares.sum(), "V_1": np.sqrt(self._squares).sum(), "U": np.linalg.norm(point)}
        return super().quantities() | {name: float(value) for name, value in own.items()}

    @property
    def _holds_comparator(self) -> bool:
        return not self.game.is_summed

    def regret_curves(
        self, kinds: Sequence[str] | None, loss: Loss | str, ball: str
    ) -> tuple[Sequence[int], dict[str, Floats]]:
        if self._outcomes is None:
            return super().regret_curves(kinds, loss, ball)
        paid, stops = self._course.paid.cumsum(), list(self._course.totals)
        least = (TotalLoss(self.game, self._outcomes[:t]).least(tolerance_of(self.game, t)) for t in stops)
        ends = [(paid[t - 1] - each.upper, paid[t - 1] - each.lower) for t, each in zip(stops, least, strict=True)]
        return stops, {"realised external": np.array(ends)}
