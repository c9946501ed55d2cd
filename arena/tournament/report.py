"""The report: one HTML page that needs no other file, and its figures as PDF."""

from __future__ import annotations

import base64
import functools
import io
import math
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from arena.base.figures import save, short_number
from arena.tournament import figures
from arena.tournament.records import Matchup
from arena.tournament.summaries import with_opponents
from arena.tournament.tables import Tables

_OURS = re.compile(r"\d+-(heat-map|regret|running-error|tuning)-[\w-]*\.pdf")


class _Gallery:
    """Draws each figure once, for the page and for its file."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._written = folder, set[str]()
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, title: str, size: tuple[float, float], draw: Callable[..., Axes]) -> dict[str, Any]:
        figure, picture = Figure(figsize=size, layout="constrained"), io.BytesIO()
        draw(ax=figure.subplots())
        # A user's name cannot lead out of the folder, and the number keeps two alike apart.
        name = f"{len(self._written) + 1:02}-{re.sub(r'[^A-Za-z0-9_]+', '-', title)[:80].strip('-')}.pdf"
        save(figure, picture, "png")
        save(figure, self._folder / name)
        self._written.add(name)
        data = base64.b64encode(picture.getvalue()).decode()
        return {"title": title, "file": name, "png": data, "width": round(size[0] * 110)}

    def remove_outdated(self) -> None:
        """A figure of an earlier experiment could otherwise end up in a paper."""
        for file in self._folder.iterdir():
            if _OURS.fullmatch(file.name) and file.name not in self._written:
                file.unlink()


def _regret_section(found: Tables, kind: str, gallery: _Gallery) -> dict[str, Any]:
    table, means = with_opponents(found.table, found._plan), found.means(kind)
    size = figures.map_size(table.learner.nunique(), table.adversary.nunique())
    heat_map = gallery.add(f"heat map {kind}", size, functools.partial(figures.heat_map, found, found._measure(kind)))
    curves = [
        gallery.add(
            f"regret {kind} {name}",
            figures.curves_size(own.learner.nunique() + 2),
            functools.partial(figures.regret_curves, found, name, found._measure(kind)),
        )
        for name, own in means.groupby("adversary", sort=False)
        if own.horizon.nunique() > 1 and kind != "error"
    ]
    return {
        "kind": kind,
        "title": str(found._measure(kind)),
        "heat_map": heat_map,
        "worst": found.worst_adversaries(kind).to_dict("records"),
        "curves": curves,
        "fits": found.exponents(kind).to_dict("records") if curves else [],
    }


def _drawn(found: Tables, gallery: _Gallery) -> dict[str, Any]:
    finished = found._finished
    if finished.empty:
        return {"sections": [], "tunings": [], "courses": []}
    error, size = (
        found._measure("error"),
        figures.curves_size(max(finished.learner.nunique(), finished.adversary.nunique())),
    )
    return {
        "sections": [_regret_section(found, kind, gallery) for kind in (*found._plan.regret, "error")],
        "tunings": [
            gallery.add(f"tuning {family} {name}", size, functools.partial(figures.tuning, found, family, name))
            for family, names in figures.grids(found).items()
            for name in names
        ],
        "courses": [
            gallery.add(f"running error {name}", size, functools.partial(figures.running_error, found, name, error))
            for name in finished.adversary.unique()
        ],
    }


def _rules(matchup: Matchup) -> str:
    return ", ".join(f"{name} {value}" for name, value in matchup.game.items() if name != "horizon")


def _facts(found: Tables) -> dict[str, Any]:
    ended = [(cell, outcome) for cell, outcome in found._ended if outcome.status == "finished"]
    chosen = {
        (cell.learner, cell.matchup.adversary, *cell.matchup.game.values()): cell.matchup
        for cell, _ in ended
        if cell.learner != cell.matchup.learner
    }
    clipped: dict[str, set[int]] = {}
    for cell, outcome in ended:
        for name in () if cell.pilot else outcome.numbers["clipped"]:
            clipped.setdefault(f"{name} of {cell.learner}", set()).add(cell.matchup.game["horizon"])
    failures = found.failures.groupby(["learner", "adversary"], sort=False)
    return {
        "games": list(dict.fromkeys(_rules(each) for each in found._plan.matchups)),
        "chosen": [(each, _rules(each)) for each in chosen.values()],
        "clipped": {name: sorted(horizons) for name, horizons in clipped.items()},
        "failures": [games.to_dict("records") for _, games in failures],
        "skipped": found.skipped.to_dict("records"),
        "versions": sorted({f"{name} {number}" for _, each in ended for name, number in each.versions.items()}),
    }


def write_report(found: Tables, folder: Path) -> Path:
    gallery = _Gallery(folder / "figures")
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        drawn = _drawn(found, gallery)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("arena.tournament", ""), autoescape=True, undefined=jinja2.StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    pages.filters["number"] = lambda value: "" if math.isnan(value) else short_number(value)
    lacks_glyphs = any("Glyph" in str(each.message) for each in caught)
    text = pages.get_template("report.html").render(
        found=found, plan=found._plan, lacks_glyphs=lacks_glyphs, **drawn, **_facts(found)
    )
    (page := folder / "report.html").write_text(text, encoding="utf-8", errors="replace")
    gallery.remove_outdated()
    return page
