import functools

import numpy as np
import pytest
from scipy import stats

from arena import Range
from arena.base.rates import interval
from proofs_check.claims.axes import Axis
from proofs_check.experiments.rates.pilot import run_pilot
from proofs_check.experiments.rates.race import Race, minimax, stages_of

RATE, GAP = Axis("rate", Range(0, 1, open_low=True)), Axis("gap", Range(0, 0.25, open_low=True))


def bowl(best_rate, worst_gap):
    return lambda rate, gap: (rate / best_rate + best_rate / rate) * 2 / (gap / worst_gap + worst_gap / gap)


def find(surface, rate=RATE, centre=0.125, noise=lambda: np.ones(24)):
    @functools.cache
    def regrets(cell):
        return None if surface(*cell) is None else surface(*cell) * noise()

    def measure(cells, seeds):
        return [None if regrets(cell) is None else regrets(cell)[:seeds] for cell in cells]

    return run_pilot(rate, rate.ladder(centre, 2, 2), GAP, GAP.ladder(0.25, 4, 0), measure, 24)


def test_the_grid_grows_to_an_answer_far_outside_it():
    pilot = find(bowl(2**-9.5, 2**-8.5))
    assert pilot.choice == pytest.approx((2**-9.5, 2**-8.5))
    assert pilot.edges == ()


def test_an_edge_is_reported_unless_it_is_the_parameters_limit():
    assert find(lambda rate, gap: rate * gap).edges == ("rate",)
    at_limits = find(lambda rate, gap: gap / rate)
    assert (at_limits.choice, at_limits.edges) == ((1, 0.25), ())


def test_whole_parameters_stay_whole():
    pilot = find(bowl(90, 0.1), Axis("rounds", Range(1), whole=True), centre=10)
    assert all(isinstance(value, int) for value in pilot.tunings)
    assert pilot.choice[0] == 80


def test_tunings_that_fail_are_left_out():
    assert find(lambda rate, gap: None if rate > 0.3 else 1 / rate).choice[0] == 0.25
    assert find(lambda rate, gap: None) is None


def test_the_race_plays_a_fraction_of_the_grid_and_chooses_about_as_well():
    """One run's deviation is half its mean. A choice's error is the log of its true regret over the minimax one."""
    rng, surface, errors, shares = np.random.default_rng(0), bowl(0.1, 0.05), [], []
    for _ in range(60):
        pilot = find(surface, noise=lambda: rng.gamma(4, 1 / 4, 24))
        true = np.array([[surface(rate, gap) for gap in pilot.instances] for rate in pilot.tunings])
        on_full_grid = true[minimax(true * rng.gamma(4 * 24, 1 / (4 * 24), true.shape))]
        errors.append(np.abs(np.log([surface(*pilot.choice) / 2, on_full_grid / 2])))
        shares.append(pilot.race.counts.mean() / 24)
    assert np.mean(shares) < 1 / 3
    assert stats.ttest_rel(*np.transpose(errors), alternative="greater").pvalue > 1e-3


def test_the_winner_has_met_every_instance_and_has_all_the_seeds():
    """Only the best rate has a peak at the least gap, so its neighbours give no warning."""
    pilot = find(lambda rate, gap: 9 if (rate, gap) == (0.125, 1 / 64) else bowl(0.125, 0.125)(rate, gap))
    row, column = minimax(pilot.race.means)
    assert pilot.choice[0] != 0.125
    assert pilot.race.counts[row].all()
    assert pilot.race.counts[row, column] == 24


def test_a_pair_that_was_dropped_comes_back_when_the_leader_falls():
    wobble = np.array([-0.1, 0, 0.1])
    behind, ahead = 5 + wobble, 6 + wobble
    stages = stages_of(24)
    first, later = Race([[behind, ahead]], stages), Race([[behind, np.r_[ahead, np.full(21, 4.0)]]], stages)
    assert first.to_double(first.means, first.counts).tolist() == [[False, True]]
    assert later.to_double(later.means, later.counts).tolist() == [[True, False]]


def test_few_seeds_are_cleared_of_luck_that_all_pairs_share():
    luck = np.r_[np.full(3, 7.0), np.full(21, -1.0)] + np.tile([-3, 0, 3], 8)
    race = Race([[10 + luck, 11 + luck, 9 + luck[:3]]], stages_of(24))
    assert race.means[0, :2] == pytest.approx([10, 11])
    assert abs(race.means[0, 2] - 9) < (race.played[0][2].mean() - 9) / 2


def test_the_interval_covers_the_procedures_mean_and_the_final_runs_alone_do_not():
    """One run's deviation is half its mean, as in the real games."""
    rng, surface, trials = np.random.default_rng(0), bowl(0.1, 0.05), 150
    estimates, whole, final_only = [], [], []
    for _ in range(trials):
        pilot = find(surface, noise=lambda: rng.gamma(4, 1 / 4, 24))
        final = surface(*pilot.choice) * rng.gamma(4, 1 / 4, 200)
        estimates.append(final.mean())
        whole.append(interval(pilot.resample(final, 300, rng)))
        final_only.append(interval(rng.choice(final, (300, 200)).mean(axis=1)))
    covered = [sum(low <= np.mean(estimates) <= high for low, high in bands) for bands in (whole, final_only)]
    assert covered[0] >= stats.binom.ppf(1e-3, trials, 0.95) > covered[1]
