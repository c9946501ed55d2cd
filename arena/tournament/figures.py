"""A tournament's four figures. Each draws on the axes given, or else on those of a new pyplot figure."""

from __future__ import annotations

import math
import numbers
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, Normalize

from arena.base.arrays import Floats
from arena.base.errors import ArenaError, unknown
from arena.base.figures import STYLES, as_text, dress, short_number
from arena.base.rates import mean_band
from arena.tournament.summaries import Measure, comparable, longest, with_opponents
from arena.tournament.tables import Tables


def _label(name: str, width: int = 44) -> str:
    return as_text(textwrap.fill(name, width) or name)


def _choose(what: str, given: str | None, known: Sequence[str]) -> str:
    if given is None and len(known) == 1:
        return known[0]
    if given is None:
        raise ArenaError(f"Name the {what}: {', '.join(known)}." if known else f"This tournament has no {what}.")
    if given not in known:
        raise unknown(what, given, known)
    return given


def _axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    return ax


def curves_size(lines: int) -> tuple[float, float]:
    return 8.2, max(3.6, 0.9 + 0.2 * lines)


def map_size(rows: int, columns: int) -> tuple[float, float]:
    return 4.2 + 0.75 * columns, 2.2 + 0.34 * rows


def _look(place: int) -> dict[str, Any]:
    """The same for a learner in every figure. No two of the first 49 have both colour and marker in common."""
    colour, marker = STYLES[place % len(STYLES)][0], STYLES[(place + place // len(STYLES)) % len(STYLES)][1]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.3}


def _band(ax: Axes, x: Any, low: Any, high: Any, look: dict[str, Any]) -> None:
    if len(x) > 1:
        ax.fill_between(x, low, high, color=look["color"], alpha=0.18, linewidth=0)
    else:
        ax.vlines(x, low, high, color=look["color"], linewidth=1)


def _loss_bands(found: Tables, samples: Iterable[Floats]) -> Floats:
    """The lower and the upper ends of the bands of mean losses, cut off where no round's loss can be."""
    scoring = found._plan.scoring
    low = -math.inf if scoring.least_loss is None else scoring.least_loss
    return np.clip([mean_band(each) for each in samples], low, scoring.most_loss).T


def _is_wide(means: pd.DataFrame) -> pd.Series:
    """Which brackets are too wide to be shown as their lower end alone."""
    return means.upper - means["mean"] > np.maximum(0.05 * means["mean"].abs(), 0.06 * np.sqrt(means.horizon))


def _legend(ax: Axes) -> None:
    ax.legend(fontsize=7.5, frameon=False, loc="upper left", bbox_to_anchor=(1.01, 1))


def heat_map(found: Tables, measure: Measure, ax: Axes | None) -> Axes:
    last, table = longest(found.means(measure.kind)), with_opponents(found.table, found._plan)
    learners, adversaries = list(table.learner.unique()), list(table.adversary.unique())
    ax = _axes(ax, map_size(len(learners), len(adversaries)))
    rates, texts, wide = np.full((len(learners), len(adversaries)), np.nan), {}, _is_wide(last)
    for row in last.itertuples():
        place = learners.index(row.learner), adversaries.index(row.adversary)
        rounds = 1 if measure.kind == "error" else row.horizon
        rates[place] = row.mean / rounds
        texts[place] = "≥" * bool(wide[row.Index]) + short_number(row.mean) + "*" * (row.seeds < len(found._plan.seeds))
    signed = np.nanmin(rates) < 0
    norm = CenteredNorm() if signed else Normalize(0, max(np.nanmax(rates), 1e-12))
    image = ax.imshow(np.ma.masked_invalid(rates), cmap="RdBu_r" if signed else "Reds", norm=norm, aspect="auto")
    failed = set(table[table.status == "failed"][["learner", "adversary"]].itertuples(False, None))
    for i, j in np.ndindex(rates.shape):
        dark = (i, j) in texts and np.dot(image.to_rgba(rates[i, j])[:3], [0.3, 0.59, 0.11]) < 0.5
        text = texts.get((i, j), "failed" if (learners[i], adversaries[j]) in failed else "–")
        ax.text(j, i, text, ha="center", va="center", fontsize=8, color="white" if dark else "black")
    horizons = dict(zip(last.adversary, last.horizon, strict=True))
    alike = len(set(horizons.values())) == 1
    columns = [
        _label(name, 30) + ("" if alike or name not in horizons else f"\nT = {horizons[name]:,}")
        for name in adversaries
    ]
    ax.set_xticks(range(len(columns)), columns, rotation=35, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(learners)), [_label(name) for name in learners])
    dress(ax, f"Mean {measure}" + (f" at T = {last.horizon.max():,}" if alike else ""), "", "")
    ax.grid(False)
    bar = ax.figure.colorbar(image, ax=ax)
    bar.set_label(str(measure) if measure.kind == "error" else "regret a round", fontsize=8)
    bar.ax.tick_params(labelsize=7)
    return ax


def _scale_to(ax: Axes, values: pd.Series) -> None:
    """Log-log, unless a mean is not positive: that must stay in sight."""
    if values.min() > 0:
        ax.set_yscale("log")
        ax.yaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if values.max() < 300 * values.min() else (1,)))
        ax.yaxis.set_minor_formatter(ticker.NullFormatter())
    else:
        sizes = values.abs()[values != 0]
        ax.set_yscale("symlog", linthresh=10 ** math.floor(math.log10(max(1, sizes.min() if len(sizes) else 1))))
        ax.axhline(0, color="grey", linewidth=0.6)
    ax.yaxis.set_major_formatter(lambda value, _: short_number(value))


