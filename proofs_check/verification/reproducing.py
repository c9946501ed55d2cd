"""Before `verify` accuses, a new process builds the learner and plays the violation in plain Python."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from arena import ArenaError, Learner, Rules, Theorem
from arena.runner.jobs import Failure, Job
from arena.runner.packing import pack
from arena.runner.pool import Pool, open_pool, run_in_order
from proofs_check.claims.specs import plain
from proofs_check.search.families import Family
from proofs_check.verification.witness import replay_plainly


def _reproduces(case: tuple[Learner, Theorem, Rules, Any], saved: Mapping[str, Any]) -> bool:
    return replay_plainly(saved, *case)


def _wake() -> None:
    """Finding this function imports all that a replay needs."""


@contextlib.contextmanager
def new_process() -> Iterator[Pool]:
    """It starts beside the search, so that a quick refutation does not wait for it. It meets no plugin until then."""
    with ThreadPoolExecutor(1) as threads, open_pool(1, None) as pool:
        threads.submit(run_in_order, pool, [Job(_wake, ())])
        yield pool


def reproduces(
    pool: Pool, saved: Mapping[str, Any], learner: Learner, theorem: Theorem, game: Rules, own: Sequence[Family]
) -> bool:
    """`own` are the user's adversaries, which a witness may have no spec for."""
    rival = next((each.source for each in own if each.name == saved.get("family") and not saved["script"]), None)
    job = Job(_reproduces, (pack((learner, theorem, game, rival), type(learner).__name__), plain(saved)))
    (answer,) = run_in_order(pool, [job])
    if isinstance(answer, Failure):
        raise ArenaError(f"A violation was found, but playing it again in a new process failed. {answer.message}")
    return bool(answer)
