"""The witnesses that lie in the folder, as attacks to try first. No file that one of them names is run."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import TypeAdapter

from arena.plugins.games import GameSpec
from proofs_check.scripts.script import Script
from proofs_check.search.families import Contender
from proofs_check.search.queue import Search, Step, Track
from proofs_check.verification import trial

_MOST, _EFFORT = 8, 2e6  # witnesses, the latest first, and the effort for each


def recalled(
    folder: Path, search: Search, spec: GameSpec, tracks: Sequence[Track], horizons: Sequence[int] | None
) -> Iterator[Step]:
    """Each in its own game, if the claim covers that. A file that is no such witness is passed over."""
    usual = list({each.theorem.name: each for each in reversed(tracks)}.values())
    for file in sorted(folder.glob("witness*.json"), key=lambda each: (-each.stat().st_mtime, each.name))[:_MOST]:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            saved = json.loads(file.read_text("utf-8-sig"))
            script = saved["script"] and TypeAdapter(Script).validate_python(saved["script"])
            contender = (
                Contender(script=script) if script else Contender(saved["adversary"], (*saved["values"].items(),))
            )
            horizon, varied = int(saved["game"]["horizon"]), {name for each in tracks for name in each.fields}
            fields = spec.rules.fields_from({name: each for name, each in saved["game"].items() if name in varied})
            for like in usual if not horizons or horizon in horizons else ():
                tuned = [e.tuning for e in tracks if e.theorem is like.theorem and e.tuning == saved.get("tuning")]
                track = Track(like.theorem, {**like.fields, **fields}, next(iter(tuned), like.tuning), is_scout=True)
                if search.game(track, horizon):
                    yield Step(trial.recall, track, horizon, _EFFORT, (False, contender), horizon <= 2**12)
