import math

import numpy as np
import pytest
from helpers import Calls, Random, Z, hinge, noisy_rows, rounds_of, same_transcript
from scipy import sparse, stats

import adversaries
import arena

GAME = arena.Game(4, 3, 6000, radius=5)


def test_syn_sep_follows_its_recipe():
    seen = arena.play("banditron", "syn_sep", arena.Game(9, 400, 3000, x_norm=8), record=True).transcript
    assert set(np.unique(seen.x)) == {0, 1}
    assert (seen.x[:, 120:].sum(axis=1) == 20).all()
    for counts in np.bincount(seen.labels), seen.x[:, 120:].sum(axis=0):
        assert stats.chisquare(counts).pvalue > 1e-6
    for label in range(9):
        words = seen.x[seen.labels == label, :120]
        size = words.any(axis=0).sum()
        assert 20 <= size <= 40
        assert (words.sum(axis=1) == size - 5).all()
        assert not words.all(axis=0).any()


def test_syn_non_sep_is_syn_sep_with_5_percent_of_labels_changed():
    game = arena.Game(9, 400, 10_000)
    clean, noisy = (arena.play("banditron", name, game, record=True).transcript for name in ("syn_sep", "syn_non_sep"))
    assert np.array_equal(clean.x, noisy.x)
    assert clean.x.max() == pytest.approx(55**-0.5)
    assert abs((clean.labels != noisy.labels).mean() - 0.05) < Z * math.sqrt(0.05 * 0.95 / 10_000)


def test_the_synthetic_streams_bring_their_shape_to_the_command_line(cli):
    assert "K = 9, n = 400" in cli("play", "banditron", "syn_sep", "-T", 20)[1]
    assert "9 classes and dim 400" in cli("play", "banditron", "syn_sep", "--dim", 5)[2]
    assert "regrets need all examples kept" in cli("play", "banditron", "syn_sep", "-T", 50_000)[2]


@pytest.mark.parametrize("inner", ["margin", noisy_rows(GAME), Random()], ids=["compiled", "rows", "python"])
def test_label_noise_changes_only_labels_and_to_a_uniform_other_class(inner):
    clean = arena.play("banditron", inner, GAME, record=True)
    noisy = arena.play("banditron", adversaries.LabelNoise(inner, 0.3), GAME, record=True)
    assert np.array_equal(clean.transcript.x, noisy.transcript.x)
    assert np.array_equal(clean.comparator, noisy.comparator)
    shifts = np.bincount((noisy.transcript.labels - clean.transcript.labels) % 4)
    assert stats.chisquare(shifts, 6000 * np.array([0.7, 0.1, 0.1, 0.1])).pvalue > 1e-6


def test_label_noise_is_the_same_around_a_python_twin():
    class Twin(adversaries.Margin):
        def choose(self, view):
            return super().choose(view)

    game = arena.Game(4, 3, 200, radius=5)
    games = [arena.play("banditron", adversaries.LabelNoise(inner), game, record=True) for inner in ("margin", Twin())]
    assert same_transcript(*games)


def test_label_noise_passes_on_sight_memory_and_rows():
    def choose(view):
        assert len(view.past) == min(view.t, 2)
        return view.t % 2, int(view.weights.shape[0]) - 1

    inner = Calls(choose, "weights", memory=2, rows=np.eye(2))
    result = arena.play("banditron", adversaries.LabelNoise(inner, 0), arena.Game(3, 2, 9), regret=False)
    assert result.regret("zero_one").lower == result.expected_mistakes


def test_a_spec_may_hold_a_spec():
    from arena.plugins.registry import make

    noise = make(arena.Adversary, "label_noise:adversary=(inferred:window=7,pairs=2),rate=0.2")
    assert (noise.inner.window, noise.inner.pairs, noise.rate, noise.sight) == (7, 2, 0.2, "past")


def test_switching_is_separable_stretch_by_stretch():
    game = arena.Game(4, 3, 90, radius=5)
    U = arena.play("banditron", "margin", game).comparator
    result = arena.play("banditron", "switching:switches=2", game, record=True)
    assert result.comparator is None
    assert all(hinge(np.roll(U, t // 30, axis=0), x, y) == 0 for t, (x, y, _, _) in enumerate(rounds_of(result)))


def test_hardest_shows_the_worst_of_m_rows_drawn_without_replacement():
    class Fixed(arena.Learner):
        def policy(self, x):
            return [x[0], 1 - x[0]]

    X = np.array([[0.1], [0.2], [0.3], [0.4]])
    seen = arena.play(Fixed(), adversaries.Hardest(X, [0] * 4, m=2), arena.Game(2, 1, 6000), record=True).transcript
    counts = (seen.x == X.T).sum(axis=0)
    assert counts[3] == 0
    assert stats.chisquare(counts[:3], [3000, 2000, 1000]).pvalue > 1e-6


@pytest.mark.parametrize("cls", [adversaries.Replay, adversaries.Hardest])
def test_sparse_rows_give_the_same_game_and_regrets(cls):
    rng, game = np.random.default_rng(0), arena.Game(3, 12, 300)
    X = rng.uniform(-0.28, 0.28, size=(40, 12)) * (rng.random((40, 12)) < 0.3)
    X[20:30], X[0], y = X[10:20], 0, rng.integers(3, size=40)
    dense, thin = (arena.play("banditron", cls(rows, y), game, record=True) for rows in (X, sparse.coo_matrix(X)))
    assert same_transcript(dense, thin)
    assert dense.regret("zero_one").upper == thin.regret("zero_one").upper
    assert dense.regret("zero_one", comparator=X[1:4]) == thin.regret("zero_one", comparator=X[1:4])
    first, second = dense.regret("surrogate"), thin.regret("surrogate")
    assert max(first.lower, second.lower) <= min(first.upper, second.upper)
