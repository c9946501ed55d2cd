"""What each released commit wrote is still read, with the numbers that it holds. See stored/make.py."""

import json
import shutil
from pathlib import Path

import pytest

import arena
from proofs_check.experiments.rates.results import BoundCheck, Curve, StoredPart
from proofs_check.experiments.rates.store import FILE, Journal
from proofs_check.experiments.redrawing import redraw

STORED = Path(__file__).with_name("stored")
GAMES = ["multiclass", "arms", "linear", "convex", "partial_monitoring", "switching_costs", "delayed", "own"]
PARTS = ["zero_one", "surrogate", "linear"]


def read(name):
    return json.loads((STORED / f"{name}.json").read_text())


def is_within(old, new):
    """Today's form may have more keys."""
    if isinstance(old, dict):
        return all(key in new and is_within(each, new[key]) for key, each in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def lines_of(figure):
    return [list(line.get_ydata()) for axes in figure.axes for line in axes.lines]


def shows(figure, curves):
    """A logarithmic axis has no place for a regret that is not positive."""
    drawn = [[each for each in line if each > 0] for line in lines_of(figure)]
    is_listed = [row["regret"] for row in figure.numbers] == [each for curve in curves for each in curve["regret"]]
    return is_listed and all([each for each in curve["regret"] if each > 0] in drawn for curve in curves)


def test_a_separation_is_read_whole_and_redrawn():
    stored, figure = read("separation_1"), redraw(STORED / "separation_1.json")
    assert all(is_within(stored[kind], StoredPart.from_dict(kind, stored[kind]).to_dict()) for kind in PARTS)
    assert shows(figure, [curve for kind in PARTS for curve in stored[kind]["curves"].values()])
    titles = [" ".join(axes.get_title(loc="left").split() + axes.get_title().split()) for axes in figure.axes]
    assert titles == [f"Against {stored[kind]['adversary']}: {stored[kind]['verdict']}" for kind in PARTS]


def test_the_floor_is_drawn_only_beside_the_learner_that_it_covers(tmp_path):
    stored = read("separation_1")
    del stored["zero_one"]["checks"]["floor"]  # as it is for a user's learner
    (own := tmp_path / "separation.json").write_text(json.dumps(stored))
    for file, has_floor in (STORED / "separation_1.json", True), (own, False):
        names = " ".join(redraw(file).axes[0].get_legend_handles_labels()[1])
        assert ("floor" in names, "Exp4's bound" in names) == (has_floor, True)


def test_the_regimes_are_read_whole_and_redrawn():
    stored = read("regimes_1")
    assert all(is_within(each, Curve.from_dict(each).to_dict()) for each in stored["curves"].values())
    assert is_within(stored["floor"], BoundCheck.from_dict(stored["floor"]).to_dict())
    assert shows(redraw(STORED / "regimes_1.json", 1), stored["curves"].values())


def test_the_obstacle_is_redrawn():
    stored, figure = read("obstacle_1"), redraw(STORED / "obstacle_1.json")
    assert [row["moment"] for row in figure.numbers] == [m for each in stored["series"] for m in each["moment"]]
    assert all(each["moment"] in lines_of(figure) for each in stored["series"])


@pytest.mark.parametrize("game", GAMES)
def test_a_rate_is_redrawn_without_its_game(game):
    stored = read(f"rate_1_{game}")
    assert is_within(Curve.from_dict(stored).to_dict() | {"points": stored["points"]}, stored)
    assert shows(redraw(STORED / f"rate_1_{game}.json"), [stored])


def test_stored_games_are_read_whole_and_kept_when_another_run_goes_into_their_folder(cli):
    shutil.copy(STORED / "games_1_rate.jsonl", FILE)
    before = Path(FILE).read_bytes()
    tiny = "--quick", "--horizons", "16,24,32", "--workers", 1
    assert cli("rate", "arms", "--learner", "uniform", *tiny, "--out", ".")[0] == 0
    store, batches = Journal("."), [json.loads(line) for line in before.splitlines()[1:]]
    assert len(batches) > 3
    assert all(values.items() <= store.get(key).items() for key, values, _ in batches)
    assert Path(FILE).read_bytes().removeprefix(before) not in (b"", Path(FILE).read_bytes())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not from"),
        ("[]", "is not from"),
        ('{"format_version": 1}', "no curves"),
        ('{"format_version": 2}', "Upgrade"),
    ],
)
def test_any_other_file_is_refused(text, cause, tmp_path):
    (file := tmp_path / "rate.json").write_text(text)
    with pytest.raises(arena.ArenaError, match=cause):
        redraw(file)
