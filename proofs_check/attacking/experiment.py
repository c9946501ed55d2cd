"""`attack`, from end to end."""

from __future__ import annotations

import dataclasses
import itertools
import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from arena import ArenaError, Learner, Rules, Theorem
from arena.base.parameters import POSITIVE, check_number, check_whole
from arena.engine.opening import compiled_or_not, sides_that_pay
from arena.plugins.games import GameSpec
from arena.plugins.registry import make, name_of
from arena.runner.pool import open_pool
from proofs_check.attacking import steps
from proofs_check.attacking.results import FoundAttack, check_plugin_file
from proofs_check.attacking.rivals import rivals_in
from proofs_check.claims.moving import MOVING
from proofs_check.claims.options import RegretOptions
from proofs_check.claims.scoring import Conditions
from proofs_check.claims.stating import games_for, horizons_for, specs_for, stated, with_rivals
from proofs_check.scripts.scripted import Scripted
from proofs_check.search.queue import HIDES, Search, Step, Track, lower_rungs
from proofs_check.search.standings import Memory

HORIZONS = (2**8, 2**10, 2**12, 2**14)
_SEARCHES = 2  # side by side, whatever the number of workers; they swap their leaders after each horizon
_LOWER, _TOP, _FINISHING = 8e6, 14e6, 5e6  # the effort of all shorter horizons, of the longest, and of a later step
_TOP_PASSES = 2


def _usual_fields(spec: GameSpec, learner: Learner, theorem: Theorem, horizon: int) -> dict[str, Any]:
    """Those of the game's usual variant; or none, if that does not fit what the user has fixed."""
    usual = spec.rules.variants(learner)[0]
    try:
        games_for(spec, learner, theorem, [usual | {"horizon": horizon}])
    except ArenaError:
        return {}
    return usual


def _merged(memories: Sequence[Memory]) -> Memory:
    leaders = (each for turn in itertools.zip_longest(*(each.leaders for each in memories)) for each in turn if each)
    trails = {contender: trail for each in memories for contender, trail in each.trails.items()}
    return dataclasses.replace(memories[0], leaders=tuple(dict.fromkeys(leaders)), trails=trails)


def _climb(
    search: Search, tracks: Sequence[Track], longest: int, effort: float, show: Callable[[float, str], object]
) -> tuple[Memory, list[str]]:
    """The leaders at the longest horizon, and the learner's failures."""
    lower = [] if search.has_one_horizon else lower_rungs(longest)
    rungs = [(each, _LOWER / len(lower)) for each in lower] + [(longest, _TOP / _TOP_PASSES)] * _TOP_PASSES

    def lengthen(turn: int) -> list[Step]:
        memories = [each.memory for each in tracks if each.memory]
        for track in tracks if memories else ():
            track.memory = _merged(memories)
        for horizon, share in rungs[turn : turn + 1]:
            show(0.7 * turn / len(rungs), f"Searching at T = {horizon:,}")
            return [Step(steps.search, each, horizon, share * effort) for each in tracks]
        return []

    crashes = [crash for _, crash in search.run([lengthen]) if crash]
    assert tracks[0].memory
    return tracks[0].memory, crashes


