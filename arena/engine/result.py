"""What a game leaves behind."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypeVar

from arena.base.arrays import Floats, Ints, as_finite
from arena.base.errors import ArenaError, unknown
from arena.core.bracket import Bracket
from arena.core.losses import Loss
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.core.spaces import Simplex
from arena.core.view import Transcript

RulesType = TypeVar("RulesType", bound=Rules, default=Any)


class Course(NamedTuple):
    """What a recorded game keeps: the loss `paid` in each round, its mean, and earlier `totals`."""

    paid: Floats
    totals: Mapping[int, Floats]
    expected: Floats


class Reported(NamedTuple):
    """A regret as commands report it: what the learner is `charged`, and in words what it is set `against`.

    `loss` is the convex loss in which it is measured, if any. `has_theorems` is false if no theorem covers so
    large a class of comparators. A `note` warns of a wide bracket.
    """

    bracket: Bracket
    charged: float
    against: str
    loss: Loss | None = None
    has_theorems: bool = True
    note: str | None = None


def refuse_unused(regret: str, **options: object) -> None:
    for name, value in options.items():
        if value is not None:
            raise ArenaError(f"{name}= has no bearing on {regret}. Leave it out.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Generic[RulesType]):
    """A game's first `rounds` rounds: all of them, unless this comes from `watch` or from an error."""

    game: RulesType
    seed: int
    learner: Learner = field(repr=False)
    adversary: Adversary = field(repr=False)
    rounds: int
    loss: float
    expected_loss: float
    transcript: Transcript | None = field(repr=False)
    comparator: Floats | None = field(repr=False)
    """The adversary's comparator, as it stood before the first round."""
    totals: Floats = field(repr=False)
    """The sum of the game's `comparator_losses`. On arms and in a linear game, that is the sum of the loss vectors."""
    points: Floats | None = field(default=None, repr=False)
    """In a recorded linear or convex game, the point played in each round."""
    watched: Mapping[str, Floats] = field(default_factory=dict, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    """What a reader of these numbers should know, such as that an adversary was shown only estimates."""
    _course: Course = field(repr=False)

    @property
    def mistakes(self) -> int:
        """`loss`, in a game whose loss counts mistakes."""
        raise ArenaError(f"The {self.game.kind} game has no mistakes. Use result.loss or result.expected_loss.")

    @property
    def expected_mistakes(self) -> float:
        """Σ 1 − p_t(y_t) in such a game. It has the same mean as `mistakes`, and less noise."""
        return self.mistakes

    def _losses_in_words(self) -> list[str]:
        return [f"Loss: {self.loss:,.1f}", f"Expected loss: {self.expected_loss:,.1f}"]

    @property
    def _right_choices(self) -> Ints | None:
        """In a recorded game whose rounds each have one, which its figure then shows."""
        return None

    def regret(
        self, kind: str = "external", *, comparator: ArrayLike | None = None, realised: bool = False, **options: Any
    ) -> Bracket:
        """The expected loss, or the `realised` one, minus that of the game's best comparator in hindsight.

        Give a `comparator` to compare with that instead: a point, or in a finite class the number of an action or
        policy. The multiclass game has other kinds of regret, with further options: see `help(result.regret)` there.
        """
        if kind not in self.game.regrets:
            raise unknown(f"kind of regret in the {self.game.kind} game", kind, self.game.regrets)
        refuse_unused(f"the {kind} regret", **options)
        point, least = self._compared_with(self.totals, comparator)
        return Bracket(least, least, point).subtracted_from(self.loss if realised else self.expected_loss)

    def _compared_with(self, totals: Floats, comparator: ArrayLike | None = None) -> tuple[Floats, float]:
        """The comparator given, or else the best for these totals; and its loss."""
        space, totals = self.game.comparators, as_finite(totals, "The sum of the game's comparator_losses")
        if comparator is None:
            point = as_finite(self.game.best_comparator(totals), "The game's best comparator")
            if point.shape != space.shape:
                raise ArenaError(
                    f"The game's comparator_losses have shape {totals.shape} and its best comparator {point.shape}, "
                    f"but its comparators have {space.shape}. For N policies, let comparators be arena.Simplex(N)."
                )
        elif isinstance(space, Simplex) and isinstance(comparator, int | np.integer) and 0 <= comparator < len(totals):
            point = np.eye(1, len(totals), int(comparator))[0]
        else:
            point = as_finite(comparator, "comparator, unless it is an action's number,", space.shape)
        return point, float(self.game.comparator_loss(totals, point))

    @property
    def means(self) -> Floats | None:
        """The mean outcome of each round, if the game lets its adversary declare that, and it has."""
        return None

    @property
    def summary(self) -> dict[str, float]:
        """Numbers that a report of one game gives beside the regret."""
        return {}

    @property
    def instance(self) -> dict[str, Any]:
        """If the losses were i.i.d., their gaps as a theorem names them; and else nothing."""
        return {}

    def quantities(self, comparator: Any = None) -> dict[str, float]:
        """The learner's and the game's `final_quantities`. Some may speak of a `comparator`, by default the best."""
        return {name: float(getattr(self.learner, name)) for name in self.learner.final_quantities}

    def reported(self, kind: str, loss: Loss | str | None = None, ball: str | None = None) -> Reported:
        """A regret, however wide its bracket. The `loss` and the `ball` count only for the kinds that have them."""
        return Reported(self.regret(kind), self.expected_loss, f"the best fixed {self.game.comparator_name}")

    @property
    def _holds_comparator(self) -> bool:
        """Whether the best comparator is too costly to find for each part of the game."""
        return False

    def _regret_so_far(self, kind: str, final: Reported) -> float:
        """Of the first rounds of a game that ended with the `final` regret."""
        return self.regret(kind, comparator=final.bracket.comparator if self._holds_comparator else None).lower

    def regret_curves(
        self, kinds: Sequence[str] | None, loss: Loss | str, ball: str
    ) -> tuple[Sequence[int], dict[str, Floats]]:
        """For the figure of a recorded game: some numbers of rounds, and each regret's two ends after each of them."""
        paid, totals = self._course.paid.cumsum(), self._course.totals
        regrets = [paid[rounds - 1] - self._compared_with(each)[1] for rounds, each in totals.items()]
        return list(totals), {"realised external": np.c_[regrets, regrets]}
