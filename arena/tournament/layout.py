"""How a tournament's figures look: their sizes, styles, bands, axes and legends."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from arena.base.arrays import Floats
from arena.base.figures import STYLES, PaperFigure, as_text, plain_log_ticks, short_number, width_of

_MOST_LINES = 3  # of a name


def label(name: str, width: int) -> str:
    """A name that is too long loses its middle, since names that are alike mostly differ at the end."""
    room = _MOST_LINES * width - 8
    name = name if len(name) <= room else f"{name[: room // 2]}…{name[-room // 2 :]}"
    return as_text(textwrap.fill(name, width) or name)


def look(place: int) -> dict[str, Any]:
    """The same for a learner in every figure. No two of the first 100 have both colour and marker in common."""
    colour, marker = STYLES[place % len(STYLES)][0], STYLES[(place + place // len(STYLES)) % len(STYLES)][1]
    return {"color": colour, "marker": marker, "markersize": 3.5, "linewidth": 1.2}


class Canvas:
    """Where a figure goes: on the axes given, or else on a new figure of so many `columns`, as tall as it needs."""

    def __init__(self, ax: Axes | None = None, columns: int = 2, in_pyplot: bool = True) -> None:
        self.is_own, self.is_narrow, self._width = ax is None, columns == 1, width_of(columns)
        if ax is None and in_pyplot:
            from matplotlib import pyplot

            ax = pyplot.figure(FigureClass=PaperFigure, layout="constrained").subplots()
        self.ax: Axes = ax or PaperFigure(layout="constrained").subplots()

    def resize(self, height: float) -> None:
        if self.is_own:
            self.ax.figure.set_size_inches(self._width, height)  # type: ignore[union-attr]

    def name(self, name: str, remark: str = "") -> str:
        width = 44 if self.is_narrow else 36
        text = label(name, width)
        return text + (" " if len(text.rpartition("\n")[2] + remark) < width else "\n") * bool(remark) + remark

    def title(self, text: str) -> str:
        return label(text, 36 if self.is_narrow else 52)

    def band(self, x: Any, low: Any, high: Any, colour: str, place: int, lines: int) -> None:
        """That of the line at this `place` among so many. One that would flood the plot becomes a few error bars."""
        ax, (x, low, high) = self.ax, (np.asarray(each, float) for each in (x, low, high))
        scaled, limits = ax.yaxis.get_transform().transform, np.array(ax.get_ylim())
        heights = (scaled(high.clip(*limits)) - scaled(low.clip(*limits))) / np.ptp(scaled(limits))
        if len(x) > 1 and np.mean(heights > (0.5 if lines < 4 else 0.25)) < 0.25:
            ax.fill_between(x, low, high, color=colour, alpha=0.2 if lines < 5 else 0.12, linewidth=0)
            return
        step = max(1, len(x) // 5)
        shown, aside = slice(place * step // lines, None, step), (place - (lines - 1) / 2) * 1.2 / 72 * (step == 1)
        apart = ax.transData + ScaledTranslation(aside, 0, ax.figure.dpi_scale_trans)
        ax.vlines(x[shown], low[shown], high[shown], color=colour, linewidth=0.7, alpha=0.6, transform=apart)

    def span(self, x: Any) -> None:
        """Keep these places on the horizontal axis, even if nothing is drawn there."""
        self.ax.update_datalim([(each, 1.0) for each in x], updatey=False)
        self.ax.autoscale(axis="x")

    def absent(self, name: str, why: str, colour: str) -> None:
        """A legend's entry for a line that cannot be drawn."""
        self.ax.plot([], [], "x", color=colour, markersize=4, label=self.name(name, f"({why})"))

    def scale(self, means: Floats, ends: Floats, bounds: Floats, may_be_log: bool) -> float:
        """Fit the vertical axis to the means, to as much of their bands as it can, and to the bounds that are near.

        It is logarithmic if that is allowed and every mean is positive. Returns its top.
        """
        means = means[np.isfinite(means)] if np.isfinite(means).any() else np.zeros(1)
        ax, low, high = self.ax, float(means.min()), float(means.max())
        ends = np.append(means, ends[np.isfinite(ends)])
        if may_be_log and low > 0:
            bottom, top = (
                max(ends.min(), low / 2) / 1.1,
                1.1 * max([min(ends.max(), 2 * high), *bounds[bounds < 8 * high]]),
            )
            ax.set(yscale="log", ylim=(bottom, top))
            plain_log_ticks(ax.yaxis, bottom, top)
            return float(top)
        size = max(high, 0) - min(low, 0) or 1.0
        bottom = min(0, max(ends.min(), low - size / 2))
        top = max([0, min(ends.max(), high + size / 2), *bounds[bounds < high + size]])
        ax.set_ylim(bottom - 0.04 * size * (bottom < 0), top + 0.04 * size)
        ax.yaxis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(lambda value, _: short_number(round(value, 12)))
        if bottom < 0:
            ax.axhline(0, color="grey", linewidth=0.6)
        return float(top)

    def finish(self, notes: Sequence[str] = (), ranks: Sequence[float] = ()) -> Axes:
        """The legend goes beside the plot or below it, the greatest of the `ranks` first. The notes go under all."""
        ax, (handles, names) = self.ax, self.ax.get_legend_handles_labels()
        order = [*np.argsort(-np.asarray(ranks, float), kind="stable"), *range(len(ranks), len(names))]
        entries = [handles[each] for each in order], [names[each] for each in order]
        remark = textwrap.fill(" ".join(notes), 54 if self.is_narrow else 120)
        in_pairs = self.is_narrow and all(len(each) <= 16 for each in names)
        tall = sum(0.115 * (each.count("\n") + 1) + 0.04 for each in names) / (1 + in_pairs)
        remark_height = 0.115 * (remark.count("\n") + 1.5) * bool(remark)
        if self.is_narrow:
            under = ScaledTranslation(0, -0.4, ax.figure.dpi_scale_trans)
            place: dict[str, Any] = {
                "loc": "upper center",
                "bbox_to_anchor": (0.45, 0),
                "bbox_transform": ax.transAxes + under,
            }
        else:
            place = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
        ax.legend(*entries, fontsize=7, frameon=False, ncols=1 + in_pairs, labelspacing=0.4, columnspacing=1, **place)
        if remark and self.is_own:
            ax.figure.supxlabel(as_text(remark), fontsize=7, x=0.01, ha="left")
        elif remark:
            ax.set_xlabel(f"{ax.get_xlabel()}\n{as_text(textwrap.fill(remark, 70))}", fontsize=7)
        self.resize((2.45 + tall if self.is_narrow else max(2.9, 0.8 + tall)) + remark_height)
        return ax
