"""`check`."""

from __future__ import annotations

import re
import warnings
from typing import Any

import numpy as np

from arena.base.errors import ArenaError, ArenaWarning
from arena.base.parameters import check_whole
from arena.base.sources import is_installed
from arena.conformance import players
from arena.conformance.games import GameChecks
from arena.conformance.players import PlayerChecks, random_moves
from arena.conformance.report import ROUNDS, Check, Report
from arena.core.delays import prompt
from arena.core.players import Adversary, Learner, usual_feedback
from arena.core.rules import Rules
from arena.jit.requirements import require_jit
from arena.plugins.games import GameSpec, GivenGame, game_spec
from arena.plugins.registry import is_built_in_spec, make, role_of, takes_data
from arena.runner.jobs import Failure, Job
from arena.runner.packing import pack
from arena.runner.pool import open_pool, run_in_order

PATIENCE = 10.0  # seconds without a finished round, after which a plugin is stopped


def _sized(spec: GameSpec, classes: int | None, dim: int | None, radius: float | None) -> GameSpec:
    """`classes` also sets a number of arms. A game that has no radius ignores it."""
    count = "arms" if "arms" in spec.fields else "classes"
    return spec.with_fields({count: classes, "dim": dim, "radius": radius if "radius" in spec.fields else None})


def check(
    player: Learner | Adversary | Rules | type[Rules] | str,
    *,
    classes: int | None = None,
    dim: int | None = None,
    radius: float | None = None,
    seed: int = 0,
    game: GivenGame = None,
    compile: bool = True,
) -> Report:
    """Test a learner, an adversary or a game against its contract.

    A player is tested in the `game` given, or else in a small one of the kind that it plays. If a plugin in
    plain Python passes, the report also says whether it compiles, which takes some seconds unless `compile` is off.
    A plugin is checked in a process of its own, which is stopped if one of its calls takes more than 10 seconds.

    >>> report = check("perceptron")
    >>> report.passed, [each.name for each in report.checks][:3]
    (True, ['valid output', 'same seed', 'clean start'])
    """
    require_jit()
    options = check_whole("seed", seed, 0), (classes, dim, radius), compile, players.LONG_ROUNDS
    if isinstance(player, str) and is_built_in_spec(player):
        return _check((player, game), *options)
    try:
        parcel = pack((player, game), "It")
    except ArenaError:  # a check will say why
        return _check((player, game), *options)
    with open_pool(1, None) as pool:
        (answer,) = run_in_order(pool, [Job(_report_or_refusal, (parcel, *options), PATIENCE)])
    if isinstance(answer, ArenaError):
        raise answer
    return Report((Check("returns", False, _no_return(answer)),)) if isinstance(answer, Failure) else answer


def _no_return(failure: Failure) -> str:
    places = (each for each in re.finditer(r'File "(.*)", line.*', failure.traceback) if not is_installed(each[1]))
    where = next((f"\n  {each[0]}" for each in places), "")
    return (
        f"a call of its code did not return within {PATIENCE:g} s." if failure.timed_out else failure.message
    ) + where


def _report_or_refusal(*arguments: Any) -> Report | ArenaError:
    try:
        return _check(*arguments)
    except ArenaError as error:
        return error


def _check(subject: tuple[Any, GivenGame], seed: int, sizes: tuple[Any, Any, Any], compile: bool, long: int) -> Report:
    player, game = subject
    role = role_of(player)
    given: Any = player
    checks: GameChecks | PlayerChecks
    if role is Rules:
        if game is not None:
            raise ArenaError("A game is checked by itself. Leave out --game.")
        checks = GameChecks(prompt(_sized(game_spec(given), *sizes).build(horizon=ROUNDS)), seed, compile)
    else:
        if isinstance(given, str):
            data = {}
            if takes_data(role, given):
                x, y = zip(*random_moves(_sized(game_spec(game), *sizes).build(horizon=ROUNDS)), strict=True)
                data = {"X": np.array(x), "y": np.array(y)}
            given = make(role, given, **data)
        spec = _sized(game_spec(game, given), *sizes)
        spec = GameSpec(spec.rules, {**spec.fixed, "horizon": ROUNDS})
        sides = (given, None) if role is Learner else (None, given)
        checks = PlayerChecks(given, spec.build(*sides, **spec.suiting(usual_feedback(given))), seed, compile, long)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # an overflow is judged by what comes of it
        warnings.simplefilter("ignore", ArenaWarning)  # a check says it
        return Report(tuple(checks.run()))
