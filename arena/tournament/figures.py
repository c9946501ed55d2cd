"""A tournament's five figures. Each draws on a canvas, and returns the numbers that it drew."""

from __future__ import annotations

import functools
import math
import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.colors import CenteredNorm, Normalize
from matplotlib.patches import Rectangle

from arena.base.arrays import Floats
from arena.base.errors import ArenaError, unknown
from arena.base.figures import as_text, dress, plain_log_ticks, short_number
from arena.base.rates import mean_band
from arena.tournament import summaries
from arena.tournament.layout import Canvas, label, look
from arena.tournament.summaries import (
    PAIR,
    Measure,
    failures_in,
    is_wide,
    longest,
    loss_band,
    over_time,
    with_opponents,
)
from arena.tournament.tables import Tables

_COMPARATORS = {
    "best so far": "At round t, the comparator is the best for the first t rounds.",
    "best at the end": "At every round, the comparator is the one that is best for the whole game.",
}


def _choose(what: str, given: str | None, known: Sequence[str]) -> str:
    if given is None and len(known) == 1:
        return known[0]
    if given is None:
        raise ArenaError(f"Name the {what}: {', '.join(known)}." if known else f"This tournament has no {what}.")
    if given not in known:
        raise unknown(what, given, known)
    return given


def _look_of(found: Tables, learner: str) -> dict[str, Any]:
    return look(list(found._games.learner.unique()).index(learner))


def _seeds(means: pd.DataFrame) -> str:
    counts = means.seeds[means.failed == 0]
    least, most = counts.min(), counts.max()
    sizes = f"Means of {f'{least} to ' * bool(least < most)}{most} seeds, with 95% intervals."
    notes = [] if counts.empty else ["One seed, so no intervals." if most == 1 else sizes]
    return " ".join(notes + ["There is no mean where a game failed."] * bool(means.failed.any()))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names) if len(", ".join(names)) < 90 else f"{len(names)} learner{'s' * (len(names) > 1)}"


def heat_map(found: Tables, measure: Measure, canvas: Canvas) -> pd.DataFrame:
    """Colours and numbers are both per round, so that columns of different horizons compare."""
    last, table, ax = longest(found.means(measure.kind)), found._games, canvas.ax
    last = last.assign(per_round=last["mean"] / (1 if measure.kind == "error" else last.horizon))
    learners, adversaries = list(table.learner.unique()), list(table.adversary.unique())
    rates, texts, wide = np.full((len(learners), len(adversaries)), np.nan), {}, is_wide(last)
    for row in last.itertuples():
        place = learners.index(row.learner), adversaries.index(row.adversary)
        if row.failed:
            texts[place] = f"{row.failed}/{row.failed + row.seeds}\nfailed"
            ax.add_patch(Rectangle((place[1] - 0.5, place[0] - 0.5), 1, 1, color="0.8", fill=False, hatch="///", lw=0))
            continue
        rates[place], number = row.per_round, short_number(float(f"{row.per_round:.{2 if canvas.is_narrow else 3}g}"))
        texts[place] = "≥" * bool(wide[row.Index]) + number + "*" * (row.seeds < len(found._plan.seeds))
    least, most = np.nanmin(rates, initial=0), np.nanmax(rates, initial=1e-12)
    signed = least < 0
    norm = CenteredNorm() if signed else Normalize(0, most)
    image = ax.imshow(np.ma.masked_invalid(rates), cmap="RdBu_r" if signed else "Reds", norm=norm, aspect="auto")
    size = min(8, (26 if canvas.is_narrow else 62) / len(adversaries))  # under 4 points only the colour is left
    for i, j in np.ndindex(rates.shape) if size >= 4 else ():
        dark = np.isfinite(rates[i, j]) and np.dot(image.to_rgba(rates[i, j])[:3], [0.3, 0.59, 0.11]) < 0.5
        ax.text(
            j, i, texts.get((i, j), "–"), ha="center", va="center", fontsize=size, color="white" if dark else "black"
        )
    horizons, width = dict(zip(last.adversary, last.horizon, strict=True)), 16 if canvas.is_narrow else 28
    alike = len(set(horizons.values())) == 1
    rows = [label(found._label(table[table.learner == name]), width) for name in learners]
    columns = [
        label(name, width) + ("" if alike or name not in horizons else f"\nT = {horizons[name]:,}")
        for name in adversaries
    ]
    ax.set_xticks(range(len(columns)), columns, rotation=40, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(rows)), rows)
    title = (
        f"Mean {measure}"
        + " a round" * (measure.kind != "error")
        + (f" at T = {last.horizon.max():,}" if alike else "")
    )
    dress(ax, label(title, 22 if canvas.is_narrow else 60), "", "")
    ax.tick_params(labelsize=7)
    ax.grid(False)
    bar = ax.figure.colorbar(image, ax=ax)
    bar.ax.set_ylim(least, most)
    bar.ax.tick_params(labelsize=7)
    row_height = 0.11 * max(2, *(each.count("\n") + 1 for each in rows)) + 0.03
    canvas.resize(0.9 + max(1, len(rows) * row_height) + 0.04 * min(width, max(map(len, columns))))
    return last


