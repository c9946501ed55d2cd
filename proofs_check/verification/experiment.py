"""`verify`, from end to end."""

from __future__ import annotations

import dataclasses
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.engine.acting import acts
from arena.engine.coins import is_own
from arena.engine.opening import compiled_or_not, sides_that_pay
from arena.runner.pool import count_workers
from proofs_check.claims.options import ClaimOptions
from proofs_check.claims.scoring import LONGEST_ESTIMATED, Conditions
from proofs_check.claims.stating import question_of
from proofs_check.claims.tunings import in_words as tuning_in_words
from proofs_check.claims.tunings import tuned
from proofs_check.claims.wording import in_words
from proofs_check.evidence.findings import Finding, Verification
from proofs_check.evidence.judging import has_free_constant
from proofs_check.evidence.steps import Proof
from proofs_check.evidence.verdict import Evidence, Verdict, verdict_of
from proofs_check.search.families import of_users
from proofs_check.search.queue import FIRST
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
from proofs_check.verification.proposals import USUAL, rise_of
from proofs_check.verification.reproducing import new_process, reproduces
from proofs_check.verification.searching import Searched, Searching

_ACTS = (
    "The learner draws its own actions, so regrets are realised ones. If it draws at random, an adversary that asks "
    f"for its distribution gets an estimate from copies with fresh coins, and plays only up to T = {LONGEST_ESTIMATED}."
)
UNREPEATED = (
    "The search saw a violation, but a new process did not. The learner may keep state in its class or in a global, or "
    "read the clock. Run arena check on it."
)
_BUDGET = 110.0  # seconds, on two workers or more
_GAMES = 2000  # about how many games a horizon gets


class Verified(Verification):
    """What `verify` returns."""

    def save_page(self, file: str | os.PathLike[str], command: str = "") -> None:
        """Write one HTML page that needs no other file, with the witness in it, and the `command` that found this."""
        from proofs_check.verification.page import write_page

        write_page(self, Path(file).expanduser(), command)


def _notes(searching: Searching, searched: Searched, found: Sequence[Finding], hides: bool) -> list[str]:
    notes = [*[_ACTS] * acts(searching.question.learner), *notes_of(found, searching.families, searched.tracks, hides)]
    if untried := {name: value for each in searching.tunings.values() for name, value in each.untried.items()}:
        notes.append(f"It was tried only at {tuning_in_words(untried)}. Declare an arena.Range, and that is searched.")
    unnamed = {name: value for each in searching.tunings.values() for name, value in each.unnamed.items()}
    if unnamed and is_own(searching.question.learner) and not any(each.verdict == "violated" for each in found):
        notes.append(f"It was tried only at {tuning_in_words(unnamed)}. A parameter is searched if the bound names it.")
    if searched.is_cut:
        reached = max((each.game.horizon for each in found), default=0)
        notes.append(
            f"The budget of {searching.budget:g} s ended the search" + (f" at T = {reached:,}." if reached else ".")
        )
    if not all(searched.proofs):
        notes.append("The lemmas were not checked in time. Raise --budget, or run arena lemmas.")
    return notes


def _witness(
    searching: Searching, source: Any, found: Sequence[Finding], proofs: Sequence[Proof]
) -> tuple[dict[str, Any], Learner, Theorem, Rules]:
    """Of the game that broke the bound, or else of the first lemma that failed; and whom it accuses, of what
    and where.
    """
    given, question = searching.given, searching.question
    named = {each.name: each for each in question.theorems}
    if found and (last := found[-1]).verdict == "violated":
        saved = witness.of_game(given, named[last.theorem], source, last, question.sized)
        return saved, tuned(question.learner, last.tuning), named[last.theorem], last.game
    name, step = next((p.theorem, p.first_failure) for p in proofs if p.first_failure and not p.unmet)
    saved = witness.of_lemma(given, named[name], source, step, question.spec, searching.tunings[name].starts[0])
    assert step.counterexample
    return saved, tuned(question.learner, saved["tuning"]), named[name], step.counterexample.game


