"""The contenders in one game: who may play, what a game of each takes, and what they have scored."""

from __future__ import annotations

import statistics
import zlib
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from arena import Adversary, ArenaError, IllegalMove, NotCompiled, Result
from proofs_check.claims.faults import Blurred, Crash, Unfit
from proofs_check.claims.samples import Comparator, Sample, delta_of, ratio_of
from proofs_check.claims.scoring import SEES_COINS, Sampler
from proofs_check.evidence.growth import Point
from proofs_check.evidence.judging import bounds_of, least_constant
from proofs_check.scripts.kinds import HALVINGS
from proofs_check.scripts.scripted import Scripted
from proofs_check.search.families import Contender, Family, admits
from proofs_check.search.profile import Profile
from proofs_check.search.standings import Entry

_Value = TypeVar("_Value")
_PATH_TAIL = 2.0
_BLUR = 1e-3  # the share of the bound past which an excess that may be round-off is too large to pass over
_PRICING, _NEW_EXAMPLE = 0.002, 10.0  # the effort of a number in a greedy rule's costs, and of fitting one more x


class Rivals(NamedTuple):
    """The `families` of adversaries, and whether `scripts` are searched too."""

    families: Sequence[Family]
    scripts: bool


def _is_fitted_once(contender: Contender) -> bool:
    return bool(contender.script and contender.script.is_fixed)


