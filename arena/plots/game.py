"""One game, drawn."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arena.base.arrays import Floats
from arena.base.errors import ArenaError
from arena.base.figures import STYLES, as_text, dress, paper_figure, wrapped
from arena.core.losses import Loss
from arena.core.players import Adversary, Learner
from arena.core.view import Transcript
from arena.engine.result import Result
from arena.plugins.registry import name_of

_STRETCHES = 300


class _Drawing:
    """Three panels above one another, and the numbers that they show."""

    def __init__(self, rounds: int, columns: int) -> None:
        self.figure = paper_figure(columns, 5.8)
        self.top, self.middle, self.bottom = self.figure.subplots(3, sharex=True, height_ratios=(2, 1.3, 1))
        self.bottom.locator_params("x", nbins=3 * columns)
        self.edges = np.unique(np.linspace(0, rounds, _STRETCHES + 1).astype(int))
        self.smoothing = f" (means of about {rounds / _STRETCHES:,.0f} rounds)" * (rounds > _STRETCHES)
        self.figure.numbers = self._rows = list[dict[str, Any]]()

    def note(self, curve: str, rounds: Iterable[int], **columns: Iterable[float]) -> None:
        for row in zip(rounds, *columns.values(), strict=True):
            self._rows.append({"curve": curve} | dict(zip(["round", *columns], row, strict=True)))

    def means(self, curve: str, values: Floats) -> Floats:
        """Over each stretch of rounds. They are noted at its last round."""
        means: Floats = np.add.reduceat(values, self.edges[:-1]) / np.diff(self.edges)
        self.note(curve, self.edges[1:], value=means)
        return means

    def dress(self, axes: Axes, title: str, y_label: str) -> None:
        title = as_text(wrapped(title, self.figure.get_figwidth() - 0.7))
        dress(axes, title, "round $t$" * (axes is self.bottom), y_label)

    def line_below(self, curve: str, values: Floats, title: str, y_label: str) -> None:
        self.bottom.stairs(self.means(curve, values).round(12), self.edges, baseline=None, color="black")
        self.dress(self.bottom, title, y_label)


def _draw_points(drawing: _Drawing, points: Floats) -> None:
    for entry, (values, (colour, _)) in enumerate(zip(points.T, STYLES, strict=False)):
        name = f"entry {entry}"
        drawing.middle.stairs(drawing.means(name, values), drawing.edges, baseline=None, color=colour, label=name)
    drawing.middle.legend(fontsize=7, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)
    drawing.dress(drawing.middle, "The learner's point" + drawing.smoothing, "point")


def _draw_distribution(drawing: _Drawing, played: Transcript, guesses: bool) -> None:
    """If the actions are `guesses` of a label, a short game shows that too."""
    axes, name, (rounds, classes) = drawing.middle, "class" if guesses else "action", played.probabilities.shape
    means = [drawing.means(f"probability of {name} {k}", each) for k, each in enumerate(played.probabilities.T)]
    places, remark = np.arange(classes + 1) - 0.5, drawing.smoothing
    mesh = axes.pcolormesh(drawing.edges, places, means, cmap="Blues", vmin=0, vmax=1, rasterized=True)
    if guesses and not remark:
        axes.plot(np.arange(rounds) + 0.5, played.labels, ".", color=STYLES[0][0], markersize=3)
        drawing.note("label", range(1, rounds + 1), value=played.labels)
        remark = "; dots are the labels"
    drawing.dress(axes, "The learner's distribution, as the adversary saw it" + remark, name)
    axes.grid(False)
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.figure.colorbar(mesh, ax=axes, pad=0.01, aspect=10).ax.tick_params(labelsize=7)


def plot_game(
    result: Result,
    regret: Sequence[str] | str | None = None,
    *,
    loss: Loss | str = "hinge",
    ball: str = "frobenius",
    columns: int = 2,
) -> Figure:
    """A recorded game's regret over time, and the distributions that the learner played.

    Each point is the certified bracket of the regret of the rounds up to there. By default it draws the game's usual
    kinds of `regret`; in the multiclass game an empty list draws the mistakes instead. The figure fills so many
    `columns` of a two-column page, and its `numbers` are the points that it shows.
    """
    played, guesses = result.transcript, result._right_choices is not None
    if not played:
        raise ArenaError("Only a recorded game can be drawn. Play it with record=True.")
    drawing = _Drawing(result.rounds, columns)
    stops, curves = result.regret_curves([regret] if isinstance(regret, str) else regret, loss, ball)
    top, stops = drawing.top, [0, *stops]
    for (name, found), (colour, marker) in zip(curves.items(), STYLES, strict=False):
        lower, upper = np.r_[[[0, 0]], found].T
        label = name + ": at least, shaded to at most" * bool((upper > lower).any())
        top.plot(stops, lower, color=colour, marker=marker, markersize=3, label=label)
        top.fill_between(stops, lower, upper, color=colour, alpha=0.2, linewidth=0)
        drawing.note(f"{name} regret", stops, value=lower, at_most=upper)
    if curves:
        top.legend(fontsize=7, frameon=False)
    else:
        errors = np.append(0, (1 - played.probabilities[np.arange(result.rounds), played.labels]).cumsum())[stops]
        top.plot(stops, errors, color=STYLES[0][0])
        drawing.note("expected mistakes", stops, value=errors)
    title = f"{name_of(Learner, result.learner)} against {name_of(Adversary, result.adversary)}, seed {result.seed}"
    drawing.dress(top, title, "regret so far" if curves else "expected mistakes")
    if result.game.choices is None and result.points is not None:
        _draw_points(drawing, result.points)
    else:
        _draw_distribution(drawing, played, guesses)
    if guesses:
        right = played.probabilities[np.arange(result.rounds), played.labels]
        drawing.line_below("probability of the label", right, "Its probability of the true label", "$p_t(y_t)$")
        drawing.bottom.set_ylim(-0.03, 1.03)
    else:
        drawing.line_below("loss", result._course.paid, "Its loss a round", "loss")
    return drawing.figure
