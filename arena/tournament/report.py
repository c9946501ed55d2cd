"""The report: one HTML page that needs no other file, its figures as PDF, PNG and CSV, and a LaTeX table."""

from __future__ import annotations

import base64
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from arena.base.figures import embedded, save
from arena.base.pages import render
from arena.base.spreadsheets import as_csv
from arena.tournament import figures
from arena.tournament.exports import latex_table
from arena.tournament.layout import Canvas
from arena.tournament.records import Matchup
from arena.tournament.summaries import with_opponents
from arena.tournament.tables import Tables

_OURS = re.compile(r"\d+-(heat-map|regret|running-error|tuning)-[\w-]*\.(pdf|png|csv)")


class _Gallery:
    """Draws each figure for two columns, which the page shows too, and for one."""

    def __init__(self, found: Tables, folder: Path) -> None:
        self._found, self._folders, self._written = found, {2: folder, 1: folder / "one-column"}, set[str]()
        self._folders[1].mkdir(parents=True, exist_ok=True)

    def add(self, title: str, draw: Callable[..., pd.DataFrame], *choices: object) -> dict[str, Any]:
        # A user's name cannot lead out of the folder, and the number keeps two alike apart.
        name = f"{len(self._written) + 1:02}-{re.sub(r'[^A-Za-z0-9_]+', '-', title)[:80].strip('-')}"
        for columns in 1, 2:
            numbers = draw(self._found, *choices, canvas := Canvas(columns=columns, in_pyplot=False))
            figure: Any = canvas.ax.figure
            save(figure, self._folders[columns] / f"{name}.pdf")
        (self._folders[2] / f"{name}.csv").write_text(as_csv(numbers), encoding="utf-8", errors="replace")
        (self._folders[2] / f"{name}.png").write_bytes(
            base64.b64decode((picture := embedded(figure)).partition(",")[2])
        )
        self._written.add(name)
        return {"title": title, "name": name, "picture": picture}

    def remove_outdated(self) -> None:
        """A figure of an earlier experiment could otherwise end up in a paper."""
        for file in (file for folder in self._folders.values() for file in folder.iterdir()):
            if _OURS.fullmatch(file.name) and file.stem not in self._written:
                file.unlink()


def _regret_section(found: Tables, kind: str, gallery: _Gallery) -> dict[str, Any]:
    measure, is_regret = found._measure(kind), kind != "error"
    heat_map = gallery.add(f"heat map {kind}", figures.heat_map, measure)
    curves = [
        gallery.add(f"regret {kind} {name}", figures.regret_curves, name, measure)
        for name, own in found.means(kind).groupby("adversary", sort=False)
        if own.horizon.nunique() > 1 and is_regret
    ]
    followed = with_opponents(found.regret_over_time(kind), found._plan).adversary.unique() if is_regret else ()
    courses = [
        gallery.add(f"regret over time {kind} {name}", figures.regret_over_time, name, measure, None)
        for name in followed
    ]
    return {
        "kind": kind,
        "title": str(measure),
        "heat_map": heat_map,
        "worst": found.worst_adversaries(kind).to_dict("records"),
        "adversaries": found._games.adversary.nunique(),
        "curves": curves,
        "courses": courses,
        "fits": found.exponents(kind).to_dict("records") if curves else [],
    }


def _drawn(found: Tables, gallery: _Gallery) -> dict[str, Any]:
    if found._finished.empty:
        return {"sections": [], "tunings": [], "courses": []}
    return {
        "sections": [_regret_section(found, kind, gallery) for kind in (*found._plan.regret, "error")],
        "tunings": [
            gallery.add(f"tuning {family} {name}", figures.tuning, family, name)
            for family, names in figures.grids(found).items()
            for name in names
        ],
        "courses": [
            gallery.add(f"running error {name}", figures.running_error, name, found._measure("error"))
            for name in found._finished.adversary.unique()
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
    gallery = _Gallery(found, folder / "figures")
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        drawn = _drawn(found, gallery)
    lacks_glyphs = any("Glyph" in str(each.message) for each in caught)
    text = render(
        "arena.tournament",
        "report.html",
        found=found,
        plan=found._plan,
        lacks_glyphs=lacks_glyphs,
        **drawn,
        **_facts(found),
    )
    (page := folder / "report.html").write_text(text, encoding="utf-8", errors="replace")
    tables = (latex_table(found, found._measure(each["kind"])) for each in drawn["sections"])
    (folder / "summary.tex").write_text("\n".join(tables), encoding="utf-8")
    gallery.remove_outdated()
    return page