def _found(
    search: Search, tracks: Sequence[Track], games: Sequence[Rules], learner: Learner, effort: float,
    show: Callable[[float, str], object],
) -> FoundAttack:  # fmt: skip
    theorem, last = tracks[0].theorem, games[-1]
    memory, crashes = _climb(search, tracks, last.horizon, effort, show)

    def finishing(work: Callable[..., Any], game: Rules, *arguments: Any) -> Step:
        return Step(work, tracks[0], game.horizon, _FINISHING * effort, arguments)

    def run(*step: Any) -> Any:
        ((_, value),) = search.take([finishing(*step)])
        return value

    show(0.7, "Choosing among the leaders")
    contender = run(steps.choose, last)
    show(0.8, "Simplifying")
    contender = run(steps.simplify, last, contender)
    if contender.script and len(games) > 1:  # after simplifying, which sees only the longest game and would undo it
        contender = run(steps.stretch, games[0], contender, last.horizon)
    contender, words, source, count = run(steps.write, last, contender)
    show(0.9, "Measuring on fresh seeds")
    seeds = range(search.seed, search.seed + count)
    halves = seeds[: count // 2], seeds[count // 2 :]
    measured = search.take([finishing(steps.measure, game, contender, half) for game in games for half in halves])
    regrets, bounds = np.concatenate([each for _, each in measured], axis=1).reshape(2, len(games), count)
    course = run(steps.watch, last, contender, seeds[int(regrets[-1].argmax())])
    if contender.script:
        adversary: Any = Scripted(contender.script)
    else:
        (family,) = [each for each in rivals_in(last, theorem, learner) if each.name == contender.family]
        adversary = family.make(dict(contender.values), last)
    is_oblivious, profile = theorem.adversary == "oblivious", memory.profile
    hides = profile.draws and not (profile.acts or is_oblivious or search.conditions.shows_coins)
    notes = [HIDES] * hides + [f"The learner failed in games that the search then left. {each}" for each in crashes[:1]]
    return FoundAttack(
        name_of(Learner, learner), last, "claim" if theorem.claim else theorem.regret, is_oblivious, adversary,
        tuple(words), source, tuple(each.horizon for each in games), seeds, regrets, tuple(notes), course,
        None if theorem.where == steps.NO_BOUND["where"] else bounds.mean(axis=1),
    )  # fmt: skip


def attack(
    learner: Learner | str,
    *,
    horizons: Sequence[int] | None = None,
    out: str | os.PathLike[str] | None = None,
    show_coins: bool = False,
    effort: float = 1.0,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[float, str], object] | None = None,
    **options: Unpack[RegretOptions],
) -> FoundAttack:
    """Search for the adversary under which a learner has the most regret at the longest of the `horizons`.

    The `regret` is one of the game's kinds, by default its first, as `play` reports it: against the best comparator in
    hindsight, and the lower end if it is a bracket. The game has its usual sizes, unless they are given. The attack is
    written to `out` as a plugin, if that is given.

    With a `bound`, or a `claim` in the place of the regret, it looks for the greatest ratio of the two sides. The other
    arguments are those of `verify`.
    """
    own, seed = make(Learner, learner), check_whole("seed", seed, 0)
    effort, show = check_number("effort", effort, POSITIVE), progress or (lambda *_: None)
    if out is not None:
        check_plugin_file(Path(out).expanduser())
    spec, sized = specs_for(own, options, RegretOptions)
    horizons, kind = horizons_for(spec, horizons) or HORIZONS, options.get("regret")
    if options.get("claim") is None:
        kind = kind if kind in MOVING else spec.rules.reported_regrets([kind] if kind else None)[0]
        asked: Any = {**options, "regret": kind, "bound": options.get("bound") or "T", "hindsight": True}
        theorem = dataclasses.replace(stated(spec, own, asked), **{} if options.get("bound") else steps.NO_BOUND)  # type: ignore[arg-type]
    else:
        theorem = stated(spec, own, options)  # type: ignore[arg-type]
    if not spec.allows(theorem.feedback):
        raise ArenaError(f"feedback is given twice: the game already has feedback = {spec.fixed['feedback']}.")
    fields = _usual_fields(sized, own, theorem, horizons[-1])
    games = [games_for(sized, own, theorem, [fields | {"horizon": each}])[0] for each in horizons]
    with_rivals(theorem, own, games)

    def hunt(compiled: tuple[str, ...]) -> FoundAttack:
        tracks = [Track(dataclasses.replace(theorem, name=f"search {each}"), fields) for each in range(_SEARCHES)]
        with open_pool(workers, None) as pool:
            search = Search(pool, sized, own, [], seed, Conditions(math.inf, compiled, show_coins))
            return _found(search, tracks, games, own, effort, show)

    found, in_python = compiled_or_not(hunt, sides_that_pay(games[-1], _TOP * effort))
    adversary = found.adversary if out is None else found.save(out)
    return dataclasses.replace(found, adversary=adversary, notes=(*in_python, *found.notes))
