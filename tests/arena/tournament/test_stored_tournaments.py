"""What each released commit stored opens whole. The right numbers are those that the commit itself exported."""

import contextlib
import io
import sqlite3
from pathlib import Path

import pandas as pd
import pytest

import arena

STORED = Path(__file__).with_name("stored")
FIRST = ["multiclass", "data", "arms", "linear"]
LATER = ["pseudo", "full", "delayed", "switching_costs", "convex", "partial_monitoring", "own"]
SAMPLES = [f"5e62716/{name}" for name in FIRST] + [f"804d13e/{name}" for name in FIRST + LATER]
# Adaptive adversaries, against bounds in expectation; and a theorem that is false.
UNCOVERED = {
    "multiclass": "horizon > 0",
    "data": "adversary == 'hardest on digits'",
    "arms": "adversary == 'likeliest_arm'",
    "partial_monitoring": "adversary == 'greedy_moves'",
    "convex": "learner != 'amsgrad'",
}


def rows_of(folder):
    with contextlib.closing(sqlite3.connect(f"{folder}/results.sqlite")) as database:
        return {row for table in ("games", "plans", "matchups") for row in database.execute(f"SELECT * FROM {table}")}


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_export_is_the_commits_own_without_the_bounds_that_do_not_cover(sample, unpack, cli):
    before = Path(unpack(sample, "o"), "results.sqlite").read_bytes()
    wanted = pd.read_csv(STORED / f"{sample}.csv")
    if query := UNCOVERED.get(Path(sample).name):
        uncovered = wanted.query(query).index, wanted.filter(like="_bound").columns
        assert wanted.loc[uncovered].notna().any(axis=None)
        wanted.loc[uncovered] = float("nan")
    status, out, _ = cli("export", "o")
    assert status == 0
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)), wanted, check_exact=True)
    assert Path("o/results.sqlite").read_bytes() == before


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_summaries_and_the_report_have_the_stored_numbers(sample, unpack, cli, monkeypatch):
    monkeypatch.setattr("arena.tournament.report.save", lambda *_: None)  # each figure is still drawn, for the page
    found, stored = arena.load_tournament(unpack(sample, "o")), pd.read_csv(STORED / f"{sample}.csv")
    kind = next(name for name in stored if name.endswith("_lower"))
    longest = stored[stored.horizon == stored.horizon.max()]
    wanted = longest.groupby(["learner", "adversary"])[kind].mean()
    ends = found.checkpoints.query("rounds == horizon").filter(like="expected_")
    assert ends.to_numpy().ravel() == pytest.approx(stored.filter(like="expected_").dropna().to_numpy().ravel())
    assert (found.missing, cli("report", "o")[0]) == (0, 0)
    drawn = pd.read_csv(next(Path("o/figures").glob("01-heat-map-*.csv")))
    assert drawn.set_index(["learner", "adversary"])["mean"].to_dict() == pytest.approx(wanted.to_dict())


@pytest.mark.parametrize("sample", SAMPLES)
def test_merging_and_running_on_lose_nothing(sample, unpack):
    found, before = arena.load_tournament(unpack(sample, "o")), rows_of("o")
    arena.merge(["o"], "merged")
    merged = arena.load_tournament("merged")
    assert all(getattr(merged, name).equals(getattr(found, name)) for name in ("table", "pilots", "checkpoints"))
    given = {"learners": "exp3", "adversaries": "best_arm", "horizons": 5, "seeds": 1}
    assert arena.run(given, "o", workers=1).played == 1
    assert before < rows_of("o")
    assert arena.merge(["merged"], "o").table.equals(found.table)


@pytest.mark.parametrize("name", FIRST)
def test_a_plan_of_format_1_is_scored_as_format_2_scores_its_game(name, unpack):
    first, later = (arena.load_tournament(unpack(f"{each}/{name}", each)) for each in ("5e62716", "804d13e"))
    assert vars(first._plan.scoring) | {"method": ""} == vars(later._plan.scoring) | {"method": ""}
