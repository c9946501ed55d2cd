"""What `verify` found."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena import ArenaError, Rules
from proofs_check.claims.specs import plain
from proofs_check.claims.tunings import in_words
from proofs_check.evidence.ledger import FALSE_ALARM
from proofs_check.evidence.steps import EVIDENCE, Proof


def write_witness(witness: Mapping[str, Any] | None, verdict: str | None, file: str | os.PathLike[str]) -> None:
    if witness is None:
        raise ArenaError(f"The verdict is {verdict}, so there is no witness.")
    Path(file).expanduser().write_text(json.dumps(plain(witness), allow_nan=False) + "\n", encoding="utf-8")


@dataclass(frozen=True)
class Finding:
    """One theorem in one game, against the tightest adversary found, on seeds that played no part in finding it.

    The `verdict` is one of the four, or "outside" the assumptions, with the `reason`. With a free constant, `bound` is
    at C = 1, and `least_constant` and its standard error say what C the game needs. `attack` has a script in words.
    An inconclusive game has a `doubt`: "noise" if its mean is well under the bound, and else "excess". `tuning` has
    those of the learner's parameters that the theorem has searched. A bound for every round was tightest after `round`.
    The `interval` holds its true ratio with a chance of 99%. A scout is at a great size or an unusual tuning.
    `rival` is the attack's script, or else its spec if it has one.
    """

    theorem: str
    game: Rules
    verdict: str
    reason: str = ""
    adversary: str = ""
    comparator: str = ""
    seeds: int = 0
    measured: float | None = None
    standard_error: float | None = None
    bound: float | None = None
    ratio: float | None = None
    least_constant: float | None = None
    least_constant_error: float | None = None
    played: tuple[str, ...] = ()
    unfit: Mapping[str, str] = field(default_factory=dict, repr=False)
    evidence: Mapping[str, Any] = field(default_factory=dict, repr=False)
    attack: tuple[str, ...] = ()
    doubt: str = ""
    tuning: Mapping[str, float] = field(default_factory=dict)
    round: int | None = None
    interval: tuple[float, float] | None = None
    is_scout: bool = False
    entry: str = ""
    """Which comparator or interval it is, if the claim has several."""
    has_sides: bool = field(default=False, repr=False)
    """Whether `measured` and `bound` are the two sides of the user's own function."""
    leads: Mapping[int, float] = field(default_factory=dict, repr=False)
    """At this horizon and some shorter ones, the bound divided by its leading term, if that can be worked out."""
    rival: Any = field(default=None, repr=False, compare=False)

    @property
    def setting(self) -> str:
        early = f", after round {self.round:,}" if self.round and self.round < self.game.horizon else ""
        entry = f" ({self.entry})" * bool(self.entry)
        return self.game.describe() + f", with {in_words(self.tuning)}" * bool(self.tuning) + early + entry


@dataclass(frozen=True)
class Growth:
    """The least C goes like the variable to the power `exponent`. It `grows` if the interval is all above 0.07.

    `adversary` needs the last of the constants, and `attack` has its script in words.
    """

    values: tuple[float, ...]
    constants: tuple[float, ...]
    exponent: float
    interval: tuple[float, float]
    grows: bool
    adversary: str = ""
    attack: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verification:
    """The `verdict` is "holds", "violated", "vacuous" or "inconclusive", for the `reason` given.

    `claims` says how each theorem was read. `growth` is empty unless the bound has a free constant. A violation has a
    `witness`, which `save_witness` writes and `replay` plays again. `reach` is the longest horizon up to which the
    bound was seen to hold. If more work may settle the verdict, `to_try` has the arguments of `verify` to change.
    """

    verdict: str
    reason: str
    claims: Mapping[str, str]
    games: tuple[Finding, ...]
    proofs: tuple[Proof, ...]
    growth: Mapping[str, Growth]
    notes: tuple[str, ...]
    seed: int
    witness: Mapping[str, Any] | None = field(default=None, repr=False)
    reach: int | None = None
    to_try: Mapping[str, Any] = field(default_factory=dict)
    learner: Any = field(default=None, repr=False, compare=False)
    scouted: tuple[Finding, ...] = ()
    """The games that scouts played at other tunings than those that `games` shows."""
    covered: Mapping[str, list[Any]] = field(default_factory=dict)
    """The values of T, of each size and of each searched parameter, in the games that were under the bound."""
    proved: bool = False
    """Whether the prover has proved all of the claim. The reason then says what that covers."""

    @property
    def tightest(self) -> Finding | None:
        """The violation, or else the game of greatest ratio, a vacuous one only if all are."""
        measured = [each for each in (*self.games, *self.scouted) if each.ratio is not None]
        return max(
            measured,
            key=lambda e: (e.verdict == "violated", e.verdict != "vacuous", e.least_constant or e.ratio),
            default=None,
        )

    @property
    def assurance(self) -> str:
        """How far the verdict can be trusted."""
        if self.witness is None:
            return "For the proof and its certificate, run arena prove." if self.proved else EVIDENCE
        if len(self.witness.get("seeds", ())) < 2:
            return "One game shows it, by more than round-off."
        return f"A false alarm has a chance of at most {FALSE_ALARM}."

    def to_dict(self) -> dict[str, Any]:
        names = "measured", "bound", "ratio", "interval", "least_constant"
        top = {name: plain(getattr(self.tightest, name, None)) for name in names}
        proofs = [each.to_dict() for each in self.proofs]
        return {**plain(self), **top, "proofs": proofs, "false_alarm_rate": FALSE_ALARM}

    def save_witness(self, file: str | os.PathLike[str]) -> None:
        write_witness(self.witness, self.verdict, file)
