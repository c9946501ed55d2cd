"""The ledger, the evidence for `holds`, and the verdict, all on made-up numbers."""

import dataclasses
import math

import numpy as np
import pytest
from helpers import Z
from scipy import integrate, stats

import arena
import learners
from proofs_check.claims.scoring import Sampler
from proofs_check.evidence.clearing import DOUBT, fails_seldom, half_width
from proofs_check.evidence.findings import Finding
from proofs_check.evidence.growth import Heading, Point, Rise, growth_along, rise
from proofs_check.evidence.ledger import FALSE_ALARM, Ledger
from proofs_check.evidence.rounding import rounded_both_ways
from proofs_check.evidence.verdict import Evidence, verdict_of


def test_the_ledger_cannot_be_overdrawn_and_takes_back_only_what_was_not_used():
    ledger = Ledger()
    ledger.settle(ledger.draw())
    assert ledger.balance == pytest.approx(FALSE_ALARM)
    stakes = [ledger.draw() for _ in range(300)]
    spent = sum(each.spend() for each in stakes)
    for each in stakes:
        ledger.settle(each)
    assert spent + ledger.balance == pytest.approx(FALSE_ALARM)
    assert ledger.balance > 0
    with pytest.raises(RuntimeError):
        stakes[0].spend()


@pytest.mark.parametrize("count", [5, 12, 40])
def test_at_the_end_of_the_interval_the_mixed_likelihood_ratio_is_one_over_the_doubt(count):
    """It is worked out from the noncentral t density, with a normal prior of variance 10 on the effect."""
    t = half_width(count)

    def weighted(effect):
        return stats.nct.pdf(t, count - 1, effect * math.sqrt(count)) * stats.norm.pdf(effect, scale=math.sqrt(10))

    mixed = integrate.quad(weighted, -2, 20, points=[t / math.sqrt(count)], limit=200)[0]
    assert mixed / stats.t.pdf(t, count - 1) == pytest.approx(1 / DOUBT, rel=1e-3)


def test_a_mean_at_the_bound_is_seldom_cleared_however_often_it_is_looked_at():
    runs, counts = 4000, np.arange(2, 401)
    draws = np.random.default_rng(0).normal(size=(runs, 400))
    means = draws.cumsum(axis=1)[:, 1:] / counts
    errors = np.sqrt((np.square(draws).cumsum(axis=1)[:, 1:] / counts - means**2) / (counts - 1))
    widths = np.array(list(map(half_width, counts)))
    assert (means + widths * errors < 0).any(axis=1).mean() < DOUBT + Z * math.sqrt(DOUBT / runs)
    assert (means - 1 + widths * errors < 0)[:, 148].all()  # at 150 games, by 8 standard errors


def test_the_exact_chance_of_ever_clearing_a_failure_rate_of_delta_is_under_the_doubt():
    alive, delta = np.ones(1), 0.1
    for count in range(1, 400):
        alive = np.append(alive * (1 - delta), 0) + np.append(0, alive * delta)
        alive[[failures for failures in range(count // 8 + 1) if fails_seldom(failures, count, delta)]] = 0
    assert DOUBT / 4 < 1 - alive.sum() <= DOUBT


def found(horizon, verdict="holds", ratio=0.5, **more):
    game = arena.ArmGame(2, horizon)
    return Finding("c", game, verdict, seeds=8, measured=10 * ratio, standard_error=0, bound=10, ratio=ratio, **more)


@pytest.mark.parametrize(
    ("later", "verdict", "reach"),
    [
        (found(256), "holds", 256),
        (found(256, "violated", 2), "violated", None),
        (found(256, "inconclusive", 1.03, doubt="excess"), "inconclusive", None),
        (found(256, "inconclusive", 0.99, doubt="excess", is_scout=True), "inconclusive", None),
        (found(256, "inconclusive", doubt="noise"), "holds", 64),
        (found(256, "vacuous"), "holds", 64),
    ],
)
def test_the_verdict_follows_from_the_findings(later, verdict, reach):
    assert verdict_of(Evidence([found(64), later]))[::3] == (verdict, reach)


def test_neither_an_obstacle_nor_the_end_of_the_time_lets_it_hold():
    assert verdict_of(Evidence([found(64)], obstacles=["Round-off."]))[:2] == ("inconclusive", "Round-off.")
    assert verdict_of(Evidence([found(64)], is_cut=True, budget=5)).to_try == {"budget": 20}


@pytest.mark.parametrize(("crossing", "horizon"), [(3000, 2**14), (1e7, 2**14), (1100, 2**13)])
def test_a_rising_ratio_names_a_horizon_within_reach(crossing, horizon):
    ahead = Rise(found(1024), [Point(1024, 0.5, 0)], Heading(0.1, crossing))
    verdict = verdict_of(Evidence([found(1024)], rises=[ahead], budget=110))
    assert (verdict.verdict, verdict.to_try["horizons"]) == ("inconclusive", [horizon])


@pytest.mark.parametrize(
    ("constants", "error", "grows"),
    [([1, 2, 4], 0.01, True), ([1, 1.02, 1.03], 0, False), ([0, 0, 0], 0, None), ([0.01, 0.05, 0.2], 0.1, None)],
)
def test_a_constant_is_fitted_neither_from_zeros_nor_from_noise(constants, error, grows):
    trail = [Point(4**power, each, error) for power, each in enumerate(constants, 3)]
    fit = growth_along([(dataclasses.replace(found(1024), least_constant=constants[-1]), trail, 100)])
    assert (fit and fit.grows) == grows


@pytest.mark.parametrize(("power", "factor", "rises"), [(0.5, 0.8, False), (0.5, 1.3, True), (0.62, 0.1, True)])
def test_a_rise_that_only_the_bounds_lesser_terms_explain_is_no_doubt(power, factor, rises):
    theorem, horizons = arena.Theorem(name="c", regret="external", bound="sqrt(T) + 900"), (2**12, 2**14, 2**16)
    sampler = Sampler(learners.Uniform(), theorem, arena.ArmGame(2, 2**16))
    last = found(2**16, leads=sampler.leads(sampler.values))
    assert last.leads[2**16] == pytest.approx(1 + 900 / 256, rel=0.02)
    assert bool(rise(last, [Point(T, factor * T**power / (T**0.5 + 900), 1e-4) for T in horizons], 3)) == rises


def test_the_two_roundings_enclose_an_inexact_result_and_leave_an_exact_one():
    three, four = np.array([3.0]), np.array([4.0])
    (high, quarter), (low, again) = rounded_both_ways(lambda: ((1 / three)[0], (1 / four)[0]))
    assert (np.nextafter(low, 1), quarter, again) == (high, 0.25, 0.25)
    assert 1 + three[0] * 2.0**-60 == 1 == 1 - three[0] * 2.0**-60
