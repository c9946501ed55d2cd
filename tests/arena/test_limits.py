"""What is too large is refused before it is allocated, and a fault of a plugin or a library is named as one."""

import os
import pickle
import subprocess
import sys
import tracemalloc
from pathlib import Path

import cvxpy
import networkx as nx
import numpy as np
import pytest
from helpers import Uniform
from scipy import sparse

import adversaries
import arena
import learners
import proofs_check
from arena.core.losses import Hinge
from arena.games.multiclass.examples import Counts, Examples
from arena.games.multiclass.least_loss import least_loss, total_loss
from arena.jit import cache

THOUSAND = list(np.linspace(0.001, 0.5, 1000))
TOURNAMENT = {"learners": "banditron", "adversaries": "two_front", "horizons": 5}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (
            {"learners": {"name": "gaptron", "gamma": THOUSAND, "eta": THOUSAND}, "horizons": range(1, 1001)},
            "1,000,000,000",
        ),
        ({"game": {"radius": THOUSAND, "x_norm": THOUSAND}}, "1,000,000 combinations"),
        ({"select": "best", "pilot_seeds": 10**12}, "games, and the limit"),
        ({"seeds": range(10**12)}, "which is the limit"),
        ({"horizons": 10**30}, "10\\^15 at most"),
    ],
    ids=["grid", "games", "pilots", "seeds", "horizon"],
)
def test_an_experiment_past_a_limit_is_refused(tmp_path, changes, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.run(TOURNAMENT | changes, tmp_path / "o")
    assert not (tmp_path / "o").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("play banditron two_front -T 10^30", "10^15 at most"),
        ("verify banditron --horizons 10^30", "10^15 at most"),
        ("attack banditron --horizons 10^30", "10^15 at most"),
        ("separation --horizons 100,1000,10^30", "10^15 at most"),
        ("graph bandit --classes 100000", "limit is 5,000"),
        ("graph full --classes 2000", "limit is 2,000,000"),
        ("play banditron margin --classes 100000 -T 5", "5,000 classes at most"),
        ("minimax -T 1000000 --classes 2 --feedback full", "100,000 states"),
        ("minimax -T 60 --classes 50 --feedback full", "100,000 states"),
        ("minimax -T 30 --classes 50", "100,000 states"),
    ],
)
def test_a_command_past_a_limit_is_refused(cli, command, cause):
    status, _, err = cli(*command.split())
    assert (status, cause in " ".join(err.split())) == (2, True)


def test_many_classes_need_no_square_array():
    result = arena.play("banditron", "least_likely", arena.Game(100_000, 2, 4))
    tracemalloc.start()
    assert result.regret("zero_one").upper <= 4
    assert tracemalloc.get_traced_memory()[1] < 10**9  # the square would take 80 GB
    tracemalloc.stop()


def test_features_that_never_occur_change_no_comparator_and_are_not_solved_for(monkeypatch):
    rng = np.random.default_rng(0)
    x, y, places = rng.normal(size=(30, 3)) / 3, rng.integers(3, size=30), [5, 700, 99_999]
    wide = sparse.csr_array((x.ravel(), np.tile(places, 30), np.arange(0, 91, 3)), shape=(30, 100_000))
    expected, interpolate = least_loss(Examples(x, y, 3).merged, Hinge(), 2.0, "frobenius", 0.01), Counts.interpolate
    monkeypatch.setattr(
        Counts, "interpolate", lambda self, s: interpolate(self, s) if self.rows.shape[1] == 3 else None
    )
    found = least_loss(examples := Examples(wide, y, 3).merged, Hinge(), 2.0, "frobenius", 0.01)
    assert (found.upper, found.lower) == pytest.approx((expected.upper, expected.lower), abs=0.01)
    assert total_loss(examples, Hinge(), found.comparator) == pytest.approx(found.upper)
    result = arena.play("banditron", adversaries.Replay(wide / 2, y), arena.Game(3, 100_000, 30))
    assert result.regret("zero_one").comparator.shape == (3, 100_000)


