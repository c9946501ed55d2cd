import numpy as np
import pytest
from helpers import Z

from arena.base.rates import fit_exponent, fit_over_seeds

HORIZONS = [100, 400, 6400]


def fit(regrets, spread=(1, 1)):
    return fit_exponent(HORIZONS, regrets, np.outer(regrets, spread))


def test_a_power_law_gives_its_exponent():
    found = fit([3 * horizon**0.6 for horizon in HORIZONS])
    assert (found.exponent, *found.interval, *found.local_slopes) == pytest.approx([0.6] * 5)


def test_a_negative_regret_declines_the_fit_and_keeps_the_other_slopes():
    found = fit([10, 20, -3])
    assert (found.exponent, found.interval) == (None, None)
    assert found.local_slopes == (pytest.approx(0.5), None)
    assert "T = 6,400 is -3" in found.declined


def test_a_regret_lost_in_noise_declines_the_fit():
    assert "cannot be told from 0" in fit([10, 20, 40], spread=(2, -0.1)).declined


def test_the_interval_over_a_few_seeds_covers_the_exponent():
    rng, horizons, runs = np.random.default_rng(0), np.array([100, 400, 1600]), 1500
    covered = 0
    for _ in range(runs):
        noise = 1 + 0.1 * rng.normal(size=8) + 0.15 * rng.normal(size=(3, 8))  # in part shared by a seed's games
        low, high = fit_over_seeds(horizons.tolist(), horizons[:, None] ** 0.6 * noise).interval
        covered += low < 0.6 < high
    assert abs(covered / runs - 0.95) < Z * np.sqrt(0.95 * 0.05 / runs)