def regret_curves(found: Tables, adversary: str | None, measure: Measure, ax: Axes | None) -> Axes:
    averages, learners = found.means(measure.kind), list(found._finished.learner.unique())
    adversary = _choose("adversary", adversary, list(averages.adversary.unique()))
    own = averages[averages.adversary == adversary]
    fits = found.exponents(measure.kind).set_index(["adversary", "learner"]).loc[adversary]
    ax = _axes(ax, curves_size(own.learner.nunique() + 2))
    wide = _is_wide(own)
    for learner, rows in own.groupby("learner", sort=False):
        look, fit = _look(learners.index(learner)), fits.loc[learner]
        slope = "" if fit.declined else f": slope {fit.exponent:.3f}"
        slope += "" if math.isnan(fit.low) else f" ± {(fit.high - fit.low) / 2:.3f}"
        ax.plot(rows.horizon, rows["mean"], label=_label(learner) + slope, **look)
        _band(ax, rows.horizon, rows.low, rows.high, look)
        thin = {"color": look["color"], "linewidth": 0.9, "marker": "_" if len(rows) == 1 else ""}
        if rows.bound.notna().any():
            ax.plot(rows.horizon, rows.bound, linestyle="--", **thin)
        if wide[rows.index].any():
            ax.plot(rows.horizon, rows.upper, linestyle=":", **thin)
    if own.bound.notna().any():
        ax.plot([], [], "--", color="grey", linewidth=0.9, label="the learner's theorem")
    if wide.any():
        ax.plot([], [], ":", color="grey", linewidth=0.9, label="the regret's upper end")
    ax.set_xscale("log")
    if own.horizon.nunique() <= 6:
        ax.set_xticks(sorted(set(own.horizon)), [f"{horizon:,}" for horizon in sorted(set(own.horizon))])
        ax.xaxis.set_minor_locator(ticker.NullLocator())
    _scale_to(ax, own["mean"])
    scale = ", symmetric log" if ax.get_yscale() == "symlog" else ""
    dress(ax, f"Against {_label(adversary, 60)}", "horizon $T$", f"{measure}{scale}")
    _legend(ax)
    return ax


