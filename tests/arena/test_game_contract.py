"""`arena check` on games with one fault each."""

import secrets
from dataclasses import dataclass

import games
import numpy as np
import pytest

import arena


class StrayLandmark(games.Arms):
    class Space(arena.Box):
        def landmarks(self):
            return [np.full(3, 2.0)]

    outcomes = Space(0, 1, size=3)


class NeverSimple(games.Arms):
    class Space(arena.Box):
        def simpler(self, value):
            yield value[::-1]

    outcomes = Space(0, 1, size=3)


class RefusesACorner(games.Arms):
    def losses(self, x, y):
        if y.min() == 1:
            raise arena.IllegalMove("too much")
        return y


class AcceptsNaN(games.Arms):
    class Space(arena.Box):
        def __contains__(self, value):
            return not (np.any(np.less(value, 0)) or np.any(np.greater(value, 1)))

    outcomes = Space(0, 1, size=3)

    def losses(self, x, y):
        return np.nan_to_num(y)


class SystemNoise(games.Arms):
    def losses(self, x, y):
        return y * secrets.randbelow(100) / 100


@dataclass(frozen=True)
class RemembersInTheGame(games.Arms):
    def __post_init__(self):
        object.__setattr__(self, "last", [0])

    def losses(self, x, y):
        return (y + (np.arange(3) != self.last[0])) / 2

    def commit(self, x, y, action):
        self.last[0] = action or 1


class DrawsInObserve(games.Arms):
    class Noisy(arena.Referee):
        def __init__(self, rng):
            self.rng = rng

        def losses(self, x, y):
            return y

        def observe(self, x, y, action, p):
            return y[action] + self.rng.normal()

    feedback = "partial"

    def referee(self, learner, rng):
        return self.Noisy(rng)


class WrongMean(games.Arms):
    def charge(self, x, y, action, p):
        return y[action], y.mean()


class TellsAll(games.Arms):
    def observe(self, x, y, action, p):
        return arena.Observation(action, y[action], p, y)


class TellsTheBest(games.Arms):
    def observe(self, x, y, action, p):
        return {"loss": y[action], "was best": y[action] == y.min()}


class HandsOutAWindow(games.Arms):
    feedback = "partial"

    def observe(self, x, y, action, p):
        return y[action : action + 1]


@dataclass(frozen=True)
class KeepsTheLastOutcome(games.Arms):
    def __post_init__(self):
        object.__setattr__(self, "seen", [])

    def commit(self, x, y, action):
        self.seen.append(y)


class WorstForBest(games.Arms):
    def best_comparator(self, totals):
        return np.eye(3)[totals.argmax()]


class LeavesTheClass(games.Arms):
    def best_comparator(self, totals):
        return np.zeros(3)


class Unpicklable(games.Arms):
    def __reduce__(self):
        return games.Experts, (self.horizon,)


@pytest.mark.parametrize(
    ("cls", "failing", "hint"),
    [
        (StrayLandmark, "valid spaces", "outcomes.landmarks gave [2. 2. 2.]"),
        (NeverSimple, "valid spaces", "never comes to an end"),
        (RefusesACorner, "legal moves", "too much"),
        (AcceptsNaN, "illegal moves", "NaN included"),
        (SystemNoise, "same seed", "Draw only from the rng"),
        (RemembersInTheGame, "same seed", "not in the game"),
        (DrawsInObserve, "pure feedback", "two answers"),
        (WrongMean, "pure feedback", "is not p·losses"),
        (TellsAll, "no leak", "tells them apart"),
        (TellsTheBest, "no leak", "tells them apart"),
        (HandsOutAWindow, "no leak", "can reach all of y"),
        (KeepsTheLastOutcome, "no leak", "changed the game itself"),
        (WorstForBest, "best comparator", "regrets would be too low"),
        (LeavesTheClass, "best comparator", "not among its comparators"),
        (Unpicklable, "pickling", "loses part"),
    ],
)
def test_each_broken_game_is_caught_by_its_own_check(cls, failing, hint):
    failures = {check.name: check.message for check in arena.check(cls).checks if not check.passed}
    assert list(failures) == [failing]
    assert hint in failures[failing]
