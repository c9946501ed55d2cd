"""`verify`, from end to end."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.extend import (
    FAULTS,
    POSITIVE,
    GameSpec,
    acts,
    check_number,
    check_whole,
    compiled_or_not,
    count_workers,
    make,
    open_pool,
    pack,
    sides_that_pay,
    started,
)
from proofs_check.claims.options import ClaimOptions
from proofs_check.claims.scoring import LONGEST_ESTIMATED, Conditions
from proofs_check.claims.sizes import great_sizes
from proofs_check.claims.stating import games_for, question_of
from proofs_check.claims.tunings import Tuning, Tunings, tuned
from proofs_check.claims.tunings import in_words as tuning_in_words
from proofs_check.claims.wording import in_words
from proofs_check.evidence.findings import Finding, Verification
from proofs_check.evidence.judging import has_free_constant
from proofs_check.evidence.steps import Proof
from proofs_check.evidence.verdict import Evidence, Verdict, verdict_of
from proofs_check.lemmas.checking import check_proof, small_games
from proofs_check.search.families import of_users
from proofs_check.search.queue import FIRST, Search, Track
from proofs_check.search.tasks import Task
from proofs_check.verification import witness
from proofs_check.verification.gathering import (
    covered_by,
    findings_of,
    growth_in,
    notes_of,
    obstacles_of,
    one_for_each_game,
    unclear_lemmas,
)
from proofs_check.verification.proposals import USUAL, Proposals, rise_of
from proofs_check.verification.recalling import recalled
from proofs_check.verification.reproducing import new_process, reproduces

_ACTS = (
    "The learner draws its own actions, so regrets are realised ones. If it draws at random, an adversary that asks "
    f"for its distribution gets an estimate from copies with fresh coins, and plays only up to T = {LONGEST_ESTIMATED}."
)
_UNREPEATED = (
    "The search saw a violation, but a new process did not. The learner may keep state in its class or in a global, or "
    "read the clock. Run arena check on it."
)
_BUDGET = 110.0  # seconds, on two workers or more
_GAMES, _USUAL_SIZE = 2000, 32  # about how many games a horizon gets, and the size from which a scout gets fewer
_OWN_EFFORT = 0.25  # of the search's, for the user's own adversaries when they are not played alone


class Verified(Verification):
    """What `verify` returns."""

    def save_page(self, file: str | os.PathLike[str], command: str = "") -> None:
        """Write one HTML page that needs no other file, with the witness in it, and the `command` that found this."""
        from proofs_check.verification.page import write_page

        write_page(self, Path(file).expanduser(), command)


def _tracks(
    spec: GameSpec, learner: Learner, theorem: Theorem, horizon: int, tunings: Tunings, is_own: bool
) -> list[Track]:
    """One for each distinct variant of the game at the usual tuning; the listed tunings, by turns; and the scouts."""
    variants, tracks, known = spec.rules.variants_for(theorem, learner), list[Track](), list[Any]()
    games_for(spec, learner, theorem, [each | {"horizon": horizon} for each in variants])  # refuses if none fits
    great = [] if is_own else great_sizes(spec, learner, variants)  # a user's adversary need not play at those
    for fields in (*variants, *great):
        with contextlib.suppress(ArenaError):
            (game,) = games_for(spec, learner, theorem, [fields | {"horizon": horizon}])
            if game.to_dict() not in known:
                known.append(game.to_dict())
                size = max(each for each in fields.values() if type(each) is int) if fields in great else 0
                weight = max(1.0, size / _USUAL_SIZE)
                tracks.append(Track(theorem, fields, tunings.starts[0], is_scout=bool(size), weight=weight))
    usual = [each for each in tracks if not each.is_scout]
    listed = [Track(theorem, each.fields, tuning) for each, tuning in zip(itertools.cycle(usual), tunings.starts[1:])]
    return [*tracks, *listed, *(Track(theorem, usual[0].fields, tuning, is_scout=True) for tuning in tunings.far)]


def _tunings(given: Learner | str, theorem: Theorem, game: Rules) -> Tunings:
    usual: dict[str, float] = {}
    with contextlib.suppress(*FAULTS):  # the search will say why it does not start
        usual = theorem.values(started(game.equip(make(Learner, given)), game), game)
    return Tunings(given, theorem, {name: each for name, each in usual.items() if name not in game.symbols})


def verify(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    adversaries: Sequence[Adversary | str] = (),
    only_mine: bool = False,
    horizons: Sequence[int] | None = None,
    show_coins: bool = False,
    effort: float = 1.0,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    **options: Unpack[ClaimOptions],
) -> Verified:
    """Search for an adversary that breaks a regret bound, and for a step of its proof that fails. This proves nothing.

    The bound is the learner's own theorems, the `theorem` given, a `claim` that is a function, or the claim that
    `regret` is at most the formula `bound`, in that `loss` and under that `feedback`. The last is read as holding in
    expectation, against adaptive adversaries too, unless `holds` or `oblivious` say otherwise.
    With a `delta`, it holds with probability 1 − delta. `adversaries` are played first, and with
    `only_mine` alone. No adversary sees a coin that the learner has drawn and not played, unless `show_coins` is set.

    A bound that names t is for every round at once. `iid` says that it is only about i.i.d. losses, and may name their
    gaps; `unknown_horizon` that the learner is not told T; `hindsight` that a bound in expectation is about the best
    comparator of each game.

    `horizons`, `classes`, `dim`, `radius`, `arms` and `actions` replace the values that it would vary. The `game` is a
    spec, a class or an instance, and by default the kind that the learner plays. `effort` scales the number of rounds.
    `budget` caps the seconds, without compiling; a search that it ends is inconclusive. By default it is 110, times an
    `effort` above 1, and twice that on one worker. `delay` and `delay_law` are those of `arena.delayed`.
    """
    began, effort, seed = time.time(), check_number("effort", effort, POSITIVE), check_whole("seed", seed, 0)
    usual_budget = _BUDGET * max(1, effort) * (2 if count_workers(workers) == 1 else 1)
    budget = usual_budget if budget is None else check_number("budget", budget, POSITIVE)
    first, rivals = FIRST, [adversaries] if isinstance(adversaries, str | Adversary | Learner) else adversaries
    families = of_users(rivals)
    if only_mine and not families:
        raise ArenaError("--only-mine plays the adversaries of --adversary, and none is given.")
    question = question_of(learner, theorem, horizons, options, first, [each.player for each in families])
    own, spec, sized, horizons, theorems, examples = question
    first, only_mine = min(horizons or [first]), only_mine or all(each.rival_names for each in theorems)
    passes = [True] * bool(families) + [False] * (not only_mine)
    named = {each.name: each for each in theorems}
    tunings = {each.name: _tunings(learner, each, examples[each.name]) for each in theorems}

    def proof(theorem: Theorem, tuning: Tuning) -> Task:
        parcels = pack(tuned(own, tuning), type(own).__name__), pack(theorem, theorem.name)
        return Task(check_proof, small_games(spec, own, theorem), (*parcels, seed, effort), budget + 30)

    lemmas = {each.name: proof(each, tunings[each.name].starts[0]) for each in theorems if each.lemmas}

    def climb(search: Search, is_own: bool, every: list[Track]) -> Finding | None:
        """Take the steps of one kind of adversary, up to a violation. Their tracks are added to `every`."""
        tracks = [track for each in theorems for track in _tracks(sized, own, each, first, tunings[each.name], is_own)]
        saved = list(recalled(Path.cwd(), search, sized, tracks, horizons))
        share = effort * (_OWN_EFFORT if is_own and not only_mine else 1)
        proposals, violation = Proposals(search, tracks, horizons, share, is_own, tunings, saved), None
        for step, report in search.run(proposals.in_order):
            if progress:
                progress(proposals.share_done, f"Searching at T = {step.horizon:,}")
            if report and report.finding.verdict == "violated":
                violation, proposals.tracks = report.finding, list(dict.fromkeys([*proposals.tracks, step.track]))
                break
        every += proposals.tracks
        return violation

    def run(compiled: tuple[str, ...]) -> tuple[list[Proof | None], list[Track], bool]:
        """One that begins again, because a player does not compile, has its whole time."""
        conditions = Conditions((began if compiled == sides else time.time()) + budget, compiled, show_coins)
        with open_pool(workers, None) as pool:
            search, tracks = Search(pool, sized, own, families, seed, conditions), list[Track]()
            proofs = dict(zip(lemmas, search.values(list(lemmas.values())), strict=True))
            broken = next(filter(None, (climb(search, is_own, tracks) for is_own in passes)), None)
            if broken and broken.tuning and broken.theorem in lemmas:
                (proofs[broken.theorem],) = search.values([proof(named[broken.theorem], broken.tuning)])
        return list(proofs.values()), tracks, search.is_cut

    sides = sides_that_pay(examples[theorems[0].name], _GAMES * max(horizons or [USUAL]) * effort)
    with new_process() as fresh:
        (checked, tracks, is_cut), in_python = compiled_or_not(run, sides)
        found, proofs = findings_of(tracks), list(filter(None, checked))
        growth, by_turns = growth_in(found, tracks) if any(map(has_free_constant, theorems)) else ({}, [])
        rises = [rise for each in tracks if not each.is_scout and (rise := rise_of(each))]
        rises.sort(key=lambda each: each.heading.crossing)
        obstacles = [*obstacles_of(tracks, is_scout=False), *unclear_lemmas(proofs), *by_turns]
        verdict = verdict_of(Evidence(found, proofs, growth, rises, obstacles, is_cut, budget, effort))
        notes = [*in_python, *[_ACTS] * acts(own), *notes_of(found, families, tracks, not show_coins)]
        if untried := {name: value for each in tunings.values() for name, value in each.untried.items()}:
            notes.append(
                f"It was tried only at {tuning_in_words(untried)}. Declare an arena.Range, and that is searched."
            )
        if is_cut:
            reached = max((each.game.horizon for each in found), default=0)
            notes.append(f"The budget of {budget:g} s ended the search" + (f" at T = {reached:,}." if reached else "."))
        if len(proofs) < len(checked):
            notes.append("The lemmas were not checked in time. Raise --budget, or run arena lemmas.")
        saved = None
        if found and found[-1].verdict == "violated":
            saved = witness.of_game(
                learner, named[found[-1].theorem], options.get("claim") or theorem, found[-1], sized
            )
            accused = tuned(own, found[-1].tuning), named[found[-1].theorem], found[-1].game
        elif verdict.verdict == "violated":
            name, step = next((p.theorem, p.first_failure) for p in proofs if p.first_failure and not p.unmet)
            saved = witness.of_lemma(learner, named[name], theorem, step, spec, tunings[name].starts[0])
            assert step.counterexample
            accused = tuned(own, saved["tuning"]), named[name], step.counterexample.game
        if saved and not reproduces(fresh, saved, *accused, families):
            found = [dataclasses.replace(e, verdict="inconclusive") if e.verdict == "violated" else e for e in found]
            saved, verdict = None, Verdict("inconclusive", _UNREPEATED)
    claims = {each.name: in_words(each, own, examples[each.name]) for each in theorems}
    games = one_for_each_game(found)
    shown = [(each.theorem, each.game.to_dict(), each.tuning) for each in games]
    scouted = tuple(e for e in found if e.is_scout and (e.theorem, e.game.to_dict(), e.tuning) not in shown)
    free = {"effort", "budget", *["horizons"] * ("horizon" not in spec.fixed), *set(spec.fields) - spec.fixed.keys()}
    to_try = {name: each for name, each in verdict.to_try.items() if name in free}
    return Verified(
        verdict.verdict, verdict.reason, claims, tuple(games), tuple(proofs), growth, tuple(notes),
        seed, saved, verdict.reach, to_try, learner, scouted, covered_by(found),
    )  # fmt: skip
