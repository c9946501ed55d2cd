"""Before `verify` accuses, a new process builds the learner and plays the violation in plain Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from arena import ArenaError, Learner, Rules, Theorem
from arena.extend import Failure, Job, open_pool, pack, run_in_order
from proofs_check.search.families import Family
from proofs_check.stepwise.results import plain
from proofs_check.verification.witness import replay_plainly


def _reproduces(case: tuple[Learner, Theorem, Rules, Any], saved: Mapping[str, Any]) -> bool:
    return replay_plainly(saved, *case)


def reproduces(
    saved: Mapping[str, Any], learner: Learner, theorem: Theorem, game: Rules, own: Sequence[Family]
) -> bool:
    """`own` are the user's adversaries, which a witness may have no spec for."""
    rival = next((each.source for each in own if each.name == saved.get("family") and not saved["script"]), None)
    job = Job(_reproduces, (pack((learner, theorem, game, rival), type(learner).__name__), plain(saved)))
    with open_pool(1, None) as pool:
        (answer,) = run_in_order(pool, [job])
    if isinstance(answer, Failure):
        raise ArenaError(f"A violation was found, but playing it again in a new process failed. {answer.message}")
    return bool(answer)
