import math

import numpy as np
import pytest
from helpers import Random, Says, Uniform, Z, same_transcript

import arena


def test_hidden_gap_hides_a_fair_coin_behind_each_context():
    game, best = arena.Game(3, 2, 20_000, x_norm=2), []
    for seed in range(40):
        seen = arena.play("banditron", "hidden_gap:gap=0.1", game, seed=seed, record=True).transcript
        assert np.array_equal(seen.x, np.tile(2 * np.eye(2), (10_000, 1)))
        assert set(seen.labels) == {0, 1}
        shares = seen.labels.reshape(-1, 2).mean(axis=0)
        assert (abs(abs(shares - 0.5) - 0.1) < Z * math.sqrt(0.25 / 10_000)).all()
        best.append(tuple(shares > 0.5))
    assert len(set(best)) == 4  # missed with probability 4·(3/4)^40 < 10^-4


@pytest.mark.parametrize(
    ("p", "c", "gap"),
    [
        ([0.9, 0.02, 0.08], 0.5, 0.5 * math.sqrt(2 / (0.02 * 1000))),
        ([0.9, 0.02, 0.08], 2, 0.25),
        ([1, 0, 0], 1, 0.25),
        ([1, 0, 0], 0.01, 0.01 * math.sqrt(2)),
    ],
)
def test_hidden_gap_reads_its_gap_off_the_first_distribution(p, c, gap):
    class FirstOnly(Says):
        def update(self, x, feedback):
            self.p = np.full(3, 1 / 3)

    result = arena.play(FirstOnly(p), f"hidden_gap:c={c}", arena.Game(3, 2, 1000))
    assert result.adversary.chosen_gap == pytest.approx(gap)


def test_hidden_gap_takes_c_or_gap():
    with pytest.raises(arena.ArenaError, match="only one"):
        arena.play(Uniform(), "hidden_gap:c=1,gap=0.1", arena.Game(3, 2, 10))


def test_two_front_answers_the_present_policy():
    seen = arena.play("banditron:gamma=0.3", "two_front:q=0.2", arena.Game(3, 2, 20_000), record=True).transcript
    contested = seen.x[:, 1] == 1
    assert abs(contested.mean() - 0.2) < Z * math.sqrt(0.16 / 20_000)
    assert (seen.x[~contested] == [1, 0]).all()
    assert not seen.labels[~contested].any()
    assert np.array_equal(seen.labels[contested], seen.probabilities[contested, :2].argmin(axis=1))


def test_least_likely_is_its_description_in_python():
    game = arena.Game(4, 3, 500, x_norm=2)

    class Described(Random):
        sight = "policy"

        def choose(self, view):
            x = self.rng.standard_normal(3)
            x *= 2 / math.sqrt(sum(x * x))
            return x, view.policy(x).argmin()

    built_in = arena.play("gaptron", "least_likely", game, record=True)
    assert same_transcript(built_in, arena.play("gaptron", Described(), game, record=True))
