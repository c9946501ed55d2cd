import dataclasses
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import wait_until

import arena
import proofs_check
from proofs_check.experiments.rates import plan, regimes
from proofs_check.experiments.rates.setups import SETUPS, contender
from proofs_check.experiments.rates.store import FILE, Journal

TINY = {"parts": ["surrogate"], "quick": True, "horizons": [16, 17, 18], "workers": 1}
SAMPLE = Path(__file__).parent / "stored" / "games_1.jsonl"
MINE = """
import os, pathlib, time
import arena
class Mine(arena.Learner):
    def __init__(self, table="table.txt"):
        self.table = table
    def start(self, game, rng):
        self.share = float(pathlib.Path(self.table).read_text()) * rng.random()
        while game.horizon == 17 and os.path.exists("hold"):
            pathlib.Path("held").touch()
            time.sleep(0.05)
    def policy(self, x):
        return [1 - self.share, self.share, 0]
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """While a file `hold` exists, its games of the second horizon wait, and say so with a file `held`."""
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    Path("table.txt").write_text("0.5")
    return "mine.py:Mine"


def stored(folder):
    lines = Path(folder, FILE).read_text().splitlines()[1:]
    return [(key, seed) for key, values, _ in map(json.loads, lines) for seed in values]


@pytest.mark.posix
def test_a_run_that_is_stopped_and_then_killed_ends_with_the_numbers_of_an_unbroken_one(cli, mine):
    arguments = ["separation", "--learner", mine, "--part", "surrogate", "--quick", "--horizons", "16,17,18", "--json"]

    def interrupted(how, ready, *more):
        with subprocess.Popen(
            [sys.executable, "-m", "arena", *arguments, "--workers", "1", *more], stderr=subprocess.PIPE, text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        ) as run:  # fmt: skip
            try:
                wait_until(lambda: run.poll() is not None or ready())
                run.send_signal(how)
                return run.communicate(timeout=180)[1], run.returncode
            finally:
                run.kill()

    Path("hold").touch()
    said, status = interrupted(signal.SIGINT, Path("held").exists)
    assert status == 130
    assert "Stopped. The finished games are stored, and the same command with --out separation goes on" in said
    first, size = stored("separation"), os.path.getsize(file := f"separation/{FILE}")
    Path("hold").unlink()
    said, status = interrupted(signal.SIGKILL, lambda: os.path.getsize(file) > size + 10_000, "--out", "separation")
    assert status == -signal.SIGKILL
    assert "--out separation goes on" in said

    _, unbroken, said = cli(*arguments)
    assert "separation holds an unfinished run" in said
    assert cli(*arguments, "--out", "separation")[:2] == (0, unbroken)
    assert 0 < len(first) < len(stored("separation"))
    assert sorted(stored("separation")) == sorted(stored("separation-2"))  # so none was played twice


@pytest.mark.usefixtures("few_seeds")
def test_games_are_reused_only_if_nothing_that_decides_them_has_changed(mine, monkeypatch):
    def new_games(**options):
        before = len(stored("out")) if os.path.exists("out") else 0
        found = proofs_check.separation(mine, out="out", **TINY, **options).parts["surrogate"].curves
        played = [sum(point.pilot_games + point.final_seeds for point in each.points) for each in found.values()]
        return {0: "none", played[0]: "mine", sum(played): "all"}[len(stored("out")) - before]

    assert [new_games(), new_games(), new_games(seed=1)] == ["all", "none", "all"]
    Path("table.txt").write_text("0.25")
    assert new_games() == "mine"
    Path("mine.py").write_text(MINE.replace("self.share, 0]", "0, self.share]"))
    assert new_games() == "mine"
    monkeypatch.setattr(plan, "source_hash", lambda: "other")
    assert new_games() == "all"


def test_the_regimes_go_on_from_a_file_that_was_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(regimes, "QUICK", dataclasses.replace(plan.QUICK, pilot=4, final=12))
    unbroken = proofs_check.regimes(quick=True, horizons=[16, 17, 18], workers=1, out=tmp_path)
    games = stored(tmp_path)
    os.truncate(tmp_path / FILE, os.path.getsize(tmp_path / FILE) // 2)
    assert proofs_check.regimes(quick=True, horizons=[16, 17, 18], workers=2, out=tmp_path) == unbroken
    assert sorted(stored(tmp_path)) == sorted(games)


def test_a_budget_keeps_its_horizons_when_the_machine_has_changed_speed(tmp_path):
    def chosen(per_round, folder, budget=60):
        costs = [plan.Cost(SETUPS["zero_one"], contender("exp4", "eta"), 1e-3, per_round, None, "exp4")]
        return plan.within_budget(plan.FULL, costs, 2, budget, Journal(folder))

    first = chosen(1e-5, tmp_path)
    assert chosen(1e-6, tmp_path) == first != chosen(1e-6, None)
    assert chosen(1e-5, tmp_path, budget=600) != first


def test_the_first_format_is_read(tmp_path):
    shutil.copy(SAMPLE, tmp_path / FILE)
    assert Journal(tmp_path).get("pair") == {"7": 0.1, "8": -2.5, "9": 1 / 3}


@pytest.mark.parametrize(("mark", "ending"), [(b"", b"\r\n"), (b"", b"\n\n"), (b"\xef\xbb\xbf", b" \r\n")])
def test_a_file_that_an_editor_has_saved_is_read_and_added_to(tmp_path, mark, ending):
    (tmp_path / FILE).write_bytes(mark + SAMPLE.read_bytes().replace(b"\n", ending))
    Journal(tmp_path).add("pair", {"10": 2.0})
    assert Journal(tmp_path).get("pair") == {"7": 0.1, "8": -2.5, "9": 1 / 3, "10": 2.0}


def test_a_file_may_end_anywhere(tmp_path):
    whole = SAMPLE.read_bytes()
    for end in range(len(whole)):
        (tmp_path / FILE).write_bytes(whole[:end])
        Journal(tmp_path).add("other", {"1": 2.0})
        store = Journal(tmp_path)
        assert store.get("other") == {"1": 2.0}
        assert store.get("pair") == ({"7": 0.1, "8": -2.5} if whole[:end].count(b"\n") == 2 else {})


@pytest.mark.parametrize("command", ["separation", "regimes"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SAMPLE.read_bytes().replace(b"-2.5", b"-2.6") + b"[", "damaged in line 2"),
        (SAMPLE.read_bytes() + b"\xff\0\n", "damaged in line 4"),
        (SAMPLE.read_bytes().replace(b'_version":1', b'_version":2') + b"[", "format version 2"),
        (b"my notes", "holds no games"),
    ],
    ids=["a digit", "bytes", "newer", "foreign"],
)
def test_a_damaged_or_newer_store_is_refused_and_left_as_it_is(cli, tmp_path, command, content, cause):
    (tmp_path / FILE).write_bytes(content)
    status, out, err = cli(command, "--out", ".")
    assert (status, out) == (2, "")
    assert cause in err
    assert (tmp_path / FILE).read_bytes() == content


def test_a_store_that_cannot_be_written_says_how_to_go_on(tmp_path):
    store = Journal(tmp_path / "out")
    (tmp_path / "out").touch()
    with pytest.raises(arena.ArenaError, match=r"Cannot write .* goes on from there"):
        store.add("pair", {"1": 2.0})