def regret_curves(found: Tables, adversary: str | None, measure: Measure, canvas: Canvas) -> pd.DataFrame:
    averages, ax = found.means(measure.kind), canvas.ax
    adversary = _choose("adversary", adversary, list(averages.adversary.unique()))
    own = averages[averages.adversary == adversary]
    fits = found.exponents(measure.kind).set_index(["adversary", "learner"]).loc[adversary]
    wide, bounds = is_wide(own), own.bound.mask(own.vacuous)
    ends = np.concatenate([own.low, own.high])
    top = canvas.scale(own["mean"].to_numpy(), ends, np.append(bounds, own.upper[wide]), True)
    ranks: list[float] = []
    for learner, rows in own.groupby("learner", sort=False):
        style, fit = _look_of(found, learner), fits.loc[learner]
        slope = "" if fit.declined else f"slope {fit.exponent:.2f}"
        slope += "" if not fit.high - fit.low > 0.01 else f" ± {(fit.high - fit.low) / 2:.2f}"
        remark = failures_in(rows) or slope
        ax.plot(
            rows.horizon, rows["mean"], label=canvas.name(found._label(rows), f"({remark})" * bool(remark)), **style
        )
        canvas.band(rows.horizon, rows.low, rows.high, style["color"], len(ranks), len(fits))
        ranks.append(math.inf if rows.failed.any() else rows["mean"].iloc[-1])
        for values, dashes in (
            (bounds[rows.index], "--"),
            (rows.upper.where(wide[rows.index].any() | wide[rows.index]), ":"),
        ):
            if values.notna().any():
                marker = "_" if values.notna().sum() == 1 else ""
                ax.plot(rows.horizon, values, dashes, color=style["color"], linewidth=0.8, marker=marker)
    for is_shown, dashes, name in (bounds <= top, "--", "its theorem"), (wide, ":", "the regret's upper end"):
        if is_shown.any():
            ax.plot([], [], dashes, color="grey", linewidth=0.8, label=name)
    canvas.span(own.horizon)
    ax.set_xscale("log")
    if own.horizon.nunique() <= (4 if canvas.is_narrow else 6):
        ax.set_xticks(sorted(set(own.horizon)), [f"{horizon:,}" for horizon in sorted(set(own.horizon))])
        ax.xaxis.set_minor_locator(ticker.NullLocator())
    dress(ax, canvas.title(f"Against {adversary}"), "horizon $T$", str(measure))
    notes = [_seeds(own)]
    if vacuous := list(own.learner[own.vacuous].unique()):
        notes.append(f"The theorem is left out where it is vacuous: {_listed(vacuous)}.")
    if above := list(own.learner[bounds > top].unique()):
        notes.append(
            f"It leaves the plot at the top: {_listed(above)}."
            if vacuous
            else f"The theorem leaves the plot at the top: {_listed(above)}."
        )
    canvas.finish(notes, ranks)
    return own.join(fits.exponent, on="learner")


