"""One play on arms. It adds up the declared means, and keeps the rounds that the other regrets need."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from arena.core.view import Transcript
from arena.engine.environment import Environment
from arena.games.arms.hindsight import check_swaps
from arena.games.arms.means import Means
from arena.games.arms.result import KEPT_UNASKED, ArmResult
from arena.games.arms.rules import ArmGame


class ArmEnvironment(Environment[ArmGame]):
    def accept_adversary(self) -> None:
        super().accept_adversary()
        game, asked = self.game, self.keep.regret
        kinds = asked if isinstance(asked, Sequence) else game.regrets if asked else ()
        is_wanted = isinstance(asked, Sequence) or game.horizon * game.arms <= KEPT_UNASKED
        self._keeps_rounds = self.keep.transcript or (is_wanted and ("swap" in kinds or "switching" in kinds))
        self._means = Means(self.adversary, game)
        if "pseudo" not in kinds and not self._means.flaw:
            self._means.flaw = 'the means were not added up. Play with regret="pseudo".'
        if isinstance(asked, Sequence) and "pseudo" in asked:
            self._means.check()
        if isinstance(asked, Sequence) and "swap" in asked:
            check_swaps(game.arms)

    @property
    def needs_rounds(self) -> int | None:
        return self.game.horizon if self._keeps_rounds else None if self._means.flaw else 0

    def after_rounds(self, count: int, played: Callable[[], Transcript]) -> None:
        if count and not self._means.flaw:
            self._means.add(played())

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> ArmResult:
        return ArmResult(**fields, _means=copy.copy(self._means), _played=played() if self._keeps_rounds else None)
