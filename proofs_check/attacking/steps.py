"""The steps of an attack that run on workers. The score is the regret as `play` reports it, over √T."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import ArenaError, Learner, Result, Rules, Theorem
from arena.base.arrays import Floats
from proofs_check.attacking.course import Watched, course_of
from proofs_check.attacking.rivals import rivals_in, subclass_source, summary_of
from proofs_check.claims.faults import Unfit
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.scoring import Sampler
from proofs_check.claims.sides import claim_behind, sampler_for
from proofs_check.evidence.judging import bounds_of
from proofs_check.scripts.mutation import POWERS, rescaled
from proofs_check.scripts.script import Script
from proofs_check.scripts.scripted import Scripted
from proofs_check.scripts.source import source_of
from proofs_check.scripts.words import in_words
from proofs_check.search.climb import Climb
from proofs_check.search.families import Contender
from proofs_check.search.field import Rivals
from proofs_check.search.queue import Order
from proofs_check.search.standings import Entry, Memory

_SEARCHING, _FINISHING, _MEASURING = range(3)
NO_BOUND = {"bound": "scale", "where": {"scale": "sqrt(T)"}}  # what a regret is divided by, unless a bound is given
_SLACK = 0.015  # the share of the regret that a simpler attack may give up
_FEWEST, _MOST = 4, 400  # games on which two attacks are compared, or one is measured


class _AsPlayed(Sampler):
    fitted: dict[Script, float] | None = None
    """The best comparator's loss, for scripts that always play the same moves. A measurement keeps none."""

    def _equipped(self, learner: Learner) -> Learner:
        return learner

    def compares_in_hindsight(self, kind: str) -> bool:
        return True

    def accepts(self, offered: Floats | None) -> bool:
        return False

    @property
    def fitting(self) -> float:
        return self.comparison.reporting_effort

    def _least_loss(self, result: Result) -> float:
        script = result.adversary.script if isinstance(result.adversary, Scripted) else None
        if script and self.fitted is not None and script in self.fitted:
            return self.fitted[script]
        found = result.reported(self.theorem.regret, self.comparison.convex or self.theorem.loss)  # type: ignore[arg-type]
        least = found.charged - found.bracket.lower
        if script and self.fitted is not None and script.is_fixed and not self.comparison.has_memory:
            self.fitted[script] = least
        return least

    def sample(self, results: Sequence[Result], comparator: Comparator) -> Sample:
        charged, least = np.array([(self.comparison.charged(each), self._least_loss(each)) for each in results]).T
        return Sample([each.seed for each in results], charged - least, least, self.values, self.comparison.worst)


class _Hunt(Climb):
    records = False  # an attack is played at several horizons, and a record at one only

    def __init__(self, game: Rules, learner: Learner, theorem: Theorem, order: Order, step: int) -> None:
        try:
            is_plain = theorem.where == NO_BOUND["where"] and not claim_behind(theorem, learner, game)
            sampler: Any = (_AsPlayed if is_plain else sampler_for)(learner, theorem, game, order.conditions)
        except Unfit as reason:
            raise ArenaError(str(reason)) from None
        sampler.fitted = None if step == _MEASURING else {}
        rivals = Rivals(rivals_in(game, theorem, learner), True)
        super().__init__(sampler, rivals, order.memory, order.seed, rungs=int(step == _SEARCHING))

    def games(self, entry: Entry, effort: float) -> int:
        return int(np.clip(effort / entry.effort, _FEWEST, _MOST))

    def refusal(self) -> ArenaError:
        reason = statistics.mode(self.unfit.values()) if self.unfit else "none fits the game"
        return ArenaError(self.crash or f"No adversary could be played: {reason}")

    def entry(self, contender: Contender) -> Entry:
        if entry := self.enter(contender):
            return entry
        raise self.refusal()


