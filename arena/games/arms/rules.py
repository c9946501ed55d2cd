"""The rules of the game on arms."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Annotated, Any, ClassVar

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError
from arena.base.parameters import MOST_CHOICES, Range, check_whole, parameters_of
from arena.core.attacks import Attack, telling_gaps
from arena.core.players import Adversary, Learner, Observation, checked_observation, usual_feedback
from arena.core.rules import Rules
from arena.core.spaces import Box
from arena.core.statement import Regret
from arena.core.theorem import Theorem
from arena.games.arms.referees import ArmReferee, NoisyReferee
from arena.games.arms.spaces import loss_vectors
from arena.games.graphs.feedback import as_feedback, check_hears_itself, reveals, size_of

_USUAL = {"low": 0.0, "high": 1.0, "sigma": 0.0, "switches": 1}
_RIVALS = {
    "pseudo": "the mean loss L of the arm of least mean",
    "switching": "the loss L of any one sequence of arms with at most S switches",
    "swap": "its loss L under any one rule that swaps each arm for another",
}


def _iid_attacks(arms: int, horizon: int) -> list[Attack]:
    """Gaps from below the resolution of T rounds to the greatest, at each place and with each kind of variance."""
    gaps = sorted({0.1, 0.25, 0.5, 1.0, *(min(1.0, each * math.sqrt(arms / horizon)) for each in (0.3, 1, 3))})
    grid: dict[str, Any] = {"gap": gaps, "place": (0.0, 0.2, 0.8, 1.0), "best": (0, arms - 1), "spread": (0.0, 1.0)}
    grid |= {"others_spread": (0.0, 1.0)} | ({"fan": (0.0, 1.0)} if arms > 2 else {})
    return [Attack("stochastic", "oblivious", grid, best_comparator=True)]


@dataclass(frozen=True)
class ArmGame(Rules[Floats]):
    """Each of K `arms` gets a loss from `low` to `high`, and the learner hears those that the `feedback` graph reveals.

    An end of None is no limit. With `sigma`, what it hears has Gaussian noise of that deviation, which it is not
    charged. The switching regret compares with sequences of at most S `switches`.

    A learner that declares `unit_losses = True` hears each loss rescaled to [0, 1].
    """

    arms: int
    horizon: int
    feedback: Any = "bandit"
    low: float | None = field(default=0.0, kw_only=True)
    high: float | None = field(default=1.0, kw_only=True)
    sigma: Annotated[float, Range(0)] = field(default=0.0, kw_only=True)
    switches: Annotated[int, Range(0, 10**15)] = field(default=1, kw_only=True)

    kind = "arms"
    outcome_name = "loss vector"
    regrets: ClassVar[Mapping[str, Regret]] = MappingProxyType(
        {"external": Regret(), **{kind: Regret(usual=False) for kind in _RIVALS}}
    )
    method = (
        "The loss is its expectation over the learner's draw. Each regret is exact. The external one is against the "
        "best fixed action in hindsight."
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "arms", check_whole("arms (K)", self.arms, 2, MOST_CHOICES))
        object.__setattr__(self, "feedback", as_feedback(self.feedback, self.arms))
        for name, infinite in ("low", -math.inf), ("high", math.inf):
            if isinstance(getattr(self, name), float) and getattr(self, name) == infinite:
                object.__setattr__(self, name, None)
        super().__post_init__()
        if not self.span > 0:
            raise ArenaError(f"The losses' low, {self.low:g}, must be less than their high, {self.high:g}.")

    @property
    def ends(self) -> tuple[float, float]:
        """Of an arm's loss. They may be infinite."""
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def usual_ends(self) -> tuple[float, float]:
        """The ends within which built-in adversaries play. Where the range lacks one, they are 1 apart."""
        low = self.low if self.low is not None else 0.0 if self.high is None else self.high - 1
        return low, low + 1 if self.high is None else self.high

    @property
    def span(self) -> float:
        return self.ends[1] - self.ends[0]

    @property
    def loss_range(self) -> tuple[float, float]:  # type: ignore[override]
        return self.ends

    @property
    def dim(self) -> int:
        """The length of a loss vector."""
        return self.arms

    @property
    def outcomes(self) -> Box:
        return loss_vectors(self.usual_ends, self.ends, self.arms)

    @property
    def choices(self) -> int:
        return self.arms

    @property
    def symbols(self) -> dict[str, float]:
        return {"T": self.horizon, "K": self.arms}

    @property
    def lesser_symbols(self) -> dict[str, float]:
        low, high = self.ends
        return {"S": self.switches, "low": low, "high": high, "span": self.span, "sigma": self.sigma}

    @property
    def sizes(self) -> dict[str, str]:
        sizes = {"T": f"{self.horizon:,}", "K": f"{self.arms:,}"}
        sizes |= {"losses": "[{:g}, {:g}]".format(*self.ends)} if self.ends != (0, 1) else {}
        sizes |= {"sigma": f"{self.sigma:g}"} if self.sigma else {}
        return sizes | ({"S": f"{self.switches:,}"} if self.switches != _USUAL["switches"] else {})

    def to_dict(self) -> dict[str, Any]:
        """Without the range, the noise and the switches, where they are as usual."""
        return {name: each for name, each in super().to_dict().items() if name not in _USUAL or each != _USUAL[name]}

    def referee(self, learner: Learner, rng: np.random.Generator) -> ArmReferee | NoisyReferee:
        edges = reveals(self.feedback, 0 if self.feedback in ("bandit", "full") else self.arms)
        origin, span = (self.ends[0], self.span) if getattr(learner, "unit_losses", False) else (0.0, 1.0)
        plain = ArmReferee(edges, self.feedback == "full", np.zeros(self.arms), origin, 1 / span)
        if not self.sigma:
            return plain
        return NoisyReferee(plain, rng.standard_normal(self.arms), np.zeros(self.arms), self.sigma, rng, False)

    def admit(self, learner: Learner) -> None:
        super().admit(learner)
        check_hears_itself(learner, self.feedback, self.arms)
        if getattr(learner, "unit_losses", False) and self.span == math.inf:
            raise ArenaError(f"{type(learner).__name__} needs bounded losses. Give the game a low and a high.")

    def compiled_feedback(self, feedback: Observation, choices: int) -> Observation:
        return checked_observation(feedback, choices, choices)

    @classmethod
    def defaults(cls, given: Mapping[str, Any], learner: Learner | None, adversary: Adversary | None) -> dict[str, Any]:
        feedback = given.get("feedback", usual_feedback(learner))
        return {
            "arms": adversary.shape[0] if adversary and adversary.shape else size_of(feedback) or 3,
            "feedback": feedback,
        }

    @classmethod
    def variants(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{"arms": arms} for arms in (3, 2, 6, 12)]

    @classmethod
    def variants_for(cls, theorem: Theorem, learner: Learner) -> list[dict[str, Any]]:
        more = [{"arms": 2, "switches": each} for each in (4, 16)] if theorem.regret == "switching" else []
        return [*cls.variants(learner), *more]

    @classmethod
    def small_games(cls, learner: Learner) -> list[dict[str, Any]]:
        return [{"arms": arms, "horizon": horizon} for arms, horizon in ((2, 100), (3, 10_000), (5, 300))]

    def attacks(self, theorem: Theorem, learner: Learner) -> list[Attack]:
        if theorem.adversary == "iid":
            return _iid_attacks(self.arms, self.horizon)
        gaps = {"gap": telling_gaps(self.arms, self.horizon)}
        return [Attack("best_arm", "oblivious", gaps), Attack("two_coins", "oblivious", gaps), Attack("likeliest_arm")]

    def claim_names(self, theorem: Theorem, learner: Learner) -> list[str]:
        gaps = ["gap", "gap_min", "best_arms"]
        for name in theorem.names().intersection(gaps) - set(parameters_of(type(learner))):
            if theorem.adversary != "iid":
                raise ArenaError(f"Only i.i.d. losses have a {name}. Add --iid, or give --regret pseudo.")
        return [*super().claim_names(theorem, learner), *gaps * (theorem.adversary == "iid")]

    def claim_words(self, theorem: Theorem, learner: Learner) -> tuple[str, str]:
        charged, other = super().claim_words(theorem, learner)
        return "mean loss" if theorem.regret == "pseudo" else charged, _RIVALS.get(theorem.regret, other)

    def declarations(self) -> list[str]:
        return [f"shape = {self.arms}, {self.arms}"]

    def reference_learners(self) -> tuple[str, str]:
        return "exp3:eta=0.2", "exp3:eta=0.5"

    def reference_adversary(self) -> str:
        return "best_arm:gap=0.3"

    def rate_players(self) -> tuple[str, str, str]:
        return ("exp3", "eta", "best_arm") if self.feedback in ("bandit", "full") else ("exp3g", "gamma", "best_arm")
