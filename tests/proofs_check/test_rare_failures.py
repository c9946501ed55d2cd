"""Claims that fail only through rare games, which a short sample does not show."""

import dataclasses

import numpy as np
import pytest
from scipy import stats

import arena
import learners
import proofs_check
from proofs_check.claims.samples import Sample
from proofs_check.claims.scoring import Conditions
from proofs_check.evidence.betting import Bet
from proofs_check.evidence.clearing import DOUBT
from proofs_check.evidence.ledger import Ledger
from proofs_check.evidence.testing import Case, decided, fewest_to_clear
from proofs_check.search.families import Contender, of_user
from proofs_check.search.queue import Order
from proofs_check.search.standings import Entry
from proofs_check.verification import trial


def sample(regrets):
    return Sample(range(len(regrets)), np.asarray(regrets, float), np.zeros(len(regrets)), {}, 1000)


@pytest.mark.parametrize("past", [1, 3, 20, 50])
def test_a_claim_is_not_cleared_by_so_few_games_that_they_could_miss_what_the_pilot_saw(past):
    games = fewest_to_clear(np.where(np.arange(100) < past, 1.0, -1.0))
    assert DOUBT**2 < stats.binom.pmf(0, games, past / 100) <= DOUBT


def test_lucky_games_clear_a_claim_only_when_there_are_enough():
    theorem, lucky = arena.Theorem(name="c", regret="external", bound="10"), sample(np.resize([1, 2], 40))
    cases = [Case("oblivious", None, Bet(0.0), 1, 1, fewest=each) for each in (0, 40, 41)]
    verdicts = [decided(theorem, each, lucky, 0.001).verdict for each in cases]
    assert verdicts == ["holds", "holds", "inconclusive"]


@pytest.mark.parametrize(
    ("ratios", "is_outlier"),
    [
        ([0.1, 0.12, 0.11, 0.09, 3.0], True),
        ([0.1, 0.12, 0.11, 0.09, 0.8], False),  # far from the others, but harmless
        ([-0.5, 0.1, 0.6, 0.9, 1.5], False),  # spread both ways
        ([-0.2, 0.1, 0.3, 0.9, 1.5], False),  # skewed, but not enough
        ([0.1, 3.0], False),  # too few to say which is usual
        ([0.1, 0.1, 3.0], False),
    ],
)
def test_an_outlier_is_a_game_past_the_bound_and_far_from_the_usual_ones(ratios, is_outlier):
    entry = Entry(Contender(), "oblivious", 1.0, 0.0, False)
    entry.add(sample(ratios), np.array(ratios))
    assert (entry.outlying(1.0) > 0) == is_outlier


class SeldomStalls(arena.Learner):
    """Hedge, whose regret is at most √(T ln 2 / 2). In 3 games of 100 it never leaves the first arm."""

    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals, self.eta = np.zeros(2), np.sqrt(8 * np.log(2) / game.horizon)
        self.stalls = rng.random() < 0.03

    def policy(self, x):
        weights = np.exp(self.eta * (self.totals.min() - self.totals))
        return np.array([1.0, 0.0]) if self.stalls else weights / weights.sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


def test_a_rare_stall_that_costs_more_than_the_bound_denies_holds():
    """At T = 2^14 the bound is 213. If the first arm always loses, the stalls alone cost 492 in the mean."""
    claim = {"regret": "external", "bound": "2*sqrt(T*log(K))", "arms": 2, "feedback": "full", "oblivious": True}
    found = proofs_check.verify(SeldomStalls(), **claim, horizons=[2**14], workers=1, budget=1e4)
    assert found.verdict != "holds", found.reason
    assert found.tightest.ratio > 1


@pytest.mark.parametrize("doubted", [9, 58, 300])
def test_a_doubt_is_settled_by_more_games_than_raised_it(doubted):
    """The regret is far under this bound, so a test that stopped as soon as it could would be the smaller sample."""
    theorem = arena.Theorem(name="c", regret="external", bound="T/2")
    order = Order((0,), 1e9, Conditions(), None, Ledger().draw(), {}, False)
    setting = arena.ArmGame(arms=2, horizon=64), learners.Exp3(), theorem, [of_user("two_coins")], order, True
    opened = trial.Trial(*setting)
    entry = opened.enter(Contender("two_coins"))
    unlucky = dataclasses.replace(opened.measure(entry, 1e4), verdict="inconclusive", doubt="excess", seeds=doubted)
    found = trial.test(*setting, opened.left_open(entry, unlucky))[1].finding
    assert found.verdict == "holds"
    assert found.seeds > doubted