def search(game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order) -> tuple[Memory, str]:
    """Also says how the learner failed, if it did."""
    hunt = _Hunt(game, learner, theorem, order, _SEARCHING)
    hunt.search(order.effort)
    if not hunt.ranked:
        raise hunt.refusal()
    return hunt.memory(), hunt.crash


def choose(game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order) -> Contender:
    """The best of the leaders. A script wins a near tie, since it can be read."""
    hunt = _Hunt(game, learner, theorem, order, _FINISHING)
    assert order.memory
    entries = list(filter(None, map(hunt.enter, order.memory.leaders)))
    first = max(2, int(order.effort / sum(each.effort for each in entries) / 4))
    hunt.race(entries, min(first, 64), order.effort, 2)
    if not (ranked := hunt.ranked):
        raise hunt.refusal()
    near = [each for each in ranked if each.floor >= ranked[0].floor - _SLACK * abs(ranked[0].floor)]
    return next((each for each in near if each.contender.script), ranked[0]).contender


def simplify(game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order, contender: Contender) -> Contender:
    hunt = _Hunt(game, learner, theorem, order, _FINISHING)
    entry = hunt.entry(contender)
    return hunt.simplified(entry, _SLACK, hunt.games(entry, order.effort / 40), 2 * order.effort).contender


def stretch(
    game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order, contender: Contender, longest: int
) -> Contender:
    """Of the scripts that are the same at the `longest` horizon, the best in this shorter game."""
    hunt = _Hunt(game, learner, theorem, order, _FINISHING)
    best = hunt.entry(contender)
    seeds, last = hunt.seeds(hunt.games(best, order.effort / 20)), None
    hunt.play(best, seeds)
    while best is not last and best.contender.script and hunt.spent < order.effort:
        last, scripts = best, rescaled(best.contender.script, longest, POWERS)
        for entry in filter(None, (hunt.enter(Contender(script=each)) for each in scripts)):
            if hunt.play(entry, seeds) and entry.floor > best.score + _SLACK * abs(best.score):
                best = entry
    return best.contender


class Handed(NamedTuple):
    """An attack as it is handed over. It is worth measuring on so many `games`."""

    contender: Contender
    words: list[str]
    source: str
    games: int


def write(game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order, contender: Contender) -> Handed:
    hunt = _Hunt(game, learner, theorem, order, _FINISHING)
    games = hunt.games(hunt.entry(contender), order.effort / 2)
    summary = f"An attack on {type(learner).__name__}, found at {game.describe()}."
    if script := contender.script:
        return Handed(contender, in_words(script, game), source_of(script, game, summary, game.declarations()), games)
    words = [f"No script beat the installed adversary {contender.describe()}.", summary_of(hunt.adversary(contender))]
    family, values = hunt.families[contender.family], dict(contender.values)
    return Handed(contender, words, subclass_source(family, values, game, summary, game.declarations()), games)


def measure(
    game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order, contender: Contender, seeds: Sequence[int]
) -> Floats:
    hunt = _Hunt(game, learner, theorem, order, _MEASURING)
    try:
        sampler, adversary, comparator = hunt.sampler, hunt.adversary(contender), Comparator("hindsight")
        if not sampler.compares_in_hindsight(hunt.entry(contender).kind if theorem.claim else "oblivious"):
            comparator = sampler.pooled(sampler.play(adversary, list(range(2**40, 2**40 + 2 * _FEWEST))))
        sample = sampler.measure(adversary, comparator, seeds)
        return np.array([sample.regrets, bounds_of(theorem, sample)])
    except Unfit as reason:
        raise ArenaError(f"The attack cannot be played at {game.describe()}: {reason}") from None


def watch(
    game: Rules, learner: Learner, theorem: Theorem, _: Any, order: Order, contender: Contender, seed: int
) -> Watched:
    hunt = _Hunt(game, learner, theorem, order, _MEASURING)
    (result,) = hunt.sampler.play(hunt.adversary(contender), [seed], record=True)
    return course_of(result, contender.script)
