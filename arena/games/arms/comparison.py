"""How a theorem scores a game on arms, in each of the four regrets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from arena.base.parameters import parameters_of
from arena.core.players import Learner
from arena.core.theorem import Theorem
from arena.engine.comparison import Comparison
from arena.games.arms.hindsight import best_sequence, swap_losses
from arena.games.arms.rules import ArmGame


class ArmComparison(Comparison[ArmGame]):
    """The external regret. Its results are `ArmResult`s."""

    round_effort = 0.3

    def __init__(self, game: ArmGame, theorem: Theorem, learner: Learner) -> None:
        super().__init__(game, theorem, learner)
        self._taken = set(parameters_of(type(learner)))

    def by_round(self, comparator: Any, result: Any, is_best: bool) -> tuple[Floats, Floats]:
        return result.by_round(self.theorem.regret, self.is_realised, None if is_best else comparator)  # type: ignore[no-any-return]

    def choice_losses(self, result: Any) -> Floats:
        return super().choice_losses(result) if self.has_memory else result.transcript.y

    def losses_along(self, comparators: Floats, result: Any) -> Floats:
        losses = result.transcript.y
        return losses @ comparators if comparators.ndim == 1 else np.einsum("tk,tk->t", losses, comparators)  # type: ignore[no-any-return]

    def best_within(self, results: Sequence[Any], first: int, last: int) -> Floats:
        return self.game.best_comparator(np.sum([each.transcript.y[first:last] for each in results], axis=(0, 1)))

    def measures(self, comparator: Any, result: Any) -> dict[str, float]:
        instance = result.instance if self.theorem.adversary == "iid" else {}
        return {name: each for name, each in instance.items() if name not in self._taken}


class PseudoComparison(ArmComparison):
    """The comparator is always the arm of least mean, which is settled before play."""

    is_never_negative = True

    def charged(self, result: Any) -> float:
        return float(result._charged("pseudo", self.is_realised))

    def loss(self, comparator: Any, result: Any) -> float:
        return float(result._means.totals.min())

    def by_round(self, comparator: Any, result: Any, is_best: bool) -> tuple[Floats, Floats]:
        return super().by_round(comparator, result, True)


class _OfArms(ArmComparison):
    """A comparator is a list of arms."""

    record = True

    def loss(self, comparator: Any, result: Any) -> float:
        regret = result.regret(self.theorem.regret, comparator=comparator, realised=self.is_realised)
        return float(self.charged(result) - regret.lower)

    def _has_arms(self, comparator: Any, count: int) -> bool:
        return np.shape(comparator) == (count,) and bool(np.isin(comparator, range(self.game.arms)).all())


class SwitchingComparison(_OfArms):
    def __init__(self, game: ArmGame, theorem: Theorem, learner: Learner) -> None:
        super().__init__(game, theorem, learner)
        self.effort = self.reporting_effort = 0.02 * game.horizon * game.arms * (min(game.switches, game.horizon) + 1)

    def best(self, results: Sequence[Any]) -> Any:
        return best_sequence(np.sum([each._played.losses for each in results], axis=0), self.game.switches)[0]

    def admits(self, comparator: Any, offered: bool = False) -> bool:
        is_sequence = not offered and self._has_arms(comparator, self.game.horizon)
        return is_sequence and int(np.count_nonzero(np.diff(comparator))) <= self.game.switches


class SwapComparison(_OfArms):
    follows_learner = True

    def best(self, results: Sequence[Any]) -> Any:
        return np.sum([swap_losses(each._played, self.is_realised) for each in results], axis=0).argmin(axis=1)

    def admits(self, comparator: Any, offered: bool = False) -> bool:
        return not offered and self._has_arms(comparator, self.game.arms)


def arm_comparison(game: ArmGame, theorem: Theorem, learner: Learner) -> ArmComparison:
    kinds = {"pseudo": PseudoComparison, "switching": SwitchingComparison, "swap": SwapComparison}
    return kinds.get(theorem.regret, ArmComparison)(game, theorem, learner)
