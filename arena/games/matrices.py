"""A loss matrix and a signal matrix, as people give them: nested lists, a text such as "0 1; 1 0", or a file."""

from __future__ import annotations

import numbers
import os
import re
import unicodedata
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from arena.base.arrays import Ints, as_finite
from arena.base.errors import ArenaError
from arena.tables.whole import as_whole

MOST_ACTIONS, MOST_OUTCOMES = 64, 1024  # a linear program for each pair of actions
Matrix = tuple[tuple[Any, ...], ...]


def check_shape(actions: int, outcomes: int) -> None:
    if not (2 <= actions <= MOST_ACTIONS and 2 <= outcomes <= MOST_OUTCOMES):
        raise ArenaError(
            f"A game that is given by a matrix has 2 to {MOST_ACTIONS} actions, which are the rows, and 2 to "
            f"{MOST_OUTCOMES:,} outcomes, which are the columns. This one has {actions:,} and {outcomes:,}."
        )


def _is_file(given: Any, what: str) -> bool:
    if not isinstance(given, str | os.PathLike) or (isinstance(given, str) and re.search("[;\n]", given)):
        return False
    if not Path(given).expanduser().is_file():
        raise ArenaError(f'{what}: there is no file {os.fspath(given)!r}. Typed out, a matrix looks like "0 1; 1 0".')
    return True


def _rows(given: Any, what: str) -> list[list[Any]]:
    if isinstance(given, str):
        given = filter(None, (re.findall(r"[^\s,]+", row) for row in re.split("[;\n]", given)))
    try:
        rows = [list(row) for row in (given.to_numpy() if hasattr(given, "to_numpy") else given)]
    except TypeError:
        raise ArenaError(f"{what} must have a row for each action, and is {given!r:.60}.") from None
    if len({len(row) for row in rows}) > 1:
        raise ArenaError(f"{what} has rows of {' and '.join(map(str, sorted({len(row) for row in rows})))} entries.")
    return rows


def _number(cell: Any) -> Any:
    try:
        return float(Fraction(cell.replace("−", "-"))) if isinstance(cell, str) else cell
    except (ValueError, ZeroDivisionError):
        raise ArenaError(f"loss_matrix has {cell!r}, which is no number.") from None


def as_losses(
    given: Any, header: bool | None = None, decimal: str | None = None, doubtful: str | None = None
) -> Matrix:
    if _is_file(given, "loss_matrix"):
        from arena.tables.lists import read_numbers  # its libraries are slow to import

        given = read_numbers(given, header, {"comma": ",", "point": "."}.get(decimal or ""), doubtful, names=True)
    losses = as_finite([list(map(_number, row)) for row in _rows(given, "loss_matrix")], "loss_matrix")
    check_shape(*(*losses.shape, 0)[:2])
    return tuple(map(tuple, (losses + 0.0).tolist()))


def _signal(cell: Any) -> int | str:
    """A whole number, however it is written; or else a text."""
    if isinstance(cell, numbers.Real | np.bool_) and float(cell).is_integer() and abs(float(cell)) < 2**53:
        return int(float(cell))
    text = unicodedata.normalize("NFKC", str(cell).strip())
    return text if (whole := as_whole(text)) is None else whole


def as_signals(given: Any, shape: tuple[int, int]) -> Matrix:
    if _is_file(given, "signal_matrix"):
        from arena.tables.lists import read_cells

        given = read_cells(given, shape)
    rows = _rows(given, "signal_matrix")
    if (size := (len(rows), len(rows[0]) if rows else 0)) != shape:
        raise ArenaError(
            f"signal_matrix is {size[0]}×{size[1]}, and loss_matrix {shape[0]}×{shape[1]}. Both need a row for each "
            "action, and a column for each outcome."
        )
    signals = tuple(tuple(map(_signal, row)) for row in rows)
    for action, row in enumerate(signals):
        if len({str(each).casefold() for each in row}) < len(set(row)):
            raise ArenaError(
                f"The signals of action {action} differ only by letter case: {row}. Spell them alike, or apart."
            )
    return signals


def numbered(signals: Matrix) -> Ints:
    """Whole numbers stay as they are. If there is any other signal, all are numbered from 0, as they first occur."""
    known = list(dict.fromkeys(cell for row in signals for cell in row))
    are_whole = all(isinstance(each, int) for each in known)
    codes = {cell: cell if are_whole else place for place, cell in enumerate(known)}
    return np.array([[codes[cell] for cell in row] for row in signals], np.int64)
