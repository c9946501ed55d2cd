"""What a game's author writes: the game itself, as a paper would state it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from arena.base.arrays import Floats, as_finite, as_floats, read_only
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import Parametrised, parameters_of
from arena.core.players import Learner
from arena.core.referee import CompiledReferee, OutcomeType, Referee
from arena.core.spaces import Box, Region, Simplex, Space

NO_CONTEXT = Box(0, 0, size=0)


def _gives_full(game: Any) -> bool:
    """Whether the game can be asked for full feedback."""
    try:
        return "feedback" in parameters_of(type(game)) and dataclasses.replace(game, feedback="full").feedback == "full"
    except (ArenaError, ValueError, TypeError):
        return False


class Regret(NamedTuple):
    """A kind of regret. `loss` is the default spec of its convex loss, if it is measured in one.

    Commands report it unasked if it is `usual`. If it is not `reported`, only a theorem may speak of it.
    """

    loss: str | None = None
    usual: bool = True
    reported: bool = True


class Statement(Referee[OutcomeType], Parametrised):
    """The base of `Rules`. What happens within a round, `losses` first of all, is in its own base, `Referee`."""

    # What every game must give, beside `losses`.

    kind: ClassVar[str]
    """The game's name, which its players declare as `plays`."""

    horizon: int

    @property
    def outcomes(self) -> Space[OutcomeType]:
        """What the adversary may choose behind the learner's back."""
        raise ArenaError(f"{type(self).__name__} must give its outcomes, such as arena.Box(0, 1) or arena.Choice(2).")

    @property
    def choices(self) -> int | None:
        """The number of actions. None says that the learner offers its own `points`, and chooses among those."""
        raise ArenaError(f"{type(self).__name__} must give its number of choices.")

    # What has a default: what is played.

    also_hosts: ClassVar[tuple[str, ...]] = ()
    """Other kinds of game whose players can play it too. Their installed theorems do not speak of it."""

    loss_range: tuple[float, float] = (0.0, 1.0)
    """The least and the greatest loss of a round. Either may be infinite."""

    regrets: ClassVar[Mapping[str, Regret]] = MappingProxyType({"external": Regret()})

    @property
    def contexts(self) -> Region:
        """What the learner may be shown before it acts. By default that is nothing."""
        return NO_CONTEXT

    @property
    def feedback_delay(self) -> int:
        """By how many rounds the feedback is late, on average. `arena.delayed` sets it, for any game."""
        return 0

    def referee(self, learner: Learner, rng: np.random.Generator) -> Referee[OutcomeType] | CompiledReferee:
        """Who decides the rounds of one play: the game itself, a `Referee` with a memory, or a `@compiled` state.

        A compiled state has `losses(x, y, out)`, which fills a zeroed `out`, and `observe`, which returns a NamedTuple.
        It may have `comparator_losses(x, y, out)` and `commit`. If `choices` is None it has a field `points`, which
        the engine keeps equal to the learner's.
        """
        return self

    def admit(self, learner: Learner) -> None:
        """Refuse a learner that needs more feedback than the game gives."""
        name, known = type(learner).__name__, dict.fromkeys(("graph", "bandit", "full", self.feedback))
        if learner.feedback not in known:
            raise unknown(f"feedback declared by {name}", learner.feedback, known)
        if learner.feedback == "full" and self.feedback != "full":
            mend = ' Use --feedback full, or feedback="full".' if _gives_full(self) else ""
            raise ArenaError(f"{name} needs full feedback, but this game gives {self.feedback:.30} feedback.{mend}")

    def python_feedback(self, feedback: Any) -> Any:
        """What a Python learner is given, for what a compiled referee observed."""
        return feedback

    def compiled_feedback(self, feedback: Any, choices: int) -> Any:
        """What a compiled learner is given, for Python's feedback. Compiled built-ins check no index, so this does."""
        if not hasattr(feedback, "_fields"):
            raise ArenaError(f"a compiled learner needs its feedback as a NamedTuple, not {feedback!r:.60}.")
        if getattr(feedback, "action", 0) not in range(choices):
            raise ArenaError(f"The action in {feedback} must be from 0 to {choices - 1}.")
        as_floats(getattr(feedback, "probabilities", np.zeros(choices)), "feedback.probabilities", (choices,))
        arrays = {name: each for name, each in feedback._asdict().items() if isinstance(each, np.ndarray | list)}
        return feedback._replace(**{name: read_only(np.ascontiguousarray(each)) for name, each in arrays.items()})

    # What has a default: what the learner is compared with.

    @property
    def comparators(self) -> Region:
        """The class of the regret. By default it is the fixed actions, which are the corners of a simplex."""
        if self.choices is None:
            raise ArenaError(f"{type(self).__name__} has no fixed choices, so it must give its comparators.")
        return Simplex(self.choices)

    @property
    def comparator_name(self) -> str:
        """What messages call one of them."""
        return "action" if type(self).comparators is Statement.comparators else "comparator"

    @property
    def totals_size(self) -> int:
        """The length of the vector that a compiled referee's `comparator_losses` fills."""
        return self.comparators.shape[0]

    def best_comparator(self, totals: Floats) -> Floats:
        """The comparator of least loss, given the sum of `comparator_losses` over the rounds."""
        return self.comparators.lowest(totals)

    def comparator_loss(self, totals: Floats, comparator: Floats) -> float:
        """Its loss over those rounds. By default that is their inner product."""
        if np.shape(totals) != np.shape(comparator):
            raise ArenaError(
                f"{type(self).__name__}'s comparator_losses have shape {np.shape(totals)}, but its comparators "
                f"{np.shape(comparator)}. For N policies, let comparators be arena.Simplex(N)."
            )
        return float(totals @ comparator)

    def round_losses(
        self, referee: Referee, x: Floats, y: OutcomeType, comparators: Sequence[Floats], action: int, p: Floats
    ) -> list[float]:
        """The loss of each of these comparators in one round, in which that `action` was drawn from `p`."""
        totals = as_finite(referee.comparator_charge(x, y, action, p), f"{type(self).__name__}'s comparator_losses")
        return [self.comparator_loss(totals, each) for each in comparators]
