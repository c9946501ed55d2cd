"""Nothing is summarised from the games that survived."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import arena
import proofs_check

PLAYERS = """
import numpy as np, arena
class Gambler(arena.Learner):
    "It sticks to a random arm, and gives up if that loses too often."
    plays = "arms"
    def __init__(self, limit=60.0):
        self.limit = limit
    def start(self, game, rng):
        self.p, self.lost = np.eye(game.arms)[rng.integers(game.arms)], 0
    def policy(self, x):
        return self.p
    def update(self, x, feedback):
        self.lost += feedback.loss
        assert self.lost < self.limit
class Picky(Gambler):
    def start(self, game, rng):
        super().start(game, rng)
        if self.p[1]:
            raise arena.ArenaError("not with this coin.")
class Fixed(arena.Adversary):
    "Arm 1 loses more than arm 0."
    plays, sight = "arms", "none"
    def __init__(self, gap=0.8):
        self.gap = gap
    def choose(self, view):
        return [0.1, 0.1 + self.gap]
class Sulks(arena.Adversary):
    plays = "arms"
    def choose(self, view):
        assert view.t != 1 or view.past.actions[0] == 1
        return [0, 1]
"""
HARD, MILD = "hard", "mild"
BOTH = [{"name": "p.py:Fixed", "label": HARD}, {"name": "p.py:Fixed", "gap": 0.2, "label": MILD}]


def run(learners, adversaries=BOTH, **more):
    Path("p.py").write_text(PLAYERS)
    given = {"learners": learners, "adversaries": adversaries, "horizons": [50, 100], "game": {"arms": 2}}
    return arena.run(given | more, "o", workers=1)


def gambler(**parameters):
    return {"name": "p.py:Gambler", "label": "G", **parameters}


def legend_of(axes):
    return [" ".join(each.get_text().split()) for each in axes.get_legend().get_texts()]


def axes():
    return Figure().subplots()


@pytest.fixture
def found():
    """G fails just when it has the worse arm against the hard adversary at T = 100. Its other games there cost 0."""
    return run([gambler(), "uniform"])


@pytest.mark.parametrize("kind", ["external", "error"])
def test_there_is_no_mean_exponent_or_worst_adversary(found, kind):
    means = found.means(kind).set_index(["learner", "adversary", "horizon"])
    spoiled = means.loc["G", HARD, 100]
    assert 0 < found.failed == spoiled.failed == 8 - spoiled.seeds < 8
    assert spoiled[["mean", "low", "high", "upper", "bound"]].isna().all()
    assert means["mean"].isna().sum() == 1
    fits = found.exponents(kind).set_index(["learner", "adversary"])
    assert np.isnan(fits.exponent["G", HARD])
    assert fits.declined["G", HARD] == f"{found.failed} of 16 games failed"
    assert fits.exponent["uniform", HARD] == pytest.approx(1 if kind == "external" else 0, abs=1e-9)
    worst = found.worst_adversaries(kind).set_index("learner")
    assert (worst.adversary.tolist(), worst["mean"].isna().tolist()) == ([HARD, HARD], [True, False])


def test_each_figure_says_how_often_it_failed_and_draws_no_survivors(found):
    said = f"G ({found.failed} of 8 games failed)"
    for plot in found.plot_regret_over_time, found.plot_running_error:
        drawn = plot(HARD, ax=axes())
        assert legend_of(drawn) == [said, "uniform"]
        assert [len(each.get_xdata()) for each in drawn.lines if each.get_label().startswith("G")] == [0]
        assert "G" in legend_of(plot(MILD, ax=axes()))
    assert "G" in legend_of(found.plot_regret_over_time(HARD, ax=axes(), horizon=50))
    curves = found.plot_regret(HARD, ax=axes())
    assert legend_of(curves)[0] == said.replace("of 8", "of 16")
    assert np.isnan(next(e for e in curves.lines if e.get_label().startswith("G")).get_ydata()).tolist() == [0, 1]
    heat_map = found.plot_heat_map(ax=axes())
    assert heat_map.images[0].get_array().mask.tolist() == [[True, False], [False, False]]
    assert heat_map.texts[0].get_text() == f"{found.failed}/8\nfailed"


def test_the_report_and_its_files_say_so_too(found):
    page = found.report("o").read_text("utf-8")
    assert page.count(f"Not ranked: {found.failed} of 8 games failed") == 2
    row = rf"{{hard}} & {{G}} & 100 & \emph{{{found.failed} of 8 games failed}}"
    assert Path("o/summary.tex").read_text().count(row) == 2
    tables = [pd.read_csv(file) for file in Path("o/figures").glob("*.csv")]
    spoiled = [each.query("learner == 'G' and adversary == 'hard' and horizon == 100") for each in tables]
    assert [(*each.failed, *each["mean"].isna()) for each in spoiled if len(each)] == [(found.failed, True)] * 5


def test_a_report_is_drawn_when_every_mean_has_a_failure():
    found = run([gambler(limit=[20.0, 30.0])], BOTH[:1])
    assert (found.means()["mean"].isna().all(), found.played > 0) == (True, True)
    assert "Not ranked" in found.report("o").read_text("utf-8")


def test_a_learner_that_always_fails_at_the_longest_horizon_is_not_shown_by_a_shorter_one():
    found = run([gambler(limit=8.0)], [{"name": "p.py:Fixed", "gap": 0.0}])
    assert found.worst_adversaries()[["horizon", "seeds", "failed"]].to_numpy().tolist() == [[100, 0, 8]]
    assert "8 of 8 games failed" in found.to_latex()
    assert legend_of(found.plot_running_error(ax=axes())) == ["G (8 of 8 games failed)"]


@pytest.mark.parametrize(("learner", "adversary"), [("p.py:Picky", "p.py:Fixed:gap=0.2"), ("uniform", "p.py:Sulks")])
def test_refusing_some_seeds_is_failing_and_an_adversarys_failures_count_too(learner, adversary):
    found = run([learner], [adversary], horizons=[10])
    (row,) = found.means().itertuples()
    assert (0 < row.failed == found.failed < 8, np.isnan(row.mean), found.skipped.empty) == (True, True, True)


def test_a_setting_with_a_failed_pilot_is_not_chosen_and_has_no_point():
    found = run([gambler(limit=[60.0, 1000.0])], BOTH[:1], select="best", horizons=[100])
    assert set(found.table["learner.limit"]) == {1000}
    line, crosses = found.plot_tuning(ax=axes()).lines
    assert (np.isnan(line.get_ydata()).tolist(), list(crosses.get_xdata())) == ([True, False], [60])


def test_a_grid_whose_every_setting_failed_does_not_escape_its_worst_adversary():
    found = run([gambler(limit=[50.0, 60.0])], select="best", horizons=[100])
    (row,) = found.worst_adversaries().itertuples()
    assert (row.learner, row.adversary, row.failed, np.isnan(row.mean)) == ("G (best limit)", HARD, found.failed, True)
    assert "Not ranked" in found.report("o").read_text("utf-8")


def test_a_rate_is_not_measured_on_survivors():
    Path("p.py").write_text(PLAYERS)
    with pytest.raises(arena.ArenaError, match="AssertionError"):
        proofs_check.rate("arms", "p.py:Gambler:limit=20.0", quick=True, horizons=[16, 24, 32], workers=1)
