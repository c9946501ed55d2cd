"""Playing one adversary on some seeds, and measuring the regret that a theorem speaks of."""

from __future__ import annotations

import functools
import math
import numbers
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, CompiledLearner, Learner, NotCompiled, Result, Rules, Theorem
from arena.base.arrays import Floats
from arena.base.blame import refusal
from arena.engine.acting import HiddenCoins, acts
from arena.engine.coins import is_own, started
from arena.engine.comparison import comparison_for
from arena.engine.match import Match
from arena.engine.opening import open_match
from arena.jit.events import compiling
from proofs_check.claims import comparators
from proofs_check.claims.faults import Crash, OutOfTime, Unfit
from proofs_check.claims.samples import DELTA, Comparator, Sample, delta_of, least_of, ratio_of
from proofs_check.scripts.scripted import Scripted
from proofs_check.scripts.source import in_python

COPIES, LONGEST_ESTIMATED = 4, 256  # for an adversary that asks for the distribution of a learner that acts
SHORT = 2**8  # the longest game that is quicker in Python than it is to compile
_FOLLOWING, _BOUNDING = 1000.0, 0.3  # the effort of a bound for every round: in each game, and in each round
SEES_COINS = "it would see coins that the learner has drawn and not yet played, which only --show-coins allows"


class Conditions(NamedTuple):
    """The time to stop at, the sides on which users' players are compiled, and whether adversaries may see coins."""

    deadline: float = math.inf
    compiled: Sequence[str] = ()
    shows_coins: bool = False


