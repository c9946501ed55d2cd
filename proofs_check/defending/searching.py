"""The search of `verify`, with the roles exchanged."""

from __future__ import annotations

import contextlib
import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, Rules, Theorem
from arena.base.arrays import Floats
from arena.engine.opening import compiled_or_not, sides_that_pay
from arena.plugins.games import GameSpec
from arena.runner.pool import open_pool
from proofs_check.claims.faults import Crash, Unfit
from proofs_check.claims.mirror import Mirror, mirrored
from proofs_check.claims.samples import Comparator
from proofs_check.claims.scoring import Conditions
from proofs_check.defending.candidates import Candidate
from proofs_check.evidence.findings import Finding
from proofs_check.evidence.growth import Point, Rise, rise
from proofs_check.search.families import Contender
from proofs_check.search.queue import Order, Proposal, Search, Step, Track
from proofs_check.verification.proposals import Proposals

_MEASURING, _FEWEST, _MOST = 8e6, 16, 400  # the effort of measuring the best defence, and the seeds of one horizon
_ROUNDS = 1000  # about how many games a horizon gets


def game_for(spec: GameSpec, adversary: Adversary, horizon: int) -> Rules:
    return spec.build(None, adversary, horizon=horizon)


class _MirroredSearch(Search):
    def game(self, track: Track, horizon: int) -> Rules | None:
        with contextlib.suppress(ArenaError):
            return game_for(self._spec, self._learner, horizon)  # type: ignore[arg-type]
        return None


def fall_of(track: Track) -> Rise | None:
    """If the least regret is heading for the bound, and so the ratio of the bound to it for 1."""
    found = [mirrored(each.finding) for _, each in sorted(track.found.items())]
    found = [each for each in found if each.ratio and each.ratio > 0]
    points = [Point(e.game.horizon, 1 / e.ratio, e.standard_error / e.measured / e.ratio) for e in found]
    return rise(found[-1], points, 3) if found else None


class _Proposals(Proposals):
    """Unless the user has named the horizons, or there is no bound, a regret that falls behind is followed further."""

    follows = tests = True

    @property
    def in_order(self) -> list[Proposal]:
        return [self.test_soon, self.lengthen, self.follow, self.settle] if self.tests else [self.lengthen]

    @property
    def rising(self) -> list[tuple[Track, Rise]]:
        """Once it is well under the bound, a longer game would only be harder to test."""
        falls = [(each, found) for each in self.tracks if self.tests and (found := fall_of(each))]
        return [(each, found) for each, found in falls if found.points[-1].ratio < 1.5]

    @property
    def _goes_further(self) -> bool:
        return self.follows

    def _widen(self, horizon: int) -> None:
        pass


def _regrets(game: Rules, adversary: Adversary, theorem: Theorem, own: Any, order: Order, *given: Any) -> Any:
    (contender, seeds), mirror = given, Mirror(adversary, theorem, game, order.conditions._replace(deadline=math.inf))
    with contextlib.suppress(Unfit, Crash):
        learner = next(each for each in own if each.name == contender.family).make(dict(contender.values), game)
        return None, 2 * mirror.bound - mirror.measure(learner, Comparator("hindsight"), seeds).regrets
    return None, np.full(len(seeds), np.nan)


class Defended(NamedTuple):
    """The `best` defence has those `regrets`, at those `horizons`. The `track` has the scores, which are mirrored."""

    track: Track
    is_cut: bool
    best: Contender
    horizons: list[int]
    regrets: Floats
    violation: Finding | None


@dataclasses.dataclass
class Defending:
    adversary: Adversary
    theorem: Theorem
    spec: GameSpec
    candidates: Sequence[Candidate]
    horizons: Sequence[int]
    follows: bool
    tests: bool
    effort: float
    seed: int
    workers: int | None
    progress: Callable[[float, str], object]

    def _measured(self, search: Search, track: Track, best: Contender) -> tuple[list[int], Floats]:
        """At the horizons that the search can afford, on the seeds from `seed` on."""
        assert track.memory
        profile = track.memory.profile
        efforts = {each: profile.game_effort(each, 0, profile.rivals.get(best.family, 0)) for each in self.horizons}
        count = int(np.clip(_MEASURING * self.effort / sum(efforts.values()), _FEWEST, _MOST))
        seeds, idle = range(self.seed, self.seed + count), dataclasses.replace(track, found={})
        steps = [Step(_regrets, idle, T, 0, (best, half)) for T in efforts for half in (seeds[::2], seeds[1::2])]
        regrets = np.concatenate([each for _, (_, each) in search.take(steps)]).reshape(len(efforts), count)
        fits = ~np.isnan(regrets).any(axis=1)
        return [each for each, is_fit in zip(efforts, fits, strict=True) if is_fit], regrets[fits]

    def _run(self, conditions: Conditions) -> Defended:
        track, violation = Track(self.theorem, {}), None
        with open_pool(self.workers, None) as pool:
            search = _MirroredSearch(pool, self.spec, self.adversary, self.candidates, self.seed, conditions)  # type: ignore[arg-type]
            proposals = _Proposals(search, [track], self.horizons, self.effort, True, {}, (), bool)
            proposals.follows, proposals.tests = self.follows, self.tests
            for step, report in search.run(proposals.in_order):
                self.progress(proposals.share_done, f"Searching at T = {step.horizon:,}")
                if report and report.finding.verdict == "violated":
                    violation = report.finding
                    break
            is_cut, reports = search.is_cut, [e for _, e in sorted(track.found.items()) if e.suspect.family]
            if violation:
                best = Contender(violation.evidence["family"], tuple(violation.evidence["values"].items()))
            elif reports:
                best = reports[-1].suspect
            else:
                why = next((each.obstacle or each.finding.reason for each in track.found.values()), "the time ran out")
                raise ArenaError(f"No learner could be played against this adversary: {why}")
            self.progress(0.9, "Measuring on fresh seeds")
            search.conditions = conditions._replace(deadline=math.inf)
            return Defended(track, is_cut, best, *self._measured(search, track, best), violation)

    def run(self, deadline: float, show_coins: bool = False) -> tuple[Defended, list[str]]:
        game = game_for(self.spec, self.adversary, self.horizons[-1])
        sides = sides_that_pay(game, _ROUNDS * game.horizon * self.effort)
        return compiled_or_not(lambda compiled: self._run(Conditions(deadline, compiled, show_coins)), sides)
