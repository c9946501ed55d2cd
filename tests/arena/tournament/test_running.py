"""Tournaments on real worker processes."""

import contextlib
import errno
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import pytest
from helpers import Calls, Uniform, stored_games, wait_until

import arena
from arena.runner import worker
from arena.runner.jobs import Job

EXAMPLES = Path(__file__).parents[3] / "examples"
SLOW = """
import time, numpy as np, arena
GAMES = []
class Slow(arena.Adversary):
    "Careless: it draws from the global generator, and keeps state in a global and in its class."
    rounds = 0
    def start(self, game, rng):
        GAMES.append(time.sleep(0.02))
    def choose(self, view):
        Slow.rounds += 1
        return [1, 0], (np.random.randint(2) + len(GAMES) + Slow.rounds // 7) % 3
"""
EXPERIMENT = """
learners = [{ name = "banditron", gamma = [0.1, 0.3] }]
adversaries = ["slow.py:Slow"]
horizons = [60, 120]
seeds = 20
regret = []
"""


def write_experiment(folder):
    (folder / "slow.py").write_text(SLOW)
    (folder / "e.toml").write_text(EXPERIMENT)
    return folder / "e.toml"


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return arena.run(write_experiment(folder), folder / "o", workers=1)


def same_numbers(found, unbroken):
    return found.table.equals(unbroken.table) and found.checkpoints.equals(unbroken.checkpoints)


@contextlib.contextmanager
def running(*arguments, **options):
    command = [sys.executable, "-m", "arena", "run", write_experiment(Path.cwd()), "--out", "o", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_each_row_is_the_game_that_play_gives_and_more_seeds_or_learners_play_only_what_is_new():
    given = {"learners": ["banditron"], "adversaries": ["two_front"], "horizons": [300], "seeds": 2}
    lines = []
    assert arena.run(given, "o", workers=1).played == 2
    found = arena.run(
        given | {"seeds": 5, "learners": ["banditron:gamma=0.1", "banditron"]}, "o", workers=1,
        progress=lambda share, line: lines.append((share, line)),
    )  # fmt: skip
    assert (found.cells, found.played, found.reused, found.failed) == (10, 8, 2, 0)
    assert lines[-1][0] == 1
    assert lines[-1][1].startswith("8 of 8 games")
    for row in found.table.to_dict("records"):
        result = arena.play(row["learner"], "two_front", arena.Game(3, 2, 300), seed=row["seed"], record=True)
        assert (row["mistakes"], row["expected_mistakes"]) == (result.mistakes, result.expected_mistakes)
        for kind in "surrogate", "zero_one":
            assert arena.Bracket(row[f"{kind}_lower"], row[f"{kind}_upper"]) == result.regret(kind)
    course = found.checkpoints.tail(100)
    wrong = np.cumsum(result.transcript.actions != result.transcript.labels)
    assert np.array_equal(course.mistakes, wrong[course.rounds - 1])
    chances = result.transcript.probabilities[np.arange(300), result.transcript.labels]
    assert course.expected_mistakes.tolist() == pytest.approx(np.cumsum(1 - chances)[course.rounds - 1])

    back = arena.run(given, "o")
    assert (back.played, back.reused, len(arena.load_tournament("o").table)) == (0, 2, 2)


@pytest.mark.posix
@pytest.mark.parametrize("blow", [2, 9], ids=["Ctrl-C", "kill -9"])
def test_a_stopped_run_leaves_no_worker_and_resumes_to_the_same_numbers(blow, unbroken):
    with running("--workers", "2", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        wait_until(lambda: stored_games("o") >= 5)
        workers, seen = psutil.Process(process.pid).children(), stored_games("o")
        process.send_signal(blow)
        error = process.communicate()[1]
    assert len(workers) == 2
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in workers))
    assert "Traceback" not in error
    assert blow == signal.SIGKILL or (process.returncode == 130 and "same command goes on" in error)
    assert 0 < arena.load_tournament("o").missing <= 80 - seen
    found = arena.run("e.toml", "o", workers=2)
    assert found.reused >= seen
    assert same_numbers(found, unbroken)


