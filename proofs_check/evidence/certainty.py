"""Showing that one game settles an expectation.

If a learner draws no coins, and reads nothing of its feedback that depends on the engine's draw, then against a fixed
sequence of moves it has the same distributions on every seed. Its expected regret there is that of any one play.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from arena import ArenaError, Result
from arena.engine.coins import built
from arena.engine.match import Match
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.script import Script
from proofs_check.scripts.scripted import Scripted


class _Telling(BaseException):
    """The learner has read what depends on the draw. It is no `Exception`, so that the learner cannot catch it."""


class _Blind:
    """Feedback that has only the fields on which all possible draws agree."""

    def __init__(self, possible: list[Any]) -> None:
        self.__possible = possible

    def __getattribute__(self, name: str) -> Any:
        if name == "_Blind__possible":
            return object.__getattribute__(self, name)
        values = [getattr(each, name, None) for each in self.__possible]
        if name[0] == "_" or callable(values[0]) or len({pickle.dumps(each) for each in values}) > 1:
            raise _Telling
        return getattr(self.__possible[0], name)


def _is_its_own(match: Match) -> bool:
    return not (match.has_drawn("learner") or match.has_drawn("referee"))


def _blinded(sampler: Sampler, played: Result, seed: int) -> Any:
    """A new learner, whose `update` gets blind feedback whenever it could have drawn otherwise."""
    learner, rounds, game = built(sampler.learner, seed), played.transcript, sampler.game
    assert rounds
    update: Callable[..., None] = learner.update
    turns, referees = iter(zip(rounds.y, rounds.probabilities, strict=True)), list[Any]()

    def blind_update(x: Any, feedback: Any) -> None:
        y, p = next(turns)
        if len(possible := np.flatnonzero(p).tolist()) > 1:
            referees[:] = referees or [game.python_referee(learner)]
            y = y.copy() if np.ndim(y) else int(y)
            feedback = _Blind([referees[0].observe(x, y, each, p.copy()) for each in possible])
        update(x, feedback)

    learner.update = blind_update  # type: ignore[method-assign]
    return learner


def certain_play(sampler: Sampler, record: Script, comparator: Comparator, seed: int) -> Result | None:
    """A play of the record in the user's own Python, if its expected loss is shown to be the same on every seed."""
    first = sampler.advance(sampler.open(Scripted(record), seed, sides=(), record=True))
    played = first.result()
    assert played.transcript
    is_drawn = (played.transcript.probabilities > 0).sum(axis=1).max() > 1
    if not _is_its_own(first) or (
        is_drawn and (sampler.comparison.has_memory or sampler.heeds_draws(played, comparator))
    ):
        return None
    try:
        learner = _blinded(sampler, played, seed + 1) if is_drawn else None
        options = {"sides": (), "record": True, "as_they_are": is_drawn}
        second = sampler.advance(sampler.open(Scripted(record), seed + 1, learner, **options))
    except (_Telling, ArenaError):  # the learner may also fail on blind feedback, as by unpacking it
        return None
    again = second.result()
    assert again.transcript
    is_same = np.array_equal(again.transcript.probabilities, played.transcript.probabilities)
    return played if is_same and _is_its_own(second) and again.expected_loss == played.expected_loss else None
