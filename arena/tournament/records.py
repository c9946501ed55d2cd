"""What is stored: a tournament's plan, and each game's outcome. Both are plain JSON, so that any release reads them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from arena.core.rules import Rules


@dataclass(frozen=True)
class Matchup:
    """All that decides a game but its seed. Equal keys play alike, whatever their players are called.

    `family` names the learner's entry, whose grid spans the parameters in `varied`.
    """

    key: str
    learner: str
    family: str
    varied: Sequence[str]
    learner_parameters: Mapping[str, Any]
    adversary: str
    adversary_parameters: Mapping[str, Any]
    game: Mapping[str, Any]


@dataclass(frozen=True)
class Scoring:
    """What a report must know of the game, so that it need not load it. An end of the losses' range may be None."""

    counts_mistakes: bool
    least_loss: float | None
    most_loss: float | None
    method: str

    @classmethod
    def of(cls, *games: Rules) -> Scoring:
        """The scoring of these `Rules`, which are all of one class."""
        ends = min(each.loss_range[0] for each in games), max(each.loss_range[1] for each in games)
        least, most = (float(end) if math.isfinite(end) else None for end in ends)
        return cls(games[0].loss_name == "mistakes", least, most, games[0].method)


@dataclass(frozen=True)
class Plan:
    """`pilot_seeds` is empty unless the best of each grid is selected. `skipped` has learner, adversary and reason."""

    kind: str
    matchups: Sequence[Matchup]
    seeds: Sequence[int]
    pilot_seeds: Sequence[int]
    regret: Sequence[str]
    loss: str
    skipped: Sequence[Mapping[str, str]]
    notes: Sequence[str]
    source: str
    scoring: Scoring

    @property
    def rules(self) -> list[str]:
        """The names of its games' fields, but for the horizon."""
        return [name for name in self.matchups[0].game if name != "horizon"]

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Plan:
        matchups = [Matchup(**each) for each in stored["matchups"]]
        return dataclasses.replace(cls(**stored), matchups=matchups, scoring=Scoring(**stored["scoring"]))


@dataclass(frozen=True)
class Outcome:
    """A game is "refused" if its players turn out not to fit each other or the game, before any round.

    `numbers` has loss, expected_loss, regret (for each kind, lower and upper), covering_bound (for each kind that a
    theorem covers), over_time (not in format 1), tuning and clipped. Before format 3 it has bound in the place of
    covering_bound, also for regrets that the theorem does not cover. `checkpoints` has rounds, loss and expected_loss.
    `inputs` has the digest of each file that the game read, by its path. It is empty before format 3.
    """

    status: Literal["finished", "failed", "refused"]
    numbers: Mapping[str, Any] = field(default_factory=dict)
    checkpoints: Mapping[str, Sequence[float]] = field(default_factory=dict)
    error: str = ""
    traceback: str = ""
    seconds: float = 0.0
    versions: Mapping[str, str] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)


Outcomes = Mapping[tuple[str, int], Outcome]
"""By a matchup's key and a seed."""
