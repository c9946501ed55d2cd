import json
import math

import numpy as np
import pytest

import arena
import proofs_check
from learners import Softmax
from proofs_check.experiments.obstacle import experiment

K, HORIZONS = 3, [2**9, 2**11, 2**13]


@pytest.fixture(scope="module")
def found():
    return proofs_check.obstacle(alphas=[1, 4, 8], horizons=HORIZONS, seeds=12)


def series(found, learner, alpha=None, step="theorem"):
    return next(each for each in found.series if (each.learner, each.alpha, each.step) == (learner, alpha, step))


def test_softmax_is_unbiased_with_the_exact_moment(found):
    assert found.bias < 1e-9
    assert found.formula_error < 1e-9


def test_a_biased_estimate_would_show(monkeypatch):
    class Unweighted(Softmax):
        def update(self, x, feedback):
            super().update(x, feedback._replace(probabilities=np.ones(K)))

    monkeypatch.setattr(experiment, "Softmax", Unweighted)
    broken = proofs_check.obstacle(alphas=[1], horizons=[64, 128], seeds=2)
    assert min(broken.bias, broken.formula_error) > 0.1


def test_the_moment_grows_with_the_horizon_and_alpha_until_the_ball_stops_it(found):
    low, middle, high = (series(found, "softmax", alpha, "full") for alpha in (1, 4, 8))
    assert all(a < b < c for a, b, c in zip(low.moment, middle.moment, high.moment, strict=True))
    # The gap g to each of the other two grows by 3η·p a round, so e^(αg) ≈ 3αηt. That leaves out the noise.
    assert high.moment == pytest.approx([3 * 8 * 2 / math.sqrt(2 * T) * T / 2 for T in HORIZONS], rel=0.25)
    # At the ball's edge, W is 2·(2, −1, −1)/√6.
    assert low.moment[-1] == pytest.approx(math.exp(math.sqrt(6)) + 1, rel=0.1)


def test_the_others_moments_are_their_closed_forms_and_their_proofs_quantities_are_held(found):
    for name, rows, rest in ("banditron", 1, 1), ("soba", 2, 0), ("gaptron", 2, 0):
        each = series(found, name)
        assert all(0 < held <= limit * (1 + 1e-9) for held, limit in zip(each.held, each.limit, strict=True))
        assert each.moment == pytest.approx([rows * K / gamma + rest for gamma in each.gamma])


def test_the_command_prints_tables_and_writes_the_numbers_and_figure(cli, tmp_path):
    options = "--alphas", "0.5,3", "--horizons", "2^6,257", "--seeds", 3, "--classes", 4
    status, out, _ = cli("obstacle", *options)
    assert status == 0
    assert "softmax α=0.5, full" in out
    assert {file.suffix for file in (tmp_path / "obstacle").glob("*.*")} == {".json", ".csv", ".png", ".pdf"}
    assert b"/MediaBox [ 0 0 234 " in (tmp_path / "obstacle" / "one-column" / "obstacle.pdf").read_bytes()
    printed = json.loads(cli("obstacle", *options, "--json")[1])
    assert printed == json.loads((tmp_path / "obstacle" / "obstacle.json").read_text())
    assert (printed["format_version"], printed["classes"], len(printed["series"])) == (1, 4, 7)


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"alphas": [0]}, "alpha must be"), ({"horizons": [8, 8]}, "two different"), ({"alphas": [200]}, "overflow")],
)
def test_bad_input_is_refused(given, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        proofs_check.obstacle(**given)


def test_the_figure_fits_either_width(found, fits_the_page):
    fits_the_page(found.figure)
