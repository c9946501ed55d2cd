"""Where `verify` spends its effort. Each proposal offers steps for the queue, and decides nothing."""

from __future__ import annotations

import dataclasses
import functools
import heapq
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from proofs_check.claims.scoring import SHORT
from proofs_check.claims.tunings import Tunings
from proofs_check.evidence.growth import Rise, heading, lines_of, point_of, rise
from proofs_check.evidence.judging import has_free_constant
from proofs_check.search.queue import FIRST, STEP, Proposal, Search, Step, Track, lower_rungs, shares
from proofs_check.verification import rare, trial
from proofs_check.verification.trial import Brief

USUAL, LONGEST = 2**16, 2**22  # the horizon that is reached if the effort allows, and by a rising ratio
_RUNG, _GAME, _SCOUTS = 11e6, 5e6, 2.5e6  # the effort of one horizon, the most of it for one game, and that of scouts
_GLANCES = {2**6: 1.5e6, 2**8: 2.5e6, 2**10: 2.5e6, 2**12: 4e6}  # a quick first climb, and its effort at each horizon
_SOON, _HARD, _HARDEST = 8e6, 30e6, 150e6  # of a test that is made at once, of one that waits, and of the hardest
_FOLLOWED, _FURTHER = 2, 4  # tracks that are followed side by side, and how many rungs past the usual ones
_ADDED, _DOUBTS = 4, 6  # tracks that may join at one rung, and doubtful games that get more seeds
_PROVED = 4  # the factor by which a proof lessens the effort
_PATIENCE = 12  # the factor by which a failure in rare games takes more games than a search needs


def rise_of(track: Track) -> Rise | None:
    """Of the tightest attack at each horizon; or of one attack, which a tighter one that is level may hide."""
    reports = [each for _, each in sorted(track.found.items()) if each.finding.ratio is not None]
    if not reports:
        return None
    last = reports[-1]
    lines = (last.finding, [point_of(each.finding) for each in reports]), (last.riser, last.trail)
    return next(
        filter(None, (rise(found, points, 1.5 if last.is_rare else 3) for found, points in lines if found)), None
    )


