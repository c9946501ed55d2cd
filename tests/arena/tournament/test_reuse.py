"""A stored game is reused only if all that it read is unchanged, and a worker runs a plugin's file."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import arena
from arena.base import sources

PLUGIN = """
import functools, glob, pathlib
import numpy as np
import arena
{top}
class Mine(arena.Learner):
    plays = "arms"
    def start(self, game, rng):
        self.share = float({read})
    def policy(self, x):
        return [self.share, 1 - self.share, 0]
class Other(Mine):
    def start(self, game, rng):
        self.share = 1
"""
CACHED = "@functools.cache\ndef load():\n    return open('n.txt').read()"
READERS = {
    "open": ("", "open('n.txt').read()", "n.txt", "{}"),
    "numpy": ("", "np.loadtxt('n.txt')", "n.txt", "{}"),
    "beside the file": ("", "pathlib.Path(__file__).with_suffix('.txt').read_text()", "mine.txt", "{}"),
    "at the top": ("N = open('n.txt').read()", "N", "n.txt", "{}"),
    "cached": (CACHED, "load()", "n.txt", "{}"),
    "kept in a global": ("K = {}", "K.get(0) or K.setdefault(0, open('n.txt').read())", "n.txt", "{}"),
    "imported by a computed name": ("", "__import__('la' + 'te').N", "late.py", "N = {}"),
    "imported in turn": ("", "__import__('relay').N", "late.py", "N = {}"),
}


@pytest.fixture(autouse=True)
def _here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*learners, out="o"):
    given = {"learners": list(learners or ["mine.py:Mine"]), "adversaries": "best_arm", "horizons": 9, "seeds": 3}
    found = arena.run(given, out, workers=1)
    assert not found.failed, found.failures.traceback[0]
    return found.played, found.table.expected_loss.tolist()


@pytest.mark.parametrize(("top", "read", "file", "text"), READERS.values(), ids=READERS)
def test_an_edit_to_any_file_that_was_read_gives_the_new_games(top, read, file, text):
    Path("mine.py").write_text(PLUGIN.format(top=top, read=read))
    Path("relay.py").write_text("from late import N")
    Path(file).write_text(text.format(0))
    (_, old), again = run(), run()
    Path(file).write_text(text.format(1))
    assert again == (0, old)
    assert run() == run("mine.py:Other", out="new") != (3, old)


def test_a_file_that_appears_counts_and_one_that_was_not_read_does_not():
    Path("mine.py").write_text(PLUGIN.format(top="", read="len(glob.glob('models/*'))"))
    Path("models").mkdir()
    both = "mine.py:Mine", "mine.py:Other"
    run(*both)
    Path("notes.txt").write_text("")
    assert run(*both)[0] == 0
    Path("models/a").write_text("")
    played, losses = run(*both)
    assert (played, losses[:3]) == (3, losses[3:])


def test_a_copy_of_the_folder_is_held_to_its_own_files_and_so_is_a_copy_of_the_plugin(monkeypatch):
    Path("a").mkdir()
    monkeypatch.chdir("a")
    for name, share in ("mine", 0), ("twin", 1):
        Path(f"{name}.py").write_text(PLUGIN.format(top="", read=READERS["beside the file"][1]))
        Path(f"{name}.txt").write_text(str(share))
    _, losses = run("mine.py:Mine", "twin.py:Mine")
    assert losses[:3] != losses[3:]
    monkeypatch.chdir(shutil.copytree(".", "../b"))
    assert run() == (0, losses[:3])
    Path("mine.txt").write_text("1")
    assert run() == (3, losses[3:])


def test_shards_that_read_different_files_are_not_merged():
    Path("mine.py").write_text(PLUGIN.format(top="", read="open('n.txt').read()"))
    for share in "01":
        Path("n.txt").write_text(share)
        run(out=share)
    with pytest.raises(arena.ArenaError, match=r"different versions of n\.txt"):
        arena.merge(["0", "1"], "both")
    assert arena.merge(["1"], "0").table.equals(arena.load_tournament("1").table)


@pytest.mark.fresh_workers
def test_an_edit_to_an_installed_library_counts(monkeypatch):
    Path("site-packages").mkdir()
    monkeypatch.syspath_prepend("site-packages")
    Path("mine.py").write_text(PLUGIN.format(top="", read="__import__('theirs').N"))
    Path("site-packages/theirs.py").write_text("N = 0")
    (_, old), again = run(), run()
    Path("site-packages/theirs.py").write_text("N = 1")
    assert again == (0, old)
    assert run()[1] == run("mine.py:Other", out="new")[1]


@pytest.mark.fresh_workers
def test_a_worker_runs_the_top_level_and_no_game_depends_on_those_before_it():
    top = "import threading, this_test\nLOCK, GAMES = threading.Lock(), []\nnp.set_up_by_a_plugin = 1"
    Path("this_test.py").write_text("")
    Path("mine.py").write_text(
        PLUGIN.format(top=top, read="LOCK and np.set_up_by_a_plugin / len(GAMES.append(0) or GAMES)")
    )
    assert run() == run("mine.py:Other")


def test_what_an_installer_put_in_any_folder_is_a_library_and_a_plugin_beside_it_is_not(tmp_path):
    (tmp_path / "some-1.dist-info").mkdir()
    (tmp_path / "some-1.dist-info/RECORD").write_text("theirs/__init__.py,,\n")
    assert sources.is_installed(str(tmp_path / "theirs/part.py"))
    assert not sources.is_installed(str(tmp_path / "mine.py"))


@pytest.mark.posix
@pytest.mark.parametrize("by", ["PYTHONPATH", "pth"])
def test_a_plugin_plays_when_numpy_is_not_in_the_environment(by):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "bare"], check=True)
    folders = [str(sources.FOLDERS[0].parent), sysconfig.get_path("purelib")]
    if by == "pth":
        (next(Path("bare").rglob("site-packages")) / "found.pth").write_text("\n".join(folders))
    Path("mine.py").write_text(PLUGIN.format(top="", read="np.mean([np.random.default_rng(0).random()])"))
    Path("e.toml").write_text('learners = "mine.py:Mine"\nadversaries = "best_arm"\nhorizons = 9\nseeds = 1')
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(folders) * (by != "pth")}
    command = ["bare/bin/python", "-m", "arena", "run", "e.toml", "--out", "o"]
    assert "1 played, 0 reused, 0 failed" in subprocess.check_output(command, env=environment, text=True)
