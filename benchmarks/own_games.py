"""A user's game beside the built-in one that it copies: Exp3 against best_arm, on 5 arms.

python benchmarks/own_games.py
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from timing import Spread, ratio, take_turns

import adversaries
import arena
import learners


@dataclass(frozen=True)
class Plain(arena.Rules):
    horizon: int

    kind, outcomes, choices = "own", arena.Box(0, 1, size=5), 5
    arms, usual_ends = 5, (0.0, 1.0)  # what the two built-in players ask of a game on arms

    def losses(self, x, y):
        return y


@arena.compiled
class State(NamedTuple):
    heard: np.ndarray

    def losses(self, x, y, out):
        for k in range(len(y)):
            out[k] = y[k]

    def observe(self, x, y, action, p):
        for k in range(len(y)):
            self.heard[k] = y[k] if k == action else np.nan
        return arena.Observation(action, y[action], p, self.heard)


class Compiled(Plain):
    def referee(self, learner, rng):
        return State(np.zeros(5))


class Exp3(learners.Exp3):
    plays = "own"


class BestArm(adversaries.BestArm):
    plays = "own"


if __name__ == "__main__":
    games = {"built-in": arena.ArmGame(5, T := 2 * 10**6), "a state": Compiled(T), "plain, compiled": Plain(T)}
    games["plain"] = Plain(10_000)
    calls = {
        name: lambda game=game, name=name: arena.play(Exp3(), BestArm(), game, compile=name == "plain, compiled")
        for name, game in games.items()
    }
    calls["built-in"] = lambda: arena.play("exp3", "best_arm", games["built-in"])
    _, results = take_turns(calls, 1)  # this compiles
    assert results["built-in"].loss == results["a state"].loss == results["plain, compiled"].loss
    seconds, _ = take_turns(calls, 15)
    for name, game in games.items():
        each = Spread.of([1e6 * turn / game.horizon for turn in seconds[name]])
        speed = ratio(seconds["built-in"], seconds[name], game.horizon / games["built-in"].horizon)
        print(f"{name:16} {each} µs a round; {speed} of the built-in's speed")
