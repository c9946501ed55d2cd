"""What a search must know of a learner: whether it has coins to hide, and how much effort its rounds take.

Effort is counted in compiled rounds of a small game. A round that is slower counts as several, by the players' own
lines of Python and the size of the learner's state. No clock is read, so a seed gives the same search on any machine.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import gc
import math
import sys
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import arena
from arena import Adversary, ArenaError, Learner, NotCompiled, Rules
from arena.engine.acting import acts
from arena.engine.coins import is_own
from arena.engine.match import Match
from proofs_check.claims.faults import Crash, Unfit
from proofs_check.claims.mirror import Mirror
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Sampler
from proofs_check.claims.sides import ClaimSampler, sampler_for
from proofs_check.scripts.palette import Chart
from proofs_check.scripts.script import Phase, Reading, Rule, Script
from proofs_check.scripts.scripted import Scripted
from proofs_check.search.families import Family

_PROBED, _COUNTED = 128, 16  # rounds
_OPENING, _BUILDING, _OPENING_TWIN = 1000.0, 1000.0, 2500.0  # of a game, and what a plugin and compiling it add
_LINE, _COMPILED_LINE, _NUMBER, _LEAST = 0.6, 0.025, 0.002, 0.12
_CALLING = 30.0  # lines that stand for the engine's own work in a round that calls Python
_ENGINE = str(Path(arena.__file__).parent / "_")[:-1]
_OURS = _ENGINE, str(Path(__file__).parents[1] / "_")[:-1], str(Path(np.__file__).parents[1] / "_")[:-1]
_SCORED = 8, 32, 64  # the horizons at which a claim is tried out
_CLAIMING, _BYTE = 250.0, 0.002  # the effort of a call of a claim, and of its arrays
_COPY = 250.0  # of a learner that acts, to answer an adversary


class ClaimEffort(NamedTuple):
    """What it takes to work out a claim that is a function, as `terms` c·T^power; and whether it reads the draws."""

    terms: tuple[tuple[float, int], ...] = ()
    heeds_draws: bool = False

    def effort(self, horizon: int) -> float:
        return sum(factor * float(horizon) ** power for factor, power in self.terms)


@dataclass(frozen=True)
class Profile:
    """The learner `draws` coins of its own. It `is_predictable` if the moves alone seem to settle its distributions.

    `rounds` has the effort of a round in Python, and then as it will be played. `rivals` has it for some adversaries.
    """

    draws: bool
    is_predictable: bool
    acts: bool
    rounds: tuple[float, float]
    opening: float
    rivals: dict[str, float]
    compiled: tuple[str, ...]
    scoring: ClaimEffort = ClaimEffort()  # noqa: RUF009

    def readings(self, game: Rules, shows_coins: bool) -> list[Reading]:
        """What a script may read, the most telling first."""
        hides = self.draws and (self.acts or not shows_coins)
        if game.choices is None:
            return [] if hides or self.acts else ["points"]
        return ["actions"] if hides else ["policy", "actions"] if self.acts or not self.is_predictable else ["policy"]

    def game_effort(self, horizon: int, asks: float = 0.0, rival: float = 0.0, in_python: bool = False) -> float:
        """Against an adversary that `asks` so many questions in a round, and itself takes the effort `rival`."""
        each = self.rounds[not (in_python or (self.acts and asks))]
        question = _COPY * (4 if self.draws else 2) if self.acts else each / 2
        return self.opening + horizon * (each + asks * question + rival) + self.scoring.effort(horizon)


def _lines(work: Callable[[], object], unseen: str | tuple[str, ...] = _ENGINE) -> int:
    count, usual, collects = 0, sys.gettrace(), gc.isenabled()

    def trace(frame: Any, event: str, value: Any) -> Any:
        nonlocal count
        count += event == "line"
        return None if frame.f_code.co_filename.startswith(unseen) else trace

    gc.disable()  # or finalisers would be counted, when they happen to run
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(usual)
        if collects:
            gc.enable()
    return count


def _lines_a_round(sampler: Sampler, adversary: Adversary) -> float:
    """In the second of two like games, when all that is done once has been done."""
    last = min(3 * _COUNTED, sampler.game.horizon)
    first = last - min(_COUNTED, (last + 1) // 2)
    sampler.advance(sampler.open(adversary, 0, sides=()), last)
    match: Match = sampler.open(adversary, 0, sides=())
    match.advance_to(first)
    if match.is_compiled:
        return 0.0
    return _CALLING + _lines(lambda: match.advance_to(last)) / (last - first)


def _size(learner: Learner) -> float:
    """How many numbers a started learner holds in arrays."""
    parts = (part for value in vars(learner).values() for part in (value if isinstance(value, tuple) else [value]))
    return sum(each.size for each in parts if isinstance(each, np.ndarray))


def _scoring(sampler: Sampler, rival: Adversary) -> ClaimEffort:
    """From two short games: what is done for the claim, its own lines in one call, and the size of its arrays."""
    rows = []
    for horizon in _SCORED:  # the first does all that is done only once
        short = dataclasses.replace(sampler.game, horizon=horizon)  # type: ignore[type-var]
        own: Any = sampler_for(sampler.learner, dataclasses.replace(sampler.theorem, assumes=()), short)
        results = own.play(rival, [0])
        tracemalloc.start()
        try:
            lines = _lines(functools.partial(own.sample, results, Comparator("hindsight")), _OURS)
            rows.append(((1 + lines) / own.calls, tracemalloc.get_traced_memory()[1]))
        finally:
            tracemalloc.stop()
    (lines, size), powers = rows[-1], np.log2(np.divide(rows[-1], rows[-2])).round().astype(int).tolist()
    size = 2 ** round(math.log2(size))  # or the interpreter's own memory, which varies a little, would show
    costs = _CLAIMING + _LINE * lines * (powers[0] < 1), _LINE * lines * (powers[0] > 0), _BYTE * size * (powers[1] > 1)
    terms = [(own.calls * cost / horizon**power, power) for cost, power in zip(costs, (0, *powers), strict=True)]
    return ClaimEffort(
        (*terms, (own.spent / horizon, 1), (own.fitted, 0)), own.heeds_draws(results[0], own.pooled(results))
    )


def _scoring_of(sampler: Sampler, probe: Scripted, families: Sequence[Family]) -> ClaimEffort:
    """Against the probe; or if the claim does not speak of that, against the first adversary that it does speak of."""
    steady = Scripted(Script(probe.script.moves, (Phase(Rule("draw", tuple(range(len(probe.script.moves))))),)))
    for rival in (steady, *families) if isinstance(sampler, ClaimSampler) else ():
        with contextlib.suppress(Unfit, Crash):
            return _scoring(sampler, rival.make({}, sampler.game) if isinstance(rival, Family) else rival)  # type: ignore[arg-type]
    return ClaimEffort()


def _profile_of_mirror(mirror: Mirror, families: Sequence[Family]) -> Profile:
    """Each round's effort is put down to the learner that is tried, whichever side it is spent on."""
    rivals, game, compiled = {}, mirror.game, tuple(mirror.conditions.compiled)
    for family in families:
        with contextlib.suppress(Unfit, Crash):
            learner = family.make({}, game)
            lines, match = (
                _lines_a_round(mirror, learner),
                mirror.advance(mirror.open(learner, 0), min(game.horizon, _COUNTED)),
            )
            rivals[family.name] = lines * (_COMPILED_LINE if match.is_compiled else _LINE) + _NUMBER * _size(
                match.result().learner
            )
    least = max(_LEAST, min(rivals.values(), default=0))
    opening = _OPENING + (_BUILDING + _OPENING_TWIN * bool(compiled)) * is_own(mirror.adversary)
    return Profile(
        False,
        False,
        False,
        (2 * _CALLING, least),
        opening,
        {name: max(0, each - least) for name, each in rivals.items()},
        compiled,
    )


