"""The steps of `verify` in one game: search on some seeds, measure on fresh ones, and test on yet others."""

from __future__ import annotations

import contextlib
import dataclasses
import math
import statistics
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, NotCompiled, Rules, Theorem
from arena.base.blame import FAULTS
from proofs_check.claims.faults import OutOfTime, Unfit
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.sides import sampler_for
from proofs_check.evidence.betting import bet_for, games_needed
from proofs_check.evidence.findings import Finding
from proofs_check.evidence.growth import Point, point_of
from proofs_check.evidence.judging import judge, least_constant
from proofs_check.evidence.testing import Case, Ruling, fewest_to_clear, put_to_test
from proofs_check.scripts.script import Script
from proofs_check.scripts.scripted import Scripted, flaw_of
from proofs_check.scripts.words import in_short, in_words
from proofs_check.search.climb import Climb
from proofs_check.search.families import Contender, Family, of_game
from proofs_check.search.field import Rivals
from proofs_check.search.queue import Order
from proofs_check.search.standings import Entry, Memory

_SEARCHING, _MEASURING = 0.8, 0.12  # shares of the effort
_FEWEST, _MOST, _MOST_TESTED = 4, 64, 50_000  # games that measure, and that test
_QUICK = 2e6  # the effort of a test that is made at once, and of one that is made in Python
_SUSPECTS = 8


class Brief(NamedTuple):
    """The `case` against the `suspect` is still to be tested. An `obstacle` kept some attack from being judged.

    The `riser` gains on the bound fastest, and its `trail` ends in this game. It `is_rare` if it seldom wins.
    """

    finding: Finding
    case: Case | None = None
    suspect: Contender = Contender()
    riser: Finding | None = None
    trail: tuple[Point, ...] = ()
    obstacle: str = ""
    is_rare: bool = False


