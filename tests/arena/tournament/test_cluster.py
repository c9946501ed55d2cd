"""A real Dask scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest
from helpers import wait_until

import arena
import proofs_check
from arena.runner import cluster

PLUGIN = """
import os, time, arena, near
class Slow(arena.Adversary):
    def __init__(self, dies=False):
        self.dies = dies
    def start(self, game, rng):
        self.rng = rng
        time.sleep(0.03)
        if self.dies and rng.random() < 0.2:
            os._exit(5) if rng.random() < 0.5 else 1 / 0
    def choose(self, view):
        return [1, 0], near.label(self.rng)
"""
EXPERIMENT = """
learners = ["banditron"]
adversaries = [{ name = "slow.py:Slow", dies = [false, true] }]
horizons = [50]
seeds = 30
regret = "zero_one"
[[data]]
path = "d.csv"
"""


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address, and the workers' processes."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(program, *options):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", f"distributed.cli.{program}", *local, *options]
        processes.append(subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        start("dask_scheduler", "--port", "0", "--scheduler-file", "address.json")
        for _ in range(2):
            start("dask_worker", "--scheduler-file", "address.json", "--nthreads", "1", "--no-nanny")
        wait_until(lambda: (folder / "address.json").exists() and (folder / "address.json").read_text().endswith("}"))
        address = json.loads((folder / "address.json").read_text())["address"]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.usefixtures("few_seeds")
def test_the_separation_runs_there_too(dask):
    def run(**where):
        found = proofs_check.separation("banditron", parts=["surrogate"], quick=True, horizons=[16, 17, 18], **where)
        return found.to_dict()["surrogate"]

    assert run(scheduler=dask[0]) == run(workers=1)


def test_the_same_numbers_come_back_with_no_shared_disk_and_a_worker_killed_midway(dask):
    address, workers = dask
    files = {
        "e.toml": EXPERIMENT,
        "slow.py": PLUGIN,
        "near.py": "def label(rng):\n    return int(rng.integers(3))\n",
        "d.csv": "0.1,a\n0.2,b\n0.4,b\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    here = arena.run("e.toml", "here")

    def meddle(share, line):
        for name in files:  # the games start only after this, so the workers can read none of them
            Path(name).unlink(missing_ok=True)
        if share > 0.3:
            workers[0].kill()

    there = arena.run("e.toml", "there", scheduler=address, progress=meddle)
    assert workers[0].wait() == -9
    assert workers[1].poll() is None
    assert 0 < there.failed == here.failed < 30
    assert there.failures.traceback.str.contains("else 1 / 0").any()
    assert there.table.equals(here.table)
    assert there.checkpoints.equals(here.checkpoints)


def test_a_scheduler_that_does_not_answer_or_a_missing_dask_is_explained(monkeypatch):
    given = {"learners": ["banditron"], "adversaries": ["two_front"], "horizons": 5}
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*ours.getsockname())
        with pytest.raises(arena.ArenaError, match="Cannot reach a Dask scheduler"):
            arena.run(given, "o", scheduler=address)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(arena.ArenaError, match=r"pip install .*dask"):
            arena.run(given, "o", scheduler=address)
