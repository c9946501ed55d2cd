"""Numbers as people write them: decimal commas, grouped thousands, a typographic minus."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from arena.base.arrays import Floats
from arena.tables.faults import Ambiguous

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null"})
_ID_NAME = re.compile(r"(?i:id|.*[ _.-]id|index|idx|row ?(id|names?)|unnamed: 0)|.*[a-z]I[dD]")
_DECIMAL = {
    mark: rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    for mark, group in (".,", ",.")
}
_NUMBER = re.compile(f"{_DECIMAL['.']}|{_DECIMAL[',']}|[-+]?inf(?:inity)?", re.IGNORECASE)
_PLAIN = str.maketrans({"\u2212": "-", "\u202f": " ", "\u2019": "'", "\uff0e": "."})


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.translate(_PLAIN)))


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name))


def _reads(cell: str, mark: str) -> bool:
    return bool(re.fullmatch(_DECIMAL[mark], cell.translate(_PLAIN)))


def _may_be_grouped(rows: Sequence[tuple[int, list[str]]], pointed: set[str], delimiter: str) -> bool:
    """Whether points that could all divide thousands may do so: between semicolons, or beside numbers without one."""
    columns = map(set, zip(*(cells for _, cells in rows), strict=True))
    return delimiter == ";" or any(column & pointed and any(map(str.isdecimal, column)) for column in columns)


def decimal_mark(rows: Sequence[tuple[int, list[str]]], delimiter: str) -> str:
    """Of rows, each after its line. "1,234" alone could have either mark, and so could "1.234" beside "950"."""
    distinct = dict.fromkeys(cell for _, cells in rows for cell in cells)
    with_comma = [cell for cell in distinct if "," in cell and is_number(cell)]
    if not with_comma and delimiter == ",":
        return "."
    pointed = [cell for cell in distinct if "." in cell and is_number(cell)]
    # For each mark, a cell that cannot be read with the other.
    point, comma = (next((c for c in pointed + with_comma if not _reads(c, other)), None) for other in ",.")
    if (point is None) != (comma is None):
        return "." if point else ","
    if not (comma or with_comma or (pointed and _may_be_grouped(rows, set(pointed), delimiter))):
        return "."
    cell = comma or [*with_comma, *pointed][0]
    why = f"may have a decimal {'comma' if with_comma else 'point'}, or a mark between thousands."
    why = f"has a decimal comma, but {point!r} a decimal point." if comma else why
    raise Ambiguous(next(line for line, cells in rows if cell in cells), f"{cell!r} {why}", "decimal")


def values_of(cells: Iterable[str], mark: str) -> Floats:
    """NaN for a cell that is no number with this decimal mark."""
    pattern, plain = re.compile(_DECIMAL[mark]), str.maketrans({mark: "."} | dict.fromkeys(set(".,' ") - {mark}))

    def value(cell: str) -> float:
        if pattern.fullmatch(cell):
            return float(cell.translate(plain))
        return np.inf if cell.lower().lstrip("+-") in ("inf", "infinity") else np.nan

    return np.array([value(cell.translate(_PLAIN)) for cell in cells], float)
