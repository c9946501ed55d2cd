"""What all figures share."""

from pathlib import Path
from typing import IO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, and a marker each for print in grey.
STYLES = (
    ("#D55E00", "o"), ("#0072B2", "s"), ("#009E73", "^"), ("#CC79A7", "D"), ("#E69F00", "v"), ("#56B4E9", "P"),
    ("#000000", "X"),
)  # fmt: skip


def as_text(name: str) -> str:
    """A user's name, safe from matplotlib, which reads $…$ as a formula and hides a label that starts with _."""
    return ("\N{ZERO WIDTH SPACE}" if name.startswith("_") else "") + name.replace("$", r"\$")


def short_number(value: float) -> str:
    """Three figures, or all of them up to ten million."""
    size = abs(value)
    return ("\N{MINUS SIGN}" if value < 0 else "") + (f"{size:,.0f}" if 100 <= size < 1e7 else f"{size:.3g}")


def dress(axes: Axes, title: str, x_label: str, y_label: str) -> None:
    axes.set_title(title, fontsize=9.5)
    axes.set_xlabel(x_label, fontsize=9)
    axes.set_ylabel(y_label, fontsize=9)
    axes.tick_params(which="both", labelsize=8)
    axes.grid(alpha=0.25, linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)


def save(figure: Figure, target: Path | IO[bytes], kind: str | None = None) -> None:
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # publishers refuse Type 3 fonts
        figure.savefig(target, format=kind, dpi=200)
