"""The obstacle's tables."""

from rich.console import Console

from arena.base.figures import short_number
from arena.cli.output import table
from proofs_check.experiments.obstacle.results import Obstacle
from proofs_check.experiments.obstacle.series import Series

_HOLDS = {
    "banditron": "γ·E‖ĝ‖² ≤ K + γ, since every class has probability γ/K or more",
    "soba": "E ĝᵀA⁻¹ĝ < 1, since A has taken in the estimate that it measures",
    "gaptron": "(η/2)·E‖ĝ‖² ≤ hinge − (1 − p_y) + γ(K − 1)/K, since η shrinks with γ",
}


def _row(series: Series) -> list[str]:
    name = f"softmax α={series.alpha:g}, {series.step}" if series.alpha else series.learner
    slope = "" if series.exponent is None else f"{series.exponent:.2f}"
    return [name, *map(short_number, series.moment), slope, short_number(series.mistakes_after[-1])]


def print_obstacle(out: Console, found: Obstacle) -> None:
    horizons = [f"{horizon:,}" for horizon in found.horizons]
    out.print(f"The label of one x switches at T/2. K = {found.classes}, radius {found.radius:g}.", style="bold")
    out.print("In that round, summing over the K draws of softmax's own update, in every game:")
    out.print(f"  its estimate's mean is within {found.bias:.1e} of the gradient;")
    out.print(f"  its second moment is within a factor 1 ± {found.formula_error:.1e} of ‖x‖²(1 − p_y)/p_y.")

    out.print(f"\nThe second moment E‖ĝ‖² at each T: the mean of {found.seeds} games", style="bold")
    headings = ["learner", *horizons, "slope", "errs"]
    out.print(table(headings, map(_row, found.series), numeric=range(1, len(headings))))
    out.print("full: the step of OGD with full feedback. theorem: the smaller one that softmax's own bound needs.")
    out.print(f"slope: on log-log axes. errs: expected mistakes after the switch, at T = {horizons[-1]}.")

    out.print("\nWhat the others' proofs hold instead, and the exploring that pays for it", style="bold")
    rows = []
    for series in found.series:
        if not series.alpha:
            for name, what, values in (series.learner, "held", series.held), ("", "limit", series.limit):
                rows.append([name, what, *map(short_number, values)])
            rows.append(["", "γ", *map(short_number, series.gamma)])
    out.print(table(["learner", "", *horizons], rows, numeric=range(2, 2 + len(horizons))))
    for name, holds in _HOLDS.items():
        out.print(f"{name}: {holds}.")
