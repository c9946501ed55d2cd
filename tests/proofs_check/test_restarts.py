"""Learners that start afresh: finding their epochs, and attacking each epoch."""

import numpy as np
import pytest
from helpers import worst_for_hedge

import arena
import proofs_check
from proofs_check.claims.scoring import Sampler
from proofs_check.scripts.script import Move
from proofs_check.search.restarts import epochs_of, epochs_through

SCHEDULES = {
    "doubling": lambda T: [2**k - 1 for k in range(20)],
    "powers of 2": lambda T: [0, *(2**k for k in range(20))],
    "tripling from 10": lambda T: [5 * (3**k - 1) for k in range(20)],
    "a hundred": lambda T: range(0, T, 100),
    "a ninth": lambda T: range(0, T, T // 9),
    "the root": lambda T: range(0, T, int(T**0.5)),
    "never": lambda T: [0],
}


class Restarted(arena.Learner):
    """Hedge, tuned for each epoch."""

    plays, feedback = "arms", "full"

    def __init__(self, schedule="doubling"):
        self.schedule = schedule

    def start(self, game, rng):
        starts = [each for each in SCHEDULES[self.schedule](game.horizon) if each < game.horizon]
        self.lengths, self.t = np.zeros(game.horizon), 0
        self.lengths[starts] = np.diff([*starts, game.horizon])
        self.totals, self.eta = np.zeros(game.arms), 0.0

    def policy(self, x):
        weights = np.exp(-self.eta * (self.totals - self.totals.min()))
        return weights / weights.sum()

    def update(self, x, feedback):
        if self.lengths[self.t]:
            self.eta = np.sqrt(8 * np.log(2) / self.lengths[self.t])
        self.t += 1
        self.totals += feedback.losses
        if self.t < len(self.lengths) and self.lengths[self.t]:
            self.totals[:] = 0


def probed(schedule, horizon, earlier=None, then=0):
    theorem = arena.Theorem(name="any", regret="external", bound="T", feedback="full")
    sampler = Sampler(Restarted(schedule), theorem, arena.ArmGame(2, horizon, "full"))
    return epochs_of(sampler, Move((), (1.0, 0.0)), earlier, then)


@pytest.mark.parametrize("schedule", list(SCHEDULES)[:-1])
def test_epochs_found_at_two_horizons_are_the_learners_at_a_third(schedule):
    epochs = probed(schedule, 4096, probed(schedule, 1024), 1024)
    for horizon in 4096, 2500:
        assert epochs.starts(horizon).tolist() == [each for each in SCHEDULES[schedule](horizon) if each < horizon]


def test_a_learner_that_never_restarts_has_no_epochs():
    assert probed("never", 1024) is None


@pytest.mark.parametrize("restarts", [[], [500], [100, 250, 600], [10, 20, 30], [400, 600, 700]])
def test_restarts_that_follow_no_rule_or_come_to_an_end_are_no_epochs(restarts):
    assert epochs_through(restarts, 1000) is None


def test_the_attack_adds_up_the_worst_cases_of_the_epochs():
    found = proofs_check.attack(Restarted("a ninth"), arms=2, horizons=[576, 2304], effort=0.3, workers=1)
    shares = found.regrets.mean(axis=1) / [9 * worst_for_hedge(64), 9 * worst_for_hedge(256)]
    assert ((shares > 0.95) & (shares < 1 + 1e-9)).all()
