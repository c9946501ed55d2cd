"""Measuring a claim that is a function of the finished game. Its left side stands where a regret does."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import Adversary, ArenaError, Learner, Result, Rules, Theorem
from arena.base.arrays import Floats
from arena.base.formulas import Formula
from arena.base.parameters import parameters_of
from proofs_check.claims import moving
from proofs_check.claims.claim import RIGHT, Claim
from proofs_check.claims.comparators import hardest, worth_of
from proofs_check.claims.faults import Unfit
from proofs_check.claims.lemma import TOLERANCE
from proofs_check.claims.mirror import Mirror
from proofs_check.claims.paths import Path
from proofs_check.claims.quantities import external_with, quantities_of
from proofs_check.claims.records import Played
from proofs_check.claims.replays import Opening
from proofs_check.claims.samples import ROUND_OFF, Comparator, Sample, least_of
from proofs_check.claims.scoring import Conditions, Sampler

_INSIDE = 0.99  # how far out a lemma's comparator may lie
_MOST_SHOWN = 6  # numbers of a comparator


def named_quantities(theorem: Theorem, learner: Learner, game: Rules) -> list[str]:
    """Those that its formulas name, and that neither the learner nor the game has a value of its own for."""
    taken = {*game.claim_names(theorem, learner), *parameters_of(type(learner)), *theorem.rival_names}
    is_external = theorem.regret == "external" and not theorem.claim
    return [name for name in quantities_of(game) if is_external and name in theorem.names() - taken]


def claim_behind(theorem: Theorem, learner: Learner, game: Rules) -> Claim | None:
    """None for a regret that the game itself works out."""
    if theorem.claim or (theorem.regret in moving.MOVING and theorem.regret not in game.regrets):
        return theorem.claim or moving.MOVING[theorem.regret]
    return external_with(names, game) if (names := named_quantities(theorem, learner, game)) else None


def sampler_for(
    learner: Learner | Adversary, theorem: Theorem, game: Rules, conditions: Conditions | None = None
) -> Sampler:
    """If it is an adversary whom the theorem is about, then that is a lower bound."""
    if isinstance(learner, Adversary):
        return Mirror(learner, theorem, game, conditions)
    claim = claim_behind(theorem, learner, game)
    return (
        ClaimSampler(learner, theorem, game, conditions, claim)
        if claim
        else Sampler(learner, theorem, game, conditions)
    )


class _NeedsComparator(BaseException):
    """It is no `Exception`, so that a claim cannot catch it."""


class _Entries(NamedTuple):
    left: Floats
    right: Floats
    quantities: dict[str, Floats]
    shape: tuple[int, ...]


class ClaimSampler(Sampler):
    """A comparator is an entry of the claim's arrays, and the `U` that the claim is given, if it reads that.

    It counts the `calls` of the claim. The effort of the work around them is `spent` if it grows with T, and else
    `fitted`.
    """

    fitting = scoring = 0.0
    _records = True

    def __init__(self, learner: Learner, theorem: Theorem, game: Rules, conditions: Conditions | None, claim: Claim):
        super().__init__(learner, theorem, game, conditions)
        self.claim, self.covers_every_round, self.calls = claim, False, 0
        self.spent = self.fitted = 0.0
        named = [quantities_of(game)[name] for name in named_quantities(theorem, learner, game)]
        self._is_of_the_moves = not (theorem.claim or self.names_quantities or any(e.follows_learner for e in named))
        self._is_fixed = not (theorem.names() & {"L", *quantities_of(game)} - {"prior", "KL"})

    def leads(self, values: Any) -> dict[int, float]:
        return {}

    def compares_in_hindsight(self, kind: str) -> bool:
        """Which entry is worst may depend on the learner's draws, even against a fixed sequence of moves."""
        is_settled = self._is_of_the_moves and self.theorem.regret != "interval"
        return super().compares_in_hindsight(kind if is_settled else "adaptive")

    def accepts(self, offered: Floats | None) -> bool:
        return False

    def admits(self, comparator: Any) -> bool:
        if self.theorem.regret in moving.MOVING and not self.theorem.claim:
            return moving.admits(self.theorem.regret, np.asarray(comparator, float), self.game)
        return comparator is None or bool(self.claim.comparators and self.theorem.claim) or super().admits(comparator)

    def ends(self, kind: str) -> tuple[float, float]:
        if self.theorem.claim:
            return self._range(self.values)
        is_known = super().compares_in_hindsight(kind) and not (self.theorem.hindsight or self.comparison.has_memory)
        is_settled = self._is_of_the_moves and (is_known or (self._is_fixed and not self.theorem.hindsight))
        return self.comparison.least - self.comparison.worst if is_settled else -math.inf, -math.inf

    def _range(self, values: Any) -> tuple[float, float]:
        if not self.claim.range:
            return -math.inf, math.inf
        try:
            low, high = (Formula(each)(self.theorem.defined(values)) for each in self.claim.range)
        except ArenaError as error:
            raise self.claim.refusal(f"has a range that is not known before play. {error}") from None
        return low, high

    def heeds_draws(self, result: Result, comparator: Comparator) -> bool:
        self._entries(record := self.record(result), comparator.value)
        return record.heeds_draws or super().heeds_draws(result, comparator)

    # One game.

    def record(self, result: Result) -> Played:
        values = self.theorem.defined(self.values | self.measures(None, result))
        opening = functools.partial(Opening, self.learner, self.theorem, self.game, seed=result.seed)
        return Played(result, self.comparison, values, opening)

    def _entries(self, record: Played, comparator: Any) -> _Entries:
        def given() -> Floats:
            if comparator is None:
                raise _NeedsComparator
            return np.array(comparator, float)

        self._check_time()
        self.calls += 1
        left, quantities, shape = self.claim.pairs(Path(record, given))
        if (RIGHT in quantities) != (RIGHT in self.theorem.names()):
            has_both = "works out its own right side, so leave out --bound."
            raise self.claim.refusal(has_both if RIGHT in quantities else "gives quantities. Name them in a --bound.")
        if self.claim.relation == "==":
            size = np.fmax(np.abs(left), np.abs(quantities[RIGHT])).clip(1, 1e300) * self._tolerance
            with np.errstate(invalid="ignore"):
                left = np.where(np.isposinf(quantities[RIGHT]) & (left == 0), 0.0, np.abs(left - quantities[RIGHT]))
            quantities = {RIGHT: size}
            left = np.where(left > size, left, 0.0)
        final = self._final(record, comparator) if self.names_quantities else {}
        quantities = {name: np.full(left.shape, each) for name, each in final.items()} | dict(quantities)
        right = self.theorem.value({"C": 1.0, "L": 0.0} | vars(record.values) | quantities)  # type: ignore[arg-type]
        return _Entries(left, np.broadcast_to(right, left.shape), quantities, shape)

    @property
    def _tolerance(self) -> float:
        return TOLERANCE if self.claim.is_lemma else ROUND_OFF

    def _final(self, record: Played, comparator: Any) -> dict[str, float]:
        """The game's own quantities. Of a sequence or an interval, they speak of the last point."""
        size = math.prod(self.comparison.space.shape)
        point = None if comparator is None else np.ravel(comparator)[-size:].reshape(self.comparison.space.shape)
        return record.result.quantities(point)

    # The worst entry.

    def _worst(self, records: Sequence[Played], comparator: Any) -> tuple[float, int]:
        entries = [self._entries(each, comparator) for each in records]
        if len({each.shape for each in entries}) > 1:
            raise self.claim.refusal("is in expectation, and so must return the same shape in every game.")
        with np.errstate(invalid="ignore"):
            left, right = np.mean([(each.left, each.right) for each in entries], axis=0)
        if self.is_free:  # the entry that needs the greatest C
            rest = self.theorem.value(vars(records[0].values) | {"C": 0.0, "L": 0.0} | entries[0].quantities)  # type: ignore[arg-type]
            with np.errstate(all="ignore"):
                worths = np.nan_to_num((left - rest) / np.fmax(right - rest, 1e-9), nan=-math.inf)
        else:
            worths = worth_of(left - self._tolerance * np.abs(left).clip(0, 1e300), right)
        return float(worths.max()), int(worths.argmax())

    def _inside(self, comparator: Floats) -> Floats:
        """A lemma may take the logarithm of a comparator's entries."""
        centre = self.comparison.space.centre
        return centre + _INSIDE * (comparator - centre) if self.claim.is_lemma else comparator

    def _hardest(self, records: Sequence[Played]) -> Comparator:
        def worth(comparator: Floats) -> float:
            return self._worst(records, self._inside(comparator))[0]

        try:
            return Comparator("fixed", None, None, self._worst(records, None)[1])
        except _NeedsComparator:
            if self.claim.comparators:
                found = self.claim.comparators([Path(each, lambda: np.zeros(0)) for each in records], worth)
            else:
                self.fitted += self.comparison.effort
                found = self._inside(hardest(self.comparison, [each.result for each in records], worth))
        return Comparator("fixed", found, None, self._worst(records, found)[1])

    def pooled(self, results: Sequence[Result]) -> Comparator:
        return self._hardest(list(map(self.record, results)))

    def settled(self, result: Result, comparator: Comparator) -> Comparator:
        return self.pooled([result]) if comparator.how == "hindsight" else comparator

    def _words(self, entries: _Entries, chosen: Comparator) -> str:
        """Which entry it is."""
        place = ", ".join(map(str, np.unravel_index(chosen.entry, entries.shape)))
        parts = [f"entry [{place}]"] if len(entries.left) > 1 else []
        named = {name: each[chosen.entry] for name, each in entries.quantities.items()}
        shown = {*self.theorem.names(), *moving.QUANTITIES.get(self.theorem.regret, ())} - {RIGHT}
        parts += [f"{name} = {value:,.6g}" for name, value in named.items() if name in shown]
        point = np.zeros(0) if chosen.value is None else np.asarray(chosen.value)
        point = point[2:] if self.theorem.regret == "interval" and not self.theorem.claim else point
        if point.ndim == 1 and point.size and self.game.choices and set(point.tolist()) <= {0, 1} and point.sum() == 1:
            parts.append(f"against {self.game.comparator_name} {point.argmax()}")
        elif 0 < point.size <= _MOST_SHOWN:
            parts.append(f"against ({', '.join(f'{each:.4g}' for each in point.ravel() + 0.0)})")
        return ", ".join(parts)

    def sample(self, results: Sequence[Result], comparator: Comparator) -> Sample:
        rows, named, words, values = [], [], [], []
        for record in map(self.record, results):
            chosen = self._hardest([record]) if comparator.how == "hindsight" else comparator
            try:
                entries = self._entries(record, chosen.value)
            except _NeedsComparator:
                raise self.claim.refusal("is in expectation, and so must read U in every game or in none.") from None
            if chosen.entry >= len(entries.left):
                raise self.claim.refusal("is in expectation, and so must return the same shape in every game.")
            self._check_range(entries.left, vars(record.values))
            own = {name: float(each[chosen.entry]) for name, each in entries.quantities.items()}
            values.append(self.values | self.measures(None, record.result))
            if broken := self.theorem.unmet(values[-1] | own):
                raise Unfit(f"the claim assumes {broken}")
            left, right = entries.left[chosen.entry], entries.right[chosen.entry]
            size = np.nan_to_num([abs(left), abs(right)], posinf=0.0).max() * self._tolerance / ROUND_OFF
            rows.append((left, own.get("L", 0.0), size + self._terms(record.result, record.result.expected_loss)))
            named.append(own)
            words.append(self._words(entries, chosen))
            self.spent += record.effort
        left, losses, terms = np.array(rows).T
        worst = self._range(values[0])[1] + losses.max() if self.theorem.claim else self.comparison.worst
        seeds = [each.seed for each in results]
        return Sample(seeds, left, losses, least_of(values), worst, tuple(named), terms, tuple(words))

    def _check_range(self, left: Floats, values: Any) -> None:
        low, high = self._range(values)
        slack = ROUND_OFF * (1 + max((abs(each) for each in (low, high) if math.isfinite(each)), default=0))
        if not (left.min() >= low - slack and left.max() <= high + slack):
            stray = left.min() if left.min() < low - slack else left.max()
            raise self.claim.refusal(
                f"left its declared range: at {self.game.describe()} it is {stray:.7g}, and the range is from "
                f"{low:.7g} to {high:.7g}."
            )
