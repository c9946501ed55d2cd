"""What is stored: a tournament's plan, and each game's outcome. Both are plain JSON, so that any release reads them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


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

    @property
    def rules(self) -> list[str]:
        """The fields of its games, but for the horizon."""
        return [name for name in self.matchups[0].game if name != "horizon"]

    def to_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Plan:
        return dataclasses.replace(cls(**stored), matchups=[Matchup(**each) for each in stored["matchups"]])


@dataclass(frozen=True)
class Outcome:
    """A game is "refused" if its players turn out not to fit each other or the game, before any round.

    `numbers` has loss, expected_loss, regret (for each kind, lower and upper), bound (for each kind that a
    theorem covers), tuning and clipped. `checkpoints` has rounds, loss and expected_loss.
    """

    status: Literal["finished", "failed", "refused"]
    numbers: Mapping[str, Any] = field(default_factory=dict)
    checkpoints: Mapping[str, Sequence[float]] = field(default_factory=dict)
    error: str = ""
    traceback: str = ""
    seconds: float = 0.0
    versions: Mapping[str, str] = field(default_factory=dict)


Outcomes = Mapping[tuple[str, int], Outcome]
"""By a matchup's key and a seed."""
