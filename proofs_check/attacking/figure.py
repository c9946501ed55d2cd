"""What an attack does to the learner over one game, and how its regret grows."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from arena import Rules
from arena.base.arrays import Floats, Ints
from arena.base.figures import STYLES, PaperFigure, as_text, dress, paper_figure, plain_log_ticks, wrapped
from proofs_check.attacking.course import Stretches, Watched

_DASHES = ("-", "--", "-.", ":")


class Regrets(NamedTuple):
    """The means of what `kind` names over so many `seeds`, and their standard errors."""

    horizons: Ints
    means: Floats
    errors: Floats
    exponent: float | None
    seeds: int
    kind: str

    def rows(self) -> Iterator[dict[str, Any]]:
        for horizon, mean, error in zip(self.horizons, self.means, self.errors, strict=True):
            band = {"low": mean - 2 * error, "high": mean + 2 * error}
            yield {"curve": self.kind, "rounds": horizon, "value": mean} | band


def _names(game: Rules, course: Watched) -> list[str]:
    name = "entry" if course.has_points else game.choice_name
    return [f"{name} {curve}" for curve in course.curves]


def _numbers(game: Rules, course: Watched) -> Iterator[dict[str, Any]]:
    for panel, (place, name) in itertools.product(course.panels, enumerate(_names(game, course))):
        curve = name + f" at x = {tuple(map(float, panel.x))}" * bool(panel.x)
        for t, *values in zip(
            panel.rounds, *(each[:, place] for each in (panel.mean, panel.least, panel.most)), strict=True
        ):
            yield {"curve": curve, "rounds": t} | dict(zip(("value", "low", "high"), values, strict=True))


def _draw_course(axes: Axes, game: Rules, course: Watched, panel: Stretches) -> None:
    for place, name in enumerate(_names(game, course)):
        colour, dashes = STYLES[place][0], _DASHES[place % len(_DASHES)]
        marker = "." if len(panel.rounds) < 40 else ""
        axes.plot(panel.rounds, panel.mean[:, place], dashes + marker, color=colour, label=name)
        axes.fill_between(panel.rounds, panel.least[:, place], panel.most[:, place], color=colour, alpha=0.15, lw=0)
    for end in course.ends:
        axes.axvline(end, color="grey", linewidth=0.8, linestyle=":")
    where = f"At x = ({', '.join(f'{each:.3g}' for each in panel.x)})" if panel.x else ""
    dress(axes, wrapped(where, 3), "", "point played" if course.has_points else "probability")
    if not course.has_points:
        axes.set_ylim(-0.03, 1.03)


def draw_growth(axes: Axes, regrets: Regrets) -> None:
    horizons, means, errors, exponent, seeds, kind = regrets
    axes.errorbar(horizons, means, 2 * errors, fmt="o", color="black", markersize=4, capsize=2)
    axes.set_xscale("log", base=2)
    if exponent is not None:
        line = np.exp(np.log(means).mean() + exponent * (np.log(horizons) - np.log(horizons).mean()))
        axes.plot(horizons, line, color="grey", linewidth=1, label=f"$T^{{{exponent:.2f}}}$")
        axes.set_yscale("log")
        plain_log_ticks(axes.yaxis, means.min(), means.max())
        axes.legend(fontsize=8, frameon=False)
    dress(axes, f"Mean ± 2 errors\nof {seeds} seeds", "horizon $T$", as_text(kind))


def draw(title: str, game: Rules, course: Watched, beside: Callable[[Axes], None], columns: int = 2) -> PaperFigure:
    """`beside` draws the last panel: on the right, or in one column, below."""
    panels, is_narrow = course.panels, columns == 1
    figure = paper_figure(columns, 1.7 + 1.4 * len(panels) + 2.1 * is_narrow)
    figure.numbers = list(_numbers(game, course))
    grid = figure.add_gridspec(len(panels) + is_narrow, columns, width_ratios=(2.1, 1)[:columns])
    column = [figure.add_subplot(grid[row, 0]) for row in range(len(panels))]
    for axes, panel in zip(column, panels, strict=True):
        _draw_course(axes, game, course, panel)
        axes.set_xlim(0, game.horizon * 1.01)
        axes.locator_params("x", nbins=3 * columns)
    is_smoothed = any((each.least < each.most).any() for each in panels)
    hints = ["Lines are local means, and bands their ranges."] * is_smoothed
    hints += ["A phase ends at a dotted line."] * bool(course.ends)
    column[-1].set_xlabel("round $t$", fontsize=9)
    figure.legend(
        *column[0].get_legend_handles_labels(), loc="outside lower center", ncols=3 if is_narrow else 7, fontsize=7.5,
        frameon=False, columnspacing=1, title=wrapped(" ".join(hints), figure.get_figwidth(), 7.5), title_fontsize=7.5,
    )  # fmt: skip
    beside(figure.add_subplot(grid[-1, 0] if is_narrow else grid[:, 1]))
    figure.suptitle(as_text(wrapped(title, figure.get_figwidth())), fontsize=9.5)
    return figure
