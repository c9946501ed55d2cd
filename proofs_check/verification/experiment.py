"""`verify`, from end to end."""

from __future__ import annotations

import dataclasses
import itertools
import time
from collections.abc import Callable, Iterator, Sequence

from arena import Adversary, ArenaError, Learner, Theorem
from arena.extend import (
    POSITIVE,
    GameSpec,
    GivenGame,
    acts,
    check_number,
    check_whole,
    compiled_or_not,
    count_workers,
    make,
    open_pool,
    pack,
    sides_that_pay,
)
from proofs_check.claims import claim, games_for, horizons_for, specs_for, theorems_for
from proofs_check.ladder.families import Family, of_users
from proofs_check.ladder.judging import has_free_constant
from proofs_check.ladder.measuring import LONGEST_ESTIMATED, Conditions
from proofs_check.ladder.rungs import FIRST, HIDES, Ladder, Track, planned_rounds
from proofs_check.ladder.tasks import Task
from proofs_check.stepwise.checking import check_proof, small_games
from proofs_check.stepwise.results import Proof
from proofs_check.tunings import Tuning, Tunings, tuned
from proofs_check.verification import witness
from proofs_check.verification.growth import fitted, growth_of
from proofs_check.verification.horizon import check_not_told
from proofs_check.verification.inquiry import USUAL, Inquiry
from proofs_check.verification.page import Verified
from proofs_check.verification.reading import at_delta, in_words
from proofs_check.verification.reproducing import reproduces
from proofs_check.verification.results import Finding, Growth
from proofs_check.verification.verdict import Evidence, Verdict, verdict_of

_ACTS = (
    "The learner draws its own actions, so regrets are realised ones. If it draws at random, an adversary that asks "
    f"for its distribution gets an estimate from copies with fresh coins, and plays only up to T = {LONGEST_ESTIMATED}."
)
_UNREPEATED = (
    "The search saw a violation, but a new process did not. The learner may keep state in its class or in a global, or "
    "read the clock. Run arena check on it."
)
_BUDGET = 110.0  # seconds, on two workers or more
_OWN_EFFORT = 0.25  # of the search's, for the user's own adversaries when they are not played alone


def _tracks(spec: GameSpec, learner: Learner, theorem: Theorem, horizon: int, tunings: Tunings) -> list[Track]:
    """One for each distinct variant of the game at the usual tuning; and the other tunings, in those by turns."""
    variants = spec.rules.variants_for(theorem, learner)
    distinct = [
        each.to_dict() for each in games_for(spec, learner, theorem, [v | {"horizon": horizon} for v in variants])
    ]
    tracks = []
    for fields in variants:
        try:
            (game,) = games_for(spec, learner, theorem, [fields | {"horizon": horizon}])
        except ArenaError:
            continue
        if game.to_dict() in distinct:
            distinct.remove(game.to_dict())
            tracks.append(Track(theorem, fields, tuning=tunings.starts[0]))
    others = zip(itertools.cycle(tracks), tunings.starts[1:])
    return [*tracks, *(Track(theorem, track.fields, tuning=tuning) for track, tuning in others)]


def _tightest(inquiries: Sequence[Inquiry]) -> list[Finding]:
    """One finding for each game, in the order of the horizons, and a violation last."""
    games: dict[str, list[Finding]] = {}
    for found in (report.finding for each in inquiries for report in each.reports):
        games.setdefault(repr((found.theorem, found.game.to_dict())), []).append(found)
    order = ("outside", "vacuous", "holds", "inconclusive", "violated")
    chosen = []
    for rivals in games.values():
        best = max(rivals, key=lambda each: (order.index(each.verdict), each.least_constant or each.ratio or 0))
        played = tuple(dict.fromkeys(name for each in rivals for name in each.played))
        unfit = {name: why for each in rivals for name, why in each.unfit.items()}
        chosen.append(dataclasses.replace(best, played=played, unfit=unfit))
    return sorted(chosen, key=lambda each: (each.verdict == "violated", each.game.horizon))


def _growth(games: Sequence[Finding], inquiries: Sequence[Inquiry]) -> dict[str, Growth]:
    growth = growth_of(games)
    fits = (fitted(rise.points, rise.found) for each in inquiries for rise in each.rises if rise.points[0].ratio > 0)
    steepest = max((each for each in fits if each.grows), key=lambda each: each.exponent, default=None)
    return growth | ({"T": steepest} if steepest else {})


