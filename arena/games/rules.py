"""The rules of the two games of loss vectors. Neither has a context, so a learner's x is empty."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from arena.base.parameters import check_whole
from arena.core.players import usual_feedback
from arena.games.graphs.feedback import as_feedback, size_of
from arena.games.linear.action_sets import ActionSet, ConvexSet, Points
from arena.games.linear.named_sets import as_action_set
from arena.games.multiclass.rules import Game


@dataclass(frozen=True)
class ArmGame:
    """Each of K `arms` gets a loss in [0, 1]. The learner hears those that the `feedback` graph reveals."""

    arms: int
    horizon: int
    feedback: Any = "bandit"

    kind: ClassVar[str] = "arms"

    def __post_init__(self) -> None:
        object.__setattr__(self, "arms", check_whole("arms (K)", self.arms, 2))
        object.__setattr__(self, "horizon", check_whole("horizon (T)", self.horizon, 1))
        object.__setattr__(self, "feedback", as_feedback(self.feedback, self.arms))

    @property
    def dim(self) -> int:
        """The length of a loss vector."""
        return self.arms

    @property
    def symbols(self) -> dict[str, float]:
        return {"T": self.horizon, "K": self.arms}

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True, init=False)
class LinearGame:
    """The learner plays a point y of `actions`, and hears only its loss f·y, which is in [−1, 1] on the set."""

    actions: ActionSet
    horizon: int

    kind: ClassVar[str] = "linear"
    feedback: ClassVar[str] = "bandit"

    def __init__(self, actions: ActionSet | str, horizon: int) -> None:
        object.__setattr__(self, "actions", as_action_set(actions))
        object.__setattr__(self, "horizon", check_whole("horizon (T)", horizon, 1))

    @property
    def dim(self) -> int:
        """The length of a loss vector."""
        return self.actions.dim

    @property
    def symbols(self) -> dict[str, float]:
        actions, known = self.actions, {"T": self.horizon, "d": self.actions.free_dim}
        if isinstance(actions, ConvexSet):
            return {**known, "theta": actions.theta}
        return {**known, "N": len(actions.points)} if isinstance(actions, Points) else {**known}

    def to_dict(self) -> dict[str, Any]:
        return {"actions": self.actions.name, "horizon": self.horizon}


AnyGame = Game | ArmGame | LinearGame


def game_from(stored: Mapping[str, Any]) -> AnyGame:
    """The inverse of `to_dict`, for a game whose action set, if it has one, came from a generating spec."""
    return ArmGame(**stored) if "arms" in stored else LinearGame(**stored) if "actions" in stored else Game(**stored)


def default_game(player: Any, horizon: int, **given: Any) -> ArmGame | LinearGame:
    """The game of loss vectors that a player, or its spec, plays; what is not given is the smallest that it can use."""
    from arena.plugins.registry import make, role_of

    own = make(role_of(player), player)
    if own.plays == "linear":
        return LinearGame(given.get("actions") or own.action_sets[0], horizon)
    feedback = given.get("feedback", usual_feedback(own))
    return ArmGame(given["arms"] if "arms" in given else size_of(feedback) or 3, horizon, feedback)
