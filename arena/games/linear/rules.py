"""The rules of the linear game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from arena.base.arrays import Floats
from arena.core.attacks import Attack, telling_gaps
from arena.core.players import Adversary, Learner, Observation, Player, checked_observation
from arena.core.rules import Rules
from arena.core.theorem import Theorem
from arena.games.linear.action_sets import ActionSet, ConvexSet, Points
from arena.games.linear.named_sets import as_action_set
from arena.games.linear.referees import FiniteReferee, PointsReferee
from arena.games.linear.spaces import Hull, PolarSet


@dataclass(frozen=True, init=False)
class LinearGame(Rules[Floats]):
    """The learner plays a point y of `actions`, and hears only its loss f·y, which is in [−1, 1] on the set."""

    actions: ActionSet
    horizon: int

    kind = "linear"
    loss_range = (-1.0, 1.0)
    outcome_name = "loss vector"
    comparator_name = "action"
    method = (
        "The loss is its expectation over the learner's draw. The regret is exact, and against the best fixed point in "
        "hindsight."
    )

    def __init__(self, actions: ActionSet | str, horizon: int) -> None:
        vars(self).update(actions=as_action_set(actions), horizon=horizon)
        self.__post_init__()

    @property
    def dim(self) -> int:
        """The length of a loss vector."""
        return self.actions.dim

    @property
    def outcomes(self) -> PolarSet:
        return PolarSet(self.actions)

    @property
    def choices(self) -> int | None:
        return len(self.actions.points) if isinstance(self.actions, Points) else None

    @property
    def comparators(self) -> Hull:
        return Hull(self.actions)

    @property
    def symbols(self) -> dict[str, float]:
        size = {"theta": self.actions.theta} if isinstance(self.actions, ConvexSet) else {"N": self.choices or 0}
        return {"T": self.horizon, "d": self.actions.free_dim, **size}

    @property
    def sizes(self) -> dict[str, str]:
        return {"T": f"{self.horizon:,}", "actions": self.actions.name}

    def referee(self, learner: Learner, rng: np.random.Generator) -> FiniteReferee | PointsReferee:
        if isinstance(self.actions, ConvexSet):
            return PointsReferee(self.actions, learner, rng)
        assert isinstance(self.actions, Points)
        return FiniteReferee(self.actions.points, np.zeros(0))

    def compiled_feedback(self, feedback: Observation, choices: int) -> Observation:
        return checked_observation(feedback, choices, 0)

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        return {"actions": (learner or adversary or Player).action_sets[0]}

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{"actions": actions} for actions in learner.action_sets]

    @classmethod
    def small_games(cls, learner: Learner) -> list[dict[str, Any]]:
        return [fields | {"horizon": 200} for fields in cls.variants(learner)]

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        gaps = {"gap": telling_gaps(self.dim, self.horizon)}
        signs = [Attack(spec, "oblivious", gaps) for spec in ("hidden_signs", "hidden_signs:plain=0")]
        return [*signs, Attack("against_mean")]

    def reference_learners(self) -> tuple[str, str]:
        name = "scrible" if self.choices is None else "geometric_hedge"
        return f"{name}:eta=0.2", f"{name}:eta=0.5"

    def reference_adversary(self) -> str:
        return "hidden_signs:gap=0.3"
