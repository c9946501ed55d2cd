import collections

import numpy as np
import pytest
from helpers import same_transcript
from scipy import stats

import arena
from adversaries import Replay

X = np.array([[0.1, 0], [0, 0.2], [0.3, 0.3]])


def play(adversary, horizon=9, classes=3):
    return arena.play("banditron", adversary, arena.Game(classes, 2, horizon), record=True)


def test_rows_are_played_as_they_are():
    seen = play(Replay(X, [2, 0, 2], shuffle=False), horizon=7).transcript
    assert np.array_equal(seen.x, X[[0, 1, 2, 0, 1, 2, 0]])
    assert seen.labels.tolist() == [2, 0, 2, 2, 0, 2, 2]


def test_each_pass_is_a_fresh_uniform_shuffle():
    seen = play(Replay(X, [0, 1, 2]), horizon=3 * 6001).transcript
    passes = [tuple(order) for order in seen.labels.reshape(-1, 3)]
    assert np.array_equal(seen.x, X[seen.labels])
    assert all(sorted(order) == [0, 1, 2] for order in passes)
    pairs = collections.Counter(zip(passes[::2], passes[1::2], strict=False))
    assert len(pairs) == 36
    assert stats.chisquare(list(pairs.values())).pvalue > 1e-6


@pytest.mark.parametrize(
    "y",
    [
        [3, 1, 2],
        [3.0, 1.0, 2.0],
        ["cow", "ant", "bee"],
        ["10", "2", "9"],
        [70, -1, 5],
        np.array(["c", "a", "b"], object),
    ],
)
def test_all_ways_to_label_give_one_transcript(y):
    assert same_transcript(play(Replay(X, y)), play(Replay(X, [2, 0, 1])))


@pytest.mark.parametrize(
    ("rows", "y", "classes", "cause"),
    [
        (X, [0, 1, 2], 2, "3 labels .* 2 classes"),
        (X, [0, 1, 7], 4, "3 labels .* 4 classes"),
        (X, [0, 1], 3, "3 rows, but y"),
        (X, [0, 1, np.nan], 3, "label of row 2"),
        (X, [0, 1, 0.5], 3, "label of row 2"),
        (X, ["a", np.nan, "b"], 3, "label of row 1"),
        (X, np.eye(3), 3, "one label for each row"),
        (X * 3, [0, 1, 2], 3, "row 2 has norm 1.27"),
        (X * [1, np.nan], [0, 1, 2], 3, r"entry \[0, 1\] is nan"),
        (X[:0], [], 3, "one example a row"),
        (X[:, :1], [0, 1, 2], 3, r"needs \(m, 2\)"),
    ],
)
def test_bad_arrays_are_refused(rows, y, classes, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        play(Replay(rows, y), classes=classes)
