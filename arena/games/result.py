"""What a game of loss vectors leaves behind."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite
from arena.base.errors import ArenaError, unknown
from arena.core.bracket import Bracket
from arena.games.multiclass.result import Result


def best_action(game: Any, totals: Floats) -> Floats:
    """The fixed action of least loss; an arm is its basis vector."""
    return game.actions.best(totals) if game.kind == "linear" else np.eye(1, len(totals), int(totals.argmin()))[0]  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False, kw_only=True)
class VectorResult(Result):
    """`totals` is the sum of the loss vectors. A recorded linear game has the `points` played, one a round."""

    totals: Floats = field(repr=False)
    points: Floats | None = field(repr=False)

    @property
    def mistakes(self) -> NoReturn:
        raise ArenaError("A game of loss vectors has no mistakes. Use result.loss or result.expected_loss.")

    expected_mistakes = mistakes

    def regret(  # type: ignore[override]
        self, kind: str = "external", *, comparator: ArrayLike | None = None, realised: bool = False
    ) -> Bracket:
        """The expected loss, or the `realised` one, minus that of the best fixed action in hindsight. It is exact.

        Give an arm's number or a point as `comparator` to compare with that instead.
        """
        if kind != "external":
            raise unknown("kind of regret in a game of loss vectors", kind, ["external"])
        if comparator is None:
            comparator = best_action(self.game, self.totals)
        elif self.game.kind == "arms" and isinstance(comparator, int | np.integer) and 0 <= comparator < self.game.dim:
            comparator = np.eye(1, self.game.dim, int(comparator))[0]
        point = as_finite(comparator, "comparator, unless it is an arm's number,", self.totals.shape)
        least = float(self.totals @ point)
        return Bracket(least, least, point).subtracted_from(self.loss if realised else self.expected_loss)
