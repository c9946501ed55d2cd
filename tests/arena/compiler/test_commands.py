"""Compiled plugins in files: the cache, the commands and the searches."""

import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import arena
import proofs_check
from arena.compiler import building, program
from arena.jit import cache

PLUGIN = """
import numpy as np
import arena
from steps import RATE, weigh

FLOOR = np.array([0.1, 0.1, 0.1])


class Mine(arena.Learner):
    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.totals = np.zeros(game.arms)

    def policy(self, x):
        w = weigh(self.totals - self.totals.min(), RATE) + FLOOR[0]
        return w / w.sum()

    def update(self, x, feedback):
        self.totals += feedback.losses


class Loud(Mine):
    def update(self, x, feedback):
        self.totals += feedback.losses
        f"{self.totals[0]}"
"""
HELPER = "import numpy as np\nRATE = 0.1\n\n\ndef weigh(totals, rate):\n    return np.exp(-rate * totals)\n"
GAME = arena.ArmGame(3, 300, "full")


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "steps.py").write_text(HELPER)
    (tmp_path / "mine.py").write_text(PLUGIN)
    return tmp_path / "mine.py"


def test_an_edit_to_the_plugin_a_helper_or_a_global_is_not_missed_and_nothing_else_compiles(plugin, monkeypatch):
    arena.play(f"{plugin}:Mine", "best_arm", GAME, compile=True)
    built, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *given: built.append(1) or build(*given))
    monkeypatch.setattr(program, "_file", lambda survey: plugin.with_name(survey.digest))
    monkeypatch.setattr(program, "_programs", {})
    edits = [
        ("mine.py", "", "", True),
        ("mine.py", "import arena\n", "import arena\n# a remark\n", False),
        ("steps.py", "0.1", "0.2", True),
        ("steps.py", "-rate *", "-rate * 2 *", True),
        ("mine.py", "[0.1,", "[0.3,", True),
    ]
    losses = []
    for name, old, new, compiles in edits:
        (file := plugin.with_name(name)).write_text(file.read_text().replace(old, new))
        built.clear()
        program._programs.clear()  # as in a new process
        quick, plain = (arena.play(f"{plugin}:Mine", "best_arm", GAME, compile=each) for each in (True, False))
        assert (bool(built), quick.expected_loss) == (compiles, pytest.approx(plain.expected_loss))
        losses.append(plain.expected_loss)
    assert len(set(losses)) == 4


def test_the_next_command_does_not_compile(plugin):
    arena.play(f"{plugin}:Mine", "best_arm", GAME, compile=True)
    script = (
        f"import sys, arena; print(arena.play({f'{plugin}:Mine'!r}, 'best_arm', arena.ArmGame(3, 300, 'full'), "
        "compile=True).loss, 'arena.compiler.building' in sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert said.split() == [str(arena.play(f"{plugin}:Mine", "best_arm", GAME).loss), "False"]


def test_the_cache_drops_what_was_used_longest_ago_and_nothing_that_is_not_its_own(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_ROOT", tmp_path)
    monkeypatch.setenv("ARENA_CACHE_MB", "1")
    (notes := tmp_path / "notes.txt").write_bytes(bytes(2_000_000))
    files = [tmp_path / ("a" * 16) / f"plugin-{number:020}" for number in range(3)]
    content = pickle.dumps(bytes(400_000))
    for age, file in enumerate(files[:2]):
        cache.write(file, content)
        os.utime(file, (age, age))
    assert cache.read(files[0]) == bytes(400_000)
    cache.write(files[2], content)
    assert [each.exists() for each in (*files, notes)] == [True, False, True, True]


def test_the_flag_and_the_experiments_key(plugin, cli):
    words = "best_arm", "-T", 300, "--json"
    plain, quick = (json.loads(cli("play", "mine.py:Mine", *words, *flag)[1]) for flag in ([], ["--compile"]))
    assert quick["expected_loss"] == pytest.approx(plain["expected_loss"])
    status, _, said = cli("play", "mine.py:Loud", *words, "--compile")
    assert status == 2
    assert "it formats a text" in said
    assert 'mine.py", line 26' in said

    experiment = {"learners": ["mine.py:Mine", "mine.py:Loud"], "adversaries": "best_arm", "horizons": 300, "seeds": 1}
    experiment["game"] = {"feedback": "full"}
    assert not arena.run(experiment, "out", workers=1).failed
    found = arena.run(experiment | {"compile": True}, "out", workers=1)
    assert found.failed == 1
    assert "Loud does not compile" in found.failures.to_string()
    assert np.allclose(found.table["expected_loss"].dropna(), plain["expected_loss"])


@pytest.mark.parametrize(
    ("names", "compile", "count"),
    [(["Mine"], False, 1), (["Mine"], True, 0), (["Mine", "Loud"], False, 0), ([], False, 0)],
)
def test_a_tournament_gives_the_hint_only_if_all_would_compile(plugin, monkeypatch, caplog, names, compile, count):
    monkeypatch.setattr("arena.engine.opening._COMPILING", -10)  # so that any time at all is worth saving
    monkeypatch.setattr("arena.engine.compiling.CompilingMatch", None)  # only a worker may try it
    players = {"learners": [*(f"{plugin}:{name}" for name in names), "uniform"], "adversaries": "best_arm"}
    experiment = players | {"horizons": 300, "seeds": 2, "game": {"feedback": "full"}}
    assert not arena.run(experiment, plugin.with_name("out"), workers=1, compile=compile).failed
    assert caplog.text.count("--compile") == count


@pytest.mark.parametrize("name", ["Mine", "Loud"])
def test_verify_compiles_when_it_pays_and_else_says_that_it_went_on_in_python(plugin, monkeypatch, name):
    claim = {"regret": "external", "bound": "0.02*T", "oblivious": True, "arms": 3, "horizons": [512], "workers": 1}
    monkeypatch.setattr("arena.engine.opening.PAYS", 1e99)
    plain = proofs_check.verify(f"{plugin}:{name}", **claim)
    monkeypatch.setattr("arena.engine.opening.PAYS", 0)
    quick = proofs_check.verify(f"{plugin}:{name}", **claim)
    assert (quick.verdict, plain.verdict) == ("violated", "violated")
    assert not plain.notes
    assert any("went on in Python" in each and "formats a text" in each for each in quick.notes) == (name == "Loud")
