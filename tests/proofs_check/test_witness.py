"""Saved violations: those of every release replay, and a damaged one is refused."""

import json
import shutil
from pathlib import Path

import faults
import pytest

import learners
import proofs_check

STORED = Path(__file__).with_name("stored")


class Forgets(learners.Scrible):
    def update(self, x, feedback):
        super().update(x, feedback._replace(loss=feedback.loss / len(self.centre)))


FIRST = ["bound", "surrogate", "arms", "linear", "lemma", "linear_lemma"]
THIRD = ["multiclass", "linear", "lemma", "convex", "partial_monitoring", "switching_costs", "delayed", "own"]


@pytest.mark.parametrize("name", [f"1_{each}" for each in FIRST] + [f"3_{each}" for each in THIRD])
def test_a_released_commits_witness_replays_to_its_numbers(name, tmp_path, monkeypatch):
    """stored/make.py says how they were made."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "own.py", ".")
    saved = json.loads((file := STORED / f"witness_{name}.json").read_text())
    faulty = Forgets() if "linear" in name else faults.BanditronUnweighted()
    found = proofs_check.replay(file, learner=faulty if "lemma" in name else None)
    recorded = [saved[key] for key in (("left", "right") if "lemma" in name else ("measured", "bound"))]
    assert (found.violated, found.as_recorded) == (True, True)
    assert [found.measured, found.bound] == pytest.approx(recorded, rel=1e-9)


@pytest.mark.parametrize("text", ["", "[]", '{"format_version": 1}', '{"format_version": 4}'])
def test_anything_else_is_no_witness(cli, text):
    Path("w.json").write_text(text)
    status, _, err = cli("replay", "w.json")
    assert status == 2
    assert "no witness" in err or "Upgrade" in err


def edited(name, **changes):
    saved = json.loads((STORED / f"witness_1_{name}.json").read_text())
    Path("w.json").write_text(json.dumps(saved | changes))
    return "w.json"


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("lemma", {"rounds": []}, "rounds: List should have at least 1"),
        ("lemma", {"rounds": [[[1.0], 0.5, 1]]}, "rounds.0.1: Input should be a valid integer"),
        ("lemma", {"rounds": [[[1.0], 2, 1]]}, "does not allow"),
        ("lemma", {"rounds": [[[1.0], 0, 2]]}, "does not allow"),
        ("lemma", {"rounds": [[[1.1], 0, 1]]}, "does not allow"),
        ("lemma", {"rounds": [[[0.5, 0.5], 0, 1]]}, "does not allow"),
        ("lemma", {"comparator": [[0.0]]}, "does not allow"),
        ("lemma", {"comparator": [[5.0], [-5.0]]}, "does not allow"),
        ("lemma", {"comparator": [["a"], [0.0]]}, "comparator"),
        ("bound", {"seeds": [-1]}, "seeds.0"),
        ("bound", {"level": 2}, "level"),
        ("bound", {"comparator": ["fixed", 99]}, "not in the theorem's class"),
        ("bound", {"comparator": ["fixed", None]}, "not in the theorem's class"),
    ],
)
def test_a_damaged_witness_is_refused_and_never_counts_as_a_violation(cli, name, changes, message):
    status, _, err = cli("replay", edited(name, **changes), *(("--learner", "banditron") if name == "lemma" else ()))
    assert status == 2
    assert message in " ".join(err.split())


def test_a_witness_replays_after_a_tool_wrote_its_whole_numbers_with_a_point(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seeds = json.loads((STORED / "witness_1_bound.json").read_text())["seeds"]
    found = proofs_check.replay(edited("bound", seeds=list(map(float, seeds)), comparator=["fixed", 0.0]))
    assert (found.violated, found.as_recorded) == (True, True)


@pytest.mark.parametrize(("stretch", "accepted"), [(1, True), (1.01, False)])
def test_a_witnesss_fixed_matrix_must_be_in_the_ball(cli, stretch, accepted):
    claim = {"name": "c", "regret": "surrogate", "bound": "T"}
    matrix = [[stretch, 0], [0, 0]]
    file = edited("bound", theorem={"source": None, "data": claim}, seeds=[1, 2], comparator=["fixed", matrix])
    assert cli("replay", file)[0] == (0 if accepted else 2)


def test_a_witness_of_format_2_names_its_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = proofs_check.replay(edited("arms", format_version=2, rules="arms"))
    assert (found.violated, found.as_recorded) == (True, True)


@pytest.mark.parametrize("name", ["exact", "betting"])
def test_a_witness_of_format_3_holds_its_attack_and_replays_with_no_search(name, monkeypatch):
    monkeypatch.delattr("proofs_check.search.climb.Climb.search")
    saved = json.loads((file := STORED / f"witness_3_{name}.json").read_text())
    found = proofs_check.replay(file)
    assert (saved["test"], bool(saved["script"]), found.violated, found.as_recorded) == (name, True, True, True)


def test_a_script_with_a_move_that_the_game_lacks_is_refused(cli):
    saved = json.loads((STORED / "witness_3_betting.json").read_text())
    saved["script"]["moves"][0][1][0] = 2.0
    Path("w.json").write_text(json.dumps(saved))
    status, _, err = cli("replay", "w.json")
    assert (status, "does not allow" in err) == (2, True)
