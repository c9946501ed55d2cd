"""One theorem in one game: search on some seeds, measure on fresh ones, and confirm on yet others."""

from __future__ import annotations

import dataclasses
import math
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, Rules, Theorem
from proofs_check.ladder.climb import Climb
from proofs_check.ladder.families import Contender, Family, of_game
from proofs_check.ladder.field import Rivals
from proofs_check.ladder.judging import has_free_constant, judge, least_constant
from proofs_check.ladder.measuring import Comparator, Sample, Sampler, Unfit
from proofs_check.ladder.rungs import Order
from proofs_check.ladder.standings import Entry, Memory, Point
from proofs_check.scripts.words import in_words
from proofs_check.verification.betting import bet_for, games_needed
from proofs_check.verification.confirming import (
    Case,
    Outcome,
    fewest_to_clear,
    put_to_test,
    recorded,
    settled_by_one_game,
)
from proofs_check.verification.growth import point_of
from proofs_check.verification.results import Finding

_SEARCHING, _MEASURING = 0.8, 0.12  # shares of the effort
_FEWEST, _MOST, _MOST_TESTED = 4, 64, 50_000  # games that measure, and that test
_QUICK = 2e6  # the effort of a test that is made at once, and of one that is made in Python
_SUSPECTS = 8


class Terms(NamedTuple):
    """`level` is a test's share of the false-alarm rate. The rivals are the user's alone, or else the search's.

    A game that is not `reported` only prepares the search of longer ones.
    """

    level: float
    is_own: bool = False
    reported: bool = True


class Report(NamedTuple):
    """A `case` is still to be tested. The `riser` gains on the bound fastest, and its `trail` ends in this game.

    An attack that `is_rare` has been seen to win in rare games only.
    """

    finding: Finding
    case: Case | None = None
    riser: Finding | None = None
    trail: tuple[Point, ...] = ()
    crash: str = ""
    is_rare: bool = False