def _evidence(searching: Searching, searched: Searched) -> Evidence:
    tracks, proofs = searched.tracks, list(filter(None, searched.proofs))
    found = findings_of(tracks)
    growth, by_turns = (
        growth_in(found, tracks) if any(map(has_free_constant, searching.question.theorems)) else ({}, [])
    )
    rises = [rise for each in tracks if not each.is_scout and (rise := rise_of(each))]
    rises.sort(key=lambda each: each.heading.crossing)
    obstacles = [*obstacles_of(tracks, is_scout=False), *unclear_lemmas(proofs), *by_turns]
    return Evidence(
        found, proofs, growth, rises, obstacles, searched.is_cut, searching.budget, searching.effort, searched.proved
    )


def verified(searching: Searching, source: Any, show_coins: bool = False) -> Verified:
    """`source` is the theorem or the claim as the user named it."""
    question, began = searching.question, time.time()
    sides = sides_that_pay(
        next(iter(question.examples.values())), _GAMES * max(question.horizons or [USUAL]) * searching.effort
    )

    def run(compiled: tuple[str, ...]) -> Searched:
        """One that begins again, because a player does not compile, has its whole time."""
        return searching.run(
            Conditions((began if compiled == sides else time.time()) + searching.budget, compiled, show_coins)
        )

    with new_process() as fresh:
        searched, in_python = compiled_or_not(run, sides)
        evidence, saved = _evidence(searching, searched), None
        found, verdict = evidence.games, verdict_of(evidence)
        if verdict.verdict == "violated":
            saved, accused, theorem, game = _witness(searching, source, found, evidence.proofs)
            if not reproduces(fresh, saved, accused, theorem, game, searching.families):
                found = [
                    dataclasses.replace(e, verdict="inconclusive") if e.verdict == "violated" else e for e in found
                ]
                saved, verdict = None, Verdict("inconclusive", UNREPEATED)
    claims = {each.name: in_words(each, question.learner, question.examples[each.name]) for each in question.theorems}
    games, notes = one_for_each_game(found), [*in_python, *_notes(searching, searched, found, not show_coins)]
    shown = [(each.theorem, each.game.to_dict(), each.tuning) for each in games]
    scouted = tuple(e for e in found if e.is_scout and (e.theorem, e.game.to_dict(), e.tuning) not in shown)
    spec = question.spec
    free = {"effort", "budget", *["horizons"] * ("horizon" not in spec.fixed), *set(spec.fields) - spec.fixed.keys()}
    to_try = {name: each for name, each in verdict.to_try.items() if name in free}
    return Verified(
        verdict.verdict, verdict.reason, claims, tuple(games), tuple(evidence.proofs), evidence.growth, tuple(notes),
        searching.seed, saved, verdict.reach, to_try, searching.given, scouted, covered_by(found),
        proved=bool(searched.proved) and verdict.verdict == "holds",
    )  # fmt: skip


def budget_for(given: float | None, effort: float, workers: int | None) -> float:
    usual = _BUDGET * max(1, effort) * (2 if count_workers(workers) == 1 else 1)
    return usual if given is None else check_number("budget", given, POSITIVE)


def searching_for(
    learner: Learner | str, theorem: Theorem | str | None, options: ClaimOptions,
    adversaries: Sequence[Adversary | str] = (),
    only_mine: bool = False, horizons: Sequence[int] | None = None, effort: float = 1.0, budget: float | None = None,
    seed: int = 0, workers: int | None = None, progress: Callable[[float, str], object] | None = None,
    proves: bool = True,
) -> Searching:  # fmt: skip
    effort, seed = check_number("effort", effort, POSITIVE), check_whole("seed", seed, 0)
    budget = budget_for(budget, effort, workers)
    families = of_users([adversaries] if isinstance(adversaries, str | Adversary | Learner) else adversaries)
    if only_mine and not families:
        raise ArenaError("--only-mine plays the adversaries of --adversary, and none is given.")
    question = question_of(learner, theorem, horizons, options, FIRST, [each.player for each in families])
    only_mine = only_mine or all(each.rival_names for each in question.theorems)
    return Searching(learner, question, families, only_mine, proves, effort, budget, seed, workers, progress)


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
    """Search for an adversary that breaks a regret bound, and for a step of its proof that fails.

    It also tries `prove`, where that is quick. Only then is a bound that holds `proved`.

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
    searching = searching_for(
        learner, theorem, options, adversaries, only_mine, horizons, effort, budget, seed, workers, progress
    )
    return verified(searching, options.get("claim") or theorem, show_coins)