def _courses(
    games: pd.DataFrame, rows: pd.DataFrame, column: str, band: Callable[[Floats], tuple[float, float]]
) -> pd.DataFrame:
    """The means of that column over time, in the `games` of these rows of `means`. One with failures has no round."""
    sound = games.merge(rows.loc[rows.failed == 0, [*PAIR, "horizon"]])
    spoiled = rows.loc[rows.failed > 0, ["learner", "seeds", "failed"]]
    means = over_time(sound, column, band).assign(failed=0)
    joined = pd.DataFrame([*spoiled.to_dict("records"), *means.to_dict("records")], columns=means.columns)
    return joined.astype({"rounds": "Int64", "mean": float, "low": float, "high": float})


def _draw_courses(found: Tables, means: pd.DataFrame, canvas: Canvas) -> list[float]:
    """Draws each learner's means against the round, and gives their last values."""
    ranks, count = [], means.learner.nunique()
    for place, (learner, rows) in enumerate(means.groupby("learner", sort=False)):
        style = _look_of(found, learner)
        if why := failures_in(rows):
            canvas.absent(learner, why, style["color"])
            ranks.append(math.inf)
            continue
        marks = 0.2 * (place + 0.5) / count, 0.2  # staggered, so that curves that coincide all show
        name = canvas.name(found._label(rows))
        canvas.ax.plot(rows.rounds.astype(int), rows["mean"], label=name, markevery=marks, **style)
        canvas.band(rows.rounds, rows.low, rows.high, style["color"], place, count)
        ranks.append(rows["mean"].iloc[-1])
    return ranks


def regret_over_time(
    found: Tables, adversary: str | None, measure: Measure, horizon: int | None, canvas: Canvas
) -> pd.DataFrame:
    games, ax = with_opponents(found.regret_over_time(measure.kind), found._plan), canvas.ax
    if games.empty:
        raise ArenaError("These games were stored without their regret over time. Run the experiment again.")
    adversary = _choose("adversary", adversary, list(games.adversary.unique()))
    own = (averages := found.means(measure.kind))[averages.adversary == adversary]
    horizons = sorted(own.horizon.unique())
    horizon = int(_choose("horizon", str(horizon or horizons[-1]), list(map(str, horizons))))
    starts = games.drop_duplicates([*PAIR, "horizon", "seed"]).assign(rounds=0, regret=0.0)
    means = _courses(pd.concat([starts, games]), own[own.horizon == horizon], "regret", mean_band)
    means = means.assign(adversary=adversary, horizon=horizon)
    canvas.scale(means["mean"].to_numpy(), np.concatenate([means.low, means.high]), np.zeros(0), False)
    ranks = _draw_courses(found, means, canvas)
    ax.set_xlim(0, horizon)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(4 if canvas.is_narrow else 5, integer=True, steps=[1, 2, 2.5, 5, 10]))
    ax.xaxis.set_major_formatter(lambda value, _: short_number(value))
    dress(ax, canvas.title(f"Against {adversary}"), "round $t$", str(measure))
    comparator = games.comparator[games.adversary == adversary].iloc[0]
    canvas.finish([_seeds(means), _COMPARATORS[comparator]], ranks)
    return means.assign(comparator=comparator)


