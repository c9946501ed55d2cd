"""The figures and tables that go into papers, on awkward data."""

import re

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import arena

NAME = "=my_$x^2$ & 50% #1 {long} γ|<b> \\input{secret} " + "very " * 20 + "long"


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def arms(tmp_path_factory):
    experiment = {
        "learners": ["exp3", {"name": "exp3", "eta": 5.0, "label": NAME}, "ucb"], "game": {"arms": 2},
        "adversaries": ["best_arm:gap=0.2", "two_moves:share=0.45"], "horizons": [300, 1200], "seeds": 3,
        "regret": ["external", "swap"],
    }  # fmt: skip
    return arena.run(experiment, tmp_path_factory.mktemp("arms"), workers=1)


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    experiment = {"learners": ["exp4", "banditron"], "adversaries": "hidden_gap", "horizons": 500, "seeds": 1}
    return arena.run(experiment, tmp_path_factory.mktemp("labels"), workers=1)


class Alternates(arena.Adversary):
    sight = "none"

    def choose(self, view):
        return np.eye(2)[view.t % 2], view.t % 2


def line_of(axes, name):
    return next(each for each in axes.lines if each.get_label().startswith(name))


def note_of(axes):
    return " ".join(axes.figure.get_supxlabel().split())


def test_on_arms_each_round_has_its_own_best_comparator(arms):
    axes = arms.plot_regret_over_time("best_arm:gap=0.2")
    rounds, drawn = line_of(axes, "exp3").get_data()
    games = [
        arena.play("exp3", "best_arm:gap=0.2", arena.ArmGame(2, 1200), seed=s, record=True).transcript for s in range(3)
    ]
    regrets = [(g.probabilities * g.losses).sum(axis=1).cumsum() - g.losses.cumsum(axis=0).min(axis=1) for g in games]
    assert drawn == pytest.approx(np.append(0, np.mean(regrets, axis=0))[rounds])
    assert "the best for the first t rounds" in note_of(axes)
    assert arms.plot_regret_over_time("best_arm:gap=0.2", "swap", horizon=300).get_xlim() == (0, 300)


@pytest.mark.parametrize("kind", ["zero_one", "surrogate"])
def test_a_matrix_is_the_best_at_the_end_and_is_held_fixed(labels, kind):
    result = arena.play("banditron", "hidden_gap", arena.Game(3, 2, 500), record=True)
    played, axes = result.transcript, labels.plot_regret_over_time(regret=kind)
    scores = played.x @ result.regret(kind).comparator.T
    losses = scores.argmax(axis=1) != played.labels if kind == "zero_one" else arena.Hinge()(scores, played.labels)
    regrets = np.append(0, np.cumsum(1 - played.probabilities[range(500), played.labels] - losses))
    rounds, drawn = line_of(axes, "banditron").get_data()
    assert drawn == pytest.approx(regrets[rounds], abs=1e-6)
    assert "best for the whole game" in note_of(axes)


def test_a_negative_mean_makes_the_axis_linear_and_a_vacuous_bound_is_left_out_with_a_note(arms):
    means = arms.means().query("adversary == 'two_moves:share=0.45'")
    axes = arms.plot_regret("two_moves:share=0.45")
    assert (means["mean"].min() < 0, axes.get_yscale()) == (True, "linear")
    assert axes.get_ylim()[0] < means["mean"].min() < means["mean"].max() < axes.get_ylim()[1]
    assert means[means.vacuous].learner.unique().tolist() == [NAME]
    assert [
        each.get_ydata().tolist() for each in axes.lines if each.get_linestyle() == "--" and len(each.get_ydata())
    ] == [means[means.learner == "exp3"].bound.tolist()]
    assert "left out where it is vacuous" in note_of(axes)


def test_the_theorem_about_a_class_of_experts_is_drawn():
    game = {"classes": 3, "dim": 2}
    labels = arena.run({"learners": "exp4", "adversaries": Alternates, "horizons": 500, "seeds": 1, "game": game}, "o")
    size = len(arena.Experts.grid(arena.Game(3, 2, 500), step=1.0))
    wanted = np.sqrt(2 * 3 * 500 * np.log(size))  # the class has a best classifier, so nothing is added
    assert labels.means("zero_one").bound[0] == pytest.approx(wanted)
    assert any(
        list(each.get_ydata()) == pytest.approx([wanted]) for each in labels.plot_regret(regret="zero_one").lines
    )


def test_the_heat_map_prints_what_it_colours_and_no_error_band_is_below_0(arms):
    axes = arms.plot_heat_map()
    printed = [float(each.get_text().replace("\N{MINUS SIGN}", "-")) for each in axes.texts]
    assert printed == pytest.approx(axes.images[0].get_array().ravel().tolist(), rel=0.006)
    assert arms.means("error").low.min() >= 0


@pytest.mark.parametrize(("columns", "width"), [(1, 3.25), (2, 6.75)])
def test_all_of_a_figure_is_on_its_page_and_its_fonts_are_true_type(arms, columns, width, tmp_path):
    for axes in (
        arms.plot_heat_map(columns=columns),
        *(plot("best_arm:gap=0.2", columns=columns) for plot in (arms.plot_regret, arms.plot_regret_over_time)),
    ):
        (figure := axes.figure).savefig(file := tmp_path / "figure.pdf")
        figure.draw_without_rendering()
        box, size = figure.get_tightbbox(), figure.get_size_inches()
        assert size[0] == width
        assert (box.min > -0.02).all()
        assert (box.max < size + 0.02).all()
        assert axes.get_position().width * width > 0.8
        assert (b"/Type3" in file.read_bytes(), b"/FontFile2" in file.read_bytes()) == (False, True)


def test_the_report_has_each_figure_in_two_sizes_with_its_numbers_and_a_latex_table(labels, arms, tmp_path):
    labels.report(tmp_path)
    wide, narrow, numbers = (
        [e.stem for e in sorted(tmp_path.glob(f"figures/{p}"))] for p in ("*.pdf", "one*/*.pdf", "*.csv")
    )
    assert wide == narrow == numbers
    over_time = pd.read_csv(next(tmp_path.glob("figures/*over-time-zero_one*.csv")))
    assert over_time[over_time.rounds == 500]["mean"].tolist() == pytest.approx(labels.table.zero_one_lower.tolist())
    assert (tmp_path / "summary.tex").read_text().count(r"\begin{tabular}") == 3
    table = arms.to_latex()
    assert r"=my\_\$x{\textasciicircum}2\$ \& 50\% \#1 \{long\}" in table
    assert (r"\input" in table, table.isascii()) == (False, True)
    first = arms.means().query("horizon == 1200").iloc[0]
    mean, half = map(float, re.search(r"1,200 & \$([\d.]+) \\pm ([\d.]+)", table).groups())
    assert (mean, half) == pytest.approx((first["mean"], first.high - first["mean"]), abs=0.05 * half)
