import json
import subprocess
import sys
from pathlib import Path

import pytest

import arena


def test_list_shows_parameters_and_a_line_each(cli):
    status, out, _ = cli("list", "--json")
    listed = json.loads(out)
    players = {each["name"]: each for each in listed["learners"] + listed["adversaries"]}
    assert status == 0
    assert all(each["summary"] and not each["error"] for each in players.values())
    assert players["banditron"]["parameters"][0]["range"] == "(0, 0.5]"
    text = cli("list")[1]
    assert all(name in text for name in players)
    assert "gamma in (0, 0.5]" in text


def test_play_reports_what_python_gives(cli):
    arguments = ["play", "gaptron", "least_likely", "--classes", 4, "--dim", 3, "-T", "2^9", "--radius", 3, "--seed", 7]
    status, out, _ = cli(*arguments, "--json")
    report, result = json.loads(out), arena.play("gaptron", "least_likely", arena.Game(4, 3, 512, 3), seed=7)
    assert (status, report["horizon"], report["mistakes"]) == (0, 512, result.mistakes)
    assert report["expected_mistakes"] == result.expected_mistakes
    for kind in "zero_one", "surrogate":
        assert arena.Bracket(report["regret"][kind]["lower"], report["regret"][kind]["upper"]) == result.regret(kind)
    assert f"Mistakes: {result.mistakes} " in cli(*arguments)[1]


def test_digits_bring_their_own_game(cli):
    report = json.loads(cli("play", "banditron", "--data", "digits", "--regret", "convex", "--json")[1])
    assert (report["classes"], report["dim"], report["horizon"]) == (10, 64, 1797)
    assert list(report["regret"]) == ["convex"]


def test_a_clipped_tuning_is_reported(cli):
    assert "gamma is clipped" in cli("play", "banditron", "two_front", "-T", 10)[1]


def test_a_plugins_prints_stay_out_of_the_json(cli, tmp_path):
    (tmp_path / "loud.py").write_text(
        "import arena\nprint('loading')\nclass Loud(arena.Adversary):\n"
        "    def choose(self, view):\n        print('choosing')\n        return [1, 0], 0\n"
    )
    _, out, err = cli("play", "banditron", "loud.py:Loud", "-T", 3, "--json")
    assert json.loads(out)["horizon"] == err.count("choosing") == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("banditron", "Name an adversary"),
        ("banditron replay", "needs data"),
        ("banditron two_frnt", "Did you mean 'two_front'"),
        ("perceptron two_front", "--feedback full"),
        ("banditron two_front --classes 1", "at least 2"),
        ("banditron two_front -T 0", "at least 1"),
        ("banditron two_front -T lots", "not a whole number"),
        ("banditron two_front --dim 1", "dim of 2 or more"),
        ("banditron two_front --regret hinge", "Unknown kind of regret"),
        ("banditron two_front --loss log:alpha=0", "alpha must be"),
        ("banditron two_front --data digits", "makes its own examples"),
        ("banditron --data digits --classes 3", "classes = 10, not 3"),
        ("banditron --data digit", "digits"),
        ("exp4 --data digits", "matrices of 10×64"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, cause):
    status, out, err = cli("play", *arguments.split(), "--json")
    assert (status, out) == (2, "")
    assert cause in err
    assert "Traceback" not in err


def test_help_loads_nothing_heavy():
    ran = subprocess.run([sys.executable, "-X", "importtime", "-m", "arena", "--help"], capture_output=True, text=True)
    assert "separation" in ran.stdout
    assert not {"numpy", "numba", "matplotlib"} & {line.split()[-1] for line in ran.stderr.splitlines()}


def test_a_cached_game_loads_neither_numbas_compiler_nor_scikit_learn():
    script = (
        "import sys, arena, adversaries; data = arena.load_data('digits');"
        "arena.play('banditron', adversaries.Replay(data.X, data.y), data.game());"
        "print(sorted({'numba.np.arraymath', 'sklearn'} & sys.modules.keys()))"
    )
    said = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in range(2)]
    assert said[1] == "[]\n"


def test_from_a_read_only_folder_a_default_file_goes_to_a_temporary_one(cli, tmp_path, monkeypatch):
    (spare := tmp_path / "spare").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(spare))
    monkeypatch.setattr("os.access", lambda path, mode: Path(path).absolute() != tmp_path)  # root can write anywhere
    status, out, _ = cli("graph", "bandit", "--plot")
    (written,) = tmp_path.rglob("*.png")
    assert (status, written.parents[1]) == (0, spare)
    assert f"Wrote {written}" in out
