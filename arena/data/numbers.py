"""Numbers as people write them: decimal commas, grouped thousands, a typographic minus."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from arena.data.raw import broken

_DECIMAL = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    for mark, group in (".,", ",.")
}
_NUMBER = re.compile(f"{_DECIMAL['.']}|{_DECIMAL[',']}|[-+]?inf(?:inity)?", re.IGNORECASE)
_PLAIN = str.maketrans({"\u2212": "-", "\u202f": " ", "\u2019": "'"})


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_PLAIN)))


def decimal_mark(cells: Any) -> str:
    """Of a table whose index is its line numbers. "1,234" alone could be either, and is refused."""
    distinct = pd.unique(cells.to_numpy().ravel())
    with_comma = [cell for cell in distinct if "," in cell and is_number(cell)]
    if not with_comma:
        return "."
    numbers = [cell for cell in distinct if is_number(cell)]
    # For each mark, a cell that cannot be read with the other.
    needs = {
        mark: next(
            (cell for cell in numbers if not re.fullmatch(_DECIMAL[other], cell.translate(_PLAIN)) and mark in cell),
            None,
        )
        for mark, other in (".,", ",.")
    }
    if (needs["."] is None) != (needs[","] is None):
        return "." if needs[","] is None else ","
    cell = needs[","] or with_comma[0]
    why = (
        f"has a decimal comma, but {needs['.']!r} a decimal point" if needs[","] else "may have a decimal comma, or not"
    )
    raise broken(cells.index[(cells == cell).any(axis=1)][0], f"{cell!r} {why}. Give --decimal , or --decimal .")


def to_numbers(column: Any, mark: str) -> Any:
    """Floats, with NaN for a cell that is no number with this decimal mark."""
    codes, cells = pd.factorize(column)
    pattern, plain = re.compile(_DECIMAL[mark]), str.maketrans({mark: "."} | dict.fromkeys(set(".,' ") - {mark}))

    def value(cell: str) -> float:
        if pattern.fullmatch(cell):
            return float(cell.translate(plain))
        return np.inf if cell.lower().lstrip("+-") in ("inf", "infinity") else np.nan

    return pd.Series(np.array([value(cell.translate(_PLAIN)) for cell in cells])[codes], column.index)