class Proposals:
    """For the user's adversaries if it `is_own`, and else for the search's. `recalled` are steps on saved attacks."""

    def __init__(
        self, search: Search, tracks: Sequence[Track], horizons: Sequence[int] | None, effort: float, is_own: bool,
        tunings: Mapping[str, Tunings], recalled: Sequence[Step], is_proved: Callable[[], bool],
    ) -> None:  # fmt: skip
        self.tracks, self._effort, self._is_own = list(tracks), effort, is_own
        self._asked, self._tunings, self._recalled = horizons, tunings, recalled
        self._horizons = sorted(set(horizons)) if horizons else [*lower_rungs(USUAL), USUAL]
        has_lower = horizons and not (is_own or search.has_one_horizon)
        self.rungs = [*(lower_rungs(self._horizons[0]) if has_lower else []), *self._horizons]
        self._glanced = [dataclasses.replace(each, found={}) for each in tracks]
        self._rare: dict[Track, int] = {}
        self._widened, self._is_proved = 0, is_proved

    @property
    def in_order(self) -> list[Proposal]:
        """The queue always serves the first that has something to offer."""
        early = [] if self._is_own else [self.recall, self.glance]
        late = [self.follow, self.settle, self.screen, self.pursue, self.settle_rare, self.ascend]
        return [*early, self.test_soon, self.lengthen, *map(self._unless_proved, late)]

    def _unless_proved(self, proposal: Proposal) -> Proposal:
        """Against a bound that is proved, the search only measures how tight it is."""
        return functools.wraps(proposal)(lambda turn: [] if self._is_proved() else proposal(turn))

    @property
    def share_done(self) -> float:
        reached = max((horizon for each in self.tracks for horizon in each.found), default=0)
        return sum(each <= reached for each in self.rungs) / (len(self.rungs) + 2)

    @property
    def rising(self) -> list[tuple[Track, Rise]]:
        """The soonest to pass the bound first."""
        rises = [(each, found) for each in self.tracks if (found := rise_of(each))]
        return sorted(rises, key=lambda pair: pair[1].heading.crossing)

    @property
    def _goes_further(self) -> bool:
        return not self._asked

    @staticmethod
    def _leading(tracks: Sequence[Track]) -> list[Track]:
        """The few scouts that promise more than any usual game does, the best first."""
        usual = max(each.promise for each in tracks if not each.is_scout)
        ahead = [each for each in tracks if each.is_scout and each.memory and each.promise > usual]
        return heapq.nlargest(_FOLLOWED, ahead, lambda each: each.promise)

    def _parties(self, tracks: Sequence[Track]) -> tuple[list[Track], list[Track]]:
        """Those that share the main effort, and the scouts that must do with little until they lead."""
        main = [*(each for each in tracks if not each.is_scout), *self._leading(tracks)]
        return main, [each for each in tracks if each not in main]

    def _searches(self, given: Mapping[Track, float], horizon: int) -> list[Step]:
        work = trial.search if horizon in self._horizons or horizon > self._horizons[-1] else trial.prepare
        return [Step(work, track, horizon, effort, (self._is_own,)) for track, effort in given.items()]

    # Quick answers.

    def recall(self, turn: int) -> Sequence[Step]:
        """An attack that broke one claim often breaks its mended form."""
        return () if turn else self._recalled

    def glance(self, turn: int) -> list[Step]:
        """Most false claims fail at once. The shortest games need no compiling."""
        longest = max((each for each in self._horizons if each <= max(_GLANCES)), default=0)
        rungs = [each for each in self.rungs if each <= longest]
        if turn >= len(rungs):
            return []
        horizon = rungs[turn]
        effort = self._effort * next(each for most, each in _GLANCES.items() if horizon <= most)
        usual, scouts = self._parties(self._glanced)
        given = shares(usual, horizon, effort, effort / 3) | shares(scouts, horizon, effort / 2, effort / 6)
        work = trial.glance if horizon in self._horizons else trial.prepare
        return [Step(work, each, horizon, given[each], (False,), horizon <= SHORT) for each in given]

    # The ladder.

    def _doubled(self, horizon: int) -> Iterator[Track]:
        """If the ratio is heading for 1 as a size such as K grows, the game of twice that size."""
        usual = {id(e.found[horizon].finding): e for e in self.tracks if horizon in e.found and not e.is_scout}
        findings = [each.found[horizon].finding for each in usual.values() if each.found[horizon].finding.ratio]
        for field, line in lines_of(findings) if horizon < USUAL / STEP else ():
            track, size = usual[id(line[-1])], getattr(line[-1].game, field)
            ahead = not has_free_constant(track.theorem) and heading([point_of(each, field) for each in line])
            if ahead and ahead.crossing < 16 * size and size < 96:
                yield Track(track.theorem, {**track.fields, field: 2 * size}, track.tuning)

    def _crossed(self) -> Iterator[Track]:
        """The tuning of the scout that leads, in the other usual games. Each starts from that game's attacks."""
        for leader in self._leading(self.tracks)[:1]:
            usual = [each for each in self.tracks if each.theorem is leader.theorem and not each.is_scout]
            for track in heapq.nlargest(_ADDED, usual, lambda each: each.promise):
                memory = track.memory and dataclasses.replace(track.memory, promise=leader.promise)
                yield Track(track.theorem, track.fields, leader.tuning, memory, is_scout=True)

    def _retuned(self) -> Iterator[Track]:
        """Tunings beside the most promising ones. Each starts from the attacks on its neighbour."""
        for track in sorted((each for each in self.tracks if each.memory), key=lambda each: -each.promise):
            tried = [each.tuning for each in self.tracks if each.theorem is track.theorem]
            for tuning in self._tunings[track.theorem.name].beside(track.tuning, tried):
                yield dataclasses.replace(track, tuning=tuning, found={})

    def _widen(self, horizon: int) -> None:
        most = len(self.tracks) + _ADDED
        for new in (*self._doubled(horizon), *self._crossed(), *self._retuned()):
            known = [(each.theorem, each.fields, each.tuning) for each in self.tracks]
            if len(self.tracks) < most and (new.theorem, new.fields, new.tuning) not in known:
                self.tracks.append(new)

    def lengthen(self, turn: int) -> list[Step]:
        """The next horizon, for the games of most promise, and for as many scouts as their own share allows."""
        if turn >= len(self.rungs):
            return []
        if turn > self._widened and self.rungs[turn - 1] in self._horizons:
            self._widened = turn
            self._widen(self.rungs[turn - 1])
        horizon, effort = self.rungs[turn], self._effort * (max(1, 4 / len(self._horizons)) if self._asked else 1)
        effort /= 1 if horizon in self._horizons else len(self.rungs) - len(self._horizons)
        effort /= _PROVED if self._is_proved() else 1
        effort /= 2 if horizon <= SHORT and not self._asked else 1  # the glance has searched there already
        usual, scouts = self._parties(self.tracks)
        given = shares(usual, horizon, _RUNG * effort, _GAME * self._effort)
        first = max(usual, key=lambda each: each.promise)
        given = given or {first: first.need(horizon) / 2 if self._asked else 0.0}
        given |= shares(scouts, horizon, _SCOUTS * effort, _SCOUTS * effort / 2)
        followed = {each.track: each.effort for each in self.follow(0) if each.horizon == horizon}
        return self._searches({track: each for track, each in (followed | given).items() if each}, horizon)

    def follow(self, turn: int) -> list[Step]:
        """The next horizon, for the ratios that are heading for 1 soonest."""
        rung, steps = _RUNG * self._effort, []
        for track, _ in self.rising if turn < _FURTHER and self._goes_further else ():
            horizon = STEP * max(track.found)
            is_affordable = horizon <= LONGEST and track.need(horizon) < 2 * rung
            if is_affordable and track not in self._rare and not (track.is_scout and horizon > USUAL):
                most = (_SCOUTS / 2 if track.is_scout else _GAME) * self._effort
                steps.append(Step(trial.search, track, horizon, max(most, track.need(horizon)), (self._is_own,)))
        return sorted(steps, key=lambda each: each.track.is_scout)[:_FOLLOWED]

    # Tests.

    def _cases(self, tracks: Sequence[Track]) -> list[tuple[float, Track, Brief]]:
        """The games that are left open, each after the effort that its test should take, the least first."""
        reports = [(each, report) for each in tracks for report in each.found.values() if report.case]
        cases = [(report.case.games * report.case.effort, each, report) for each, report in reports]
        return sorted(cases, key=lambda each: (each[0], each[2].finding.game.horizon))

    def _test(self, effort: float, track: Track, report: Brief) -> Step:
        return Step(trial.test, track, report.finding.game.horizon, effort * track.weight, (self._is_own, report))

    def test_soon(self, turn: int) -> list[Step]:
        soon = _SOON * self._effort
        return [self._test(3 * soon, *rest) for need, *rest in self._cases(self.tracks)[:1] if need < soon]  # type: ignore[arg-type]

    def _settled(self, tracks: Sequence[Track]) -> list[Step]:
        """The cases that promise a violation, and then those that stand in the way of "holds"."""
        cases, hard, hardest = self._cases(tracks), _HARD * self._effort, _HARDEST * self._effort
        worth = [each for each in cases[:_FOLLOWED] if each[0] < hard] or [e for e in cases[:1] if e[0] < hardest]
        steps = [self._test(min(max(hard, 2 * need), hardest), track, report) for need, track, report in worth]
        others = sorted((each[1:] for each in cases[len(worth) :]), key=lambda each: each[1].finding.game.horizon)
        grave = [each for each in others if each[1].finding.doubt == "excess" and (each[1].finding.ratio or 0) < 1.2]
        slight = [each for each in others if each[1].finding.doubt != "excess" and not each[0].is_scout]
        rounds, spare = sum(each[1].finding.game.horizon for each in grave[:_DOUBTS]), hard * (1 if worth else 2)
        steps += [self._test(spare * max(0.1, e[1].finding.game.horizon / rounds), *e) for e in grave[:_DOUBTS][::-1]]
        is_needed = not any(report.finding.verdict == "holds" for each in tracks for report in each.found.values())
        parts = [1 if is_needed else 0.1, *[0.1] * (_DOUBTS - 1)]  # "holds" needs one game that is settled
        return steps + [self._test(hard * share, *each) for share, each in zip(parts, slight, strict=False)]

    def settle(self, turn: int) -> list[Step]:
        return [] if turn else self._settled(self.tracks)

    # Failures in rare games.

    def _can_pursue(self, track: Track, horizon: int) -> bool:
        return horizon <= LONGEST and _PATIENCE * track.need(horizon) < 3 * _RUNG * self._effort

    def screen(self, turn: int) -> list[Step]:
        """The ladder plays each attack only a few times, so those that have won in rare games get many more."""
        if turn or self._rare:
            return []
        outliers = {each: each.memory.outliers.values() for each in self.tracks if each.memory and not each.is_scout}
        sizes = {each: max(one.size for one in found) for each, found in outliers.items() if found}
        tracks = [dataclasses.replace(each, found={}) for each in heapq.nlargest(_FOLLOWED, sizes, sizes.__getitem__)]
        self._rare = {each: h for each in tracks for h in self._horizons if self._asked or self._can_pursue(each, h)}
        self.tracks += self._rare
        shorter = {each: min(horizon, max(FIRST, horizon // STEP**2)) for each, horizon in self._rare.items()}
        return [Step(rare.screen, *each, _RUNG * self._effort / 2, (self._is_own,)) for each in shorter.items()]

    def pursue(self, turn: int) -> list[Step]:
        """Each of those in a long game, and in a longer one while its ratio rises and no test is within reach."""
        if turn and (self._asked or any(need < _HARD * self._effort for need, *_ in self._cases(list(self._rare)))):
            return []
        horizons = {each: horizon * STEP**turn for each, horizon in self._rare.items()}
        going = [e for e, h in horizons.items() if not turn or (h // STEP in e.found and rise_of(e))]
        efforts = {each: max(_RUNG * self._effort, _PATIENCE * each.need(horizons[each])) for each in going}
        return [
            Step(rare.pursue, each, horizons[each], effort, (self._is_own, turn > 0))
            for each, effort in efforts.items()
            if not turn or self._can_pursue(each, horizons[each])
        ]

    def settle_rare(self, turn: int) -> list[Step]:
        return [] if turn else self._settled(list(self._rare))

    # Whole sequences.

    def ascend(self, turn: int) -> list[Step]:
        """The tightest short games of a learner whose play the moves settle, improved round by round."""
        ratios: dict[tuple[Track, int], Any] = {
            (track, horizon): report.finding.ratio
            for track in self.tracks
            for horizon, report in track.found.items()
            if track.memory and track.memory.profile.is_predictable and not has_free_constant(track.theorem)
            if horizon <= SHORT and report.finding.verdict == "holds"
        }
        best = heapq.nlargest(0 if turn or self._is_own else _FOLLOWED, ratios, lambda key: ratios[key] or -math.inf)
        return [Step(trial.ascend, track, h, _GAME * self._effort / 3, (False, track.found[h])) for track, h in best]
