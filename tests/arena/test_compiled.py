"""Compiled plugins, and the traps in numba's cache."""

import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.base.sources import FOLDERS
from arena.core.spaces import BallCheck
from arena.engine import loop
from arena.engine.moves import LabelMoves
from arena.jit import dependencies, kernels

GAME = arena.Game(3, 2, 50)


def always(label):
    @arena.compiled
    class State(NamedTuple):
        update_count: int
        show: int  # also the name of a method of the engine's

        def policy(self, x, p):
            p[:] = np.zeros(3)
            p[label + self.show] = 1.0

        def update(self, x, feedback):
            pass

    class Always(arena.CompiledLearner):
        def initial_state(self, game, rng):
            return State(0, 0)

    return Always()


def test_two_states_of_one_name_and_shape_keep_their_own_code():
    assert [arena.play(always(label), "two_front:q=0", GAME).mistakes for label in (0, 1)] == [0, 50]


def test_a_compiled_plugins_indices_are_checked():
    with pytest.raises(arena.ArenaError, match="Learner Always failed in round 0: IndexError"):
        arena.play(always(3), "two_front", GAME)


def test_a_compiled_adversary_cannot_look_beyond_its_sight():
    @arena.compiled
    class State(NamedTuple):
        unused: int

        def choose(self, view, x):
            return len(view.past.labels)

    class Peeks(arena.CompiledAdversary):
        sight = "none"

        def initial_state(self, game, rng):
            return State(0)

    with pytest.raises(arena.ArenaError, match=r"(?s)do not compile.*return len\(view.past.labels\)") as caught:
        arena.play("banditron", Peeks(), GAME)
    assert len(str(caught.value).splitlines()) < 12


@given(st.integers(0, 70), st.integers(0, 2**32))
def test_the_dot_product_at_every_length(length, seed):
    a, b = np.random.default_rng(seed).normal(size=(2, length))
    assert kernels.dot(a, b) == pytest.approx(a @ b, abs=1e-12)


ASK = """
import numpy as np, arena, learners
from arena.jit import dependencies, kernels
from arena.engine import loop
from arena.engine.moves import LabelMoves
from arena.core.spaces import BallCheck
learner = learners.Perceptron()
learner.start(arena.Game(3, 2, 5), None)
print(learner.policy(np.ones(2)).argmax(), "compiled" if kernels.greedy.signatures else "cached")
"""
WITH_PLUGIN = """
import numpy as np, arena, plugin
learner = plugin.Mine()
learner.start(arena.Game(3, 2, 5), None)
print(learner.policy(np.ones(2)).argmax())
"""
PLUGIN = """
from typing import NamedTuple
import arena

@arena.compiled
class State(NamedTuple):
    label: int
    def policy(self, x, p):
        p[self.label] = 1.0

class Mine(arena.CompiledLearner):
    def initial_state(self, game, rng):
        return State(2)
"""


@pytest.fixture
def run_copy(tmp_path):
    """Runs a script in a new process, on a copy of the product with a cache of its own."""
    for folder in FOLDERS:
        shutil.copytree(folder, tmp_path / folder.name)

    def run(script, cache=tmp_path / "cache"):
        environment = os.environ | {"ARENA_CACHE_DIR": str(cache)}
        ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
        assert ran.returncode == 0, ran.stderr.decode()
        return ran.stdout.decode().strip()

    return run


def test_an_edit_to_a_helper_in_another_file_is_not_answered_from_the_cache(run_copy, tmp_path):
    assert [run_copy(ASK), run_copy(ASK)] == ["0 compiled", "0 cached"]
    helper = tmp_path / "arena" / "jit" / "kernels.py"
    helper.write_text(helper.read_text("utf-8").replace("if value > top:", "if value >= top:"), "utf-8")
    assert run_copy(ASK) == "2 compiled"


ASK_TWO = """
import numpy as np, arena, learners
from numba.core import event
for learner in learners.Perceptron(), learners.OvaPerceptron():
    learner.start(arena.Game(3, 2, 5), None)
    with event.install_recorder("numba:compile") as compiles:
        p = learner.policy(np.zeros(2))
    print(p.max().round(1), "compiled" if compiles.buffer else "cached")
"""


