import json

import numpy as np
import pytest

import arena


def test_the_curve_is_the_regret_of_each_prefix_and_the_map_is_the_distributions():
    game, watch = arena.Game(3, 2, 200), lambda so_far: {"regret": so_far.regret("zero_one").lower}
    result = arena.play("banditron", "two_front:q=0.5", game, record=True, watch=watch, every=10)
    regret, distribution, *_ = arena.plot_game(result).axes
    assert regret.lines[0].get_ydata() == pytest.approx([0, *result.watched["regret"]])
    assert regret.lines[1].get_ydata()[-1] == result.regret("surrogate").lower
    assert np.array_equal(distribution.collections[0].get_array(), result.transcript.probabilities.T)


def test_an_unrecorded_game_is_refused():
    with pytest.raises(arena.ArenaError, match="record=True"):
        arena.plot_game(arena.play("banditron", "two_front", arena.Game(3, 2, 5)))


def test_the_option_takes_a_file_or_makes_a_new_one(cli, tmp_path):
    game = "banditron", "two_front", "-T", 1000
    (tmp_path / "game.png").write_text("kept")
    assert json.loads(cli("play", "--plot", *game, "--json")[1])["horizon"] == 1000
    assert cli("play", *game, "--no-regret", "--plot", "mine.pdf")[0] == 0
    starts = {file.name: file.read_bytes()[:4] for file in tmp_path.iterdir()}
    assert starts == {"game.png": b"kept", "game-2.png": b"\x89PNG", "mine.pdf": b"%PDF"}
    assert ".png, .pdf or .svg" in cli("play", *game, "--plot", "mine.doc")[2]
    assert "not a writable folder" in cli("play", *game, "--plot", "gone/mine.png")[2]