def profile_of(sampler: Sampler, survey: Chart, families: Sequence[Family]) -> Profile:
    """It plays the same random moves on two seeds, and on one of them twice."""
    if isinstance(sampler, Mirror):
        return _profile_of_mirror(sampler, families)
    game, learner, compiled = sampler.game, sampler.learner, sampler.conditions.compiled
    moves = [move for row in survey.moves for move in row]
    order = np.random.default_rng(0).integers(len(moves), size=_PROBED).tolist()
    probe = Scripted(Script(tuple(moves), (Phase(Rule("cycle", tuple(order))),)).tidied())
    rounds = min(_PROBED, game.horizon)
    matches = [sampler.advance(sampler.open(probe, seed, sides=()), rounds) for seed in (0, 0, 1, 2)]
    losses = [each.losses[1] for each in matches]
    draws = losses[0] != losses[1] or any(each.has_drawn("learner") for each in matches)
    lines, size = _lines_a_round(sampler, probe), min(_size(matches[0].result().learner), 1e5)
    in_python = _LEAST + _LINE * lines + _NUMBER * size
    is_twin = lines > 0 and ("game" in compiled or ("learner" in compiled and is_own(learner)))
    played = in_python
    if is_twin and sampler.advance(sampler.open(probe, 0), rounds).is_compiled:
        played = _LEAST + _COMPILED_LINE * lines + _NUMBER * size
    rivals = {}
    for family in (each for each in families if each.effort is None):
        try:
            adversary = family.make({}, game)
            more = max(0.0, _lines_a_round(sampler, adversary) - lines)
            is_quick = compiled and sampler.advance(sampler.open(adversary, 0), min(rounds, _COUNTED)).is_compiled
        except (Unfit, ArenaError) as error:  # the search will meet it again, and knows whose fault it is
            if isinstance(error, NotCompiled):
                raise
            continue
        rivals[family.name] = more * (_COMPILED_LINE if is_quick else _LINE)
    opening = _OPENING + _BUILDING * is_own(learner) + _OPENING_TWIN * is_twin
    scoring = _scoring_of(sampler, probe, families)
    is_predictable = not draws and len(set(losses)) == 1
    return Profile(draws, is_predictable, acts(learner), (in_python, played), opening, rivals, tuple(compiled), scoring)
