import numpy as np
import pytest
from scipy import stats

from arena import Range
from arena.base.rates import interval
from proofs_check.harness.pilot import run_pilot
from proofs_check.search import Axis

RATE, GAP = Axis("rate", Range(0, 1, open_low=True)), Axis("gap", Range(0, 0.25, open_low=True))


def bowl(best_rate, worst_gap):
    return lambda rate, gap: (rate / best_rate + best_rate / rate) * 2 / (gap / worst_gap + worst_gap / gap)


def find(surface, rate=RATE, centre=0.125, noise=lambda: np.ones(24)):
    def measure(cells):
        return [None if surface(*cell) is None else surface(*cell) * noise() for cell in cells]

    return run_pilot(rate, rate.ladder(centre, 2, 2), GAP, GAP.ladder(0.25, 4, 0), measure)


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


@pytest.mark.parametrize("seed", range(5))
def test_skipping_cells_does_not_change_the_choice(seed):
    def surface(rate, gap):
        return bowl(0.1, 0.05)(rate, gap) * np.random.default_rng([seed, hash((rate, gap)) % 2**32]).gamma(9, size=24)

    pilot = find(surface)
    full = np.array([[surface(rate, gap).mean() for gap in pilot.instances] for rate in pilot.tunings])
    row = full.max(axis=1).argmin()
    assert np.isnan(pilot.regrets).any()
    assert pilot.choice == (pilot.tunings[row], pilot.instances[full[row].argmax()])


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
