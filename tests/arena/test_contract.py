import json
import os
import secrets
import shutil
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import Random, Uniform

import arena

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.usefixtures("short_long_run")


@pytest.mark.parametrize("name", [each.name for group in arena.list_players().values() for each in group])
def test_every_registered_player_keeps_the_contract(name):
    report = arena.check(name)
    assert report, report
    assert len(report.checks) == 8


def leaning(share):
    return [share, 1 - share, 0]


class Unnormalised(arena.Learner):
    def policy(self, x):
        return [1, 1, 1]


class GlobalCoins(Uniform):
    def update(self, x, feedback):
        self.p = np.random.dirichlet([1, 1, 1])  # noqa: NPY002


class SystemCoins(Uniform):
    def update(self, x, feedback):
        self.p = leaning(secrets.randbelow(1000) / 1000)


class StateInConstructor(arena.Learner):
    def __init__(self):
        self.seen = 0

    def policy(self, x):
        return leaning(1 / (1 + self.seen))

    def update(self, x, feedback):
        self.seen += 1


class CountsInPolicy(arena.Learner):
    def start(self, game, rng):
        self.asked = 0

    def policy(self, x):
        self.asked += 1
        return leaning(1 / self.asked)


class RemembersInPolicy(arena.Learner):
    """Two answers in a row agree, but they change the game."""

    def start(self, game, rng):
        self.asked, self.p = 0, leaning(1)

    def policy(self, x):
        self.asked += 1
        return self.p

    def update(self, x, feedback):
        self.p = leaning(1 / self.asked)


class HidesCoins(Uniform):
    def start(self, game, rng):
        self.p = rng.dirichlet([1, 1, 1])


class StateInClosure(arena.Learner):
    def start(self, game, rng):
        self.seen = iter(range(1, 10**6)).__next__
        self.p = leaning(1)

    def policy(self, x):
        return self.p

    def update(self, x, feedback):
        self.p = leaning(1 / self.seen())

    def restore(self, snapshot):
        pass


class Unpicklable(Uniform):
    def __getstate__(self):
        return {"lock": threading.Lock()}

    def __deepcopy__(self, memo):
        return Unpicklable()


class Overflows(arena.Learner):
    def start(self, game, rng):
        self.w = np.ones(3)

    def policy(self, x):
        return self.w / self.w.sum()

    def update(self, x, feedback):
        self.w *= 60


class Peeks(Random):
    def choose(self, view):
        return [1, 0], view.policy([1, 0]).argmin()


class LooksRoundTheView(Random):
    def choose(self, view):
        frame = sys._getframe()
        while not hasattr(frame.f_locals.get("self"), "_learner"):
            frame = frame.f_back
        return [1, 0], frame.f_locals["self"]._learner.policy([1, 0]).argmin()


class Forgets(arena.Adversary):
    memory = 2

    def choose(self, view):
        return [1, 0], view.past.actions[-5] if view.t >= 5 else 0


class ForgetsSilently(Forgets):
    def choose(self, view):
        return [1, 0], view.past.actions[-10:].sum() % 3


class UsesItsWindow(Forgets):
    def choose(self, view):
        return [1, 0], view.past.actions.sum() % 3


class MovesComparator(Random):
    def choose(self, view):
        self.comparator = np.full((3, 2), view.t / 1000)
        return super().choose(view)


class HugeComparator(Random):
    comparator = np.ones((3, 2))


class MisshapenComparator(Random):
    comparator = np.zeros((2, 3))


@pytest.mark.parametrize(
    ("cls", "failing", "hint"),
    [
        (Unnormalised, "valid output", "sums to 3"),
        (GlobalCoins, "declared coins", "flips_coins = True"),
        (SystemCoins, "same seed", "the clock"),
        (StateInConstructor, "clean start", "Reset it in start"),
        (CountsInPolicy, "pure policy", "side effect"),
        (RemembersInPolicy, "pure policy", "side effect"),
        (HidesCoins, "declared coins", "flips_coins = True"),
        (StateInClosure, "snapshots", "restore"),
        (Unpicklable, "pickling", "in start"),
        (Overflows, "long run", "keep logarithms"),
        (Peeks, "declared sight", 'sight = "policy"'),
        (LooksRoundTheView, "declared sight", "against another learner"),
        (Forgets, "declared memory", "further back"),
        (ForgetsSilently, "declared memory", "further back"),
        (MovesComparator, "fixed comparator", "changed during play"),
        (HugeComparator, "fixed comparator", "into the ball"),
        (MisshapenComparator, "fixed comparator", "shape"),
    ],
)
def test_each_broken_plugin_is_caught_by_its_own_check(cls, failing, hint):
    report = arena.check(cls())
    failures = {check.name: check.message for check in report.checks if not check.passed}
    assert not report
    assert list(failures) == [failing]
    assert hint in failures[failing]


