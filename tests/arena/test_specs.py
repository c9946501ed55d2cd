import importlib.metadata
import re
import subprocess
import sys
from typing import Annotated

import pytest
from helpers import Random, Uniform

import arena
import learners
from arena.plugins import registry
from arena.plugins.registry import make

GAME = arena.Game(3, 2, 10)
PLUGIN = """
import arena

class Mine(arena.Adversary):
    def __init__(self, label=0):
        self.label = label

    def choose(self, view):
        return [1, 0], self.label // (view.t != {stop})
"""


def test_a_spec_gives_typed_values():
    learner = make(arena.Learner, " gaptron: loss=logistic, gamma=1, eta=1e-3, project=False ")
    assert vars(learner) == {"loss": "logistic", "gamma": 1.0, "eta": 0.001, "project": False}


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("banditorn", "Did you mean 'banditron'"),
        ("banditron:gama=0.1", "Did you mean 'gamma'"),
        ("perceptron:gamma=0.1", "none to choose from"),
        ("banditron:gamma=0.7", "gamma must be a number in (0, 0.5], not 0.7"),
        ("banditron:gamma=0", "(0, 0.5]"),
        ("banditron:gamma=nan", "(0, 0.5]"),
        ("banditron:gamma=true", "(0, 0.5]"),
        ("banditron:gamma=small", "(0, 0.5]"),
        ("exp4:eta=inf", "(0, inf)"),
        ("banditron:gamma=0,1", "Cannot read '1'"),
        ("banditron:0.1", "Write name:key=value"),
        ("banditron:gamma=0.1,gamma=0.2", "twice"),
        ("gaptron:loss=hing", "Did you mean 'hinge'"),
        ("gaptron:project=maybe", "true or false"),
        ("absent.py:Mine", "Cannot read the plugin file"),
        ("", "Unknown learner"),
    ],
)
def test_a_bad_spec_is_explained(spec, cause):
    with pytest.raises(arena.ArenaError, match=re.escape(cause)):
        make(arena.Learner, spec)


def test_ranges_bind_instances_too():
    class Mine(Uniform):
        def __init__(self, rate: Annotated[float, arena.Range(0, 1)] = 0.5):
            self.rate = rate

    with pytest.raises(arena.ArenaError, match="gamma must be"):
        learners.Banditron(gamma=2)
    with pytest.raises(arena.ArenaError, match="rate must be"):
        arena.play(Mine(2), Random(), GAME)


def test_a_file_plays_and_an_edit_takes_effect(tmp_path):
    file = tmp_path / "my plugin.py"
    file.write_text(PLUGIN.format(stop=99))
    assert set(arena.play("banditron", f"{file}:Mine:label=2", GAME, record=True).transcript.labels) == {2}
    file.write_text(PLUGIN.format(stop=3))
    with pytest.raises(arena.ArenaError, match=r'(?s)Mine failed in round 3.*plugin.py", line 9.*self.label //'):
        arena.play("banditron", f"{file}:Mine", GAME)


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (PLUGIN.format(stop=1), ":Mien", "Did you mean 'Mine'"),
        (PLUGIN.format(stop=1), "", "mine.py:Mine"),
        ("class Mine: pass", ":Mine", "must be a subclass of arena.Adversary"),
        ("import absent_package", ":Mine", "line 1, in <module>\n    import absent_package"),
        ("def (", ":Mine", "SyntaxError"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, text, name, cause):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(arena.ArenaError, match=re.escape(cause)):
        make(arena.Adversary, f"{tmp_path / 'mine.py'}{name}")


@pytest.mark.parametrize("package", ["learners", "adversaries"])
def test_a_users_file_that_hides_a_package_is_named(tmp_path, package):
    (tmp_path / f"{package}.py").write_text("")
    (tmp_path / "go.py").write_text("import arena; arena.play('banditron', 'two_front', arena.Game(3, 2, 5))")
    ran = subprocess.run([sys.executable, tmp_path / "go.py"], capture_output=True, text=True)
    assert f"{package}.py hides the installed package" in ran.stderr


def test_a_broken_entry_point_is_listed_with_its_error(monkeypatch):
    points = registry._entry_points(arena.Learner)
    monkeypatch.setitem(points, "broken", [importlib.metadata.EntryPoint("broken", "absent:Mine", "arena.learners")])
    errors = {listing.name: listing.error for listing in arena.list_players()["learners"] if listing.error}
    assert list(errors) == ["broken"]
    assert "No module named 'absent'" in errors["broken"]


def test_an_annotation_that_names_nothing_imported_spares_the_other_ranges(tmp_path):
    lazily = "from __future__ import annotations" if sys.version_info < (3, 14) else ""
    (file := tmp_path / "typed.py").write_text(
        f"{lazily}\nimport arena\nfrom typing import Annotated\nclass Mine(arena.Learner):\n"
        "    def __init__(self, a: Absent = None, b: Annotated[float, arena.Range(0, 1)] = 0): ...\n"
    )
    with pytest.raises(arena.ArenaError, match=r"b must be a number in \[0, 1\]"):
        arena.play(f"{file}:Mine:b=2", "two_front", arena.Game(3, 2, 1))
