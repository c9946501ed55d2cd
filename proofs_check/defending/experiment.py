"""`defend`, from end to end."""

from __future__ import annotations

import dataclasses
import math
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

from arena import Adversary, ArenaError, Learner, Rules, Theorem
from arena.base.errors import unknown
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.plugins.games import GameSpec
from arena.plugins.registry import make, name_of, seated
from proofs_check.attacking.results import check_plugin_file
from proofs_check.claims.mirror import mirrored, values_of
from proofs_check.claims.options import GameOptions
from proofs_check.claims.specs import plain, portable, portable_game
from proofs_check.claims.stating import horizons_for, specs_for
from proofs_check.defending import candidates
from proofs_check.defending.candidates import Candidate
from proofs_check.defending.results import Defence
from proofs_check.defending.searching import Defended, Defending, fall_of, game_for
from proofs_check.evidence.verdict import Evidence, Verdict, verdict_of
from proofs_check.exact.bayes import MOST_STATES, Bayes, TooLarge, bayes
from proofs_check.verification.experiment import UNREPEATED, budget_for
from proofs_check.verification.gathering import findings_of, obstacles_of
from proofs_check.verification.reproducing import new_process, reproduces
from proofs_check.verification.witness import FORMAT_VERSION

HORIZONS = 2**6, 2**8, 2**10, 2**12
_FIXED = "The adversary draws nothing and sees nothing. It is a fixed sequence, which some learner knows by heart."
_SCALE = "sqrt(T)"  # of the scores, if there is no bound


def theorem_for(adversary: Adversary, games: Sequence[Rules], regret: str | None, bound: str | None) -> Theorem:
    kind = games[0].reported_regrets([regret] if regret else None)[0]
    if games[0].regrets[kind].loss == "own":
        raise ArenaError(f"The {kind} regret is in each learner's own loss, so it has no lower bound for all learners.")
    theorem = Theorem(
        name="your claim", regret=kind, bound=bound or _SCALE, adversary="iid" if kind == "pseudo" else "adaptive"
    )
    for game in games:
        for name in sorted(theorem.names() - (values := values_of(adversary, game)).keys()):
            raise unknown("name in the lower bound, which is no parameter of the adversary either", name, values)
        if not math.isfinite(theorem.value(values)):
            raise ArenaError(f"The bound has no value at {game.describe()}.")
    return theorem


def _exact(adversary: Adversary, games: Sequence[Rules], kind: str, most: int) -> tuple[list[Bayes], list[str]]:
    found: list[Bayes] = []
    for game in games:
        try:
            found += filter(None, [bayes(adversary, game, kind, most)])
        except TooLarge as reason:
            return found, [f"The Bayes-optimal regret is out of reach from T = {game.horizon:,} on: {reason}"]
    return found, []


def _witness(given: Adversary | str, run: Defending, game: Rules, **numbers: Any) -> dict[str, Any]:
    head = {
        "format_version": FORMAT_VERSION,
        "kind": "defence",
        "theorem": {"source": None, "data": plain(run.theorem)},
    }
    return head | portable_game(game, run.spec) | numbers | {"adversary": portable(Adversary, given)}


def _by_bayes(given: Adversary | str, run: Defending, exact: Sequence[Bayes]) -> tuple[Verdict, Any] | None:
    """The verdict about every learner, if the exact values settle it."""
    games = [game_for(run.spec, run.adversary, each.horizon) for each in exact]
    bounds = [run.theorem.value(values_of(run.adversary, each)) for each in games]
    for each, game, bound in zip(exact, games, bounds, strict=True):
        if each.is_attained and each.falls_short_of(bound):
            numbers = f"regret is {each.regret:.6g} and the bound {bound:.6g}"
            reason = f"At {game.describe()}, the Bayes-optimal learner's {numbers}."
            return Verdict("violated", reason), _witness(
                given, run, game, kind="bayes", measured=each.regret, bound=bound
            )
    if len(exact) == len(run.horizons) and all(e.regret >= bound for e, bound in zip(exact, bounds, strict=True)):
        horizons = ", ".join(f"{each:,}" for each in run.horizons)
        return Verdict(
            "holds",
            f"It is proved for T = {horizons}: under the law that it declares, no learner beats the Bayes-optimal one.",
        ), None
    return None


def _by_play(
    given: Adversary | str, run: Defending, found: Defended, budget: float, is_fixed: bool
) -> tuple[Verdict, Any]:
    games, falls = list(map(mirrored, findings_of([found.track]))), list(filter(None, [fall_of(found.track)]))
    obstacles = [*[_FIXED] * is_fixed, *obstacles_of([found.track], is_scout=False)]
    verdict = verdict_of(Evidence(games, (), {}, falls, obstacles, found.is_cut, budget, run.effort, is_lower=True))
    if not (broken := found.violation):
        return verdict, None
    family, values = _family(run, found), dict(found.best.values)
    own = {"learner": family.spec, "defence": family.name if family.is_script else None}
    own |= {"values": family.parameters(values, broken.game), "measured": games[-1].measured, "bound": broken.bound}  # type: ignore[dict-item]
    saved = _witness(given, run, broken.game, **{**broken.evidence, **own})
    with new_process() as fresh:
        if reproduces(fresh, saved, run.adversary, run.theorem, broken.game, run.candidates):  # type: ignore[arg-type]
            return verdict, saved
    return Verdict("inconclusive", UNREPEATED.replace("learner", "adversary")), None


