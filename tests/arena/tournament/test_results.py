"""Tables, figures and the page. They start from a stored tournament, in which one game failed."""

import contextlib
import csv
import html.parser
import io
import json
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import arena
from arena.tournament.records import Outcome
from arena.tournament.store import Store

NASTY = '=1+1 <script>alert("x")</script> $\\oops{$'


@pytest.fixture
def found(unpack):
    return arena.load_tournament(unpack("5e62716/multiclass", "o"))


def axes():
    return Figure().subplots()


def test_means_bands_fits_and_worst_adversaries_are_those_of_the_rows(found):
    games = found.table[found.table.status == "finished"]
    means, fits = found.means(), found.exponents().set_index(["learner", "adversary"])
    for row in means[means.failed == 0].itertuples():
        own = games.query("learner == @row.learner and adversary == @row.adversary and horizon == @row.horizon")
        assert (row.seeds, row.mean) == (len(own), pytest.approx(own.surrogate_lower.mean()))
        if own.surrogate_lower.std() > 1e-9:
            assert (row.low, row.high) == pytest.approx(stats.ttest_1samp(own.surrogate_lower, 0).confidence_interval())
    assert fits.declined.str.contains("no logarithm|told from 0").any()
    for pair, fit in fits[fits.declined == ""].iterrows():
        short, long = means.set_index(["learner", "adversary"]).sort_index().loc[pair, "mean"]
        assert fit.exponent == pytest.approx(np.log2(long / short))
    assert (fits.declined == "").any()
    last = games[games.horizon == 16].groupby(["learner", "adversary"]).expected_mistakes.mean().unstack()
    worst = found.worst_adversaries("error").set_index("learner").query("failed == 0")
    assert len(worst) == 2
    for learner, row in worst.iterrows():
        assert 16 * row["mean"] == pytest.approx(last.loc[learner].max()) == last.loc[learner, row.adversary]


def test_the_latex_table_tells_of_a_failure_at_a_shorter_horizon(found):
    (line,) = (each for each in found.to_latex().splitlines() if "failed" in each)
    assert r"(over all $T$, \emph{1 of 6 games failed}) & --" in line


def test_the_figures_hold_the_tables_numbers(found):
    means = found.means().query("adversary == 'two_front:q=0' and learner == 'banditron:gamma=0.1'")
    curve = next(each for each in found.plot_regret("two_front:q=0", ax=axes()).lines if each.get_marker() == "o")
    assert curve.get_xydata().tolist() == means[["horizon", "mean"]].to_numpy().tolist()
    with pytest.raises(arena.ArenaError, match="stored without their regret over time"):
        found.plot_regret_over_time("two_front:q=0", ax=axes())
    assert found.plot_heat_map(ax=axes()).images[0].get_array()[0, 0] == means["mean"].iloc[-1] / 16
    errors = found.means("error").query("adversary == 'two_front:q=0' and horizon == 16")["mean"].tolist()
    assert found.plot_running_error("two_front:q=0", ax=axes()).lines[0].get_ydata()[-1] == pytest.approx(errors[0])
    assert found.plot_tuning(ax=axes()).lines[0].get_xydata().tolist() == [[0.1, errors[0]], [0.4, errors[1]]]
    with pytest.raises(arena.ArenaError, match="Name the adversary"):
        found.plot_regret()
    with pytest.raises(arena.ArenaError, match="Unknown regret in this tournament"):
        found.means("convex")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_names_stay_text(found, cli):
    Path("o/figures").mkdir()
    for name in "99-regret-of-an-earlier-run.pdf", "my own.pdf":
        Path("o/figures", name).write_text("")
    assert cli("report", "o")[0] == 0
    page, files = Page(Path("o/report.html").read_text("utf-8")), sorted(Path("o/figures").glob("*.pdf"))
    assert "script" not in page.tags
    assert all(text in page.text for text in (NASTY, "status 7", "needs full feedback", "1 failed"))
    assert all(link.startswith(("#", "data:image/png")) for link in page.links)
    assert files.pop().name == "my own.pdf"
    assert len(files) == sum(link.startswith("data:") for link in page.links) == 7
    assert all(file.read_bytes().startswith(b"%PDF") and b"/Type3" not in file.read_bytes() for file in files)
    assert all(file.with_suffix(".png").read_bytes().startswith(b"\x89PNG") for file in files)
    legend = found.plot_regret("two_front:q=0", ax=axes()).get_legend()
    assert any("_hidden" in text.get_text() for text in legend.get_texts())


def test_the_export_is_the_table_and_no_cell_is_a_formula(found, cli):
    status, out, err = cli("export", "o")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (status, list(rows[0])[:5]) == (0, ["learner", "adversary", "horizon", "seed", "mistakes"])
    assert "1 failed" in err
    assert {row["adversary"] for row in rows} == {"two_front:q=0", "'" + NASTY}
    numbers = [float(row["surrogate_lower"] or "nan") for row in rows]
    assert np.array_equal(numbers, found.table.surrogate_lower, equal_nan=True)
    assert min(numbers) < 0
    assert len(json.loads(cli("export", "o", "--json")[1])["rows"]) == 36
    assert cli("export", "o", "--checkpoints")[1].count("\n") == 1 + len(found.checkpoints)


def test_a_tournament_with_no_finished_game_still_has_a_report(found, cli):
    with contextlib.closing(sqlite3.connect("o/results.sqlite")) as database, database:
        database.execute("DELETE FROM games")
    assert cli("report", "o")[0] == cli("export", "o")[0] == cli("export", "o", "--checkpoints")[0] == 0
    assert "36 have not been played" in Path("o/report.html").read_text("utf-8")


def test_games_that_differ_in_their_rules_are_never_averaged_together():
    given = {"learners": ["banditron"], "adversaries": ["two_front"], "horizons": 20, "game": {"classes": [3, 4]}}
    means = arena.run(given | {"regret": []}, "o", workers=1).means()
    assert means.adversary.tolist() == ["two_front (classes=3)", "two_front (classes=4)"]


def test_a_finished_game_is_never_overwritten_by_a_failure(found):
    with contextlib.closing(Store(Path("o"))) as store:
        store.save(dict.fromkeys(found._outcomes, Outcome("failed")))
    assert arena.load_tournament("o").failed == 1


def test_a_retired_game_is_kept_and_its_place_takes_a_new_one(found):
    place, old = next(iter(found._outcomes.items()))
    new = Outcome("finished", {"loss": 3}, inputs={"rate.txt": "abc"})
    with contextlib.closing(Store(Path("o"))) as store:
        store.retire([place, place, ("no such key", 0)])
        assert store.outcomes(found._plan).keys() == found._outcomes.keys() - {place}
        store.save({place: new})
        assert store.outcomes(found._plan)[place] == new
        store.retire([place])
    with contextlib.closing(sqlite3.connect("o/results.sqlite")) as database:
        kept = database.execute("SELECT key, seed, outcome ->> '$.numbers.loss' FROM superseded").fetchall()
    assert kept == [(*place, old.numbers["loss"]), (*place, 3)]


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 4", "format version 4"),
        ("PRAGMA application_id = 0", "holds no results"),
        ("", "damaged"),
    ],
)
def test_a_file_that_is_not_ours_to_read_is_refused_and_left_alone(found, statement, cause):
    file = Path("o/results.sqlite")
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute(statement)
    if not statement:
        file.write_text("my notes " * 50)
    before = file.read_bytes()
    with pytest.raises(arena.ArenaError, match=cause):
        arena.run({"learners": ["banditron"], "adversaries": ["two_front"], "horizons": 5}, "o")
    assert file.read_bytes() == before
