"""What `attack` found."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from arena import Adversary, ArenaError, Rules
from arena.base.arrays import Floats
from arena.base.figures import embedded
from arena.base.pages import render
from arena.base.rates import Fit, fit_over_seeds
from arena.cli.saving import check_writable
from proofs_check.attacking.course import Watched

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEAD = "# Written by arena attack, which may write over this file while this line is here.\n"


def check_plugin_file(file: Path) -> None:
    if file.suffix != ".py":
        raise ArenaError(f"A plugin goes into a .py file, not into {file}.")
    check_writable(file)
    if file.exists() and not (file.is_file() and file.read_bytes().startswith(_HEAD.strip().encode())):
        raise ArenaError(f"{file} exists, and arena attack did not write it. Choose another --out.")


def write_plugin(file: Path, source: str, name: str = "Attack") -> str:
    """It returns the spec of the class of that name."""
    check_plugin_file(file)
    file.write_text(_HEAD + source, encoding="utf-8")
    return f"{file.absolute()}:{name}"


def check_page_file(file: Path) -> None:
    if file.suffix.lower() not in (".html", ".htm"):
        raise ArenaError(f"A page goes into an .html file, not into {file}.")
    check_writable(file)


class OverHorizons:
    """What follows from `regrets`, which has a row for each of the `horizons`, and a column for each seed."""

    horizons: tuple[int, ...]
    regrets: Floats

    @property
    def regret(self) -> float:
        """The mean at the longest horizon."""
        return float(self.regrets[-1].mean())

    @property
    def standard_errors(self) -> Floats:
        errors: Floats = self.regrets.std(axis=1, ddof=1) / np.sqrt(self.regrets.shape[1])
        return np.where(errors > 1e-12 * np.abs(self.regrets).max(axis=1), errors, 0.0)

    @property
    def fit(self) -> Fit:
        return fit_over_seeds(self.horizons, self.regrets)

    @property
    def exponent(self) -> float | None:
        """Of the regret against T. If it is None, `fit.declined` says why."""
        return self.fit.exponent


@dataclass(frozen=True)
class FoundAttack(OverHorizons):
    """The worst adversary that was found for a learner. `words` tell what it does, and `source` is its plugin.

    `regrets` has a row for each of the `horizons`, and a column for each of the `seeds`, which the search did not use.
    `game` is that of the longest horizon. `arena.play` takes the `adversary`: the spec of the plugin's file if one
    was written, and else an object.
    """

    learner: str
    game: Rules
    kind: str
    oblivious: bool
    adversary: Adversary | str
    words: tuple[str, ...]
    source: str = field(repr=False)
    horizons: tuple[int, ...]
    seeds: Sequence[int]
    regrets: Floats = field(repr=False)
    notes: tuple[str, ...]
    course: Watched = field(repr=False)
    bounds: Floats | None = field(default=None, repr=False)
    """The mean bound at each horizon, if one was given. If the `kind` is "claim", these and `regrets` are its sides."""

    @property
    def measure(self) -> str:
        return "left side" if self.kind == "claim" else f"{self.kind} regret"

    @property
    def last_column(self) -> tuple[str, Floats]:
        if self.bounds is None:
            return "regret/√T", self.regrets.mean(axis=1) / np.sqrt(self.horizons)
        return "right side" if self.kind == "claim" else "bound", self.bounds

    def save(self, file: str | os.PathLike[str]) -> str:
        """Write the plugin, and return its spec. A file that holds something else is refused."""
        return write_plugin(Path(file).expanduser(), self.source)

    def figure(self, columns: int = 2) -> Figure:
        """As a matplotlib Figure, for so many `columns` of a two-column page."""
        from proofs_check.attacking.figure import Regrets, draw, draw_growth

        numbers = np.array(self.horizons), self.regrets.mean(axis=1), self.standard_errors, self.exponent
        regrets = Regrets(*numbers, len(self.seeds), self.measure)
        title = f"The attack on {self.learner}, at {self.game.describe()}, on the seed of most regret"
        figure = draw(title, self.game, self.course, lambda axes: draw_growth(axes, regrets), columns)
        figure.numbers = [*figure.numbers, *regrets.rows()]
        return figure

    def save_page(self, file: str | os.PathLike[str], commands: Sequence[str] = ()) -> None:
        """Write one HTML page that needs no other file. It ends with the `commands` that repeat the attack."""
        columns = self.horizons, self.regrets.mean(axis=1), self.standard_errors, self.last_column[1]
        values = {"found": self, "rows": list(zip(*columns, strict=True)), "picture": embedded(self.figure())}
        check_page_file(path := Path(file).expanduser())
        path.write_text(render("proofs_check.attacking", "attack.html", **values, commands=commands), encoding="utf-8")

    def to_dict(self) -> dict[str, Any]:
        fit, errors = self.fit, self.standard_errors.tolist()
        rows = zip(self.horizons, self.regrets.mean(axis=1).tolist(), errors, strict=True)
        return {
            "format_version": 1, "learner": self.learner, "rules": self.game.kind, "game": self.game.to_dict(),
            "kind": self.kind, "oblivious": self.oblivious,
            "adversary": self.adversary if isinstance(self.adversary, str) else None, "words": list(self.words),
            "regret": self.regret, "standard_error": errors[-1],
            "exponent": fit.exponent, "interval": fit.interval, "no_exponent": fit.declined,
            "horizons": [dict(zip(("horizon", "regret", "standard_error"), row, strict=True)) for row in rows],
            "bounds": None if self.bounds is None else self.bounds.tolist(),
            "seeds": list(self.seeds), "notes": list(self.notes),
        }  # fmt: skip
