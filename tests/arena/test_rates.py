import numpy as np
import pytest

from arena.rates import fit_exponent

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