def _notes(games: Sequence[Finding], own: Sequence[Family], inquiries: Sequence[Inquiry]) -> Iterator[str]:
    for family in own:
        if not any(family.name in each.played for each in games):
            reasons = [each.unfit[family.name] for each in games if family.name in each.unfit]
            yield f"{family.name} was not played" + (f": {reasons[0]}" if reasons else ".")
    profiles = [track.memory.profile for each in inquiries for track in each.tracks if track.memory]
    if any(each.draws and not each.acts for each in profiles) and not inquiries[0].ladder.conditions.shows_coins:
        yield HIDES


def verify(
    learner: Learner | str,
    theorem: Theorem | str | None = None,
    *,
    regret: str | None = None,
    bound: str | None = None,
    loss: str | None = None,
    holds: str | None = None,
    oblivious: bool = False,
    feedback: str | None = None,
    adversaries: Sequence[Adversary | str] = (),
    horizons: Sequence[int] | None = None,
    classes: int | None = None,
    dim: int | None = None,
    radius: float | None = None,
    arms: int | None = None,
    actions: str | None = None,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    game: GivenGame = None,
    delta: float | None = None,
    only_mine: bool = False,
    show_coins: bool = False,
    effort: float = 1.0,
    delay: int | None = None,
    delay_law: str | None = None,
    iid: bool = False,
    unknown_horizon: bool = False,
    hindsight: bool = False,
) -> Verified:
    """Search for an adversary that breaks a regret bound, and for a step of its proof that fails. This proves nothing.

    The bound is the learner's own theorems, the `theorem` given, or the claim that `regret` is at most the formula
    `bound`. A claim is read as holding in expectation, against adaptive adversaries too, unless `holds` or `oblivious`
    say otherwise. With a `delta`, it holds with probability 1 − delta. `adversaries` are played first, and with
    `only_mine` alone. No adversary sees a coin that the learner has drawn and not played, unless `show_coins` is set.

    A bound that names t is for every round at once. `iid` says that it is only about i.i.d. losses, and may name their
    gaps; `unknown_horizon` that the learner is not told T; `hindsight` that a bound in expectation is about the best
    comparator of each game.

    `horizons` and the sizes after it replace the values that it would vary. The `game` is a spec, a class or an
    instance, and by default the kind that the learner plays. `effort` scales the number of rounds. `budget` caps the
    seconds, without compiling; a search that it ends is inconclusive. By default it is 110, times an `effort` above 1,
    and twice that on one worker. `delay` and `delay_law` are those of `arena.delayed`.
    """
    began, own = time.time(), make(Learner, learner)
    effort = check_number("effort", effort, POSITIVE)
    usual_budget = _BUDGET * max(1, effort) * (2 if count_workers(workers) == 1 else 1)
    budget = usual_budget if budget is None else check_number("budget", budget, POSITIVE)
    seed, stated = check_whole("seed", seed, 0), (regret, bound, loss, holds, oblivious, feedback)
    shape = iid, unknown_horizon, hindsight
    if theorem is not None and any((*stated, *shape)):
        raise ArenaError("Give either --theorem, or a claim with --regret and --bound.")
    spec, sized = specs_for(
        game, own, classes=classes, dim=dim, radius=radius, arms=arms, actions=actions, delay=delay, delay_law=delay_law
    )
    horizons = horizons_for(spec, horizons)
    if any((*stated, *shape)):
        holds = holds or ("expectation" if delta is None else "high_probability")
        theorems = theorems_for(own, claim(spec, own, regret, bound, loss, holds, oblivious, feedback, *shape), spec)
    else:
        theorems = theorems_for(own, theorem, spec)
    theorems = theorems if delta is None else [at_delta(each, delta) for each in theorems]
    families = of_users([adversaries] if isinstance(adversaries, str | Adversary) else adversaries)
    if only_mine and not families:
        raise ArenaError("--only-mine plays the adversaries of --adversary, and none is given.")
    first = min(horizons or [FIRST])
    shapes = [each | {"horizon": first} for each in sized.rules.variants(own)]
    examples = {each.name: games_for(sized, own, each, shapes)[0] for each in theorems}
    for each in theorems:
        check_not_told(own, each, examples[each.name])
    passes = [True] * bool(families) + [False] * (not only_mine)
    named, tunings = {each.name: each for each in theorems}, {each.name: Tunings(learner, each) for each in theorems}

    def proof(theorem: Theorem, tuning: Tuning) -> Task:
        parcels = pack(tuned(own, tuning), type(own).__name__), pack(theorem, theorem.name)
        return Task(check_proof, small_games(spec, own, theorem), (*parcels, seed), budget + 30)

    lemmas = {each.name: proof(each, tunings[each.name].starts[0]) for each in theorems if each.lemmas}

    def search(compiled: tuple[str, ...]) -> tuple[list[Proof | None], list[Inquiry]]:
        """One that begins again, because a player does not compile, has its whole time."""
        conditions = Conditions((began if compiled == sides else time.time()) + budget, compiled, show_coins)
        with open_pool(workers, None) as pool:
            ladder, inquiries = Ladder(pool, sized, own, families, seed, conditions), list[Inquiry]()
            proofs = dict(zip(lemmas, ladder.run(list(lemmas.values())), strict=True))
            for is_own in passes:
                tracks = [track for each in theorems for track in _tracks(sized, own, each, first, tunings[each.name])]
                share = effort * (_OWN_EFFORT if is_own and not only_mine else 1)
                inquiries.append(Inquiry(ladder, tracks, horizons, share, is_own, 1 / len(passes), tunings))
                inquiries[-1].run(progress or (lambda *_: None))
                if inquiries[-1].violation or ladder.is_cut:
                    break
            if (broken := inquiries[-1].violation) and broken.tuning and broken.theorem in lemmas:
                (proofs[broken.theorem],) = ladder.run([proof(named[broken.theorem], broken.tuning)])
        return list(proofs.values()), inquiries

    sides = sides_that_pay(examples[theorems[0].name], planned_rounds(max(horizons or [USUAL]), effort))
    (checked, inquiries), in_python = compiled_or_not(search, sides)
    found, proofs, is_cut = _tightest(inquiries), list(filter(None, checked)), inquiries[0].ladder.is_cut
    growth = _growth(found, inquiries) if any(map(has_free_constant, theorems)) else {}
    rises = [rise for each in inquiries for rise in each.rises if rise.found.least_constant is None]
    crashes = [report.crash for each in inquiries for report in each.reports if report.crash]
    verdict = verdict_of(Evidence(found, proofs, growth, rises, crashes, is_cut, budget, effort))
    notes = [*in_python, *_notes(found, families, inquiries), *[_ACTS] * acts(own)]
    if is_cut:
        reached = max((each.game.horizon for each in found), default=0)
        notes.append(f"The budget of {budget:g} s ended the search" + (f" at T = {reached:,}." if reached else "."))
    if len(proofs) < len(checked):
        notes.append("The lemmas were not checked in time. Raise --budget, or run arena lemmas.")
    saved = None
    if found and found[-1].verdict == "violated":
        saved = witness.of_game(learner, named[found[-1].theorem], theorem, found[-1], sized)
        accused = tuned(own, found[-1].tuning), named[found[-1].theorem], found[-1].game
    elif verdict.verdict == "violated":
        name, step = next((p.theorem, p.first_failure) for p in proofs if p.first_failure and not p.unmet)
        saved = witness.of_lemma(learner, named[name], theorem, step, spec, tunings[name].starts[0])
        assert step.counterexample
        accused = tuned(own, saved["tuning"]), named[name], step.counterexample.game
    if saved and not reproduces(saved, *accused, families):
        found = [dataclasses.replace(e, verdict="inconclusive") if e.verdict == "violated" else e for e in found]
        saved, verdict = None, Verdict("inconclusive", _UNREPEATED)
    claims = {each.name: in_words(each, own, examples[each.name]) for each in theorems}
    return Verified(
        verdict.verdict, verdict.reason, claims, tuple(found), tuple(proofs), growth, tuple(notes), seed, saved,
        verdict.reach, verdict.to_try, learner,
    )  # fmt: skip
