import math

import numpy as np
import pytest

from proofs_check.experiments.rates import bounds


def by_enumeration(rounds, gap, weights=(0.5, 0.5)):
    """The Bayes regret over whole histories. `weights` are the joint probabilities of each sign and the history."""
    if not rounds:
        return 0.0
    plus, minus = weights
    stay = by_enumeration(rounds - 1, gap, weights)
    seen = sum(by_enumeration(rounds - 1, gap, (plus * p, minus * (1 - p))) for p in (0.5 + gap, 0.5 - gap))
    exploring = (plus + minus) * (2 / 3 - (0.5 - gap)) + 2 / 3 * seen + stay / 3
    return min(2 * gap * min(weights) + stay, exploring)


def test_the_bayes_regret_is_that_of_all_histories():
    assert bounds.bayes_regret(10, 0.3) < 10 * 0.3  # so exploring pays here
    assert bounds.bayes_regret(10, 0.3) == pytest.approx(by_enumeration(10, 0.3))


@pytest.mark.parametrize("rounds", [8, 9, 16, 50, 100, 333, 1000, 10_000])
def test_the_floor_is_just_under_the_bayes_regret(rounds):
    exact = bounds.bayes_regret(rounds, bounds.floor_gap(rounds))
    assert 0.75 * exact <= bounds.floor(rounds) * (1 + 1e-12) <= exact


@pytest.mark.parametrize(("rounds", "constant"), [(100, 0.312), (10_000, 0.304)])
def test_the_known_bayes_constants(rounds, constant):
    assert bounds.bayes_regret(rounds, bounds.floor_gap(rounds)) / rounds ** (2 / 3) == pytest.approx(
        constant, abs=5e-4
    )


def test_the_floor_is_the_least_that_pinsker_leaves():
    rounds, gap = 5000, (18 * 5000) ** (-1 / 3)
    explored = np.linspace(0, rounds, 10**6)
    least = (explored / 6 + gap * rounds * (1 - gap * np.sqrt(3 * explored))).min()
    assert bounds.floor(2 * rounds, contexts=2) == pytest.approx(2 * least)
    assert least == pytest.approx(0.286 * rounds ** (2 / 3), rel=1e-3)


def test_the_bounds_cross_where_algebra_says():
    assert bounds.crossing(3, 2, 9) == pytest.approx((math.sqrt(6 * math.log(9)) / (0.75 * 9 ** (-1 / 3))) ** 6)