class Sampler:
    """Samples one theorem's regret, for one learner in one game."""

    def __init__(self, learner: Learner, theorem: Theorem, game: Rules, conditions: Conditions | None = None) -> None:
        self.game, self.theorem, self.conditions = game, theorem, conditions or Conditions()
        try:
            self.learner = self._equipped(learner)
            self.started = started(self.learner, game)
            self.comparison = comparison_for(game, theorem, self.started)
        except ArenaError as error:
            raise Unfit(str(error)) from None
        self.values = {"delta": DELTA} | theorem.values(self.started, game) | self.comparison.values
        self.names_quantities = bool(theorem.names() & {*game.final_quantities, *learner.final_quantities})
        self.plays_short_games_in_python = is_own(learner) and not isinstance(learner, CompiledLearner)
        self.is_free = "C" in theorem.names() - {*self.values, *theorem.rival_names}
        self.covers_every_round = theorem.covers_every_round(self.started)
        if broken := theorem.unmet(self.values):
            raise Unfit(f"the theorem assumes {broken}")
        if theorem.holds == "high_probability" and not 0 < (delta := delta_of(theorem, self.values)) < 1:
            raise Unfit(f"delta must be between 0 and 1, and is {delta:g}")

    def _equipped(self, learner: Learner) -> Learner:
        return self.game.equip(learner)

    def leads(self, values: Mapping[str, float]) -> dict[int, float]:
        """See `Finding.leads`. The leading term is the power of T that the bound comes to follow far beyond it."""
        if self.theorem.names() & {"L", "C", *self.started.tuning, *self.theorem.rival_names} or self.names_quantities:
            return {}  # those change with T in ways that the formula does not show
        horizons = self.game.horizon * 4.0 ** np.array([0, -1, -2, -3, -4, 12, 13])
        bounds = np.array([self.theorem.value({**values, "T": each, "t": each}) for each in horizons])
        with np.errstate(all="ignore"):
            leading = bounds[-1] * (horizons / horizons[-1]) ** (np.log(bounds[-1] / bounds[-2]) / np.log(4))
            return dict(zip(map(int, horizons[:5]), np.fmax(1, bounds / leading).tolist(), strict=False))

    def compares_in_hindsight(self, kind: str) -> bool:
        """A bound in expectation against an adaptive adversary covers only comparators fixed before play."""
        is_oblivious = kind != "adaptive" and not self.comparison.follows_learner
        return self.theorem.covers_hindsight(is_oblivious) or (is_oblivious and self.theorem.adversary == "realisable")

    @property
    def takes_records(self) -> bool:
        """Whether the moves of a game, played again, are an adversary that the theorem speaks of."""
        return not (self.comparison.has_memory or self.theorem.rival_names or self._needs_means)

    @property
    def _needs_means(self) -> bool:
        return self.theorem.adversary == "iid" or bool(self.theorem.claim and "means" in self.theorem.claim.names)

    def heeds_draws(self, result: Result, comparator: Comparator) -> bool:
        """Whether the score of a recorded game depends on the actions drawn, and not only on the distributions."""
        return self.comparison.heeds_draws(result)

    def ends(self, kind: str) -> tuple[float, float] | None:
        """For a claim that is a function: the least that its left side can be, and the most that a random right can."""
        return None

    def admits(self, comparator: Any) -> bool:
        return self.comparison.admits(comparator)

    def measures(self, comparator: Any, result: Result) -> dict[str, float]:
        """Names whose values depend on the play, or on the adversary."""
        rival = result.adversary
        named = {name: rival.tuning.get(name, getattr(rival, name, None)) for name in self.theorem.rival_names}
        for name in (name for name, value in named.items() if not isinstance(value, numbers.Real)):
            raise Unfit(f"it has no {name}, which the claim names")
        return self.comparison.measures(comparator, result) | {name: float(each) for name, each in named.items()}  # type: ignore[arg-type]

    @property
    def fitting(self) -> float:
        """The effort of finding the best comparator of one game."""
        return self.comparison.effort + comparators.EFFORT * bool(self.theorem.names() & {*self.game.final_quantities})

    @property
    def scoring(self) -> float:
        """The effort of following one game's regret round by round, if the theorem asks for that."""
        return self.covers_every_round * (_FOLLOWING + (self.comparison.round_effort + _BOUNDING) * self.game.horizon)

    @property
    def _records(self) -> bool:
        return self.comparison.record or self.covers_every_round or self._may_cancel

    @property
    def _may_cancel(self) -> bool:
        """Whether losses of any size and either sign can hide in a small sum."""
        return self.game.loss_range[0] == -math.inf

    def _terms(self, result: Result, charged: float) -> float:
        if self._may_cancel:
            return float(np.nan_to_num(np.abs(result._course.expected).sum(), posinf=0.0))
        sizes = np.abs([self.comparison.least, self.comparison.worst, charged])
        return float(sizes[np.isfinite(sizes)].max(initial=0))

    def _check_time(self) -> None:
        """Compiling is not counted, or the state of the cache would decide the verdict."""
        if time.time() - compiling.seconds > self.conditions.deadline:
            raise OutOfTime

    def open(self, adversary: Adversary, seed: int, learner: Learner | None = None, **options: Any) -> Match:
        """A match of the theorem's learner, unless another is given. `sides` replaces those that are compiled."""
        kinds = [self.theorem.regret]
        if self._needs_means and "pseudo" in self.game.regrets:  # a script declares none, and only probes the learner
            kinds = [] if isinstance(adversary, Scripted) else [*kinds, "pseudo"]
        usual = {"sides": self.conditions.compiled, "record": self._records, "convex": self.comparison.convex}
        is_short = self.game.horizon <= SHORT and not options.get("sides", self.conditions.compiled)
        if isinstance(adversary, Scripted) and is_short and self.plays_short_games_in_python and not self._needs_means:
            adversary = in_python(adversary.script, self.game)
        usual |= {"regret": kinds, "estimate_copies": COPIES}
        try:
            return open_match(learner or self.learner, adversary, self.game, seed, **usual | options)  # type: ignore[arg-type]
        except NotCompiled:
            raise
        except ArenaError as error:
            raise Unfit(refusal(error)) from None

    def advance(self, match: Match, until: int | None = None) -> Match:
        """Play on to that round, or to the end."""
        horizon, is_acting = self.game.horizon, acts(self.learner)
        until, chunk = (
            until or horizon,
            match.chunk if match.is_compiled else min(match.chunk, 64 if is_acting else 256),
        )
        guards_coins = match.sight in ("policy", "weights") and not (self.conditions.shows_coins or is_acting)
        while match.rounds < until:
            self._check_time()
            try:
                match.advance(min(chunk, until - match.rounds))
            except ArenaError as error:
                if isinstance(error.__cause__, HiddenCoins):
                    raise Unfit(str(error.__cause__)) from None
                if error.side == "learner" and not isinstance(error, NotCompiled):
                    raise Crash(str(error)) from error.__cause__
                raise
            if match.shows_estimates and horizon > LONGEST_ESTIMATED:
                raise Unfit(f"estimating the learner's distribution is too slow beyond T = {LONGEST_ESTIMATED}")
            if guards_coins and match.has_drawn("learner"):
                raise Unfit(SEES_COINS)
        return match

    def play(self, adversary: Adversary, seeds: Sequence[int], **options: Any) -> list[Result]:
        results = [self.advance(self.open(adversary, seed, **options)).result() for seed in seeds]
        if self.theorem.adversary == "iid" and "pseudo" not in self.game.regrets:
            if adversary.sight != "none" or not (
                isinstance(adversary, Scripted) or hasattr(results[0].adversary, "means")
            ):
                raise Unfit('an i.i.d. adversary has sight = "none", and declares the means of its outcome')
        elif self.theorem.adversary == "iid":
            if not all(each.instance for each in results):
                raise Unfit('an i.i.d. adversary has sight = "none", and declares K means')
            if not all(each.instance["gaps"] for each in results):
                raise Unfit("all its arms have the same mean")
        return results

    def accepts(self, offered: Floats | None) -> bool:
        """Whether an adversary's own comparator is in the theorem's class."""
        return offered is not None and self.comparison.admits(offered, offered=True)

    def pooled(self, results: Sequence[Result]) -> Comparator:
        """The best for these games together, to be held fixed in others."""
        self._check_time()
        best = self.comparison.best(results)
        may_depend = self.names_quantities or not self.comparison.space.is_bounded
        if may_depend and comparators.depends_on_comparator(self.theorem, self.comparison, best, results[0]):
            best = comparators.on_ray(self.comparison, best, results, functools.partial(self._worth, results))
        return Comparator("fixed", best)

    def _worth(self, results: Sequence[Result], point: Floats) -> float:
        loss = float(np.mean([self.comparison.loss(point, each) for each in results]))
        known = {"C": 1.0, **self.values, "L": loss}
        bounds = [self.theorem.value(known | self.measures(point, each) | each.quantities(point)) for each in results]
        return float(comparators.worth_of(np.mean(list(map(self.comparison.charged, results))) - loss, np.mean(bounds)))

    def settled(self, result: Result, comparator: Comparator) -> Comparator:
        """The comparator of this recorded game, to be held fixed when its moves are played again."""
        if comparator.round and comparator.how == "hindsight" and not self.comparison.follows_learner:
            return comparator  # the best up to that round, which the moves settle
        return Comparator("fixed", self.comparator_in(result, comparator), comparator.round)

    def comparator_in(self, result: Result, comparator: Comparator) -> Any:
        if comparator.how == "hindsight":
            return self.pooled([result]).value
        if comparator.how == "offered" and not self.accepts(result.comparator):
            raise Unfit("the comparator that the adversary offers is outside the theorem's class")
        return result.comparator if comparator.how == "offered" else comparator.value

    def _ratios(self, values: Mapping[str, float], charged: Floats, losses: Floats) -> Floats:
        """Of the regret to the bound, after each round. A round at which the bound has no value counts for nothing."""
        rounds: Any = np.arange(1.0, len(losses) + 1)
        bounds = self.theorem.value({"C": 1.0, **values, **self.theorem.at_round(rounds), "L": losses})  # type: ignore[dict-item]
        return np.nan_to_num(ratio_of(charged - losses, bounds), nan=-np.inf)

    def _by_round(self, result: Result, comparator: Comparator, own: Any) -> tuple[Floats, Floats, Floats]:
        charged, losses = self.comparison.by_round(own, result, comparator.how == "hindsight")
        return charged, losses, self._ratios(self.values | self.measures(own, result), charged, losses)

    def timed(self, results: Sequence[Result], comparator: Comparator) -> Comparator:
        """With the round at which these games are worst, if a bound in expectation covers every round."""
        if not (self.covers_every_round and self.theorem.holds == "expectation"):
            return comparator
        ratios = [self._by_round(each, comparator, self.comparator_in(each, comparator))[2] for each in results]
        return comparator._replace(round=self._worst_round(np.min(ratios, axis=0)))

    def _worst_round(self, ratios: Floats) -> int:
        """An early round counts only if it is past the bound: its ratio is often level, and would hide a rising one."""
        first = 0 if ratios.max() > 1 + 1e-6 and not self.is_free else len(ratios) // 4
        return len(ratios) - int(ratios[first:][::-1].argmax())

    def _scored(self, result: Result, comparator: Comparator, own: Any) -> tuple[float, float, int]:
        """The learner's charge and the comparator's loss, and after how many rounds."""
        if not self.covers_every_round:
            return self.comparison.charged(result), self.comparison.loss(own, result), result.rounds
        charged, losses, ratios = self._by_round(result, comparator, own)
        t = comparator.round or (result.rounds if self.theorem.holds == "expectation" else self._worst_round(ratios))
        return charged[t - 1], losses[t - 1], t

    def sample(self, results: Sequence[Result], comparator: Comparator) -> Sample:
        pairs = [(self.comparator_in(result, comparator), result) for result in results]
        charged, losses, rounds = np.array([self._scored(result, comparator, own) for own, result in pairs]).T
        values = least_of([self.values | self.measures(*pair) for pair in pairs])
        quantities = tuple(result.quantities(each) for each, result in pairs if self.names_quantities)
        if self.covers_every_round:
            quantities = tuple(map(self.theorem.at_round, rounds.tolist()))
        for own in quantities or ({},):
            if broken := self.theorem.unmet(values | own | {"L": float(losses.mean())}):
                raise Unfit(f"the theorem assumes {broken}")
        if np.isnan(regrets := charged - losses).any():
            raise ArenaError(f"A regret in the {self.game.kind} game is not a number. See arena check on the game.")
        worst = self.comparison.worst * (rounds.max() / self.game.horizon)
        terms = np.array(list(map(self._terms, results, charged)))
        return Sample([result.seed for result in results], regrets, losses, values, worst, quantities, terms)

    def measure(self, adversary: Adversary, comparator: Comparator, seeds: Sequence[int], **options: Any) -> Sample:
        """Play the seeds a few at a time, so that the rounds of many long games are never held at once."""
        size = 1 if self._records and self.game.horizon > 2**16 else 8
        batches = (self.play(adversary, seeds[at : at + size], **options) for at in range(0, len(seeds), size))
        return functools.reduce(Sample.joined, (self.sample(each, comparator) for each in batches))
