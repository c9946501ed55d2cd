"""Tables without a label: rows of numbers or of texts, and lists of edges."""

from __future__ import annotations

import collections
import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from arena.base.arrays import Floats
from arena.base.errors import ArenaError
from arena.tables.body import table_of
from arena.tables.cells import Row, split
from arena.tables.faults import Ambiguous, broken
from arena.tables.layout import gist
from arena.tables.numbers import MISSING, is_id_name, values_of
from arena.tables.unpacking import decode, read_bytes
from arena.tables.whole import as_whole
from arena.tables.workbook import is_workbook, read_sheet

_STARTS, _ENDS = ("from", "source", "src", "tail", "start"), ("to", "target", "dst", "dest", "head", "end")
_ADVICE = {
    "header": "Add header=true or header=false to the spec.",
    "decimal": "Add decimal=comma or decimal=point to the spec.",
    "doubtful": "Add doubtful=drop or doubtful=keep to the spec.",
    "sheet": "Save the one that is meant by itself.",
}


@contextlib.contextmanager
def _naming(file: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except Ambiguous as error:
        raise ArenaError(f"{file}: {error} {_ADVICE[error.option]}") from None
    except ArenaError as error:
        raise ArenaError(f"{file}: {error}") from None


def _rows(file: str | os.PathLike[str], clean: Callable[[str], str]) -> tuple[list[Row], str]:
    content = read_bytes(Path(file).expanduser())
    rows, delimiter = (read_sheet(content, None)[0], ",") if is_workbook(content) else split(clean(decode(content)[0]))
    if not rows:
        raise ArenaError("it is empty.")
    margin = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    return [(line, cells[margin:]) for line, cells in rows], delimiter


def read_numbers(
    file: str | os.PathLike[str], header: bool | None = None, mark: str | None = None, doubtful: str | None = None,
    names: bool = False,
) -> Floats:  # fmt: skip
    """A first column that is headed as an id, or not at all beside others that are, is left out.

    If the rows may have `names`, so is a first column of distinct words. A comment is a line that starts with "# ",
    which a spreadsheet's #REF! does not.
    """
    with _naming(file):
        rows, delimiter = _rows(file, lambda text: re.sub(r"(?m)^# .*", "", text))
        heads, body, mark, skipped = table_of(rows, delimiter, header, mark, doubtful)
        if doubtful is None and "a total" in skipped:  # nothing would say that it was left out
            raise Ambiguous(skipped["a total"][0], "it is a total or a mean of other rows.", "doubtful")
        words = {cells[0] for _, cells in body if re.match(r"[^\W\d]", cells[0]) and cells[0].lower() not in MISSING}
        is_id = heads and len(heads[1]) > 1 and (not heads[1][0] or is_id_name(heads[1][0]))
        if is_id or (names and len(words) == len(body)):
            body = [(line, cells[1:]) for line, cells in body]
        numbers = np.array([values_of(cells, mark) for _, cells in body])
        for row, column in np.argwhere(~np.isfinite(numbers))[:1]:
            raise broken(body[row][0], f"{body[row][1][column]!r} is no finite number.")
        return numbers


def read_cells(file: str | os.PathLike[str], shape: tuple[int, int]) -> list[list[str]]:
    """A table of texts whose shape is known. So a header and a column of names are known by being in excess.

    Rows at the top that have a single cell are titles.
    """
    with _naming(file):
        rows = _rows(file, lambda text: re.sub(r"(?m)^# .*", "", text))[0]
        height, width = shape
        extra = max(max(at for at, cell in enumerate(cells) if cell) for _, cells in rows[-height:]) + 1 - width
        above = [cells for _, cells in rows[:-height]]
        is_plain = sum(sum(map(bool, cells)) > 1 for cells in above) <= 1
        if len(rows) < height or extra not in (0, 1) or not is_plain:
            raise ArenaError(f"it must have {height} rows and {width} columns, beside any header and column of names.")
        body = [(line, [*cells[extra:], *[""] * width][:width]) for line, cells in rows[-height:]]
        seen = {cell for _, cells in body for cell in cells}
        if above and sum(map(bool, above[-1])) > 1 and not extra and seen.issuperset(above[-1][:width]):
            raise broken(rows[-height - 1][0], f"it looks like a row of the table, which must have only {height}.")
        if extra and len({cells[0] for _, cells in rows[-height:]} - seen) < min(2, height):
            raise ArenaError(f"it has {width + 1} columns, and must have {width}. Its first does not look like names.")
        for line, cells in body:
            if not all(cells):
                raise broken(line, "it has an empty cell. Write - for a signal that says nothing.")
        return [cells for _, cells in body]


def _edge_text(text: str) -> str:
    """Without comments, which a spreadsheet's #REF! is not, and networkx's {}. An arrow becomes a delimiter."""
    text = re.sub(r"#(?!DIV/0!|REF!|VALUE!|N/A|NAME\?|NUM!|NULL!).*|\{\}", "", text)
    return re.sub(r" *(?:-?>|→) *", next((each for each in ",;" if each in text), "\t"), text)


def read_edges(file: str | os.PathLike[str]) -> list[Row]:
    """Each line and its names: the two ends of an edge, or one vertex.

    Rows of words at the top are titles or a header, unless they could be an edge that touches another. A header
    such as `target, source` turns the edges round. They are skipped wherever they come again.
    """
    with _naming(file):
        table, delimiter = _rows(file, _edge_text)
        rows = [(line, [cell.strip("'") for cell in cells if cell]) for line, cells in table]
        headless = {line for line, cells in table if not cells[0] and delimiter in ",;"}
        whole = {name for _, names in rows if len(names) > 1 for name in names}
        for _, names in rows:  # a line that is divided otherwise than the rest
            if len(names) == 1 and names[0] not in whole:
                names[:] = re.findall(r"[^\s,;]+", names[0])
        distinct = {tuple(gist(names)): names for _, names in reversed(rows) if len(names) == 2}
        counts = collections.Counter(name for names in distinct.values() for name in set(names))

        def is_heading(row: Row) -> bool:
            names = row[1]
            words = [name for name in names if not name.isdecimal() and as_whole(name) is None]
            is_apart = all(counts[name] == (len(names) == 2) for name in (words if len(names) == 2 else words[:2]))
            return len(words) >= min(2, len(names)) and is_apart

        headings = list(itertools.takewhile(is_heading, rows[:-1]))
        header, skipped = gist(headings[-1][1]) if headings else [], [gist(names) for _, names in headings]
        rows = [(line, names) for line, names in rows if gist(names) not in skipped]
        for line, names in rows:
            if any(name[:1] == "#" for name in names) or (len(names) == 1 and line in headless):
                raise broken(line, "one end of its edge is empty, or is a spreadsheet's error.")
            if len(names) > 2:
                raise broken(line, f"write one edge on a line, as `from, to`, not {' '.join(names)!r}.")
        if rows and all(len(names) == 1 for _, names in rows):
            raise broken(rows[0][0], "neither it nor any other line has both ends of an edge.")
        is_reversed = len(header) == 2 and header[0].startswith(_ENDS) and header[1].startswith(_STARTS)
        return [(line, names[::-1]) for line, names in rows] if is_reversed else rows