def running_error(found: Tables, adversary: str | None, measure: Measure, ax: Axes | None) -> Axes:
    courses, learners = found._longest_courses, list(found._finished.learner.unique())
    adversary = _choose("adversary", adversary, list(courses.adversary.unique()))
    own = courses[courses.adversary == adversary]
    ax = _axes(ax, curves_size(own.learner.nunique()))
    for learner, rows in own.groupby("learner", sort=False):
        look, totals = (
            _look(learners.index(learner)),
            rows.pivot(index="rounds", columns="seed", values="expected_loss"),
        )
        errors = totals.to_numpy() / totals.index.to_numpy()[:, None]
        ax.plot(totals.index, errors.mean(axis=1), label=_label(learner), markevery=0.15, **look)
        _band(ax, totals.index, *_loss_bands(found, errors), look)  # type: ignore[call-arg]
    ax.set_xscale("log")
    finals = own[own.rounds == own.horizon]
    least = (finals.groupby("learner").expected_loss.mean() / finals.horizon.max()).min()
    in_unit_range = (found._plan.scoring.least_loss, found._plan.scoring.most_loss) == (0, 1)
    if in_unit_range and 0 < least < 0.03:  # on a linear axis it would look like 0
        ax.set(yscale="log", ylim=(least / 2, 1.2))
    elif in_unit_range:
        ax.set_ylim(0, 1.02)
    dress(ax, f"Against {_label(adversary, 60)}, T = {own.horizon.max():,}", "round $t$", f"{measure} so far")
    _legend(ax)
    return ax


def grids(found: Tables) -> dict[str, list[str]]:
    """Each learner's entry that has a grid, and the parameters that it spans."""
    spans: dict[str, dict[str, None]] = {}
    for cell, outcome in found._ended:
        if cell.matchup.varied and outcome.status == "finished":
            spans.setdefault(cell.matchup.family, {}).update(dict.fromkeys(cell.matchup.varied))
    return {family: list(names) for family, names in spans.items()}


def tuning(found: Tables, learner: str | None, parameter: str | None, ax: Axes | None) -> Axes:
    family = _choose("learner with a grid", learner, list(grids(found)))
    parameter = _choose("parameter of its grid", parameter, grids(found)[family])
    points = {each.learner: each for each in found._plan.matchups if each.family == family and parameter in each.varied}
    games = comparable(found.pilots if found._plan.pilot_seeds else found.table, found._plan)
    lines: dict[str, dict[Any, Any]] = {}
    for (adversary, name), rows in longest(games[games.learner.isin(points)]).groupby(
        ["adversary", "learner"], sort=False
    ):
        given = points[name].learner_parameters
        others = "".join(f", {key}={given[key]}" for key in points[name].varied if key != parameter)
        lines.setdefault(f"{adversary}{others}, T = {rows.horizon.max():,}", {})[given[parameter]] = (
            rows.error.to_numpy()
        )
    values = list(dict.fromkeys(value for line in lines.values() for value in line))
    numeric = all(isinstance(value, numbers.Real) and not isinstance(value, bool) for value in values)
    ax = _axes(ax, curves_size(len(lines)))
    for place, (name, line) in enumerate(lines.items()):
        look, order = _look(place), sorted(line, key=None if numeric else values.index)
        x = order if numeric else list(map(values.index, order))
        ax.plot(x, [line[value].mean() for value in order], label=_label(name), **look)
        _band(ax, x, *_loss_bands(found, (line[value] for value in order)), look)  # type: ignore[call-arg]
    if numeric and min(values) > 0 and max(values) >= 8 * min(values):
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(ticker.NullLocator())
    if not numeric or len(values) <= 8:
        names = [f"{value:.3g}" if numeric else _label(str(value), 16) for value in values]
        ax.set_xticks(values if numeric else range(len(values)), names)
    title = _label(family, 60) + (", on the pilot seeds" if found._plan.pilot_seeds else "")
    dress(ax, title, as_text(parameter), f"final {found._measure('error')}")
    _legend(ax)
    return ax