class Trial(Climb):
    """Its rivals are the user's adversaries if it `is_own`, and else the game's and the scripts."""

    def __init__(
        self, game: Rules, learner: Learner, theorem: Theorem, own: Sequence[Family], order: Order, is_own: bool = False
    ) -> None:
        sampler = sampler_for(learner, theorem, game, order.conditions)
        rivals = Rivals(own if is_own else list(map(of_game, game.attacks(theorem, sampler.learner))), not is_own)
        super().__init__(sampler, rivals, order.memory, order.seed, rungs=1)
        self.effort, self.stake = order.effort, order.stake
        self.tuning = {name: sampler.values[name] for name in theorem.tunings if name in sampler.values}
        self.tuning |= order.tuning

    # What is reported.

    def finding(self, contender: Contender, comparator: Comparator, sample: Sample, verdict: str) -> Finding:
        found, more = judge(self.theorem, sample), dict[str, Any]()
        if self.is_free:
            least, higher = (least_constant(self.theorem, sample, shift) for shift in (0, 1))
            more = {"least_constant": least, "least_constant_error": higher - least}
            verdict = "holds" if least < math.inf else "inconclusive"
        played = dict.fromkeys(each.contender.family or "scripts" for each in self.ranked)
        given = self.families[contender.family].source if contender.family else None
        script = given.script if isinstance(given, Scripted) else contender.script
        name = in_short(script) if script else contender.describe()
        words = in_words(script, self.game) if script else []
        if script and script.is_adaptive and self.records and self.theorem.adversary != "adaptive":
            words.append("The learner's distributions depend on the moves alone, so the record of these is oblivious.")
        return Finding(
            self.theorem.name, self.game, verdict, "", name, comparator.how, len(sample), found.measured, found.error,
            found.bound, found.ratio, **more, played=tuple(played), unfit=self.unfit, attack=tuple(words),
            doubt=found.doubt * (verdict == "inconclusive"), tuning=self.tuning, round=found.round,
            entry=found.entry, has_sides=bool(self.theorem.claim),
            interval=found.interval, leads=self.sampler.leads(sample.values), rival=script or self._spec_of(contender),
        )  # fmt: skip

    def _spec_of(self, contender: Contender) -> str | None:
        spec = self.families[contender.family].spec
        return spec and contender._replace(family=spec).describe()

    def concluded(self, contender: Contender, outcome: Ruling) -> Finding:
        case, family = outcome.case, self.families.get(contender.family)
        found = self.finding(contender, case.comparator, outcome.sample, outcome.verdict)
        evidence = {
            "adversary": family and family.spec, "values": dict(contender.values), "family": contender.family,
            "script": case.record or (found.rival if isinstance(found.rival, Script) else None),
            "adversary_kind": case.kind, "level": self.stake.level,
            "seeds": list(outcome.sample.seeds), "test": outcome.test, "pilot_loss": case.bet.usual,
            "comparator": [case.comparator.how, np.asarray(case.comparator.value).tolist()],
            "compiled": list(self.sampler.conditions.compiled) * (case.is_compiled and outcome.test != "exact"),
            "shows_coins": self.sampler.conditions.shows_coins, "round": case.comparator.round,
            "entry": case.comparator.entry,
        }  # fmt: skip
        if case.record and not (isinstance(found.rival, Script) and not found.rival.is_random):
            words = (*found.attack, "The numbers are those of the moves of one of its games, played again as a record.")
            found = dataclasses.replace(found, adversary=f"one record of {contender.describe()}", attack=words)
        return dataclasses.replace(found, evidence=evidence)

    # Accusing.

    def case(self, entry: Entry) -> Case:
        sample, comparator, script = entry.sample, entry.comparator, entry.contender.script
        assert sample
        assert comparator
        bet = bet_for(self.sampler, entry.kind, comparator, sample.values, float(sample.losses.mean()))
        games = games_needed(bet.payoffs(self.theorem, sample), self.stake.level)
        slow = entry.effort + self.game.horizon * (self.profile.rounds[0] - self.profile.rounds[1] + 10)
        is_compiled = bool(self.sampler.conditions.compiled) and games > 1 and games * slow > _QUICK
        effort = entry.effort if is_compiled or not self.sampler.conditions.compiled else slow
        fewest = fewest_to_clear(judge(self.theorem, sample).excess)
        by_record = bool(script and script.is_adaptive and entry.kind != "adaptive")
        return Case(entry.kind, comparator, bet, effort, games, None, is_compiled, fewest, by_record)

    def worst_seed(self, entry: Entry) -> int | None:
        """That of the game which is furthest past the bound, if one game could settle the claim and any is past it."""
        takes_records = self.theorem.holds == "expectation" and self.theorem.adversary in ("adaptive", "oblivious")
        is_enough = (self.records and takes_records) or self.theorem.holds == "path"
        if not (entry.sample and is_enough and entry.ratios.max() > 1):
            return None
        excess = judge(self.theorem, entry.sample).excess
        return entry.sample.seeds[int(excess.argmax())] if excess.max() > 0 else None

    def suspects(self) -> list[tuple[float, Entry]]:
        """Those that seem to break the bound, each after the effort of showing it, the easiest first."""
        ranked = [] if self.is_free else self.ranked
        if past := [each for each in ranked if self.worst_seed(each) is not None]:
            return [(0.0, max(past, key=lambda each: each.ratios.max()))]
        over = [each for each in ranked if each.floor > 1]
        # One family's many near ties must not crowd out another, whose games may be far quicker.
        over = over if self.has_scripts else list({each.contender.family: each for each in over[::-1]}.values())
        cases = [(self.case(each), each) for each in over[: _SUSPECTS if self.has_scripts else None]]
        return sorted(((case.games * case.effort, each) for case, each in cases), key=lambda pair: pair[0])

    def is_enough(self) -> bool:
        return any(effort < _QUICK / 4 for effort, _ in self.suspects()[:1])

    def test(self, entry: Entry, case: Case, effort: float, seed: int | None = None) -> Finding | None:
        """With at most that effort. The game of the `seed` is known to be past the bound."""
        seeds = self.seeds(int(min(_MOST_TESTED, max(2 * _FEWEST, effort / case.effort))))
        adversary, level = self.adversary(entry.contender), self.stake.spend()
        outcome = self.attempt(entry, lambda: put_to_test(self.sampler, adversary, case, seeds, level, seed))
        return self.concluded(entry.contender, outcome) if outcome else None

    def accuse(self) -> Brief | None:
        """If the easiest suspect is quick to test, test it, or a simpler form of it that is as easy."""
        if not ((suspects := self.suspects()) and suspects[0][0] < _QUICK):
            return None
        entry = suspects[0][1]
        games, slack = min(max(len(entry.ratios), _FEWEST), 16), 0.2 * max(0.0, 1 - 1 / max(entry.score, 1))
        simple = self.simplified(entry, slack, games, max(self.effort, _QUICK) / 4)
        self.entries[entry.contender] = entry
        seed, case = self.worst_seed(entry), self.case(entry)
        if simple.sample and (self.worst_seed(simple) if seed else self.case(simple).games < 2 * case.games):
            entry, seed, case = simple, self.worst_seed(simple), self.case(simple)
        found = self.test(entry, case, 3 * _QUICK, seed)
        return Brief(found) if found and found.verdict == "violated" else None

    # Measuring.

    def measure(self, entry: Entry, effort: float, most: float = 0.0, games: int = _MOST) -> Finding | None:
        """Its record becomes that of fresh seeds. While those leave a doubt, more are played, with up to `most`."""
        fewest = 2 if entry.sample and entry.error == 0 and self.profile.is_predictable else _FEWEST
        entry.forget()
        entry.is_exact, entry.fitted, spent = False, 0, self.spent
        count = int(max(fewest, min(games * (fewest > 2), effort / entry.effort)))
        while self.play(entry, self.seeds(count)) and entry.sample and entry.comparator:
            found = judge(self.theorem, entry.sample)
            count = int(min(len(entry.sample) // 2 + 1, (spent + most - self.spent) / entry.effort))
            if found.holds or found.vacuous or self.is_free or count < 1:
                samples = (each.sample for each in self.ranked if each.sample)
                is_vacuous = found.vacuous and all(judge(self.theorem, each).vacuous for each in samples)
                verdict = "vacuous" if is_vacuous else "holds" if found.holds or found.vacuous else "inconclusive"
                return self.finding(entry.contender, entry.comparator, entry.sample, verdict)
        return None

    def riser(self, champion: Entry, measured: Finding) -> tuple[Finding | None, tuple[Point, ...]]:
        """Of the attacks that were played at the last two horizons too, the one that promises most."""
        lasting = [each for each in self.ranked if len(each.trail) > 1]
        lasting = [e for e in lasting if not self.is_free or all(point.is_positive for point in e.trail[-2:])]
        rising = [each for each in lasting if each.projected(1) > 1.1 * each.floor > 0]
        entry = max(rising or lasting * self.is_free, key=lambda each: each.projected(4), default=None)
        found = measured if entry is champion else entry and self.measure(entry, _MEASURING * self.effort / 2)
        return (found, (*entry.trail, point_of(found))) if entry and found else (None, ())

    def left_open(self, entry: Entry, found: Finding) -> Brief:
        """Only more games than have raised a doubt may clear it, so its test does not stop before that."""
        case = self.case(entry) if found.verdict == "inconclusive" and not self.is_free else None
        case = case and dataclasses.replace(case, fewest=max(case.fewest, found.seeds + 1))
        return Brief(found, case, entry.contender, obstacle=self.obstacle)

    def report(self) -> Brief:
        """Of the tightest attack. If fresh seeds show that it led by luck, the next in rank is measured too."""
        measured: list[tuple[Entry, Finding]] = []
        for entry in dict.fromkeys([*(each for _, each in self.suspects()[:1]), *self.ranked]):
            is_open = measured and not self.has_scripts and measured[0][0].floor > 1
            if is_open or (
                measured and (len(measured) > 1 or entry.floor < measured[0][0].score + measured[0][0].error)
            ):
                break
            if entry.sample and (found := self.measure(entry, _MEASURING * self.effort, self.effort)):
                measured.append((entry, found))
        if measured:
            entry, found = max(measured, key=lambda each: (each[1].doubt == "excess", each[0].score))
            report, (riser, trail) = self.left_open(entry, found), self.riser(entry, found)
            return report._replace(riser=riser, trail=trail)
        why = statistics.mode(self.unfit.values()) if self.unfit else "no adversary could play it"
        return Brief(Finding(self.theorem.name, self.game, "outside", why, unfit=self.unfit), obstacle=self.obstacle)


Answer = tuple[Memory | None, Brief | None]


@contextlib.contextmanager
def _faults_of(order: Order, reasons: list[str]) -> Iterator[None]:
    """A scout goes where the learner may never have been meant to. A failure there is a reason, and no error."""
    try:
        yield
    except (NotCompiled, OutOfTime):
        raise
    except Unfit as reason:
        reasons.append(str(reason))
    except FAULTS as error:
        if not order.is_scout:
            raise
        reasons += ["the learner failed", f"{type(error).__name__}: {error}".removeprefix("ArenaError: ")]


def opened(game: Rules, learner: Learner, theorem: Theorem, own: Any, order: Order, is_own: bool) -> Trial | None:
    """Unless the game is outside the claim."""
    with _faults_of(order, []):
        return Trial(game, learner, theorem, own, order, is_own)
    return None


def search(game: Rules, learner: Learner, theorem: Theorem, own: Any, order: Order, is_own: bool) -> Answer:
    with _faults_of(order, reasons := list[str]()):
        trial = Trial(game, learner, theorem, own, order, is_own)
        trial.search(_SEARCHING * trial.effort, trial.is_enough)
        report = trial.accuse() or trial.report()
        return trial.memory(), report
    found = Finding(theorem.name, game, "outside", reasons[0], tuning=order.tuning)
    return None, Brief(found, obstacle=" ".join(f"It could not be tried at {found.setting}. {e}" for e in reasons[1:]))


def prepare(*setting: Any) -> Answer:
    """A game that the claim was not asked about only gives longer ones a start."""
    with _faults_of(setting[4], []):
        (trial := Trial(*setting)).search(trial.effort)
        return trial.memory(), None
    return None, None


def glance(*setting: Any) -> Answer:
    """It reports nothing but a violation, and ends at the first sign of one."""
    with _faults_of(setting[4], []):
        (trial := Trial(*setting)).search(trial.effort, trial.is_enough, is_hasty=True)
        return trial.memory(), trial.accuse()
    return None, None


def recall(*arguments: Any) -> Answer:
    """The last argument is an attack from a witness."""
    *setting, contender = arguments
    if not (trial := opened(*setting)) or (contender.script and flaw_of(contender.script, trial.game)):
        return None, None
    script = contender.script
    is_allowed = not script or (
        trial.has_scripts and (not script.is_adaptive or script.reads in trial.palette.readings)
    )
    if is_allowed and (entry := trial.enter(contender)):
        trial.play(entry, trial.seeds(int(np.clip(trial.effort / entry.effort / 4, 2, 16))))
    return None, trial.accuse()


def test(*arguments: Any) -> Answer:
    """The last argument is a report that its search has left open."""
    *setting, report = arguments
    trial, before = Trial(*setting), report.finding
    found = (entry := trial.enter(report.suspect)) and trial.test(entry, report.case, trial.effort)
    if found and (found.verdict == "violated" or found.seeds > before.seeds):
        report = report._replace(finding=dataclasses.replace(found, played=before.played, unfit=before.unfit))
    return None, report._replace(case=None, obstacle=report.obstacle or trial.obstacle)


def ascend(*arguments: Any) -> Answer:
    """The last argument is a report, whose attack is to be improved as a whole sequence of moves."""
    *setting, report = arguments
    trial, before = Trial(*setting), report.finding
    if not (trial.has_scripts and trial.records and (entry := trial.enter(report.suspect))):
        return None, None
    best = trial.ascended(entry, trial.effort)
    if (accused := trial.accuse()) or not (best and (found := trial.measure(best, 0.0))):
        return None, accused
    is_tighter = found.verdict == "holds" and (found.ratio or 0) > 1.01 * (before.ratio or 0)
    return None, report._replace(finding=dataclasses.replace(found, played=before.played)) if is_tighter else None