class Trial(Climb):
    def __init__(self, sampler: Sampler, own: Sequence[Family], order: Order, terms: Terms, stream: int = 0) -> None:
        """Each `stream` has seeds of its own."""
        built_in = map(of_game, sampler.game.attacks(sampler.theorem, sampler.learner))
        rivals = Rivals(own, False) if terms.is_own else Rivals(list(built_in), True)
        super().__init__(sampler, rivals, order.memory, [order.seed, order.is_test + 2 * stream], rungs=1)
        self.effort, self.terms = order.effort, terms
        self.tuning = {name: sampler.values[name] for name in self.theorem.tunings if name in sampler.values}
        self.takes_records = self.theorem.adversary in ("adaptive", "oblivious")
        self.is_free = has_free_constant(self.theorem, sampler.values)

    # What is reported.

    def finding(self, contender: Contender, comparator: Comparator, sample: Sample, verdict: str) -> Finding:
        found, more = judge(self.theorem, sample), dict[str, Any]()
        if self.is_free:
            least, higher = (least_constant(self.theorem, sample, shift) for shift in (0, 1))
            more = {"least_constant": least, "least_constant_error": higher - least}
            verdict = "holds" if least < math.inf else "inconclusive"
        played = dict.fromkeys(each.contender.family or "scripts" for each in self.ranked)
        script, name = contender.script, contender.describe()
        words = in_words(script, self.game) if script else []
        if script and script.is_adaptive and self.records:
            name = f"record of a {name}"
            words.append("The learner's distributions depend on the moves alone, so the record of these is oblivious.")
        return Finding(
            self.theorem.name, self.game, verdict, "", name, comparator.how, len(sample), found.measured, found.error,
            found.bound, found.ratio, **more, played=tuple(played), unfit=self.unfit, attack=tuple(words),
            doubt=found.doubt * (verdict == "inconclusive"), tuning=self.tuning, round=found.round,
            rival=script or self._spec_of(contender),
        )  # fmt: skip

    def _spec_of(self, contender: Contender) -> str | None:
        spec = self.families[contender.family].spec
        return spec and contender._replace(family=spec).describe()

    def concluded(self, case: Case, outcome: Outcome) -> Finding:
        contender, comparator = case.contender, case.comparator
        family, script = self.families.get(contender.family), case.record or contender.script
        evidence = {
            "adversary": family and family.spec, "values": dict(contender.values), "script": script,
            "adversary_kind": case.kind, "seeds": list(outcome.sample.seeds), "level": self.terms.level,
            "comparator": [comparator.how, np.asarray(comparator.value).tolist()], "test": outcome.test,
            "compiled": list(self.sampler.conditions.compiled) * (case.is_compiled and outcome.test != "exact"),
            "shows_coins": self.sampler.conditions.shows_coins, "pilot_loss": case.bet.usual,
            "round": comparator.round, "family": contender.family,
        }  # fmt: skip
        found = self.finding(contender, comparator, outcome.sample, outcome.verdict)
        if case.record and not (contender.script and not contender.script.is_random):
            words = (*found.attack, "The numbers are those of the moves of one of its games, played again as a record.")
            found = dataclasses.replace(found, adversary=f"one record of {contender.describe()}", attack=words)
        return dataclasses.replace(found, evidence=evidence)

    # Accusing.

    def case(self, entry: Entry) -> Case:
        """An adaptive script that stands for its record is recorded only when it is tested."""
        sample, comparator = entry.sample, entry.comparator
        assert sample
        assert comparator
        bet = bet_for(self.sampler, entry.kind, comparator, sample.values, float(sample.losses.mean()))
        games = games_needed(bet.payoffs(self.theorem, sample), self.terms.level)
        slow = entry.effort + self.game.horizon * (self.profile.rounds[0] - self.profile.rounds[1] + 10)
        is_compiled = bool(self.sampler.conditions.compiled) and games > 1 and games * slow > _QUICK
        effort = entry.effort if is_compiled or not self.sampler.conditions.compiled else slow
        fewest = fewest_to_clear(judge(self.theorem, sample).excess)
        return Case(entry.contender, entry.kind, comparator, bet, effort, games, None, is_compiled, fewest)

    def worst_seed(self, entry: Entry) -> int | None:
        """That of the game which is furthest past the bound, if one game could settle the claim and any is past it."""
        by_record = self.records and self.theorem.holds == "expectation" and self.takes_records
        if not (entry.sample and (by_record or self.theorem.holds == "path") and entry.ratios.max() > 1):
            return None
        excess = judge(self.theorem, entry.sample).excess
        return entry.sample.seeds[int(excess.argmax())] if excess.max() > 0 else None

    def suspects(self) -> list[tuple[float, Entry]]:
        """Those that seem to break the bound, each after the effort of showing it, the easiest first."""
        if self.is_free:
            return []
        ranked = self.ranked
        past = sorted(
            (each for each in ranked if self.worst_seed(each) is not None), key=lambda each: -each.ratios.max()
        )
        if past:
            return [(0.0, past[0])]
        cases = [(self.case(each), each) for each in [each for each in ranked if each.floor > 1][:_SUSPECTS]]
        return sorted(((case.games * case.effort, each) for case, each in cases), key=lambda pair: pair[0])

    def is_enough(self) -> bool:
        return self.terms.reported and any(effort < _QUICK / 4 for effort, _ in self.suspects()[:1])

    def test(self, case: Case, effort: float, seed: int | None = None) -> Finding:
        """Test it with at most that effort. The game of the `seed` is known to be past the bound."""
        adversary, script = self.adversary(case.contender), case.contender.script
        is_exact = seed is not None and self.theorem.holds == "expectation"
        if is_exact or (script and script.is_adaptive and case.kind != "adaptive"):
            record, comparator = recorded(self.sampler, adversary, case.comparator, seed or self.seeds(1)[0])
            bet = bet_for(self.sampler, "oblivious", comparator, self.sampler.values, case.bet.usual or 0.0)
            case = dataclasses.replace(case, kind="oblivious", comparator=comparator, bet=bet, record=record)
            if is_exact and (outcome := settled_by_one_game(self.sampler, record, comparator, seed or 0)):
                return self.concluded(case, outcome)
        count = int(min(_MOST_TESTED, max(2 * _FEWEST, effort / case.effort)))
        seeds = [seed] * (seed is not None and self.theorem.holds == "path") + self.seeds(count)
        return self.concluded(case, put_to_test(self.sampler, adversary, case, seeds, self.terms.level))  # type: ignore[arg-type]

    def accuse(self, entry: Entry) -> Finding | None:
        """Test a simpler form of it, if that is as easy."""
        games = min(max(len(entry.ratios), _FEWEST), 16)
        simple = self.simplified(
            entry, 0.2 * max(0.0, 1 - 1 / max(entry.score, 1)), games, max(self.effort, _QUICK) / 4
        )
        self.entries[entry.contender] = entry
        seed, case = self.worst_seed(entry), self.case(entry)
        if simple.sample and (self.worst_seed(simple) if seed else self.case(simple).games < 2 * case.games):
            entry, seed, case = simple, self.worst_seed(simple), self.case(simple)
        found: list[Finding] = []
        self.attempt(entry, lambda: found.append(self.test(case, 3 * _QUICK, seed)))
        return found[0] if found and found[0].verdict == "violated" else None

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
                is_vacuous = found.vacuous and all(
                    judge(self.theorem, e.sample).vacuous for e in self.ranked if e.sample
                )
                verdict = "vacuous" if is_vacuous else "holds" if found.holds or found.vacuous else "inconclusive"
                return self.finding(entry.contender, entry.comparator, entry.sample, verdict)
        return None

    def riser(self, champion: Entry) -> tuple[Finding | None, tuple[Point, ...]]:
        rising = [each for each in self.ranked if len(each.trail) > 1 and each.projected(1) > 1.1 * each.floor > 0]
        entry = max(rising, key=lambda each: each.projected(4), default=champion)
        found = None if entry is champion else self.measure(entry, _MEASURING * self.effort / 2)
        if found is None:
            return None, ()
        return found, (*entry.trail, point_of(dataclasses.replace(found, least_constant=None)))

    def open_case(self, entry: Entry, found: Finding) -> Case | None:
        return self.case(entry) if found.verdict == "inconclusive" and not self.is_free else None

    def report(self) -> Report:
        suspects = self.suspects()
        if suspects and suspects[0][0] < _QUICK and (found := self.accuse(suspects[0][1])):
            return Report(found)
        for entry in [*(each for _, each in self.suspects()[:1]), *self.ranked]:
            if entry.sample and (found := self.measure(entry, _MEASURING * self.effort, self.effort)):
                return Report(found, self.open_case(entry, found), *self.riser(entry), self.crash)
        why = statistics.mode(self.unfit.values()) if self.unfit else "no adversary could play it"
        return Report(Finding(self.theorem.name, self.game, "outside", why, unfit=self.unfit), crash=self.crash)


def try_game(
    game: Rules, learner: Learner, theorem: Theorem, own: Sequence[Family], order: Order, terms: Terms
) -> tuple[Memory | None, Report | None]:
    try:
        trial = Trial(Sampler(learner, theorem, game, order.conditions), own, order, terms)
    except Unfit as reason:
        return None, Report(Finding(theorem.name, game, "outside", str(reason))) if terms.reported else None
    trial.search(_SEARCHING * order.effort, trial.is_enough)
    report = trial.report() if terms.reported else None
    return trial.memory(), report


def try_case(
    game: Rules, learner: Learner, theorem: Theorem, own: Sequence[Family], order: Order, terms: Terms, case: Case
) -> Finding | str:
    """Test a case that its search has left open; or else say how the learner failed, if it did."""
    trial = Trial(Sampler(learner, theorem, game, order.conditions), own, order, terms)
    found: list[Finding] = []
    if entry := trial.enter(case.contender):
        trial.attempt(entry, lambda: found.append(trial.test(case, order.effort)))
    return found[0] if found else trial.crash