def test_the_bounds_for_a_large_graph_hold_its_exact_numbers():
    graph = nx.gnp_random_graph(45, 0.3, seed=0)
    found, exact = arena.observability(graph).independence, nx.max_weight_clique(nx.complement(graph), None)[1]
    assert found.lower <= exact <= found.upper < 45
    assert not graph.subgraph(found.vertices).edges


EXITS = """
import sys, numpy as np, arena
class Exits(arena.Learner):
    def __init__(self):
        if "{0}" == "init": sys.exit(0)
    def start(self, game, rng):
        if "{0}" == "start": sys.exit(0)
    def policy(self, x):
        sys.exit(0)
"""


@pytest.mark.parametrize("where", ["init", "start", "policy"])
@pytest.mark.parametrize(
    "command",
    ["play {} two_front", "check {}", "exploit {} -T 2", "verify {} --regret surrogate --bound T --effort 0.01"],
)
def test_a_player_that_exits_has_failed(cli, command, where):
    Path("mine.py").write_text(EXITS.format(where))
    status, out, err = cli(*command.format("mine.py:Exits").split())
    assert status
    assert "sys.exit(0)" in out + err


def test_a_damaged_file_of_the_cache_is_not_loaded(tmp_path):
    cache.write(file := tmp_path / "code", pickle.dumps(b"machine code" * 9))
    assert cache.read(file) == b"machine code" * 9
    file.write_bytes(file.read_bytes().replace(b"machine", b"\0" * 7, 1))
    assert cache.read(file) is None


def python(code, **environment):
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True)
    return done.stdout + done.stderr


PLAY = "import arena; print('rounds', arena.play('exp3', 'best_arm', arena.ArmGame(2, 7)).rounds)"


def test_numba_switched_off_is_named_as_the_cause():
    assert "ArenaError: NUMBA_DISABLE_JIT is set" in python(PLAY, NUMBA_DISABLE_JIT="1")


def test_it_plays_without_numbas_hooks_for_a_cache_and_for_fragments():
    hide = (
        "import builtins, numba.core.compiler as c; del c.CompileResult._rebuild; usual = hasattr\n"
        "builtins.hasattr = lambda owner, name: name != '_optimize_functions' and usual(owner, name)\n"
    )
    said = python(hide + PLAY)
    assert [each in said for each in ("is not cached", "compiling is slower", "rounds 7")] == [True] * 3


@pytest.mark.parametrize(
    "call",
    [
        lambda: proofs_check.minimax(2, 2),
        lambda: proofs_check.worst_descent([1, 1]),
        lambda: arena.play(
            learners.GeometricHedge(explore="design"),
            "hidden_signs",
            arena.LinearGame(arena.Points([[1, 0.2], [0, 1], [-1, 0]]), 5),
        ),
    ],
    ids=["minimax", "descent", "design"],
)
def test_a_solver_that_fails_gives_a_refusal(call, monkeypatch):
    def fail(*_, **__):
        raise cvxpy.SolverError

    def stall(*_):
        raise np.linalg.LinAlgError

    monkeypatch.setattr(cvxpy.Problem, "solve", fail)
    monkeypatch.setattr("proofs_check.proving.finding.semidefinite._stepped", stall)
    with pytest.raises(arena.ArenaError, match=r"not solved|no G-optimal design"):
        call()


def test_full_feedback_is_advised_only_where_the_game_has_it():
    class Needs(Uniform):
        plays, feedback = "any", "full"

    for game, advised in (arena.ArmGame(2, 5), True), (arena.LinearGame("corners", 5), False):
        with pytest.raises(arena.ArenaError, match="needs full feedback") as refusal:
            game.admit(Needs())
        assert ("--feedback full" in str(refusal.value)) == advised