def running_error(found: Tables, adversary: str | None, measure: Measure, canvas: Canvas) -> pd.DataFrame:
    games, last, scoring, ax = found._courses, longest(found.means("error")), found._plan.scoring, canvas.ax
    adversary = _choose("adversary", adversary, list(last.adversary.unique()))
    own, band = last[last.adversary == adversary], functools.partial(loss_band, scoring=scoring)
    means = _courses(games.assign(error=games.expected_loss / games.rounds), own, "error", band)
    least, horizon = own["mean"].min(), own.horizon.max()
    means = means.assign(adversary=adversary, horizon=horizon)
    canvas.span([1, horizon])
    ax.set_xscale("log")
    if (scoring.least_loss, scoring.most_loss) == (0, 1) and 0 < least < 0.03:  # on a linear axis it would look like 0
        ax.set(yscale="log", ylim=(least / 2, 1.2))
        plain_log_ticks(ax.yaxis, least / 2, 1.2)
    else:
        canvas.scale(means["mean"].to_numpy(), np.concatenate([means.low, means.high]), np.zeros(0), False)
    ranks = _draw_courses(found, means, canvas)
    dress(ax, canvas.title(f"Against {adversary}, T = {horizon:,}"), "round $t$", f"{measure} so far")
    canvas.finish([_seeds(means)], ranks)
    return means


def grids(found: Tables) -> dict[str, list[str]]:
    """Each learner's entry that has a grid, and the parameters that it spans."""
    spans: dict[str, dict[str, None]] = {}
    for cell, outcome in found._ended:
        if cell.matchup.varied and outcome.status == "finished":
            spans.setdefault(cell.matchup.family, {}).update(dict.fromkeys(cell.matchup.varied))
    return {family: list(names) for family, names in spans.items()}


def tuning(found: Tables, learner: str | None, parameter: str | None, canvas: Canvas) -> pd.DataFrame:
    family, plan, ax = _choose("learner with a grid", learner, list(grids(found))), found._plan, canvas.ax
    parameter = _choose("parameter of its grid", parameter, grids(found)[family])
    points = {each.learner: each for each in plan.matchups if each.family == family and parameter in each.varied}
    games = summaries.comparable(found.pilots if plan.pilot_seeds else found.table, plan)
    measure = found._measure("error")
    last, rows = longest(summaries.means(games[games.learner.isin(points)], measure, plan.scoring)), []
    for row in last.itertuples():
        given = points[row.learner].learner_parameters
        others = "".join(f", {key}={given[key]}" for key in points[row.learner].varied if key != parameter)
        line = f"{row.adversary}{others}, T = {row.horizon:,}"
        rows.append((line, given[parameter], row.seeds, row.mean, row.low, row.high, row.failed))
    values = list(dict.fromkeys(row[1] for row in rows))
    numeric = all(isinstance(value, numbers.Real) and not isinstance(value, bool) for value in values)
    means = pd.DataFrame(rows, columns=["against", "value", "seeds", "mean", "low", "high", "failed"])
    canvas.scale(means["mean"].to_numpy(), np.concatenate([means.low, means.high]), np.zeros(0), False)
    placed = means.assign(x=[row[1] if numeric else values.index(row[1]) for row in rows])
    for place, (name, line) in enumerate(placed.groupby("against", sort=False)):
        style, line = look(place), line.sort_values("x")
        why = failures_in(line)
        ax.plot(line.x, line["mean"], label=canvas.name(name, f"({why})" * bool(why)), **style)
        spoiled = line.x[line.failed > 0]  # marked along the top, since they have no height
        heights = np.full(len(spoiled), 0.97 - 0.04 * (place % 5))
        ax.plot(spoiled, heights, "x", color=style["color"], transform=ax.get_xaxis_transform())
        canvas.band(line.x, line.low, line.high, style["color"], place, means.against.nunique())
    canvas.span(placed.x)
    if numeric and min(values) > 0 and max(values) >= 8 * min(values):
        ax.set_xscale("log")
        ax.xaxis.set_minor_locator(ticker.NullLocator())
    if not numeric or len(values) <= 8:
        names = [f"{value:.3g}" if numeric else label(str(value), 12) for value in values]
        ax.set_xticks(values if numeric else range(len(values)), names)
    title = canvas.title(family + ", on the pilot seeds" * bool(plan.pilot_seeds))
    dress(ax, title, as_text(parameter), f"final {measure}")
    canvas.finish([_seeds(means), *["A cross marks such a setting."] * bool(means.failed.any())])
    return means
