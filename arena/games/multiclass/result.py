"""The three regrets of the multiclass game."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, Ints, as_finite
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import POSITIVE, check_number
from arena.core.bracket import Bracket
from arena.core.losses import Hinge, Loss, as_loss
from arena.engine.result import Reported, Result, refuse_unused
from arena.games.multiclass.examples import Counts, Examples
from arena.games.multiclass.experts import Experts, as_experts
from arena.games.multiclass.fewest_mistakes import best_expert, fewest_mistakes
from arena.games.multiclass.least_loss import least_loss, total_loss
from arena.games.multiclass.rules import Game

KINDS = ("zero_one", "surrogate", "convex")
_DRAWN = KINDS[:2]


class TooWide(ArenaError):
    """The bracket did not close. `bracket` is wider than was asked for, but still certified."""

    def __init__(self, bracket: Bracket, tolerance: float) -> None:
        super().__init__(
            f"The comparator's bracket closed to a width of {bracket.width:.3g}, not {tolerance:.3g}. "
            "Ask for a larger tolerance, or a smaller radius."
        )
        self.bracket = bracket


def default_tolerance(rounds: int) -> float:
    return 0.05 * math.sqrt(max(1, rounds))


@dataclass(frozen=True, eq=False, kw_only=True)
class MulticlassResult(Result[Game]):
    _examples: Examples | None = field(repr=False)
    _convex: tuple[Loss, float] | None = field(repr=False)

    @property
    def mistakes(self) -> int:
        return int(self.loss)

    @property
    def expected_mistakes(self) -> float:
        return self.expected_loss

    def _losses_in_words(self) -> list[str]:
        totals = ("Mistakes", self.loss, 0), ("Expected mistakes", self.expected_loss, 1)
        return [f"{name}: {total:,.{digits}f} (error {total / self.rounds:.4f})" for name, total, digits in totals]

    @property
    def _right_choices(self) -> Ints | None:
        return self.transcript.labels if self.transcript else None

    def regret(  # type: ignore[override]
        self,
        kind: str,
        *,
        loss: Loss | str | None = None,
        radius: float | None = None,
        ball: str | None = None,
        comparator: ArrayLike | None = None,
        experts: Any = None,
        realised: bool = False,
        tolerance: float | None = None,
    ) -> Bracket:
        """A certified bracket of the "zero_one", "surrogate" or "convex" regret.

        The learner is charged `expected_mistakes`, or `mistakes` if `realised`; for "convex", its convex loss.
        It is compared with the best in hindsight: of all linear classifiers for "zero_one", and otherwise of the
        `ball` ("frobenius" or "rows") of the game's `radius`, to a `tolerance` of 0.05·√T. Give one matrix as
        `comparator`, or a finite class as `experts`, to compare with those instead.
        """
        if kind not in KINDS:
            raise unknown("kind of regret", kind, KINDS)
        if self._examples is None:
            raise ArenaError("The examples were not kept, so there is no regret. Play without regret=False.")
        examples, game = self._examples.merged, self.game
        if comparator is not None:
            refuse_unused("a regret against one comparator", experts=experts)
            experts = [as_finite(comparator, "comparator", (game.classes, game.dim))]
        if experts is not None:
            refuse_unused("a regret against given matrices", radius=radius, ball=ball, tolerance=tolerance)
            experts = as_experts(experts)
            experts.check_fits(game.classes, game.dim)

        paid = self.loss if realised else self.expected_loss
        if kind == "zero_one":
            refuse_unused("the zero_one regret", loss=loss, radius=radius, ball=ball, tolerance=tolerance)
            best = fewest_mistakes(examples, self._candidates()) if experts is None else best_expert(examples, experts)
            return best.subtracted_from(paid)
        if kind == "convex":
            refuse_unused("the convex regret", realised=realised or None)
            loss, paid = self._own_convex_loss(loss)
        loss = Hinge() if loss is None else as_loss(loss)
        if experts is not None:
            return _least_of(examples, loss, experts).subtracted_from(paid)

        radius = game.radius if radius is None else check_number("radius", radius, POSITIVE)
        tolerance = default_tolerance(self.rounds) if tolerance is None else tolerance
        check_number("tolerance", tolerance, POSITIVE)
        least = least_loss(examples, loss, radius, ball or "frobenius", tolerance)
        if least.width > tolerance:
            raise TooWide(least.subtracted_from(paid), tolerance)
        return least.subtracted_from(paid)

    def _candidates(self) -> list[Floats]:
        """Matrices that may classify well. A learner may well mean something else by its `weights`."""
        found = []
        for matrix in self.comparator, self.learner.weights:
            with contextlib.suppress(ArenaError):
                found.append(as_finite(matrix, "A candidate", (self.game.classes, self.game.dim)))
        return found

    def _own_convex_loss(self, asked: Loss | str | None) -> tuple[Loss, float]:
        if self._convex is None:
            raise ArenaError('The "convex" regret must be asked for before play: play(..., convex=True).')
        if asked is not None and as_loss(asked) != self._convex[0]:
            raise ArenaError(
                f"This game added up the learner's {self._convex[0]} loss. For {as_loss(asked)}, play it with "
                f'convex="{as_loss(asked)}".'
            )
        return self._convex

    def reported(self, kind: str, loss: Loss | str | None = None, ball: str | None = None) -> Reported:
        if kind == "zero_one":
            # A theorem's zero-one bound is against a finite class, or for special labels: not against all matrices.
            return Reported(
                self.regret(kind), self.expected_loss, "mistakes of the best linear classifier", None, False
            )
        used, charged = (
            self._own_convex_loss(loss) if kind == "convex" else (as_loss(loss or "hinge"), self.expected_loss)
        )
        against = f"least {used} loss, {ball or 'frobenius'} ball of radius {self.game.radius:g}"
        try:
            return Reported(self.regret(kind, loss=used, ball=ball), charged, against, used)
        except TooWide as error:
            note = f"the {kind} bracket is certified, but wider than 0.05·√T."
            return Reported(error.bracket, charged, against, used, note=note)

    @property
    def _holds_comparator(self) -> bool:
        return True

    def _regret_so_far(self, kind: str, final: Reported) -> float:
        assert self._examples
        x, labels, times = self._examples.pairs
        scores = x @ np.transpose(final.bracket.comparator)  # type: ignore[arg-type]
        losses = final.loss(scores, labels) if final.loss else scores.argmax(axis=1) != labels
        return float((self._own_convex_loss(None)[1] if kind == "convex" else self.expected_loss) - times @ losses)

    def regret_curves(
        self, kinds: Sequence[str] | None, loss: Loss | str, ball: str
    ) -> tuple[Sequence[int], dict[str, Floats]]:
        """Each point is against the best comparator for the rounds up to there."""
        played, stops, curves = self.transcript, list(self._course.totals), {}
        assert played
        errors = 1 - played.probabilities[np.arange(self.rounds), played.labels]
        prefixes = [
            dataclasses.replace(
                self, rounds=t, expected_loss=float(errors[:t].sum()),
                _examples=Examples(played.x[:t], played.labels[:t], self.game.classes),
            )
            for t in stops[:-1]
        ]  # fmt: skip
        for kind in _DRAWN if kinds is None else kinds:
            if kind not in _DRAWN:
                raise unknown("regret to draw over time", kind, _DRAWN)
            brackets = [each.reported(kind, loss, ball).bracket for each in (*prefixes, self)]
            name = "zero-one" if kind == "zero_one" else f"surrogate ({as_loss(loss)})"
            curves[name] = np.array([(each.lower, each.upper) for each in brackets])
        return stops, curves


def _least_of(examples: Counts, loss: Loss, experts: Experts) -> Bracket:
    if experts.matrices is None:
        raise ArenaError('Experts that are functions have no convex loss. Ask for the "zero_one" regret.')
    totals = [total_loss(examples, loss, matrix) for matrix in experts.matrices]
    return Bracket(min(totals), min(totals), experts.matrices[np.argmin(totals)])
