"""The figure of a stored separation.json, regimes.json, rate.json or obstacle.json."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from arena import ArenaError
from proofs_check.experiments.obstacle import figure as variance_figure
from proofs_check.experiments.obstacle import results as variance_results
from proofs_check.experiments.obstacle.series import Series
from proofs_check.experiments.rates import figure, results
from proofs_check.experiments.rates.results import Curve, StoredPart
from proofs_check.experiments.rates.setups import SETUPS


def _drawn(stored: dict[str, Any], columns: int) -> Figure:
    """A file does not name its command, but each has a key that the others lack."""
    if "series" in stored:
        sizes = {name: stored[name] for name in ("horizons", "classes", "radius", "seeds")}
        return variance_figure.draw([Series(**each) for each in stored["series"]], **sizes, columns=columns)
    if "curves" in stored:
        return figure.draw_regimes({name: Curve.from_dict(each) for name, each in stored["curves"].items()}, columns)
    if "points" in stored:
        title = f"Against {stored['adversary']}, in the {stored['rules']} game"
        return figure.draw_rate(title, stored["learner"], Curve.from_dict(stored), columns)
    if parts := [StoredPart.from_dict(kind, stored[kind]) for kind in SETUPS if kind in stored]:
        return figure.draw([*parts], columns)
    raise ValueError("it has no curves")


def redraw(file: str | os.PathLike[str], columns: int = 2) -> Figure:
    """The matplotlib Figure of those results, for so many `columns` of a two-column page. It runs no plugin."""
    try:
        stored = json.loads(Path(file).read_text("utf-8-sig"))
        if stored["format_version"] > (variance_results if "series" in stored else results).FORMAT_VERSION:
            raise ArenaError(f"{file} has format version {stored['format_version']}. Upgrade regret-arena.")
        return _drawn(stored, columns)
    except OSError as error:
        raise ArenaError(f"Cannot read {file}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise ArenaError(f"{file} is not from arena separation, regimes, rate or obstacle ({error!r}).") from None