@pytest.mark.posix
def test_a_full_disk_is_explained_and_loses_nothing(unbroken):
    import resource

    with running(
        "--workers", "1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))
    ) as run:
        error = run.communicate()[1]
    assert run.returncode == 2
    assert "stored so far are safe" in error
    found = arena.run("e.toml", "o", workers=1)
    assert 0 < found.reused < 80
    assert same_numbers(found, unbroken)


def test_two_runs_on_one_folder_both_end_with_the_same_numbers(unbroken):
    with running("--workers", "1", "--json") as first, running("--workers", "1", "--json") as second:
        reports = [json.loads(each.communicate()[0]) for each in (first, second)]
    assert [each["played"] + each["reused"] for each in reports] == [80, 80]
    with contextlib.closing(sqlite3.connect("o/results.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert same_numbers(arena.load_tournament("o"), unbroken)


@pytest.mark.posix
def test_shards_play_and_merge_on_a_disk_without_locks(cli, unbroken, monkeypatch, caplog):
    """SQLite's own locks are put out of reach by another connection, which holds them."""
    import fcntl

    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "lockf", refuse)
    monkeypatch.setattr("arena.tournament.locking.WAIT", 0.1)
    file = write_experiment(Path.cwd())
    Path("s?1").mkdir()
    with contextlib.closing(sqlite3.connect("s?1/results.sqlite", isolation_level=None)) as holder:
        holder.execute("PRAGMA journal_mode = OFF")
        holder.execute("BEGIN EXCLUSIVE")
        assert [arena.run(file, f"s?{i}", shard=f"{i}/2", workers=1).played for i in (1, 2)] == [40, 40]
        assert same_numbers(arena.merge(["s?1", "s?2"], "o"), unbroken)
    assert "has no file locks" in caplog.text
    assert os.listdir("s?1") == ["results.sqlite"]


def test_games_that_were_stored_under_other_libraries_get_a_note(cli, monkeypatch):
    experiment = {"learners": "banditron", "adversaries": "two_front", "horizons": 5, "seeds": 1}
    assert [arena.run(experiment, "o", workers=1).notes for _ in range(2)] == [(), ()]
    with contextlib.closing(sqlite3.connect("o/results.sqlite")) as database, database:
        database.execute("UPDATE games SET outcome = json_set(outcome, '$.versions.numpy', '1.0')")
    again = arena.run(experiment, "o", workers=1)
    assert (again.reused, f"numpy 1.0 (now {np.__version__})" in again.notes[0]) == (1, True)


@pytest.mark.parametrize("flags", [(), ("--json",), ("--shard", "1/1")])
def test_a_tournament_that_plays_no_game_fails(cli, flags):
    Path("e.toml").write_text('learners = "banditron"\nadversaries = "margin"\nhorizons = 5\ngame = { radius = 0.01 }')
    assert cli("run", "e.toml", "--out", "o", "--workers", 1, *flags)[0] == 1


@pytest.mark.parametrize("learners", ["banditron", "l_*.py"])
def test_a_globbed_file_of_another_game_fails_only_its_own_games(cli, learners):
    sources = {"l_a": "learners.Banditron", "l_b": "learners.Gaptron", "l_stray": "learners.Exp3"}
    for name, base in (sources | {"a_a": "adversaries.TwoFront", "a_stray": "adversaries.BestArm"}).items():
        Path(f"{name}.py").write_text(f"import learners, adversaries\nclass Mine({base}): pass\n")
    found = arena.run({"learners": learners, "adversaries": "a_*.py", "horizons": 5, "seeds": 1}, "o", workers=1)
    assert (found.played, found.failed) == ((1, 1) if learners == "banditron" else (2, 4))
    assert all("plays the arms game" in each for each in found.failures.error)


def test_shards_merge_to_the_same_numbers(cli, unbroken):
    file = write_experiment(Path.cwd())
    assert [arena.run(file, f"s{i}", shard=f"{i}/2", workers=1).cells for i in (1, 2)] == [40, 40]
    assert json.loads(cli("merge", "s1", "--out", "half", "--json")[1])["missing"] == 40
    assert cli("merge", "s1", "s2", "--out", "o")[0] == 0
    assert same_numbers(arena.load_tournament("o"), unbroken)
    assert arena.run(file, "o").played == 0

    Path("slow.py").write_text(SLOW + "# edited\n")
    assert arena.run(file, "s2", shard="999/1000").cells == 0
    with pytest.raises(arena.ArenaError, match="not shards of one experiment"):
        arena.merge(["s1", "s2"], "mixed")


BAD = """
import ctypes, os, sys, time, arena
class Bad(arena.Adversary):
    def __init__(self, how="fine"):
        self.how = how
    def start(self, game, rng):
        if self.how == "start":
            raise KeyError("no such thing")
        if self.how == "refuses":
            raise arena.ArenaError("it needs ten classes.")
        if self.how == "peeks":
            self.sight = "policy"
    def choose(self, view):
        if view.t == 7 and not os.path.exists("mended"):
            print("noise on standard output")
            if self.how == "raises":
                1 / 0
            if self.how == "quits":
                sys.exit(3)
            if self.how == "exits":
                os._exit(7)
            if self.how == "crashes":
                ctypes.string_at(0)
            if self.how == "hangs":
                sum(range(10**14))  # and never lets go of the GIL
        return [1, 0], 0
"""


@pytest.mark.fresh_workers
def test_games_that_raise_die_or_hang_are_recorded_and_tried_again_while_the_others_finish(cli):
    Path("bad.py").write_text(BAD)
    Path("e.toml").write_text(
        'learners = ["banditron"]\nhorizons = [20]\nseeds = 1\ntimeout = 3\nregret = []\nmax_sight = "past"\n'
        'adversaries = ["two_front", { name = "bad.py:Bad", label = "b", how = ["raises", "crashes", "fine", "hangs", '
        '"exits", "quits", "start", "refuses", "peeks"] }]'
    )
    status, out, _ = cli("run", "e.toml", "--out", "o", "--json")
    report = json.loads(out)
    assert (status, report["cells"], report["played"], report["failed"]) == (1, 7, 1, 6)
    failures = {each["adversary"].removeprefix("b:how="): each for each in report["failures"]}
    for how, cause, place in [
        ("raises", "round 7: ZeroDivisionError", "1 / 0"),
        ("crashes", "signal 11", "in choose"),
        ("hangs", "timeout of 3 s", "in choose"),
        ("exits", "status 7", "status 7"),
        ("quits", "it called sys.exit(3)", "sys.exit(3)"),
        ("start", "KeyError", "in start"),
    ]:
        assert cause in failures[how]["error"]
        assert place in failures[how]["traceback"]
    reasons = {each["adversary"]: each["reason"] for each in report["skipped"]}
    assert "ten classes" in reasons.pop("b:how=refuses")
    assert [name for name, reason in reasons.items() if "beyond max_sight" in reason] == ["two_front", "b:how=peeks"]
    assert cli("export", "o")[1].count(",failed,") == 6

    Path("mended").touch()
    status, out, _ = cli("run", "e.toml", "--out", "o", "--workers", 1)
    assert status == 1
    assert "7 games: 5 played, 1 reused, 1 failed" in out


@pytest.mark.fresh_workers
def test_compiling_does_not_count_against_the_timeout():
    spec = arena.new_plugin("learner", "fast", compiled=True)
    given = {"learners": [spec], "adversaries": ["two_front"], "horizons": 10, "seeds": 3, "regret": [], "timeout": 1.5}
    assert arena.run(given, "o", workers=1).played == 3


def test_the_best_of_a_grid_is_chosen_on_pilot_seeds_and_reported_on_fresh_ones():
    given = {
        "learners": [{"name": "banditron", "gamma": [0.003, 0.05, 0.5]}, "banditron"],
        "adversaries": [{"name": "two_front", "q": [0, 0.5]}],
        "horizons": [500],
        "seeds": 3,
        "pilot_seeds": 4,
        "select": "best",
    }
    found = arena.run(given, "o", workers=1)
    pilots, final = found.pilots, found.table[found.table.learner == "banditron (best gamma)"]
    assert (found.cells, len(pilots), len(final)) == (36, 24, 6)
    assert not set(pilots.seed) & set(found.table.seed)
    best = pilots.groupby(["adversary", "learner.gamma"]).surrogate_lower.mean().unstack().idxmin(axis=1)
    assert final["learner.gamma"].tolist() == best[final.adversary].tolist()
    assert best.nunique() == 2
    for adversary, gamma in best.items():
        for draw in found.plot_running_error, found.plot_regret_over_time, found.plot_regret:
            names = [each.get_text() for each in draw(adversary=adversary).get_legend().get_texts()]
            assert f"banditron (gamma = {gamma:g})" in names
        assert f"banditron (gamma = {gamma:g})" in found.to_latex()
    names = [each.get_text().replace("\n", " ") for each in found.plot_heat_map().get_yticklabels()]
    assert names == [f"banditron (gamma = {best.min():g} to {best.max():g})", "banditron"]
    for i in 0, 1:
        arena.run(given, f"s{i}", shard=f"{i}/2", workers=1)
    assert arena.merge(["s0", "s1"], "merged").table.equals(found.table)


def test_a_class_is_marked_by_file_name_and_one_broken_file_does_not_stop_it(cli):
    shutil.copytree(EXAMPLES / "homework", "h")
    Path("h/submissions/broken.py").write_text("def oops(:\n")
    Path("h/submissions/empty.py").write_text("")
    status, out, _ = cli("run", "h/homework.toml", "--out", "o", "--json")
    report, means = json.loads(out), arena.load_tournament("o").means()
    assert (status, report["played"], report["failed"]) == (1, 40, 40)
    assert {each["adversary"] for each in report["failures"]} == {"broken", "empty"}
    assert set(means.dropna(subset="mean").adversary) == {"sample_patient", "sample_spiteful"}


def test_each_plugin_gets_its_own_neighbours_also_after_an_edit():
    plugin = "import arena, helper\nclass A(arena.Adversary):\n  def choose(self, view): return [1, 0], helper.Y\n"
    for label, student in enumerate(["ann", "bob"]):
        Path(student).mkdir()
        Path(student, "main.py").write_text(plugin)
        Path(student, "helper.py").write_text(f"Y = {label}\n")

    class Zero(arena.Learner):
        def policy(self, x):
            return [1, 0, 0]

    def mistakes():
        given = {"learners": [Zero], "adversaries": ["*/main.py"], "horizons": 5, "seeds": 1, "regret": []}
        found = arena.run(given, "o", workers=1)
        return found.played, dict(zip(found.table.adversary, found.table.mistakes, strict=True))

    assert mistakes() == (2, {"ann/main": 0, "bob/main": 5})
    Path("ann/helper.py").write_text("Y = 2\n")
    assert mistakes() == (1, {"ann/main": 5, "bob/main": 5})


@pytest.mark.fresh_workers
def test_a_worker_has_one_blas_thread_and_keeps_a_range_that_was_declared_as_text(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")

    @dataclass
    class Tuned(Uniform):
        share: "Annotated[float | None, arena.Range(0, 0.5)]" = None

        def start(self, game, rng):
            super().start(game, rng)
            self.tune("share", 7.0)

    def threads(view):
        import threadpoolctl

        assert {each["num_threads"] for each in threadpoolctl.threadpool_info()} == {1}
        return [1, 0], 0

    given = {"learners": [Tuned()], "adversaries": [Calls(threads)], "horizons": 1, "seeds": 1, "regret": []}
    (row,) = arena.run(given, "o").table.to_dict("records")
    assert (row["status"], row["learner.share"], row["clipped"]) == ("finished", 0.5, "share")


@pytest.mark.fresh_workers
def test_a_worker_with_other_sources_is_refused():
    with contextlib.closing(worker.Worker("older")) as stale, pytest.raises(arena.ArenaError, match="other sources"):
        stale.run(Job(time.time, ()))
