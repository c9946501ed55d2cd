"""The log-log figure."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.base.figures import STYLES, as_text, dress, paper_figure, plain_log_ticks, wrapped
from proofs_check.experiments.rates import bounds
from proofs_check.experiments.rates.results import Curve, Part
from proofs_check.experiments.rates.setups import CLASSES, CONTEXTS, experts

_TESTED, _REFERENCE = STYLES[:2]
_REGRETS = {
    "zero_one": "zero-one regret\n(to the best of 9 experts)",
    "surrogate": "surrogate regret\n(mistakes − hinge loss)",
    "linear": "external regret\n(to the best corner of a square)",
}


def _draw_curve(axes: Axes, name: str, curve: Curve, colour: str, marker: str) -> None:
    horizons = np.array([point.horizon for point in curve.points])
    regrets, bands = np.array(curve.regret), np.array([point.band for point in curve.points])
    fit = curve.interval and f"slope {curve.exponent:.3f} [{curve.interval[0]:.3f}, {curve.interval[1]:.3f}]"
    label = as_text(wrapped(name, 2.6, 7)) + (": " if len(name) < 22 else ":\n") + (fit or "no fit")
    shown = regrets > 0
    axes.plot(horizons, np.where(shown, regrets, np.nan), color=colour, marker=marker, markersize=4, label=label)
    axes.fill_between(
        horizons, bands[:, 0], bands[:, 1], where=(bands[:, 0] > 0).tolist(), color=colour, alpha=0.2, linewidth=0
    )
    # A log axis cannot hold these, and they must not vanish.
    for horizon, regret in zip(horizons[~shown], regrets[~shown], strict=True):
        place = axes.get_xaxis_transform()
        axes.plot(horizon, 0.02, marker="v", color=colour, transform=place)
        axes.text(horizon, 0.05, f"{regret:.3g}", color=colour, fontsize=7, ha="center", transform=place)


def _draw_bounds(axes: Axes, part: Part, crossing: float) -> None:
    span = np.array([part.horizons[0], max(part.horizons[-1], 3 * crossing * part.has_floor)])
    if part.has_floor:
        _draw_floor(axes, span.tolist(), crossing)
    ceiling = [bounds.exp4_bound(horizon, CLASSES, len(experts())) for horizon in span]
    axes.plot(span, ceiling, ":", color=_REFERENCE[0], linewidth=1.3, label=r"Exp4's bound $\sqrt{2KT\,\ln N}$")


def _draw_floor(axes: Axes, span: list[float], crossing: float) -> None:
    floor = [bounds.floor(horizon, CONTEXTS) for horizon in span]
    label = r"floor, exploration-only learners $\propto T^{2/3}$"
    axes.plot(span, floor, "--", color=_TESTED[0], linewidth=1, label=label)
    meeting = crossing, bounds.floor(crossing, CONTEXTS)
    axes.plot(*meeting, "o", color="black", markerfacecolor="white", markersize=5)
    axes.annotate(
        f"bounds cross at\n$T \\approx 2^{{{np.log2(crossing):.0f}}}$",
        meeting,
        xytext=(4, -66),
        textcoords="offset points",
        ha="center",
        fontsize=7.5,
        arrowprops={"arrowstyle": "-", "linewidth": 0.6, "shrinkB": 4},
    )


def _finish(figure: Figure) -> Figure:
    method = "Best tuning against the worst instance at each $T$; 95% bands."
    figure.supxlabel(wrapped(method, figure.get_figwidth(), 7.5), fontsize=7.5)
    return figure


def _legend_below(axes: Axes) -> None:
    axes.legend(fontsize=7, frameon=False, loc="upper center", bbox_to_anchor=(0.42, -0.2), handlelength=1.6)


def draw(parts: list[Part], columns: int = 2) -> Figure:
    """One panel a part, each as wide as one of the `columns`, unless it is alone."""
    across = min(columns, len(parts))
    rows = math.ceil(len(parts) / across)
    figure = paper_figure(columns, 0.3 + 3.4 * rows)
    figure.numbers = [
        row for part in parts for name, curve in part.curves.items() for row in curve.rows(part=part.kind, learner=name)
    ]
    for place, part in enumerate(parts, 1):
        axes = figure.add_subplot(rows, across, place)
        axes.set_xscale("log", base=2)
        axes.set_yscale("log")
        styles = (_TESTED, _REFERENCE) if len(part.curves) == 2 else (STYLES[2], _REFERENCE, _TESTED)
        for (name, curve), style in zip(part.curves.items(), styles, strict=True):
            _draw_curve(axes, name, curve, *style)
        if part.bounds:
            _draw_bounds(axes, part, part.bounds.crossing)
        last = np.log2(axes.get_xlim()[1])
        axes.set_xticks(2.0 ** np.arange(np.ceil(np.log2(part.horizons[0])), last, 2))
        title = wrapped(f"Against {part.adversary}: {part.verdict}", figure.get_figwidth() / across - 0.4)
        dress(axes, title, "horizon $T$", _REGRETS[part.kind])
        _legend_below(axes)
    return _finish(figure)


def draw_rate(title: str, name: str, curve: Curve, columns: int = 2) -> Figure:
    figure = paper_figure(columns, 3.8)
    figure.numbers = curve.rows(learner=name)
    axes, first = figure.subplots(), curve.points[0]
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    _draw_curve(axes, name, curve, *_REFERENCE)
    span = np.array([first.horizon, curve.points[-1].horizon])
    for power, label, dashes in ((1 / 2, "1/2", ":"), (2 / 3, "2/3", "--")) if first.regret > 0 else ():
        line = first.regret * (span / first.horizon) ** power
        axes.plot(span, line, dashes, color="grey", linewidth=1, label=f"$T^{{{label}}}$, from the first point")
    plain_log_ticks(axes.yaxis, *axes.get_ylim())
    dress(axes, as_text(wrapped(title, figure.get_figwidth() - 0.6)), "horizon $T$", "regret")
    _legend_below(axes)
    return _finish(figure)


def draw_regimes(curves: dict[str, Curve], columns: int = 2) -> Figure:
    figure = paper_figure(columns, 3.9)
    figure.numbers = [row for name, curve in curves.items() for row in curve.rows(graph=name)]
    axes, weak = figure.subplots(), curves["weakly observable"]
    axes.set_xscale("log", base=2)
    axes.set_yscale("log")
    for (name, curve), style in zip(reversed(curves.items()), (STYLES[3], *STYLES[:2]), strict=True):
        _draw_curve(axes, name, curve, *style)
    horizons = [point.horizon for point in weak.points]
    label = r"floor for every learner, weakly observable: $0.36\,T^{2/3}$"
    axes.plot(horizons, list(map(bounds.revealing_floor, horizons)), "--", color=STYLES[0][0], linewidth=1, label=label)
    title = wrapped("exp3g against two_coins, under three feedback graphs", figure.get_figwidth() - 0.6)
    dress(axes, title, "horizon $T$", "external regret")
    _legend_below(axes)
    return _finish(figure)
