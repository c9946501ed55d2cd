"""One theorem in one game: search on pilot seeds, measure on fresh ones, confirm on yet others."""

from __future__ import annotations

import dataclasses
import math
import statistics
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena import ArenaError, Learner, Theorem
from arena.games.rules import AnyGame
from proofs_check.verification.battery import Family, Values, built_in
from proofs_check.verification.judging import judge, least_constant
from proofs_check.verification.measuring import Bench, Comparator, OutOfTime, Sample, Unfit
from proofs_check.verification.results import Finding

PILOT, FRESH, CONFIRMING = 4, 24, (96, 384, 1536)  # seeds; those that confirm grow until they decide


class Terms(NamedTuple):
    """`level` is each test's share of the false-alarm rate. `turn` staggers the workers, so that each compiles less."""

    seed: int
    level: float
    deadline: float
    turn: int


class _Candidate(NamedTuple):
    tightness: tuple[bool, float]
    family: Family
    values: Values
    comparator: Comparator


def has_free_constant(theorem: Theorem, bench: Bench | None = None) -> bool:
    return "C" in theorem.names() and not (bench and "C" in bench.values)


class _Trial:
    def __init__(self, bench: Bench, terms: Terms) -> None:
        self.bench, self.theorem, self.terms = bench, bench.theorem, terms
        self.free = has_free_constant(self.theorem, bench)
        label = zlib.crc32(repr((self.theorem.name, bench.game)).encode())
        seeds = np.random.default_rng([terms.seed, label]).integers(2**53, size=PILOT + FRESH + CONFIRMING[-1]).tolist()
        self.pilot, self.fresh, self.confirming = seeds[:PILOT], seeds[PILOT:][:FRESH], seeds[PILOT + FRESH :]
        self.unfit: dict[str, str] = {}

    def _candidates(self, family: Family, tries: Sequence[Values]) -> Iterator[_Candidate]:
        """A bound in expectation against an adaptive adversary covers only comparators fixed before play."""
        bench, hindsight = self.bench, self.theorem.holds != "expectation" or family.kind != "adaptive"
        for values in tries:
            try:
                try:
                    adversary = family.make(values, bench.game)
                except ArenaError as error:
                    raise Unfit(str(error)) from None
                results = bench.play(adversary, self.pilot)
                ways = [Comparator("offered")] if bench.accepts(results[0].comparator) else []
                if not (ways and family.own_comparator):
                    ways.append(Comparator("hindsight") if hindsight else bench.pooled(results))
                for way in ways:
                    sample = bench.sample(results, way)
                    if self.free:
                        yield _Candidate((True, least_constant(self.theorem, sample)), family, values, way)
                    else:
                        found = judge(self.theorem, sample)
                        yield _Candidate((not found.vacuous, found.ratio), family, values, way)
            except Unfit as reason:
                self.unfit[family.name] = str(reason)

    def _search(self, families: Sequence[Family]) -> list[_Candidate]:
        """Each family's tightest, and for the tightest of all, the values halfway to its neighbours too."""
        turn, best = self.terms.turn % len(families), {}
        for place in [*range(turn, len(families)), *range(turn)]:
            if found := list(self._candidates(families[place], families[place].candidates())):
                best[place] = max(found, key=lambda each: each.tightness)
        ranked = sorted((best[place] for place in sorted(best)), key=lambda each: each.tightness, reverse=True)
        if ranked:
            near = self._candidates(ranked[0].family, ranked[0].family.around(ranked[0].values))
            ranked[0] = max([ranked[0], *near], key=lambda each: each.tightness)
        return ranked

    def _sample(self, chosen: _Candidate, seeds: Sequence[int]) -> Sample:
        """A few at a time, so that the examples of many long games are never held at once."""
        adversary, bench = chosen.family.make(chosen.values, self.bench.game), self.bench
        parts = [
            bench.sample(bench.play(adversary, seeds[at : at + 8]), chosen.comparator) for at in range(0, len(seeds), 8)
        ]
        regrets, losses = (
            np.concatenate([each.regrets for each in parts]),
            np.concatenate([each.losses for each in parts]),
        )
        values = min((each.values for each in parts), key=lambda each: each.get("g", 0))
        return Sample(seeds, regrets, losses, values, parts[0].worst)

    def _confirm(self, chosen: _Candidate, sample: Sample) -> tuple[str, Sample]:
        """One path past an every-path bound settles it, but is played again from its seed all the same."""
        batches = [self.confirming[:count] for count in CONFIRMING]
        found = judge(self.theorem, sample)
        try:
            for seeds in [[found.seed]] if self.theorem.holds == "path" else batches:
                found = judge(self.theorem, sample := self._sample(chosen, seeds))
                if found.chance < self.terms.level or found.holds:
                    return "holds" if found.holds else "violated", sample
        except OutOfTime:
            if found.measured <= found.bound:
                raise  # a game left unplayed; one that looks past the bound must stay in sight
        return "inconclusive", sample

    def _measure(self, chosen: _Candidate) -> Finding:
        sample = self._sample(chosen, self.fresh)
        found, more = judge(self.theorem, sample), {}
        if math.isnan(found.bound):
            raise Unfit("the bound has no value there")
        verdict = "vacuous" if found.vacuous else "holds"
        if self.free:
            least, higher = (least_constant(self.theorem, sample, shift) for shift in (0, 1))
            more = {"least_constant": least, "least_constant_error": higher - least}
            verdict = "holds" if least < math.inf else "inconclusive"
        elif not (found.holds or found.vacuous):
            verdict, sample = self._confirm(chosen, sample)
            found = judge(self.theorem, sample)
        comparator = [chosen.comparator.how, np.asarray(chosen.comparator.value).tolist()]
        evidence = {"adversary": chosen.family.spec, "values": dict(chosen.values), "seeds": list(sample.seeds)}
        return Finding(
            self.theorem.name, self.bench.game, verdict, "", chosen.family.describe(chosen.values),
            chosen.comparator.how, len(sample.seeds), found.measured, found.error, found.bound, found.ratio,
            **more, evidence=evidence | {"comparator": comparator, "level": self.terms.level},  # type: ignore[arg-type]
        )  # fmt: skip

    def run(self, own: Sequence[Family]) -> Finding:
        everyone = [*built_in(self.bench.game, self.bench.experts is not None), *own]
        families = [each for each in everyone if each.admitted_by(self.theorem)]
        self.unfit = {each.name: f"the theorem is about {self.theorem.adversary} adversaries" for each in everyone}
        ranked = self._search(families) if families else []
        for chosen in ranked:
            try:
                played = tuple(each.family.name for each in ranked)
                return dataclasses.replace(self._measure(chosen), played=played, unfit=self.unfit)
            except Unfit as reason:
                self.unfit[chosen.family.name] = str(reason)
        why = statistics.mode(self.unfit[each.name] for each in families or everyone)
        return Finding(self.theorem.name, self.bench.game, "outside", why, unfit=self.unfit)


def try_game(learner: Learner, theorem: Theorem, own: Sequence[Family], game: AnyGame, terms: Terms) -> Finding | None:
    """None if the time ran out."""
    try:
        return _Trial(Bench(learner, theorem, game, terms.deadline), terms).run(own)
    except Unfit as reason:
        return Finding(theorem.name, game, "outside", str(reason))
    except OutOfTime:
        return None
