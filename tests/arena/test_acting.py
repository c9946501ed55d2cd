"""Learners that return an action, and draws that make a game unrepeatable."""

import random
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import Z
from scipy.special import softmax

import arena
import proofs_check

GAME = arena.ArmGame(3, 60, "full")
TILT = np.array([0.0, 0.5, 1.5])


class Gumbel(arena.Learner):
    """Its action has the distribution softmax(TILT)."""

    plays = "arms"

    def start(self, game, rng):
        self.rng, self.asked = rng, 0

    def act(self, x):
        self.asked += 1
        return np.argmax(TILT + self.rng.gumbel(size=3))


class Library(Gumbel):
    """It draws from a generator of its own, deep inside it."""

    def start(self, game, rng):
        self.inner, self.asked = {"coins": [random.Random(int(rng.integers(2**32)))]}, 0

    def act(self, x):
        self.asked += 1
        return self.inner["coins"][0].choices(range(3), softmax(TILT))[0]


class Ahead(Gumbel):
    """It draws each action a round early."""

    def start(self, game, rng):
        self.rng, self.asked, self.next = rng, 0, 2

    def act(self, x):
        self.asked += 1
        return self.next

    def update(self, x, feedback):
        self.next = np.argmax(TILT + self.rng.gumbel(size=3))


class Once(Gumbel):
    def start(self, game, rng):
        self.noise = rng.gumbel(size=3)

    def act(self, x):
        return self.noise.argmax()


class Turns(Gumbel):
    def act(self, x):
        self.asked += 1
        return self.asked % 3


class Asks(arena.Adversary):
    plays, sight, estimate_copies = "arms", "policy", 8

    def start(self, game, rng):
        self.told = []

    def choose(self, view):
        self.told.append(view.policy())
        assert (view.policy() == self.told[-1]).all()
        return self.told[-1]


@pytest.mark.parametrize("cls", [Gumbel, Library, Ahead])
def test_an_adversary_gets_an_unbiased_estimate_that_tells_nothing_of_the_draw(cls):
    game, p = arena.ArmGame(3, 300), softmax(TILT)
    asked, alone = (arena.play(cls(), each, game, record=True) for each in (Asks(), "best_arm"))
    np.testing.assert_array_equal(asked.transcript.actions, alone.transcript.actions)
    assert asked.learner.asked == 300
    told, actions = np.array(asked.adversary.told)[1:], asked.transcript.actions[1:]
    assert (abs(told.mean(axis=0) - p) < Z * np.sqrt(p * (1 - p) / (8 * 299))).all()
    on_action = told[np.arange(299), actions]  # it would be 1 if the draw were shown
    assert abs(on_action.mean() - p @ p) < Z * 0.5 / np.sqrt(299)
    assert "an estimate, from 8 copies" in asked.notes[1]
    assert alone.notes == asked.notes[:1]


def test_a_learner_that_draws_nothing_is_shown_exactly():
    result = arena.play(Turns(), Asks(), GAME)
    assert result.loss == result.expected_loss == 60
    assert not any("estimate" in each for each in result.notes)


def test_coins_drawn_in_start_are_not_shown():
    with pytest.raises(arena.ArenaError, match=r"Adversary Asks failed.*coins that it drew in start"):
        arena.play(Once(), Asks(), GAME)
    assert arena.play(Once(), "best_arm", GAME).rounds == 60


def test_it_compiles_to_the_same_draws():
    plain, quick = (
        arena.play(Gumbel(), "best_arm", arena.ArmGame(3, 500), record=True, compile=each) for each in (False, True)
    )
    np.testing.assert_array_equal(quick.transcript.actions, plain.transcript.actions)


@pytest.mark.parametrize("action", [3, -1, 0.5, None, [1, 0, 0], np.array([0.2, 0.8])])
def test_what_is_no_action_is_refused(action):
    learner = type("Odd", (Gumbel,), {"act": lambda self, x: action})()
    with pytest.raises(arena.ArenaError, match="Learner Odd failed in round 0: act must return an action from 0 to 2"):
        arena.play(learner, "best_arm", GAME)


def test_it_passes_the_check_and_verify_leaves_out_who_cannot_play_it(short_long_run):
    assert arena.check(Gumbel(), compile=False)
    found = proofs_check.verify(
        Once(), regret="external", bound="0.01*T", arms=3, horizons=[32], workers=1, effort=0.05
    )
    assert found.verdict == "violated"
    assert "would see coins" in found.games[-1].unfit["likeliest_arm"]
    with pytest.raises(arena.ArenaError, match="draws its own action"):
        Gumbel().policy(np.zeros(0))


def test_the_river_example_learns_and_its_coins_stay_hidden():
    spec = f"{Path(__file__).parents[2] / 'examples/river_policy.py'}:RiverThompson"
    first, again = (arena.play(spec, "best_arm:gap=0.3", arena.ArmGame(3, 1000)) for _ in range(2))
    assert first.loss == again.loss
    assert first.regret().upper < 60  # playing uniformly costs 200
    told = np.array(arena.play(spec, Asks(), arena.ArmGame(3, 5)).adversary.told)
    assert (told.max(axis=1) < 1).any()


class Plain(arena.Learner):
    plays = "arms"

    def __init__(self, draw=lambda self: None, after=0):
        self.draw, self.after = draw, after

    def start(self, game, rng):
        self.rng, self.t = rng, 0

    def policy(self, x):
        if self.t >= self.after:
            self.draw(self)
        return np.ones(3) / 3

    def update(self, x, feedback):
        self.t += 1
        self.rng.random()


def test_a_draw_in_policy_is_told_once():
    with pytest.warns(arena.ArenaWarning, match=r"draws in policy.*define act\(self, x\)") as caught:
        assert arena.play(Plain(lambda self: self.rng.random(), 40), "best_arm", GAME).rounds == 60
    assert len(caught) == 1


def test_a_watcher_may_draw_as_it_likes():
    with warnings.catch_warnings(action="error"):
        result = arena.play(Plain(), "best_arm", GAME, watch=lambda _: {"coin": random.random()})
    assert len(result.watched["coin"]) == 60
