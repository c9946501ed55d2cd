"""One play of a convex game. It keeps the gradients' squares and the points, and if need be the outcomes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arena.core.view import Transcript
from arena.engine.environment import Environment
from arena.games.convex.referees import Sums
from arena.games.convex.result import ConvexResult
from arena.games.convex.rules import ConvexGame


class ConvexEnvironment(Environment[ConvexGame]):
    def appoint_referee(self, rng: Callable[[], np.random.Generator]) -> None:
        super().appoint_referee(rng)
        referee: Any = self.own_referee
        rows = self.game.horizon if self.keep.transcript else 0
        self._ledger: Sums = referee.ledger._replace(played=np.zeros((rows, self.game.dim)))
        if self.has_python_referee:
            referee.ledger = self._ledger
        else:
            keeper: Any = self.referee
            self.referee = keeper._replace(referee=keeper.referee._replace(ledger=self._ledger))

    @property
    def needs_rounds(self) -> int | None:
        return self.game.horizon if not self.game.is_summed and (self.keep.regret or self.keep.transcript) else None

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> ConvexResult:
        points = self._ledger.played[: fields["rounds"]] if self.keep.transcript else None
        outcomes = played().y if self.needs_rounds else None
        return ConvexResult(**fields, points=points, _squares=self._ledger.squares.copy(), _outcomes=outcomes)
