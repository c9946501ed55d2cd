"""The search of `verify`: its tracks, its climb, the lemmas beside it, and a proof if that is quick."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from arena import ArenaError, Learner, Rules, Theorem
from arena.base.blame import FAULTS
from arena.engine.coins import started
from arena.plugins.registry import make
from arena.runner.packing import pack
from arena.runner.pool import open_pool
from proofs_check.claims.scoring import Conditions
from proofs_check.claims.sizes import great_sizes
from proofs_check.claims.stating import Question, games_for, variants_of
from proofs_check.claims.tunings import Tuning, Tunings, tuned
from proofs_check.evidence.findings import Finding
from proofs_check.evidence.steps import Proof
from proofs_check.lemmas.checking import check_proof, small_games
from proofs_check.search.families import Family
from proofs_check.search.queue import FIRST, Search, Track
from proofs_check.search.tasks import Task
from proofs_check.verification.proposals import Proposals
from proofs_check.verification.recalling import recalled

_USUAL_SIZE = 32  # from which on a scout gets fewer games
_OWN_EFFORT = 0.25  # of the search's, for the user's own adversaries when they are not played alone
_QUICK_WORK, _QUICK_HORIZON = (
    3e4,
    32,
)  # the most monomials of a proof that is tried unasked, and its longest unrolled game


class Searched(NamedTuple):
    """A proof is None if its lemmas were not checked in time."""

    proofs: list[Proof | None]
    tracks: list[Track]
    is_cut: bool
    proved: str | None


def _tunings(given: Learner | str, theorem: Theorem, game: Rules) -> Tunings:
    usual: dict[str, float] = {}
    with contextlib.suppress(*FAULTS):  # the search will say why it does not start
        usual = theorem.values(started(game.equip(make(Learner, given)), game), game)
    return Tunings(given, theorem, {name: each for name, each in usual.items() if name not in game.symbols})


@dataclasses.dataclass
class Searching:
    """`given` is the learner as the user named it, and `families` are the user's adversaries."""

    given: Learner | str
    question: Question
    families: Sequence[Family]
    only_mine: bool
    proves: bool
    effort: float
    budget: float
    seed: int
    workers: int | None
    progress: Callable[[float, str], object] | None

    @cached_property
    def tunings(self) -> dict[str, Tunings]:
        return {e.name: _tunings(self.given, e, self.question.examples[e.name]) for e in self.question.theorems}

    @cached_property
    def proved(self) -> str | None:
        """What a quick proof of every theorem covers."""
        if not self.proves or self.only_mine:
            return None
        from proofs_check.proving.certificates import quickly_proved

        return quickly_proved(self.given, self.question, _QUICK_WORK, _QUICK_HORIZON)

    def _tracks(self, theorem: Theorem, is_own: bool) -> list[Track]:
        """One for each distinct variant of the game at the usual tuning; the listed tunings, by turns; and the
        scouts.
        """
        learner, spec, horizon = self.question.learner, self.question.sized, min(self.question.horizons or [FIRST])
        variants = [each for each, _ in variants_of(spec, learner, theorem, horizon)]
        great = [] if is_own else great_sizes(spec, learner, variants)  # a user's adversary need not play at those
        tunings, tracks, known = self.tunings[theorem.name], list[Track](), list[Any]()
        for fields in (*variants, *great):
            with contextlib.suppress(ArenaError):
                (game,) = games_for(spec, learner, theorem, [fields | {"horizon": horizon}])
                if game.to_dict() not in known:
                    known.append(game.to_dict())
                    size = max(each for each in fields.values() if type(each) is int) if fields in great else 0
                    weight = max(1.0, size / _USUAL_SIZE)
                    tracks.append(Track(theorem, fields, tunings.starts[0], is_scout=bool(size), weight=weight))
        usual = [each for each in tracks if not each.is_scout]
        listed = [Track(theorem, e.fields, tuning) for e, tuning in zip(itertools.cycle(usual), tunings.starts[1:])]
        return [*tracks, *listed, *(Track(theorem, usual[0].fields, tuning, is_scout=True) for tuning in tunings.far)]

    def _lemmas(self, theorem: Theorem, tuning: Tuning) -> Task:
        learner = self.question.learner
        parcels = pack(tuned(learner, tuning), type(learner).__name__), pack(theorem, theorem.name)
        games = small_games(self.question.spec, learner, theorem)
        return Task(check_proof, games, (*parcels, self.seed, self.effort), self.budget + 30)

    def _climb(self, search: Search, is_own: bool, every: list[Track]) -> Finding | None:
        """Take the steps of one kind of adversary, up to a violation. Their tracks are added to `every`."""
        horizons, violation = self.question.horizons, None
        tracks = [track for each in self.question.theorems for track in self._tracks(each, is_own)]
        saved = list(recalled(Path.cwd(), search, self.question.sized, tracks, horizons))
        share = self.effort * (_OWN_EFFORT if is_own and not self.only_mine else 1)
        is_proved = lambda: not is_own and bool(self.proved)  # noqa: E731
        proposals = Proposals(search, tracks, horizons, share, is_own, self.tunings, saved, is_proved)
        for step, report in search.run(proposals.in_order):
            if self.progress:
                self.progress(proposals.share_done, f"Searching at T = {step.horizon:,}")
            if report and report.finding.verdict == "violated":
                violation, proposals.tracks = report.finding, list(dict.fromkeys([*proposals.tracks, step.track]))
                break
        every += proposals.tracks
        return violation

    def run(self, conditions: Conditions) -> Searched:
        with_lemmas = {each.name: each for each in self.question.theorems if each.lemmas}
        passes = [True] * bool(self.families) + [False] * (not self.only_mine)
        with open_pool(self.workers, None) as pool:
            search = Search(pool, self.question.sized, self.question.learner, self.families, self.seed, conditions)
            tasks = [self._lemmas(each, self.tunings[name].starts[0]) for name, each in with_lemmas.items()]
            proofs, tracks = dict(zip(with_lemmas, search.values(tasks), strict=True)), list[Track]()
            broken = next(filter(None, (self._climb(search, is_own, tracks) for is_own in passes)), None)
            if broken and broken.tuning and broken.theorem in with_lemmas:
                (proofs[broken.theorem],) = search.values([self._lemmas(with_lemmas[broken.theorem], broken.tuning)])
        return Searched(list(proofs.values()), tracks, search.is_cut, None if broken else self.proved)
