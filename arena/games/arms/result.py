"""What a game on arms leaves behind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, Ints, as_finite
from arena.base.errors import ArenaError
from arena.base.parameters import check_whole
from arena.core.bracket import Bracket
from arena.core.losses import Loss
from arena.core.view import Transcript
from arena.engine.result import Reported, Result, refuse_unused
from arena.games.arms.hindsight import best_sequence, least_swap_losses, shares, swap_losses
from arena.games.arms.means import Means
from arena.games.arms.rules import ArmGame

KEPT_UNASKED = 2**17  # the greatest T·K at which the rounds are kept for regrets that nobody has named


@dataclass(frozen=True, eq=False, kw_only=True)
class ArmResult(Result[ArmGame]):
    _means: Means = field(repr=False)
    _played: Transcript | None = field(repr=False)

    def _rounds_for(self, kind: str) -> Transcript:
        if self._played is None:
            raise ArenaError(f'The {kind} regret needs all the rounds, which were not kept. Play with regret="{kind}".')
        return self._played

    def _arms(self, given: ArrayLike, count: int, what: str) -> Ints:
        arms = as_finite(given, f"comparator, which is {what},", (count,))
        if not np.isin(arms, range(self.game.arms)).all():
            raise ArenaError(f"The comparator is {what}, and an arm is a whole number from 0 to {self.game.arms - 1}.")
        return arms.astype(np.int64)

    def _charged(self, kind: str, realised: bool) -> float:
        if kind == "pseudo":
            self._means.check()
            return self._means.realised if realised else self._means.expected
        return self.loss if realised else self.expected_loss

    def regret(
        self, kind: str = "external", *, comparator: ArrayLike | None = None, realised: bool = False, **options: Any
    ) -> Bracket:
        """The expected loss, or the `realised` one, minus that of the best comparator, or of the one given.

        "external" compares with one arm. "pseudo" does too, but counts the adversary's declared means in the place of
        the losses. "switching" compares with a sequence of T arms that has at most the game's `switches`, or as many
        as you give here. "swap" compares with the learner's own play, with each arm i replaced by comparator[i].
        """
        if kind == "external" or kind not in self.game.regrets:
            return super().regret(kind, comparator=comparator, realised=realised, **options)
        switches = options.pop("switches", self.game.switches) if kind == "switching" else 0
        refuse_unused(f"the {kind} regret", **options)
        charged = self._charged(kind, realised)
        if kind == "pseudo":
            best, least = self._compared_with(self._means.totals, comparator)
            return Bracket(least, least, best).subtracted_from(charged)
        played = self._rounds_for(kind)
        losses = swap_losses(played, realised) if kind == "swap" else played.losses
        if comparator is not None:
            arms = self._arms(comparator, len(losses), f"an arm for each {'arm' if kind == 'swap' else 'round'}")
        elif kind == "swap":
            arms = losses.argmin(axis=1)
        else:
            arms = best_sequence(losses, check_whole("switches", switches, 0))[0]
        least = float(losses[np.arange(len(arms)), arms].sum())
        return Bracket(least, least, arms).subtracted_from(charged)  # type: ignore[arg-type]

    def by_round(self, kind: str, realised: bool, comparator: Any = None) -> tuple[Floats, Floats]:
        """After each round: the learner's charge so far, and the loss of the comparator, or of the best until then."""
        played = self._rounds_for(kind)
        losses = self._means.by_round(0, self.rounds) if kind == "pseudo" else played.losses
        if kind == "pseudo":
            self._means.check()
        if kind == "external" and self.transcript:  # the game may charge for more than the arms
            charged = np.cumsum(self._course.paid if realised else self._course.expected)
        else:
            charged = np.einsum("tk,tk->t", shares(played, realised), losses).cumsum()
        if kind == "swap" and comparator is None:
            return charged, least_swap_losses(played, realised)
        if kind == "swap":
            swapped = losses[:, np.asarray(comparator, np.int64)]
            return charged, np.einsum("tk,tk->t", shares(played, realised), swapped).cumsum()
        if kind == "switching" and comparator is None:
            return charged, best_sequence(losses, self.game.switches)[1]
        if kind == "switching":
            return charged, losses[np.arange(self.rounds), np.asarray(comparator, np.int64)].cumsum()
        return charged, losses.cumsum(axis=0).min(axis=1) if comparator is None else (losses @ comparator).cumsum()

    @property
    def means(self) -> Floats | None:
        if self._means.flaw:
            return None
        return self._means.by_round(0, self.rounds)

    @property
    def instance(self) -> dict[str, Any]:
        return self._means.instance()

    def reported(self, kind: str, loss: Loss | str | None = None, ball: str | None = None) -> Reported:
        count = self.game.switches
        rivals = {
            "pseudo": "the arm of least mean",
            "switching": f"the best sequence with at most {count:,} switch{'es' * (count != 1)}",
            "swap": "the best swap of each arm for another",
        }
        if kind not in rivals:
            return super().reported(kind, loss, ball)
        return Reported(self.regret(kind), self._charged(kind, False), rivals[kind])

    def regret_curves(
        self, kinds: Sequence[str] | None, loss: Loss | str, ball: str
    ) -> tuple[Sequence[int], dict[str, Floats]]:
        stops, curves = super().regret_curves(kinds, loss, ball)
        curves = curves if not kinds or "external" in kinds else {}
        for kind in self.game.reported_regrets([each for each in kinds or () if each != "external"]):
            regrets = np.subtract(*self.by_round(kind, False))[np.array(stops) - 1]
            curves[kind] = np.c_[regrets, regrets]
        return stops, curves