@pytest.mark.parametrize("method", ["__init__", "start", "update"])
def test_a_learner_that_never_returns_fails_the_check_at_its_own_line(method, tmp_path, monkeypatch):
    monkeypatch.setattr("arena.conformance.checking.PATIENCE", 3.0)
    head = "import arena\nclass Stuck(arena.Learner):\n  def policy(self, x): return [1, 0, 0]\n"
    (file := tmp_path / "stuck.py").write_text(f"{head}  def {method}(self, *_):\n    while True: pass\n")
    (check,) = arena.check(f"{file}:Stuck").checks
    assert (check.passed, "did not return" in check.message, f"in {method}" in check.message) == (False, True, True)


def test_using_the_whole_memory_as_a_window_is_no_fault():
    assert arena.check(UsesItsWindow())


@pytest.mark.parametrize("kind", [[], ["--compiled"]], ids=["plain", "compiled"])
@pytest.mark.parametrize("role", ["learner", "adversary"])
def test_a_new_plugin_plays_and_passes_at_once(cli, role, kind):
    status, out, _ = cli("new", role, f"my_{role}{len(kind)}", *kind)
    commands = [line.split()[1:] for line in out.splitlines() if line.startswith("  arena ")]
    assert status == 0
    assert [cli(*command, "--json")[0] for command in commands] == [0, 0]
    assert f"my_{role}{len(kind)}.py:My{role.title()}{len(kind)}" in commands[0]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("learner taken", "exists already"),
        ("learner learners", "would hide"),
        ("adversary random", "would hide"),
        ("learner 3d", "no class name"),
        ("adversery mine", "Did you mean 'adversary'"),
        ("learner absent/mine", "Cannot write"),
    ],
)
def test_new_loses_and_hides_nothing(cli, tmp_path, arguments, cause):
    (tmp_path / "taken.py").write_text("mine")
    status, _, err = cli("new", *arguments.split())
    assert (status, cause in err) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_failed_check_exits_with_1(cli, tmp_path):
    (tmp_path / "bad.py").write_text("import arena\nclass Bad(arena.Learner):\n    def policy(self, x): return [1]\n")
    status, out, _ = cli("check", "bad.py:Bad", "--json")
    assert (status, json.loads(out)["passed"]) == (1, False)
    assert cli("check", "banditorn")[0] == 2


def test_an_installed_package_is_found_and_a_broken_one_breaks_nothing(tmp_path):
    source, site = shutil.copytree(EXAMPLES / "plugin_package", tmp_path / "source"), tmp_path / "site"
    install = ["pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, source]
    subprocess.run([sys.executable, "-m", *install], check=True, capture_output=True)
    (site / "broken-1.dist-info").mkdir()
    (site / "broken-1.dist-info" / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (site / "broken-1.dist-info" / "entry_points.txt").write_text("[arena.adversaries]\nbroken = quits:Mine\n")
    (site / "quits.py").write_text("raise SystemExit('no licence')")

    def run(*arguments):
        command, environment = (
            [sys.executable, "-m", "arena", *arguments, "--json"],
            os.environ | {"PYTHONPATH": str(site)},
        )
        return json.loads(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)

    (name,) = tomllib.loads((source / "pyproject.toml").read_text())["project"]["entry-points"]["arena.adversaries"]
    errors = {each["name"]: each["error"] for each in run("list")["adversaries"]}
    assert errors[name] is None
    assert "no licence" in errors["broken"]
    assert run("play", "banditron", f"{name}:window=5", "-T", "50")["horizon"] == 50
