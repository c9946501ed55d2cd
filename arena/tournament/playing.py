"""One game of a tournament, as a worker plays it."""

import functools
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.base.blame import refusal
from arena.base.errors import ArenaError, NotCompiled
from arena.base.inputs import read_so_far
from arena.base.sources import versions
from arena.core.losses import Loss, as_loss
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.core.view import sees
from arena.engine.opening import open_match, sparing_the_game
from arena.engine.result import Result
from arena.jit.events import compiling
from arena.tournament.bounds import bounds_beside
from arena.tournament.records import Outcome

CHECKPOINTS = 100  # of the loss
STOPS = 40  # at which the regret is noted
_named_loss = functools.lru_cache(maxsize=16)(as_loss)


class Regulations(NamedTuple):
    """What all games of a tournament have in common."""

    regret: tuple[str, ...]
    loss: str
    max_sight: str
    compile: bool = False


def check_sight(sight: str, max_sight: str) -> None:
    if not sees(max_sight, sight):
        raise ArenaError(f'The adversary\'s sight, "{sight}", is beyond max_sight = "{max_sight}".')


@functools.lru_cache(maxsize=256)
def checkpoints(horizon: int) -> tuple[int, ...]:
    """Log-spaced rounds, ending at the horizon. Where that spacing is under one round, each round is taken."""
    rounds = [1]
    while rounds[-1] < horizon:
        ratio = (horizon / rounds[-1]) ** (1 / (CHECKPOINTS - len(rounds)))
        rounds.append(min(horizon, max(rounds[-1] + 1, round(rounds[-1] * ratio))))
    return tuple(rounds)


def _stops(adversary: Adversary, game: Rules) -> list[int]:
    """Evenly spaced rounds before the last, at which the regret is noted. A short game or a large data set has few."""
    counts = 0 if adversary.rows is None else np.shape(adversary.rows)[0] * (game.choices or 1)
    count = min(STOPS, max(4, game.horizon // 64), max(2, 2**24 // max(1, counts)))
    return sorted({game.horizon * stop // count for stop in range(count)} - {0})


def _numbers(result: Result, earlier: Sequence[Result], kinds: tuple[str, ...], loss: Loss) -> dict[str, Any]:
    regrets = {kind: result.reported(kind, loss) for kind in kinds}
    brackets = {kind: each.bracket for kind, each in regrets.items()}
    courses = {
        kind: [*(each._regret_so_far(kind, final) for each in earlier), float(final.bracket.lower)]
        for kind, final in regrets.items()
    }
    rounds = [each.rounds for each in (*earlier, result)]
    return {
        "loss": result.loss,
        "expected_loss": result.expected_loss,
        "regret": {kind: {"lower": float(each.lower), "upper": float(each.upper)} for kind, each in brackets.items()},
        **bounds_beside(result, regrets),
        "over_time": {"rounds": rounds, "regret": courses, "holds_comparator": result._holds_comparator},
        "tuning": {name: float(value) for name, value in result.learner.tuning.items()},
        "clipped": {name: float(value) for name, value in result.learner.clipped.items()},
    }


def play_game(learner: Learner, adversary: Adversary, game: Rules, seed: int, conditions: Regulations) -> Outcome:
    """The same game as `play` gives for that seed."""
    return sparing_the_game(functools.partial(_play, learner, adversary, game, seed, conditions), conditions.compile)[0]


def _play(
    learner: Learner, adversary: Adversary, game: Rules, seed: int, conditions: Regulations, sides: tuple[str, ...]
) -> Outcome:
    began = time.perf_counter() - compiling.seconds
    loss = as_loss(learner.convex_loss) if conditions.loss == "own" else _named_loss(conditions.loss)
    convex, rounds = loss if "convex" in conditions.regret else None, checkpoints(game.horizon)
    try:
        kept = {"regret": conditions.regret, "convex": convex, "checkpoints": rounds}
        match = open_match(learner, adversary, game, seed, sides, **kept)
        check_sight(match.sight, conditions.max_sight)
    except NotCompiled:
        raise
    except ArenaError as error:
        return Outcome("refused", error=refusal(error), versions=versions())
    earlier = []
    for stop in _stops(match.players[1], game) if conditions.regret else ():
        match.advance_to(stop)
        earlier.append(match.result())
    match.advance_to(game.horizon)
    realised, expected = match.checkpoint_losses
    course: dict[str, list[Any]] = {"rounds": list(rounds), "loss": realised, "expected_loss": expected}
    numbers = _numbers(match.result(), earlier, conditions.regret, loss)
    seconds = time.perf_counter() - compiling.seconds - began
    return Outcome("finished", numbers, course, seconds=seconds, versions=versions(), inputs=read_so_far())
