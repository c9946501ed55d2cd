import dataclasses
import gc
import os
import platform
import sys
import threading
from pathlib import Path

import hypothesis
import pytest

# The tests already keep every core busy, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if platform.machine() in ("x86_64", "AMD64"):
    # LAPACK's basis for equal singular values depends on the processor's kernels, and so do some stored games.
    os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each worker would parse all the sources again
gc.set_threshold(50_000, 20, 100)  # numba and pandas hold millions of objects, which a full collection visits

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
hypothesis.settings.load_profile("seeded")


# These run searches, compile users' classes or start clusters.
SLOW = (
    "compiler/", "test_cluster", "test_attack", "test_verify", "test_shapes_of_claim", "test_scripts", "test_pages",
    "test_separation", "test_resuming", "test_own_games", "test_other_games", "test_convex", "test_limits",
    "test_contract", "test_sparse", "test_running", "test_lemmas", "test_delays", "test_monitoring", "test_docs",
    "test_rare_failures", "test_coverage", "test_reuse", "test_claims", "test_proving", "test_defending",
)  # fmt: skip


def pytest_collection_modifyitems(items):
    for item in items:
        if any(each in item.nodeid.partition("::")[0] for each in SLOW):
            item.add_marker(pytest.mark.slow)


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("it needs POSIX")


@pytest.fixture(autouse=True)
def _forget_plugin_folders(monkeypatch):
    """Loading a plugin file makes its neighbours importable, and one test's files must not meet another's."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("arena.plugins.files._folders", [])


@pytest.fixture(scope="session")
def _idle_workers():
    yield (idle := [])
    for worker in idle:
        worker.close()


@pytest.fixture(autouse=True)
def _reuse_workers(request, monkeypatch, _idle_workers):
    """Starting a worker takes a second, so tests hand idle ones on, unless they are marked `fresh_workers`."""
    from arena.runner.jobs import Job
    from arena.runner.worker import Worker

    class Borrowed:
        def __init__(self, expected, folder):
            self.worker, self.busy = _idle_workers.pop() if _idle_workers else Worker(expected), False
            self.lock = threading.Lock()
            self.moving = Job(
                exec, (f"import os, sys; os.chdir({str(folder or Path.cwd())!r}); sys.path[:] = {sys.path}",)
            )

        def run(self, job):
            with self.lock:
                worker, self.busy = self.worker, self.worker is not None
            if self.moving:
                self.moving = worker.run(self.moving)
            value, self.busy = worker.run(job), False
            return value

        def close(self):
            with self.lock:
                worker, self.worker = self.worker, None
            if self.busy:
                worker.close()
            else:
                _idle_workers.append(worker)

    if not request.node.get_closest_marker("fresh_workers"):
        monkeypatch.setattr("arena.runner.pool.Worker", Borrowed)


@pytest.fixture
def short_long_run(monkeypatch):
    monkeypatch.setattr("arena.conformance.players.LONG_ROUNDS", 200)


@pytest.fixture
def few_seeds(monkeypatch):
    """For a test of the separation's plumbing, which asserts nothing of its statistics."""
    from proofs_check.experiments.rates import experiment

    monkeypatch.setattr(experiment, "QUICK", dataclasses.replace(experiment.QUICK, pilot=4, final=12))


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `arena …` in an empty folder, and gives (exit status, standard output, standard error)."""
    from arena.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def fits_the_page():
    """Checks that `draw(columns)` has the width of so many columns, and that no text runs over its edges."""
    from arena import ArenaError

    def check(draw):
        for columns, width in (1, 3.25), (2, 6.75):
            (figure := draw(columns)).draw_without_rendering()
            drawn = figure.get_tightbbox()
            assert figure.get_figwidth() == width
            assert min(drawn.x0, drawn.y0, width - drawn.x1, figure.get_figheight() - drawn.y1) > -0.01
        with pytest.raises(ArenaError, match="columns is 1"):
            draw(3)

    return check
