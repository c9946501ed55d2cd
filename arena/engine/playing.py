"""`play`."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from arena.base.blame import FAULTS, blame
from arena.base.errors import ArenaError
from arena.base.parameters import check_whole
from arena.core.losses import Loss, as_loss
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.engine.match import Match
from arena.engine.opening import compiles, hint, open_match, sparing_the_game
from arena.engine.result import Result
from arena.jit.events import compiling
from arena.plugins.games import as_game
from arena.plugins.registry import make

Watcher = Callable[[Result], Mapping[str, float]]


def _watch(watch: Watcher, so_far: Result, rows: list[dict[str, float]]) -> None:
    try:
        numbers = watch(so_far)
        if not isinstance(numbers, Mapping) or "rounds" in numbers:
            raise ArenaError(f'it must return a dict of numbers, none named "rounds", not {numbers!r:.80}.')
        rows.append({"rounds": so_far.rounds} | {name: float(value) for name, value in numbers.items()})
    except FAULTS as error:
        raise blame(f"watch failed after {so_far.rounds} rounds", error) from error


def _finish(match: Match, rows: list[dict[str, float]]) -> Result:
    names = dict.fromkeys(name for row in rows for name in row)
    watched = {name: np.array([row.get(name, np.nan) for row in rows]) for name in names}
    return dataclasses.replace(match.result(), watched=watched) if rows else match.result()


def _to_the_end(
    match: Match, horizon: int, watch: Watcher | None, every: int, progress: Callable[[int], object] | None
) -> list[dict[str, float]]:
    """It returns what was watched."""
    step = min(match.chunk, max(64, horizon // 200)) if progress else match.chunk
    rows: list[dict[str, float]] = []
    try:
        while match.rounds < horizon:
            until_watch = every - match.rounds % every if watch else step
            match.advance(min(step, until_watch, horizon - match.rounds))
            if watch and (match.rounds % every == 0 or match.rounds == horizon):
                _watch(watch, match.result(), rows)
            if progress:
                progress(match.rounds)
    except ArenaError as error:
        error.result = _finish(match, rows)
        raise
    return rows


def play(
    learner: Learner | str,
    adversary: Adversary | str,
    game: Rules | str,
    *,
    seed: int = 0,
    record: bool = False,
    regret: bool | str | Sequence[str] = True,
    convex: Loss | str | bool = False,
    watch: Watcher | None = None,
    every: int = 1,
    progress: Callable[[int], object] | None = None,
    compile: bool = False,
) -> Result:
    """Play one game of two players, each an instance or a spec, and built anew. A game's spec must give its horizon.

    `record` keeps the transcript. `regret=False` says that no regret will be asked for, so that the examples
    need not be kept; in a long game on arms, `regret="swap"` or `"switching"` keeps the rounds that those need.
    `convex` adds up the learner's convex loss, for the "convex" regret: its own loss if True,
    or the one named. `watch` is given the result so far, `every` so many rounds and at the end, and the numbers
    that it returns go into `result.watched`. `progress` is told the number of rounds played, now and then.

    `compile` compiles what is your own plain Python, and checks the result against that Python as the game goes.
    If a player does not compile or does not agree, it raises `NotCompiled`; for a game it starts again in Python, with
    a note. Round-off may make the game another one.

    >>> import arena
    >>> game = arena.Game(classes=3, dim=2, horizon=1000, feedback="full")
    >>> arena.play("perceptron", "least_likely", game).mistakes
    1000
    """
    own_learner, own_adversary = make(Learner, learner), make(Adversary, adversary)
    game, seed, every = as_game(game), check_whole("seed", seed, 0), check_whole("every", every, 1)
    loss = None if convex is False else as_loss(own_learner.convex_loss if convex is True else convex)
    if isinstance(regret, str | list | tuple):
        regret = game.reported_regrets([regret] if isinstance(regret, str) else regret)

    def played(sides: tuple[str, ...]) -> Result:
        match = open_match(own_learner, own_adversary, game, seed, sides, record=record, regret=regret, convex=loss)
        began, rows = time.monotonic() - compiling.seconds, _to_the_end(match, game.horizon, watch, every, progress)
        seconds, result = time.monotonic() - compiling.seconds - began, _finish(match, rows)
        if not (compile or watch) and match.only_own_code_is_slow:
            hint(seconds, lambda: compiles(own_learner, own_adversary, game), "play(..., compile=True) or --compile")
        return result

    result, notes = sparing_the_game(played, compile)
    return dataclasses.replace(result, notes=result.notes + notes) if notes else result
