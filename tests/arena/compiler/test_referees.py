"""A game in plain Python, compiled: it plays the game that Python plays, or else stays in Python and says why."""

from dataclasses import dataclass
from typing import NamedTuple

import games
import numpy as np
import pytest

import arena
from arena.engine.match import SIDES
from arena.engine.opening import compiled_or_not, open_match, sides_that_pay


class Tolls(arena.Referee):
    """It has a memory and coins, forbids the last action, charges comparators its own way, and gives a bare number."""

    def __init__(self, rng):
        self.rng, self.last, self.toll = rng, -1, 0

    def allowed(self, x):
        return np.arange(3) != self.last

    def losses(self, x, y):
        return y * (1 - self.toll)

    def comparator_charge(self, x, y, action, p):
        return y + p

    def observe(self, x, y, action, p):
        return y[action] - action

    def commit(self, x, y, action):
        self.last, self.toll = action, self.rng.random()


class Tolled(games.Arms):
    feedback = "partial"

    def referee(self, learner, rng):
        return Tolls(rng)


class Mover(arena.Learner):
    plays, takes_delays = "plain_arms", True

    def __init__(self, strays_in=-1):
        self.strays_in = strays_in

    def start(self, game, rng):
        self.last, self.heard, self.t = -1, 0.0, 0

    def policy(self, x):
        weights = (np.arange(3) != self.last) * np.array([1, 2, 2 + np.sin(self.heard)]) + (self.t == self.strays_in)
        return weights / weights.sum()

    def update(self, x, number):
        self.last, self.heard, self.t = int(np.ceil(-number)), self.heard + number, self.t + 1


class Noise(arena.Adversary):
    plays, sight = "plain_arms", "none"

    def start(self, game, rng):
        self.rng = rng

    def choose(self, view):
        return self.rng.random(3)


@pytest.mark.parametrize(
    ("learner", "game"),
    [(Mover(), Tolled(300)), (games.Exp3(), games.Arms(300)), (games.Exp3(), arena.delayed(games.Arms(300), 2))],
    ids=["memory", "built-in learner", "delays"],
)
def test_it_plays_the_game_that_python_plays(learner, game):
    plain = arena.play(learner, Noise(), game, record=True)
    quick = arena.play(learner, Noise(), game, record=True, compile=True)
    assert open_match(learner, Noise(), game, 0, SIDES).is_compiled
    assert quick.notes == ()
    assert quick.transcript.actions.tolist() == plain.transcript.actions.tolist()
    assert [quick.loss, quick.expected_loss, *quick.totals] == pytest.approx(
        [plain.loss, plain.expected_loss, *plain.totals], rel=1e-12
    )


def test_a_forbidden_choice_is_still_the_learners_fault():
    with pytest.raises(arena.ArenaError, match=r"Learner Mover failed in round 99: .* this round forbids") as raised:
        arena.play(Mover(strays_in=99), Noise(), Tolled(300), compile=True)
    assert not isinstance(raised.value, arena.NotCompiled)


class Sale(NamedTuple):
    price: float


@dataclass(frozen=True)
class Whole(games.Arms):
    """Its feedback is a whole number at the corners of its outcomes, which are all that is tried beforehand."""

    def observe(self, x, y, action, p):
        return Sale(y[action] if 0 < y[action] < 1 else int(y[action]))


@pytest.mark.parametrize(
    ("game", "cause"), [(games.Delayed(50), "not numbers and vectors"), (Whole(50), "its feedback may hold float")]
)
def test_a_game_that_does_not_compile_is_played_in_python_with_a_note(game, cause):
    result = arena.play("uniform", Noise(), game, compile=True)
    (note,) = result.notes
    assert note.startswith("The referee stayed in Python")
    assert cause in note
    assert result.loss == arena.play("uniform", Noise(), game).loss


def test_a_long_search_compiles_the_game_and_without_it_compiles_nothing():
    def search(game):
        sides = sides_that_pay(game, 10**9)
        return compiled_or_not(lambda sides: open_match(games.Exp3(), Noise(), game, 0, sides) and sides, sides)

    assert search(games.Arms(50)) == (SIDES, [])
    sides, (note,) = search(games.Delayed(50))
    assert (sides, "Game Queue does not compile" in note) == ((), True)
    assert sides_that_pay(games.Arms(50), 1000) == ()


def test_a_check_says_whether_a_game_compiles_and_passes_it_either_way():
    def remarks(game, **options):
        report = arena.check(game, **options)
        assert report, report
        return [check.message for check in report.checks if check.name == "compiles"]

    (yes,), (no,) = remarks(games.Arms), remarks(games.Delayed)
    assert yes.startswith("yes, and agrees with its Python")
    assert no.startswith("no, so it is played in Python")
    assert "its feedback is a tuple of 1 × None, and not numbers and vectors" in no
    assert remarks(games.Arms, compile=False) == remarks("arms") == []
