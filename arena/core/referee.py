"""What happens in one round, once the adversary has chosen the context x and the outcome y."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import Any, Generic, Protocol

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypeVar

from arena.base.arrays import Flags, Floats, as_floats
from arena.base.errors import ArenaError
from arena.core.players import Learner, Observation

Outcome = Floats | int
OutcomeType = TypeVar("OutcomeType", bound=Outcome, default=Any)


class Referee(Generic[OutcomeType]):
    """The losses and the feedback of a round. The engine and the lemma checker both call these methods.

    x is a vector, which is empty in a game without contexts. y is a vector, or a whole number if the outcomes are a
    `Choice`. p is the learner's distribution, and `action` the index drawn from it.

    A game without memory is its own referee. For one with memory, `Rules.referee` returns a new object of this class
    for each play, which changes in `commit` and nowhere else.
    """

    feedback: str = "bandit"
    """What the learner hears: "bandit" for its own loss alone, "full" for every action's, or any other word."""

    def losses(self, x: Floats, y: OutcomeType) -> ArrayLike:
        """The loss of each of the learner's choices."""
        raise ArenaError(f"{type(self).__name__} must define losses(self, x, y).")

    def observe(self, x: Floats, y: OutcomeType, action: int, p: Floats) -> Any:
        """What the learner's `update` is given. This must change nothing, since a lemma asks it of every action.

        By default it is an `Observation` of the action's own loss, or of all the losses if `feedback` is "full".
        """
        losses = self._losses(x, y, p)
        heard = losses.copy() if self.feedback == "full" else np.where(np.arange(len(p)) == action, losses, math.nan)
        return Observation(action, float(losses[action]), p, heard)

    def comparator_losses(self, x: Floats, y: OutcomeType) -> ArrayLike:
        """The vector that the engine adds up for the regret. By default it is the loss of each fixed action."""
        return self.losses(x, y)

    def charge(self, x: Floats, y: OutcomeType, action: int, p: Floats) -> tuple[float, float]:
        """The loss that the learner suffers, and its mean over the draw. Override it only if the loss is random."""
        losses = self._losses(x, y, p)
        return losses[action], float(p @ losses)

    def comparator_charge(self, x: Floats, y: OutcomeType, action: int, p: Floats) -> ArrayLike:
        """In the place of `comparator_losses`, if what a comparator loses depends on the learner's action or on p."""
        return self.comparator_losses(x, y)

    def allowed(self, x: Floats) -> ArrayLike:
        """For each choice, whether the learner may give it any probability in this round. By default it may."""
        return True

    def commit(self, x: Floats, y: OutcomeType, action: int) -> None:
        """Remember the round, once the learner has heard of it."""

    @property
    def _follows_learner(self) -> bool:
        return type(self).comparator_charge is not Referee.comparator_charge

    @property
    def _forbids(self) -> bool:
        return type(self).allowed is not Referee.allowed

    def _allowed(self, x: Floats, choices: int) -> Flags:
        given = np.asarray(self.allowed(x))
        if given.dtype != bool or given.shape not in ((), (choices,)) or not given.any():
            raise ArenaError(f"allowed must give True or False for each of {choices} choices, and one True at least.")
        return np.broadcast_to(given, choices)

    @property
    def _has_memory(self) -> bool:
        """Whether a round's losses or feedback may depend on earlier rounds."""
        return type(self).commit is not Referee.commit

    def _losses(self, x: Floats, y: OutcomeType, p: Floats) -> Floats:
        return as_floats(self.losses(x, y), "its losses, one for each choice,", p.shape)


class CompiledReferee(Protocol):
    """What `Rules.referee` returns in a compiled game. It may also have `comparator_losses(x, y, out)` and `commit`."""

    def losses(self, x: Floats, y: Any, out: Floats) -> None: ...

    def observe(self, x: Floats, y: Any, action: int, p: Floats) -> Any: ...


def checked_referee(referee: Referee | CompiledReferee, feedback: str) -> Referee | CompiledReferee:
    """What a game's `referee` returned, told the game's `feedback`."""
    if not (isinstance(referee, Referee) or {"losses", "observe"} <= getattr(referee, "_compiled", {}).keys()):
        raise ArenaError("a game's referee must be an arena.Referee, or a @compiled state with losses and observe.")
    if isinstance(referee, Referee) and referee.feedback != feedback:
        referee.feedback = feedback
    return referee


class Interpreted(Referee[OutcomeType]):
    """A compiled referee for Python to call. It runs the same methods without compiling them.

    In a game of points, it reads them from their `owner`.
    """

    def __init__(
        self, state: Any, choices: int, totals: int, to_python: Callable[[Any], Any], owner: Learner | None = None
    ) -> None:
        self._own, self._choices, self._totals, self._to_python, self._owner = state, choices, totals, to_python, owner

    @property
    def _state(self) -> Any:
        return (
            self._own._replace(points=as_floats(self._owner.points, "its points"))
            if self._owner is not None
            else self._own
        )

    @property
    def _has_memory(self) -> bool:
        return getattr(self._own, "has_memory", hasattr(self._own, "commit"))

    def losses(self, x: Floats, y: OutcomeType) -> Floats:
        self._state.losses(x, y, out := np.zeros(self._choices))
        return out

    def observe(self, x: Floats, y: OutcomeType, action: int, p: Floats) -> Any:
        heard = self._state.observe(x, y, action, p)
        return self._to_python(heard._make(map(copy.copy, heard)))  # its arrays may be the referee's scratch space

    def comparator_losses(self, x: Floats, y: OutcomeType) -> Floats:
        if not hasattr(self._own, "comparator_losses"):
            return self.losses(x, y)
        self._state.comparator_losses(x, y, out := np.zeros(self._totals))
        return out

    def commit(self, x: Floats, y: OutcomeType, action: int) -> None:
        if hasattr(self._own, "commit"):
            self._state.commit(x, y, action)
