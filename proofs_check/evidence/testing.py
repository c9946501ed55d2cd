"""Settling whether one adversary breaks the bound, on games that played no part in choosing it."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena import Adversary, Theorem
from arena.base.arrays import Floats
from proofs_check.claims.faults import Blurred, Crash, Unfit
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.scoring import Sampler
from proofs_check.evidence.betting import Bet, bet_for, chance_of
from proofs_check.evidence.certainty import certain_play
from proofs_check.evidence.clearing import DOUBT
from proofs_check.evidence.judging import judge
from proofs_check.evidence.rounding import rounded_both_ways
from proofs_check.scripts.script import Script, record_of
from proofs_check.scripts.scripted import Scripted

_AUDITED = 4  # compiled games that are checked against Python throughout; the others are at their end


@dataclasses.dataclass(frozen=True)
class Case:
    """An attack, with all that its test has settled beforehand. A `record` of its moves is played in its place.

    A game takes that `effort`, and about so many `games` should decide. They are played in the user's own Python
    unless that is too slow, and the case `is_compiled`. It takes the `fewest` games to clear the claim. An adaptive
    attack on an oblivious claim is tested `by_record`.
    """

    kind: str
    comparator: Comparator
    bet: Bet
    effort: float
    games: float
    record: Script | None = None
    is_compiled: bool = False
    fewest: int = 0
    by_record: bool = False


class Ruling(NamedTuple):
    """`verdict` is "violated", "holds" or "inconclusive". `test` is "exact" or "betting"."""

    verdict: str
    sample: Sample
    test: str
    case: Case


def recorded(sampler: Sampler, adversary: Adversary, comparator: Comparator, seed: int) -> tuple[Script, Comparator]:
    """The moves of one game as an oblivious script, and that game's comparator."""
    (result,) = sampler.play(adversary, [seed], record=True)
    assert result.transcript
    script = record_of(result.transcript.x[:, : sampler.game.contexts.shape[0]], result.transcript.y)
    return script, sampler.settled(result, comparator)


def settled_by_one_game(sampler: Sampler, case: Case, seed: int) -> Ruling | None:
    if not (case.record and (played := certain_play(sampler, case.record, case.comparator, seed))):
        return None
    sample = sampler.sample([played], case.comparator)
    return Ruling("violated" if judge(sampler.theorem, sample).excess[0] > 0 else "holds", sample, "exact", case)


def outlasts_rounding(sampler: Sampler, adversary: Adversary, comparator: Comparator, seed: int) -> bool:
    """Whether that game is past the bound when every operation is rounded up, and when every one is rounded down."""

    def is_past() -> bool:
        with contextlib.suppress(Unfit, Crash):
            return bool(judge(sampler.theorem, sampler.measure(adversary, comparator, [seed], sides=())).excess[0] > 0)
        return False

    return is_past() and all(rounded_both_ways(is_past))  # the first also compiles what the others need


def sample_of(sampler: Sampler, adversary: Adversary, case: Case, seeds: Sequence[int], before: int = 0) -> Sample:
    """Those games, when so many have been played `before` them."""
    adversary, audited = Scripted(case.record) if case.record else adversary, max(0, _AUDITED - before)
    if not case.is_compiled:
        return sampler.measure(adversary, case.comparator, seeds, sides=())
    parts = [(seeds[:audited], True), (seeds[audited:], False)]
    samples = (sampler.measure(adversary, case.comparator, each, thorough=flag) for each, flag in parts if each)
    return functools.reduce(Sample.joined, samples)


def fewest_to_clear(excess: Floats) -> int:
    """So many games that, but for the chance `DOUBT`, one is past the bound, if that is as common as in this pilot."""
    share = float(np.mean(excess > 0))
    return math.ceil(-math.log(DOUBT) / share) if share else 0


def decided(theorem: Theorem, case: Case, sample: Sample, level: float) -> Ruling:
    """A violation keeps just the games that show it."""
    chances = chance_of(case.bet.payoffs(theorem, sample))
    if chances[-1] < level:
        last = int(np.argmax(chances < level))
        return Ruling("violated", sample.part(slice(last * (theorem.holds == "path"), last + 1)), "betting", case)
    is_under = len(sample) >= max(case.fewest, 2 * _AUDITED) and judge(theorem, sample).holds
    return Ruling("holds" if is_under else "inconclusive", sample, "betting", case)


def bet_on(
    sampler: Sampler, adversary: Adversary, case: Case, seeds: Sequence[int], level: float, sample: Sample | None = None
) -> Ruling:
    """Play the seeds in growing batches, until they decide. A `sample` has the first of them already."""
    sample = sample or sample_of(sampler, adversary, case, seeds[:1])
    while True:
        outcome, batch = decided(sampler.theorem, case, sample, level), seeds[len(sample) :]
        if outcome.verdict != "inconclusive" or not batch:
            return outcome
        sample = sample.joined(sample_of(sampler, adversary, case, batch[: max(1, len(sample) // 4)], len(sample)))


def put_to_test(
    sampler: Sampler, adversary: Adversary, case: Case, seeds: Sequence[int], level: float, past: int | None = None
) -> Ruling:
    """By one game if that can settle it, and else by a bet. The game of the seed `past` is known to be past the bound.

    A violation that round-off may have made raises `Blurred`.
    """
    holds, tried, outcome = sampler.theorem.holds, case, None
    if case.by_record or (past is not None and holds == "expectation"):
        record, comparator = recorded(sampler, adversary, case.comparator, seeds[0] if past is None else past)
        bet = bet_for(sampler, "oblivious", comparator, sampler.values, case.bet.usual or 0.0)
        tried = dataclasses.replace(case, kind="oblivious", comparator=comparator, bet=bet, record=record)
        outcome = settled_by_one_game(sampler, tried, past) if past is not None and holds == "expectation" else None
    first = [past] if past is not None and holds == "path" else []
    outcome = outcome or bet_on(sampler, adversary, tried, [*first, *seeds[1:]], level)
    if outcome.verdict == "violated" and len(outcome.sample) == 1:
        # Another rounding may break a tie the other way. An attack that looks then follows, and its record does not.
        ways = [(Scripted(tried.record), tried.comparator)] if tried.record else []
        if not any(
            outlasts_rounding(sampler, *e, outcome.sample.seeds[0]) for e in [*ways, (adversary, case.comparator)]
        ):
            raise Blurred
    return outcome
