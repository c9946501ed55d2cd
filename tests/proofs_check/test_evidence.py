"""The statistics of `verify`: what may accuse a claim, what shows that it holds, and when a ratio is rising."""

import math

import numpy as np
import pytest
from helpers import Z
from scipy import stats

import arena
from proofs_check.claims.samples import Comparator, Sample
from proofs_check.claims.scoring import Sampler
from proofs_check.evidence.betting import Bet, chance_of
from proofs_check.evidence.certainty import certain_play
from proofs_check.evidence.growth import Point, heading
from proofs_check.evidence.judging import judge
from proofs_check.scripts.script import Move, Phase, Rule, Script


def claim(bound, holds="expectation"):
    return arena.Theorem(name="c", regret="surrogate", holds=holds, bound=bound)


def sample(regrets, losses=0.0):
    return Sample(range(len(regrets)), np.asarray(regrets, float), np.zeros(len(regrets)) + losses, {}, 1000)


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (-1, 0.005), (-1, 0.1), (-0.05, 1), (-1, 20)])
def test_the_exact_chance_of_ever_accusing_a_fair_payoff_is_under_the_level(low, high):
    """The wealth depends on the number of high payoffs alone, so the chance is a sum over a lattice."""
    games, level, up = 150, 0.05, -low / (high - low)
    alive = np.ones(1)
    for played in range(1, games + 1):
        alive = np.append(alive * (1 - up), 0) + np.append(0, alive * up)
        for highs in np.flatnonzero(alive)[::-1]:
            if chance_of(np.repeat([low, high], [played - highs, highs]))[-1] >= level:
                break
            alive[highs] = 0
    assert 1 - alive.sum() <= level


def test_a_regret_that_is_rarely_far_under_the_bound_is_not_accused_and_one_far_over_is():
    """199 games in 200 have the regret 64, and the other 0. Student's test would accuse their true mean."""
    chances = [chance_of(Bet(0.0).payoffs(claim(bound), sample([64] * 500)))[-1] for bound in ("63.68", "32")]
    assert chances[0] >= 0.995**500
    assert chances[1] < 1e-100


def test_with_a_random_comparators_loss_the_payoff_has_no_positive_mean_if_the_claim_is_true():
    """The mean regret is √(mean L) exactly, though it is over the mean of √L."""
    line = Bet(0.0, (5.0, 0.05), 215.0)
    assert line.payoffs(claim("sqrt(L)"), sample([10, 10], np.array([0.0, 200.0]))).mean() <= 0
    assert judge(claim("sqrt(L)"), sample(np.zeros(24), np.array([0.0, 200.0] * 12))).bound == pytest.approx(10)


@pytest.mark.parametrize("games", [24, 64, 104, 400])
def test_a_claim_that_fails_twice_as_often_as_it_may_hardly_ever_holds(games):
    theorem = claim("1", "high_probability")
    passes = [judge(theorem, sample([2] * failed + [0] * (games - failed))).holds for failed in range(games // 4)]
    assert stats.binom.pmf(np.flatnonzero(passes), games, 0.1).sum() < 1e-3
    assert passes[0] == (games > 100)


def test_a_bound_with_high_probability_that_is_exactly_met_is_seldom_accused():
    theorem, runs, level = claim("log(20)", "high_probability"), 400, 0.05
    draws = np.random.default_rng(0).exponential(size=(runs, 200))
    chances = [chance_of(Bet(0.0).payoffs(theorem, sample(each)))[-1] for each in (*draws, draws[0] + 2)]
    assert np.mean(np.less(chances[:-1], level)) < level + Z * math.sqrt(level / runs)
    assert chances[-1] < 1e-6


@pytest.mark.parametrize(
    ("ratio", "crossing"),
    [
        (lambda T: math.sqrt(T) / 1000, 1e6),
        (lambda T: T ** (1 / 6) / 20, 20**6),
        (lambda T: 0.99 / (1 + 30 / math.sqrt(T)), None),  # a tight bound with a term of lower order
        (lambda T: 1 - 1 / math.sqrt(T), None),
        (lambda T: 5 / math.log(T), None),
    ],
)
def test_a_power_is_heading_for_1_and_a_ratio_that_levels_off_is_not(ratio, crossing):
    found = heading([Point(T, ratio(T), 0.0) for T in (2**12, 2**14, 2**16)])
    assert (found and found.crossing) == pytest.approx(crossing)


@pytest.mark.parametrize(
    ("ratio", "rises"),
    [
        (lambda T: 0.125 * T**0.1 + 0.4 * T**-0.1, True),  # Hedge with the step t^-0.4, against 2√(T ln 2)
        (lambda T: 0.2 * T**0.04, True),
        (lambda T: 0.5 - T**-0.2, False),
        (lambda T: 0.6 - 1 / math.log(T), False),
    ],
)
def test_a_slow_rise_far_from_1_counts_if_it_does_not_slow_down(ratio, rises):
    assert bool(heading([Point(T, ratio(T), 0.0) for T in (2**10, 2**12, 2**14, 2**16)])) == rises


class Reads(arena.Learner):
    plays, feedback = "arms", "full"

    def __init__(self, what=lambda feedback, rng: 0):
        self.what = what

    def start(self, game, rng):
        self.rng = rng

    def policy(self, x):
        return np.full(2, 0.5)

    def update(self, x, feedback):
        self.what(feedback, self.rng)


@pytest.mark.parametrize(
    ("what", "is_certain"),
    [
        (lambda feedback, rng: feedback.losses, True),
        (lambda feedback, rng: feedback.action, False),
        (lambda feedback, rng: feedback.loss, False),
        (lambda feedback, rng: feedback[0], False),
        (lambda feedback, rng: rng.random(), False),
    ],
)
def test_one_game_settles_an_expectation_only_if_nothing_random_reaches_the_learner(what, is_certain):
    """None of these changes its policy, so two equal games would not tell them apart."""
    theorem = arena.Theorem(name="c", regret="external", bound="1", feedback="full")
    record = Script((Move((), (1.0, 0.0)),), (Phase(Rule("cycle", (0,))),))
    played = certain_play(
        Sampler(Reads(what), theorem, arena.ArmGame(2, 8, "full")), record, Comparator("hindsight"), 0
    )
    assert (played is not None) == is_certain
