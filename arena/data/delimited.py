"""CSV and its kin: finding the table in the text.

The csv module splits the rows, because pandas neither gives their line numbers nor reports a short one.
"""

from __future__ import annotations

import collections
import contextlib
import csv
import io
import itertools
from collections.abc import Iterator

import pandas as pd

from arena.base.errors import ArenaError, require_memory
from arena.data.columns import LABEL_NAMES, from_table
from arena.data.numbers import decimal_mark, is_number
from arena.data.raw import MISSING, Options, Raw, broken

_DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
Row = tuple[int, list[str]]


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Each row that is not blank, with the line on which it starts."""
    lines = io.StringIO(text)
    padless = (" ".join(line.split()) + "\n" for line in lines) if delimiter == " " else lines
    reader, line = csv.reader(padless, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith("\n") and text.endswith(cells[-1][-20:]):
                raise csv.Error("a cell runs to the end of the file")
            if any(stripped := [cell.strip() for cell in cells]):
                yield line, stripped
            line = reader.line_num + 1
    except csv.Error as error:
        raise broken(line, f"{error}. Is a quote left open?") from None


def _usual_width(rows: list[Row]) -> int:
    widths = collections.Counter(len(cells) for _, cells in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _guess_delimiter(text: str) -> str:
    """The one that gives rows of one width; of several, the one that gives the most numbers."""

    def merit(delimiter: str) -> tuple[bool, bool, float]:
        rows: list[Row] = []
        with contextlib.suppress(ArenaError):  # the rows before a broken one are enough to judge by
            rows.extend(itertools.islice(_rows(text[:1_000_000], delimiter), 200))
        width = _usual_width(rows)
        even = [cells for _, cells in rows if len(cells) == width > 1]
        numbers = sum(is_number(cell) for cells in even for cell in cells[:100])
        regular = 2 * len(even) > len(rows)
        return regular, regular and delimiter != " ", numbers / max(1, len(even) * min(width, 100))

    return max(_DELIMITERS, key=merit)


def _is_title(cells: list[str], width: int) -> bool:
    """A comment, or a row that does not fill the table and is not made of numbers, as a broken first row would be."""
    filled = [cell for cell in cells if cell]
    if cells[0].startswith("# ") and len(cells[0]) > 2:
        return True
    if len(cells) == width and len(filled) >= min(3, width - 1, width // 2 + 1):
        return False
    return len(cells) == 1 or (not is_number(cells[0]) and sum(map(is_number, filled)) <= (len(filled) == 2))


def _is_header(rows: list[Row]) -> bool:
    first, body = rows[0][1], [cells for _, cells in rows[1:2001]]
    if not body:
        return not any(map(is_number, first))
    columns = [[cell for cell in column if cell.lower() not in MISSING] for column in zip(*body, strict=True)]
    over_numbers, over_text = [], []
    for name, column in zip(first, columns, strict=True):
        if name.lower() in LABEL_NAMES and name not in column:
            return True
        if name.lower() not in MISSING and column:
            if 2 * sum(map(is_number, column)) > len(column):
                over_numbers.append(not is_number(name))
            else:
                over_text.append(name not in column)
    numbered = [cell for cell in first if cell]  # as pandas names columns that have no names
    if len(numbered) > 2 and numbered == [str(number) for number in range(len(numbered))]:
        return not all(cell.isdigit() for column in columns for cell in column) or len(numbered) > 4
    return 2 * sum(over_numbers) > len(over_numbers) if over_numbers else all(over_text)


def _even(rows: list[Row]) -> list[Row]:
    """All rows cut to the table's width. Empty cells at a row's end may be absent or extra; no others may."""
    width = _usual_width(rows)
    while width > 1 and not any(len(cells) == width and cells[-1] for _, cells in rows):
        width -= 1
        rows = [(line, cells[:width] if not any(cells[width:]) else cells) for line, cells in rows]
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            raise broken(line, f"it has {len(cells)} cells, but the other rows have {width}.")
    return [(line, cells[:width]) for line, cells in rows]


def read_delimited(text: str, options: Options) -> Raw:
    named = {name: mark for mark, name in _DELIMITERS.items()} | {"\\t": "\t"}
    delimiter = named.get(options.delimiter or "", options.delimiter) or _guess_delimiter(text)
    if len(delimiter) != 1 or delimiter in '"\n':
        raise ArenaError(f"--delimiter must be one character, tab or space, not {delimiter!r}.")
    require_memory(100 * text.count(delimiter), "Its cells", "Save it as .npz or LIBSVM.")
    rows = list(_rows(text, delimiter))
    if (width := _usual_width(rows[:2000])) < 2:
        raise ArenaError("it has no table of a label and features. Give its --delimiter or --format.")
    titles = [line for line, _ in itertools.takewhile(lambda row: _is_title(row[1], width), rows[:-1])]
    rows = _even(rows[len(titles) :])
    header = _is_header(rows) if options.header is None else options.header
    choices = {"delimiter": _DELIMITERS.get(delimiter, delimiter), "header": f"line {rows[0][0]}" if header else "none"}
    if titles:
        choices["header"] += f"; skipped as a title: line {', '.join(map(str, titles))}"
    names, rows = (rows[0][1], rows[1:]) if header else (None, rows)
    if not rows:
        raise ArenaError("it has a header, but no rows.")
    cells = pd.DataFrame([cells for _, cells in rows], index=[line for line, _ in rows], dtype=object)
    choices["decimal"] = options.decimal or decimal_mark(cells)
    return from_table(cells, names, options, choices["decimal"], choices)
