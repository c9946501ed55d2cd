"""What `defend` found."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena import ArenaError, Rules
from arena.base.arrays import Floats
from proofs_check.attacking.results import OverHorizons, write_plugin
from proofs_check.claims.specs import plain
from proofs_check.evidence.findings import Finding, write_witness
from proofs_check.evidence.ledger import FALSE_ALARM
from proofs_check.exact.bayes import Bayes


@dataclass(frozen=True)
class Defence(OverHorizons):
    """The best learner that was found against an adversary. `words` tell what it does, and `source` is its plugin.

    `regrets` has a row for each of the `horizons`, on seeds that the search did not use. `arena.play` takes the
    `learner`, in the `game` of the last horizon. `bayes` has the exact lower bounds, if the adversary declares its law.

    With a bound, the `verdict`, its `reason`, the `games`, the `witness` and `to_try` are as in `verify`.
    """

    adversary: str
    game: Rules
    kind: str
    name: str
    words: str
    learner: Any = field(repr=False)
    source: str | None = field(repr=False)
    horizons: tuple[int, ...]
    regrets: Floats = field(repr=False)
    bayes: Sequence[Bayes] = ()
    notes: tuple[str, ...] = ()
    claim: str | None = None
    verdict: str | None = None
    reason: str | None = None
    proved: bool = False
    games: Sequence[Finding] = ()
    to_try: Mapping[str, Any] = field(default_factory=dict)
    witness: Mapping[str, Any] | None = field(default=None, repr=False)

    def save(self, file: str | os.PathLike[str]) -> str:
        """Write the plugin, and return its spec. A file that holds something else is refused."""
        if self.source is None:
            raise ArenaError(f"The best defence is your own learner, {self.name}, so there is no plugin to write.")
        return write_plugin(Path(file).expanduser(), self.source, "Defence")

    def save_witness(self, file: str | os.PathLike[str]) -> None:
        write_witness(self.witness, self.verdict, file)

    def to_dict(self) -> dict[str, Any]:
        rows = zip(self.horizons, self.regrets.mean(axis=1).tolist(), self.standard_errors.tolist(), strict=True)
        fit, measured = self.fit, [each for each in self.games if each.measured is not None]
        tightest = min(measured, key=lambda e: (e.verdict != "violated", e.ratio or 0), default=None)
        return plain(self) | {  # type: ignore[no-any-return]
            "format_version": 1, "rules": self.game.kind, "false_alarm_rate": FALSE_ALARM,
            "learner": self.learner if isinstance(self.learner, str) else None,
            "regret": self.regret, "standard_error": float(self.standard_errors[-1]),
            "exponent": fit.exponent, "interval": fit.interval, "no_exponent": fit.declined,
            "horizons": [dict(zip(("horizon", "regret", "standard_error"), row, strict=True)) for row in rows],
            "bayes": [each._asdict() for each in self.bayes],
            **{name: plain(getattr(tightest, name, None)) for name in ("measured", "bound", "ratio")},
        }  # fmt: skip
