"""What `check` found."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from arena.base.blame import FAULTS, blame
from arena.base.errors import ArenaError, NotCompiled
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.engine.match import Match
from arena.engine.opening import open_match
from arena.engine.result import Result
from arena.runner.child import renew_timeout

ROUNDS = 150


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    message: str = ""


@dataclass(frozen=True)
class Report:
    """True if every check passed, so a test can say `assert arena.check(MyPlayer())`."""

    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = (f"{'ok  ' if c.passed else 'FAIL'}  {c.name}" + (c.message and f": {c.message}") for c in self.checks)
        return "\n".join(lines)


def advance(match: Match, until: int, seconds: float = math.inf) -> None:
    """Play on to that round, or for so long. Steps are short, so that a slow player is not taken for a stuck one."""
    began, step = time.monotonic(), 1
    while match.rounds < until and (before := time.monotonic()) < began + seconds:
        match.advance_to(min(until, match.rounds + step))
        step = min(2 * step, 128) if time.monotonic() < before + 0.1 else 1
        renew_timeout()


def attempt(step: Callable[[], str | None]) -> tuple[Check, ArenaError | None]:
    """Run a check, which is named after its function. It fails by raising, and may return a remark."""
    name = step.__name__.replace("_", " ")
    try:
        return Check(name, True, step() or ""), None
    except ArenaError as error:
        return Check(name, False, str(error)), error
    except FAULTS as error:
        return Check(name, False, str(blame("it failed", error))), None


def how_it_compiles(
    learner: Learner, adversary: Adversary, game: Rules, seed: int, sides: Collection[str], rounds: int
) -> str:
    """Whether the user's classes on those `sides` compile, as a remark."""
    try:
        match = open_match(learner, adversary, game, seed, sides, regret=False, thorough=True)
        advance(match, rounds := min(rounds, game.horizon))
        notes = [each for each in match.result().notes if "is compiled" in each]
    except NotCompiled as error:
        return f"no, so it is played in Python. {error}"
    return " ".join([f"yes, and agrees with its Python in a game of {rounds:,} rounds.", *notes])


def first_difference(one: Result, other: Result, *columns: str) -> int | None:
    """The first round in which two transcripts differ: in those columns, or if none is named, in any."""
    ours, theirs = vars(one.transcript), vars(other.transcript)
    rounds = np.concatenate([np.argwhere(ours[name] != theirs[name])[:1, 0] for name in columns or ours])
    return int(rounds.min()) if len(rounds) else None