def test_an_edit_discards_only_the_code_that_it_changes(run_copy, tmp_path):
    def edit(file, old, new):
        text = (tmp_path / file).read_text("utf-8")
        assert old in text
        (tmp_path / file).write_text(text.replace(old, new), "utf-8")

    assert run_copy(ASK_TWO).split() == ["1.0", "compiled", "1.0", "compiled"]
    edit("learners/perceptron.py", "    def policy(", "    # A comment, which also moves the lines.\n    def policy(")
    edit("arena/jit/kernels.py", "The class of greatest score", "The best class")
    edit("arena/jit/decorator.py", "Compile a function", "Translate a function")
    edit("arena/tournament/playing.py", "CHECKPOINTS = 100", "CHECKPOINTS = 101")
    edit("learners/ova_perceptron.py", "x) >= 0 else 1.0", "x) > 0 else 1.0")
    assert run_copy(ASK_TWO).split() == ["1.0", "cached", "0.3", "compiled"]


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [
        ("arena.engine.buffers", "TOLERANCE", 1e-3),  # a constant, two calls down
        ("arena.engine.loop", "draw", kernels.argmin),  # a helper
        ("arena.core.spaces", "scale", kernels.fill),  # a helper of a method of a state within a state
    ],
)
def test_the_digest_follows_constants_helpers_and_the_methods_of_states(monkeypatch, owner, name, value):
    def digest():
        moves = LabelMoves(np.zeros(1), np.zeros(1), BallCheck(1.0), 2, np.zeros(1, int))
        return dependencies.code_digest(loop.play_rounds.__wrapped__, [numba.typeof((moves,))])

    before = digest()
    with monkeypatch.context() as patch:
        patch.setattr(f"{owner}.{name}", value)
        assert digest() != before
    assert digest() == before


@pytest.mark.fresh_workers
def test_a_state_with_helper_methods_plays_in_a_tournament_as_in_play(tmp_path):
    helpers = (
        "    def never_named_before(self):\n        return self._label()\n    def _label(self):\n        return 2\n"
    )
    update = "    def update(self, x, feedback):\n        pass\nclass Mine"
    text = PLUGIN.replace("p[self.label]", "p[self.never_named_before()]").replace("class Mine", helpers + update)
    (file := tmp_path / "helped.py").write_text(text)
    given = {"learners": f"{file}:Mine", "adversaries": "two_front:q=0", "horizons": 7, "seeds": 1, "regret": []}
    assert arena.run(given, tmp_path, workers=1).table.mistakes.tolist() == [7]


def test_a_plugin_leaves_nothing_in_the_cache(run_copy, tmp_path):
    (tmp_path / "plugin.py").write_text(PLUGIN)
    assert run_copy(WITH_PLUGIN) == "2"
    assert not list((tmp_path / "cache").rglob("*"))
    (tmp_path / "plugin.py").unlink()
    assert run_copy(ASK) == "0 compiled"


def test_a_damaged_or_unwritable_cache_costs_only_a_compile(run_copy, tmp_path):
    run_copy(ASK)
    for file in (tmp_path / "cache").glob("*/*"):
        file.write_bytes(file.read_bytes()[:100])
    assert run_copy(ASK) == "0 compiled"
    assert run_copy(ASK, cache=tmp_path / "arena" / "__init__.py" / "no folder") == "0 compiled"


@pytest.mark.parametrize(("name", "learnt"), [("banditron", "weights"), ("folklore", "gradients")])
def test_an_update_from_python_does_not_depend_on_what_the_policy_was_last_asked(name, learnt):
    learner = arena.play(name, "two_front", arena.Game(3, 2, 50, feedback="full")).learner
    x, saved, after = np.array([0.6, 0.8]), learner.snapshot(), []
    heard = arena.Feedback(2, False, 1.0, learner.policy(x), 1)
    assert learner.policy(x).argmax() != learner.policy(-x).argmax()
    for asked in x, -x:
        learner.restore(saved)
        learner.policy(asked)
        learner.update(x, heard)
        after.append(getattr(learner.state, learnt).tolist())
    assert after[0] == after[1]


@pytest.mark.parametrize(
    ("learner", "adversary", "game"),
    [
        ("thompson", "best_arm", arena.ArmGame(3, 200)),
        ("gaptron", "two_front", arena.Game(3, 2, 200)),
        ("gradient_descent", "convex_minimax", arena.delayed(arena.ConvexGame(3, 200), 2)),
    ],
)
def test_a_learner_plays_alike_inlined_and_by_its_address(learner, adversary, game, monkeypatch):
    apart = arena.play(learner, adversary, game, record=True).transcript
    monkeypatch.setattr("arena.engine.match.LONGEST_APART", 0)
    monkeypatch.setattr("arena.engine.match.Apart", None)
    inlined = arena.play(learner, adversary, game, record=True).transcript
    assert all(np.array_equal(each, vars(apart)[name]) for name, each in vars(inlined).items())