def _family(run: Defending, found: Defended) -> Candidate:
    return next(each for each in run.candidates if each.name == found.best.family)


def _defence(given: Adversary | str, run: Defending, found: Defended, **more: Any) -> Defence:
    family, values = _family(run, found), dict(found.best.values)
    game = game_for(run.spec, run.adversary, found.horizons[-1])
    name, learner = family.named(values, game), family.make(values, game)
    return Defence(
        name_of(Adversary, given), game, run.theorem.regret, name, family.words(values, game),
        name if family.is_own and family.spec else learner, family.plugin(values, game), tuple(found.horizons),
        found.regrets, **more,
    )  # fmt: skip


def spec_for(adversary: Adversary, own: Sequence[Learner | str], options: GameOptions) -> GameSpec:
    spec, feedback = (
        specs_for(adversary, options, GameOptions, [make(Learner, each) for each in own])[1],
        options.get("feedback"),
    )
    return spec.with_fields({"feedback": feedback})


def defend(
    adversary: Adversary | str,
    *,
    bound: str | None = None,
    regret: str | None = None,
    learners: Sequence[Learner | str] = (),
    first: Sequence[Learner | str] = (),
    horizons: Sequence[int] | None = None,
    out: str | os.PathLike[str] | None = None,
    show_coins: bool = False,
    effort: float = 1.0,
    budget: float | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    **options: Unpack[GameOptions],
) -> Defence:
    """Search for the learner of least expected regret against an adversary, and test its lower `bound`, if it has one.

    The claim is about every learner: those that are tried `first`, the built-ins and some short scripts. Or else it is
    only about the `learners` given. Each parameter that declares a range, and that a spec leaves open, is searched.
    The `regret` is as `play` reports it, and the upper end if it is a bracket. The best defence is written to `out`.
    The other arguments are those of `verify`.
    """
    began, effort, seed = time.time(), check_number("effort", effort, POSITIVE), check_whole("seed", seed, 0)
    if seated(adversary) is not adversary:
        raise ArenaError("That is a learner, and defend takes an adversary. For a learner's bound, use verify.")
    own, budget = make(Adversary, adversary), budget_for(budget, effort, workers)
    only, ahead = ([each] if isinstance(each, str | Learner) else list(each) for each in (learners, first))
    if out is not None:
        check_plugin_file(Path(out).expanduser())
    spec = spec_for(own, [*only, *ahead], options)
    asked = horizons_for(spec, horizons)
    games = [game_for(spec, own, each) for each in asked or HORIZONS]
    games[0].check_player(own)
    theorem, families = theorem_for(own, games, regret, bound), candidates.of_users([*only, *ahead], games[0])
    by_heart = None if only else candidates.memorised(own, games[-1])
    if not only:
        families += [*filter(None, [by_heart]), *candidates.scripts(games[0]), *candidates.built_ins(games[0])]
    exact, notes = _exact(own, games, theorem.regret, MOST_STATES // (1 if asked else 8))
    run = Defending(
        own, theorem, spec, list({each.name: each for each in reversed(families)}.values())[::-1],
        [e.horizon for e in games],
        not asked, bound is not None, effort, seed, workers, progress or (lambda *_: None),
    )  # fmt: skip
    settled = _by_bayes(adversary, run, exact) if bound is not None else None
    settled = settled if settled and not (only and settled[1]) else None
    run.tests &= not settled
    searched, in_python = run.run(began + budget, show_coins)
    found = _defence(adversary, run, searched, bayes=exact, notes=(*in_python, *notes, *[_FIXED] * bool(by_heart)))
    if bound is not None:
        verdict, saved = settled or _by_play(adversary, run, searched, budget, bool(by_heart))
        who = " or ".join(each.name for each in families) + ", at each tuning," if only else "every learner"
        sizes = [f"{name} = {each}" for name, each in games[0].sizes.items() if name != "T"]
        setting = "at " * bool(sizes) + ", ".join([*sizes, f"under {games[0].feedback} feedback"])
        found = dataclasses.replace(
            found,
            claim=f"The expected {theorem.regret} regret of {who} is at least {bound}, {setting}.",
            verdict=verdict.verdict, reason=verdict.reason, proved=bool(settled and not saved), witness=saved,
            games=list(map(mirrored, findings_of([searched.track]))),
            to_try={name: each for name, each in verdict.to_try.items() if name in ("effort", "budget", "horizons")},
        )  # fmt: skip
    return dataclasses.replace(found, learner=found.save(out)) if out is not None and found.source else found