class Field:
    """`spent` is the effort so far. `unfit` says why a family did not play, and `crash` how the learner failed.

    An `obstacle` is that crash, or round-off that kept an attack from being judged. The constant `is_free` if the
    bound has a C, and ratios are then those of the regret to the part of the bound that C scales.
    """

    def __init__(self, sampler: Sampler, profile: Profile, rivals: Rivals, seed: Sequence[int]) -> None:
        self.sampler, self.profile, self.theorem, self.game = sampler, profile, sampler.theorem, sampler.game
        fields = ", ".join(f"{name}={value!r}" for name, value in self.game.to_dict().items())
        label = zlib.crc32(f"{self.theorem.name}, {self.game.kind}({fields}), {rivals.scripts}".encode())
        self.rng, self._seeds = np.random.default_rng([*map(int, seed), label]).spawn(2)
        self.families = {each.name: each for each in rivals.families}
        self.entries: dict[Contender, Entry] = {}
        self.unfit: dict[str, str] = {}
        self.spent, self.crash, self.obstacle = 0.0, "", ""
        self.is_free = sampler.is_free
        self._tail = _PATH_TAIL * (self.theorem.holds == "path")
        if self.theorem.holds == "high_probability":
            self._tail = max(0.0, -statistics.NormalDist().inv_cdf(delta_of(self.theorem, sampler.values)))

    def seeds(self, count: int) -> list[int]:
        """Seeds that have not been used."""
        return self._seeds.integers(2**53, size=count).tolist()  # type: ignore[no-any-return]

    @property
    def records(self) -> bool:
        """Whether an adaptive script stands for the record of its moves, which is oblivious and has the same regret."""
        return self.profile.is_predictable and self.sampler.takes_records

    def adversary(self, contender: Contender) -> Adversary:
        if contender.script:
            return Scripted(contender.script)
        return self.families[contender.family].make(dict(contender.values), self.game)

    def _terms(self, contender: Contender) -> tuple[str, float, float]:
        """Its kind, the questions that it asks the learner in a round, and its own effort in a round."""
        if script := contender.script:
            if self.theorem.adversary == "iid" and not script.is_iid:
                raise Unfit("the theorem is about i.i.d. losses")
            adaptive = (rule for rule in script.rules if rule.definition.is_adaptive)
            asked = [{script.moves[each].x for each in rule.moves} for rule in adaptive]
            asks = max([1, *map(len, asked)]) * (script.sight in ("policy", "weights"))
            kind = "adaptive" if script.is_adaptive and not self.records else "oblivious"
            own = _PRICING * max(np.size(rule.costs) for rule in script.rules)
            return kind, asks + (HALVINGS + 2) * script.slides, own + _NEW_EXAMPLE * script.slides
        family, adversary = self.families[contender.family], self.adversary(contender)
        sees = getattr(adversary, "sight", None) in ("policy", "weights")
        hides = self.profile.draws and not self.sampler.conditions.shows_coins
        if hides and (sees and not self.profile.acts if family.is_own else family.kind == "adaptive"):
            raise Unfit(SEES_COINS)
        is_slow = family.effort == 0 and not hasattr(adversary, "initial_state")
        return family.kind, sees, self.round_effort(family.name) + 20 * is_slow

    def round_effort(self, family: str) -> float:
        return self.families[family].effort or self.profile.rivals.get(family, 0.0)

    def enter(self, contender: Contender) -> Entry | None:
        """A new entry, which has not played; or None if it is known already, or may not play."""
        if contender in self.entries or not (contender.script or contender.family in self.families):
            return None
        try:
            kind, asks, own = self._terms(contender)
            if not admits(self.theorem, kind):
                raise Unfit(f"the theorem is about {self.theorem.adversary} adversaries")
        except Unfit as reason:
            self.unfit[contender.family or "scripts"] = str(reason)
            return None
        is_random = not contender.script or contender.script.is_random
        is_exact = self.profile.is_predictable and not is_random and self.theorem.holds != "high_probability"
        is_exact &= not self.profile.scoring.heeds_draws
        effort = self.profile.game_effort(self.game.horizon, asks, own) + self.sampler.scoring
        effort += self.sampler.fitting * (self.sampler.compares_in_hindsight(kind) and not _is_fitted_once(contender))
        return self.entries.setdefault(contender, Entry(contender, kind, effort, self._tail, is_exact))

    def _ratios(self, sample: Sample) -> np.ndarray:
        bounds = bounds_of(self.theorem, sample)
        over, errors = sample.regrets - bounds, sample.errors
        if ((over > _BLUR * (1 + np.abs(bounds))) & (over < errors)).any():
            raise Blurred
        rest = np.nan_to_num(bounds_of(self.theorem, sample, 0.0), posinf=0, neginf=0) if self.is_free else 0.0
        ratios = ratio_of(sample.regrets - rest, bounds - rest)
        if np.isnan(ratios).any():
            raise Unfit("the bound has no value there")
        return ratios

    def point(self, entry: Entry) -> Point:
        """How it stands at this horizon."""
        if not (self.is_free and entry.sample and entry.score > 0):
            return Point(self.game.horizon, entry.score, entry.error)
        least = least_constant(self.theorem, entry.sample)
        return Point(self.game.horizon, least, least * entry.error / entry.score)

    def _first(self, entry: Entry, results: Sequence[Result]) -> Sample:
        """Settle its comparator on these games: the one that it offers, or the best that its kind allows."""
        sampler, family = self.sampler, self.families.get(entry.contender.family)
        ways = [Comparator("offered")] if sampler.accepts(results[0].comparator) else []
        if not (ways and family and family.best_comparator):
            ways.append(
                Comparator("hindsight") if sampler.compares_in_hindsight(entry.kind) else sampler.pooled(results)
            )
        samples, ways = [], [sampler.timed(results, way) for way in ways]
        for way in ways:
            try:
                samples.append((sampler.sample(results, way), way))
            except Unfit:
                if not samples and way is ways[-1]:
                    raise
        sample, entry.comparator = max(samples, key=lambda pair: self._ratios(pair[0]).mean())
        return sample

    def _play(self, entry: Entry, seeds: Sequence[int]) -> Entry:
        """The games on which a comparator was fitted flatter it, so they count only until there are others."""
        adversary, first = self.adversary(entry.contender), entry.sample
        if entry.comparator is None:
            entry.fitted, seeds = min(len(seeds), 2), list(seeds)
            sample = self._first(entry, self.sampler.play(adversary, seeds[: entry.fitted]))
            entry.add(sample, self._ratios(sample))
            seeds, first = seeds[entry.fitted :], sample
        if seeds and entry.comparator:
            sample = self.sampler.measure(adversary, entry.comparator, seeds)
            if (entry.comparator.how == "fixed" or entry.comparator.round) and entry.fitted and first:
                entry.forget()
            entry.fitted = 0
            entry.add(sample, self._ratios(sample))
        return entry

    def play(self, entry: Entry, seeds: Sequence[int]) -> bool:
        """Add these games to its record. If it cannot play them, it leaves the field, and the answer is False."""
        seeds = seeds[: int(entry.sample is None)] if entry.is_exact else seeds
        is_first = entry.comparator is None and _is_fitted_once(entry.contender)
        self.spent += entry.effort * len(seeds) + self.sampler.fitting * is_first
        return self.attempt(entry, lambda: self._play(entry, seeds)) is not None

    def attempt(self, entry: Entry, work: Callable[[], _Value]) -> _Value | None:
        """A fault of a user's adversary or of the game is an error. One of ours only takes it out of the field."""
        family = self.families.get(entry.contender.family)
        try:
            return work()
        except Crash as error:
            self.crash = self.crash or f"At {self.game.describe()}: {error}"
            self.obstacle = f"The learner failed, so the bound could not be tried there. {self.crash}"
            reason = "the learner failed"
        except Blurred:
            self.obstacle = self.obstacle or (
                f"At {self.game.describe()}, a regret seemed to be past the bound, but round-off could have made that "
                "much: large terms cancel, or small ones underflow. Shorter games may settle it."
            )
            reason = "round-off hides its regret"
        except Unfit as error:
            reason = str(error)
        except ArenaError as error:
            is_ours = error.side == "adversary" and not (family and family.is_own)
            if isinstance(error, NotCompiled) or not (is_ours and (family or isinstance(error.__cause__, IllegalMove))):
                raise
            reason = str(error).partition("\n")[0]
        self.unfit[entry.contender.family or "scripts"] = reason
        entry.forget()
        entry.score = -np.inf
        return None

    @property
    def ranked(self) -> list[Entry]:
        """Those that have played, the best first."""
        return sorted((each for each in self.entries.values() if each.sample), key=lambda each: -each.floor)
