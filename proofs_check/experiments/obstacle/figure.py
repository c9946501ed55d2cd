"""Three panels: softmax's moment, the others' moments, and what their proofs hold instead."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.base.figures import STYLES, dress, paper_figure, wrapped
from proofs_check.experiments.obstacle.series import Series

_HELD = {
    "banditron": r"banditron: $\gamma\,E\|\hat g\|^2$",
    "soba": r"soba: $E\,\hat g^\top A^{-1}\hat g$",
    "gaptron": r"gaptron: $\frac{\eta}{2}\,E\|\hat g\|^2$",
}


def _draw(axes: Axes, horizons: Sequence[int], series: Series, style: tuple[str, str], label: str | None) -> None:
    (colour, marker), band = style, np.array(series.band)
    look = {"color": colour, "marker": marker, "markersize": 3.5}
    if label is None:
        look |= {"linestyle": "--", "linewidth": 1, "markerfacecolor": "white"}
    axes.plot(horizons, series.moment, label=label, **look)  # type: ignore[arg-type]
    axes.fill_between(horizons, band[:, 0], band[:, 1], color=colour, alpha=0.2, linewidth=0)


def draw(
    measured: Sequence[Series], horizons: Sequence[int], classes: int, radius: float, seeds: int, columns: int = 2
) -> Figure:
    figure = paper_figure(columns, 7.8 if columns == 1 else 3.4)
    figure.numbers = [row for each in measured for row in each.rows(horizons)]
    own, others, held = figure.subplots(3, 1) if columns == 1 else figure.subplots(1, 3)
    others.sharey(own)
    alphas = sorted({series.alpha for series in measured if series.alpha})
    styles = dict(zip([*_HELD, *alphas], itertools.cycle(STYLES)))
    for series in measured:
        if series.alpha:
            label = rf"$\alpha$ = {series.alpha:g}" if series.step == "full" else None
            _draw(own, horizons, series, styles[series.alpha], label)
            continue
        colour, marker = style = styles[series.learner]
        slope = "" if series.exponent is None else f": slope {series.exponent:.2f}"
        _draw(others, horizons, series, style, series.learner + slope)
        share = np.divide(series.held, series.limit)
        held.plot(horizons, share, color=colour, marker=marker, markersize=3.5, label=_HELD[series.learner])
    own.plot([], [], "--", color="grey", linewidth=1, label="theorem's step")
    held.axhline(1, color="grey", linestyle=":", linewidth=1, zorder=0)
    moment = r"$E\|\hat g\|^2$ at the switch"
    dress(own, "softmax, full-feedback step", "horizon $T$", moment)
    dress(others, "Uniform exploration", "horizon $T$", moment)
    dress(held, "What their proofs hold", "horizon $T$", "share of its limit")
    for axes in own, others, held:
        axes.set_xscale("log", base=2)
    own.set_yscale("log")
    held.set_ylim(0, 1.05)
    for axes in own, others, held:
        across = 1 + (axes is own or columns == 1)
        axes.legend(
            fontsize=7, frameon=False, loc="upper center", bbox_to_anchor=(0.42, -0.28), ncols=across, columnspacing=1
        )
    method = (
        f"One x, whose label switches at $T/2$; $K$ = {classes}, radius {radius:g}. "
        f"Exact sums over the draws; means of {seeds} games, with 95% bands."
    )
    figure.supxlabel(wrapped(method, figure.get_figwidth(), 7.5), fontsize=7.5)
    return figure
