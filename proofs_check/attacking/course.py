"""What the learner does over one game of an attack, in few enough numbers to draw."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from arena import Result
from arena.base.arrays import Floats
from proofs_check.scripts.script import Script

_STRETCHES, _MOST_CONTEXTS, _MOST_CURVES = 300, 3, 7


class Stretches(NamedTuple):
    """The rounds that show the context `x`, or all rounds, in stretches. Each array has a row for each stretch."""

    x: tuple[float, ...]
    rounds: Floats
    mean: Floats
    least: Floats
    most: Floats


class Watched(NamedTuple):
    """One game of the attack. The `curves` are those choices, or those entries of the points played, that move most.

    `ends` are the rounds at which phases end, unless an event ends them or they recur in epochs.
    """

    panels: list[Stretches]
    curves: list[int]
    has_points: bool
    ends: list[float]


def course_of(result: Result, script: Script | None) -> Watched:
    game, played = result.game, result.transcript
    assert played
    has_points = game.choices is None and result.points is not None
    values = np.asarray(result.points if has_points else played.probabilities)
    curves = sorted(np.argsort(-values.std(axis=0), kind="stable")[:_MOST_CURVES].tolist())
    contexts = list(dict.fromkeys(move.x for move in script.moves)) if script and not script.slides else []
    panels = []
    for x in contexts if 1 < len(contexts) <= _MOST_CONTEXTS else [()]:
        rounds = np.flatnonzero((played.x[:, : len(x)] == x).all(axis=1))
        if len(rounds):
            firsts = np.unique(rounds * _STRETCHES // game.horizon, return_index=True)[1]
            shown, sizes = values[rounds][:, curves], np.diff([*firsts, len(rounds)])
            total, least, most = (each.reduceat(shown, firsts) for each in (np.add, np.minimum, np.maximum))
            panels.append(
                Stretches(x, np.add.reduceat(rounds + 1, firsts) / sizes, total / sizes[:, None], least, most)
            )
    ends = [each.last_round(game.horizon) for each in script.phases if each.end] if script and not script.epochs else []
    return Watched(panels, curves, has_points, [each for each in ends if 0 < each < game.horizon])
