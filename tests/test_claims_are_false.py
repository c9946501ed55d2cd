"""The benchmark of claims: its files are well formed, and a quick handful of the false ones are shown to be false."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import arena
import proofs_check
from arena.plugins.files import run_file

refuters = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/claims/refuters.py")))
STATED = {"regret", "bound", "loss", "holds", "delta", "oblivious", "feedback", "game"}
SIZES = {"arms", "classes", "dim", "radius", "actions"}


def edited(name, tmp_path, old, new):
    (file,) = refuters.claim_files([name])
    text = file.read_text(encoding="utf-8")
    assert old in text
    (copy := tmp_path / file.name).write_text(text.replace(old, new), encoding="utf-8")
    return copy


def test_each_file_has_one_learner_and_a_refuter_if_it_is_false():
    files = refuters.claim_files()
    assert len(files) >= 185
    for file in files:
        module = run_file(file)
        assert module.__doc__, file
        assert {"regret", "bound"} <= module.CLAIM.keys() <= STATED | SIZES, file
        assert len(refuters.players_in(module, arena.Learner)) == 1, file
        assert len(refuters.players_in(module, arena.Adversary)) == (not module.TRUE), file
        assert hasattr(module, "WHERE") == (not module.TRUE), file


@pytest.mark.parametrize(
    "name",
    [
        "follow_the_leader",
        "explore_then_commit",
        "perturbed_once_adaptive",
        "weighted_majority",
        "perceptron_no_root_term",
    ],
)
def test_a_false_claim_is_shown_false(name):
    (found,) = refuters.refute_all([f"first/{name}"])
    assert found.shown, found


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("follow_the_leader", "violated"), ("weighted_majority", "violated"), ("hedge_tuned", "holds")],
)
def test_verify_reaches_the_right_verdict_without_the_files_adversary(name, verdict):
    (file,) = refuters.claim_files([f"first/{name}"])
    (learner,) = refuters.players_in(module := run_file(file), arena.Learner)
    found = proofs_check.verify(f"{file}:{learner.__name__}", **module.CLAIM, horizons=[256], effort=0.03, workers=1)
    assert found.verdict == verdict, found.reason


def test_a_true_bound_is_not_shown_false(tmp_path):
    mended = edited("first/perceptron_no_root_term", tmp_path, '"4*(B*X)^2"', '"2*(B*X)^2 + B*X*sqrt(2*L)"')
    found = refuters.refute(mended)
    assert not found.shown
    assert found.ratio > 0.9


def test_an_adversary_that_looks_refutes_no_oblivious_claim(tmp_path):
    narrowed = edited("first/perturbed_once_adaptive", tmp_path, "CLAIM = {", 'CLAIM = {"oblivious": True, ')
    with pytest.raises(ValueError, match="oblivious"):
        refuters.refute(narrowed)


def test_the_search_sets_one_choice_against_many():
    (file,) = refuters.claim_files(["second/regret_matching_log_k"])
    options = {"arms": 12, "horizons": [256], "effort": 0.1, "workers": 1}
    assert proofs_check.verify(f"{file}:RegretMatching", **run_file(file).CLAIM, **options).verdict == "violated"
