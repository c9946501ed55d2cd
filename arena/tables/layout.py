"""Where the table is among the rows: its titles, its header and its body.

A row that could be data is never skipped. If the first one could be either data or a header, the reader asks.
Files that were joined repeat their titles and their header further down.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from arena.tables.cells import Row, usual_width
from arena.tables.faults import Ambiguous, broken
from arena.tables.numbers import MISSING, is_number

_MOST_TITLES, _SAMPLE = 100, 2000  # rows


class Layout(NamedTuple):
    """The `header` and the rows of the `body` have one width. The other fields are lines.

    `titles` and the header's `repeats` were skipped. The `other_headers` are in the body, but may be headers too.
    """

    header: Row | None
    body: list[Row]
    titles: list[int]
    repeats: list[int]
    other_headers: list[int]


class _Look:
    """What the cells under a row look like."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = [cell for cell in cells if cell.lower() not in MISSING]
        self.values = set(self.cells)

    @functools.cached_property
    def is_numeric(self) -> bool:
        sample = self.cells[:_SAMPLE]
        return 2 * sum(map(is_number, sample)) > len(sample)

    @property
    def repeats(self) -> bool:
        return not self.is_numeric and 2 * len(self.values) <= len(self.cells) > 4


@functools.lru_cache(maxsize=2**16)
def _name(cell: str) -> str:
    return re.sub(r"[\s_'\"]", "", cell).casefold()


def gist(cells: Sequence[str]) -> list[str]:
    """A header's names, whatever their case, spaces and quotes."""
    names = list(map(_name, cells))
    while names and not names[-1]:
        names.pop()
    return names


def _copies(row: list[str], rows: Sequence[Row]) -> set[int]:
    """The lines of the rows that say the same."""
    names, first = gist(row), _name(row[0])
    return {line for line, cells in rows if _name(cells[0]) == first and gist(cells) == names}


def _under(row: list[str], below: Sequence[Row], width: int) -> list[tuple[str, _Look]]:
    """Each cell of the row that says something, with the column under it, if that does. A header's copies don't."""
    numbers = list(filter(is_number, row))
    copies = _copies(row, below) if len(numbers) != 1 and _rises(numbers) else set()
    body = [cells for line, cells in below if len(cells) >= width and line not in copies]
    said = ((cell, _Look([each[at] for each in body])) for at, cell in enumerate(row[:width]) if cell)
    return [(cell, column) for cell, column in said if cell.lower() not in MISSING and column.cells]


def _is_word(cell: str) -> bool:
    return not is_number(cell) and any(map(str.isalpha, cell))


def _names_numbers(pairs: Sequence[tuple[str, _Look]]) -> bool:
    """Whether most of the cells over numbers are words."""
    cells = [cell for cell, column in pairs if column.is_numeric and any(map(str.isalnum, cell))]
    return 2 * sum(map(_is_word, cells)) > len(cells)


def _could_be_data(pairs: Sequence[tuple[str, _Look]]) -> bool:
    """Whether any cell is like those under it."""
    return any(is_number(cell) if column.is_numeric else cell in column.values for cell, column in pairs)


def _count_titles(rows: Sequence[Row], width: int, known: Container[str]) -> int:
    """All the rows above a clear header; or else those at the top that neither fill the table nor could be data."""
    titles = 0
    for place, (_, cells) in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
        pairs, filled = _under(cells, rows[place + 1 :][:_SAMPLE], width), [cell for cell in cells if cell]
        is_comment = len(cells) == 1 < width or cells[0].startswith("# ")
        fits = len(cells) >= width and not any(cells[width:]) and not is_comment
        is_full = fits and len(filled) >= min(3, width - 1, width // 2 + 1)
        is_named = _names_numbers(pairs) or any(cell.lower() in known for cell in filled)
        is_new = not any(cell in column.values for cell, column in pairs if not column.is_numeric)
        if is_full and is_named and is_new and all(cells[1:width]) and len(set(filled)) == len(filled):
            titles = place  # a clear header
        elif is_full and not any(_is_word(cell) for cell, column in pairs if column.is_numeric):
            break  # a row of data
        elif titles == place and (is_comment or not (is_full or _could_be_data(pairs) or (fits and filled[1:]))):
            titles += 1
    return titles


def _even(rows: list[Row]) -> list[Row]:
    """All rows cut to the table's width. Empty cells at a row's end may be absent or extra; no others may."""
    width = usual_width(rows)
    while width > 1 and not any(len(cells) == width and cells[-1] for _, cells in rows):
        width -= 1
        rows = [(line, cells[:width] if not any(cells[width:]) else cells) for line, cells in rows]
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            raise broken(line, f"it has {len(cells)} cells, but the other rows have {width}. Mend it, or delete it.")
    return [(line, cells[:width]) for line, cells in rows]


def _rises(cells: Sequence[str]) -> bool:
    """Whether they are whole numbers in order, as years or wavelengths over their columns are."""
    return all(map(str.isdecimal, cells)) and all(float(a) < float(b) for a, b in itertools.pairwise(cells))


def _is_unlike(numbers: Sequence[tuple[str, _Look]]) -> bool:
    """Whether the cells rise, and most are written otherwise than all under them: with no mark, or with more digits."""

    def stands_out(cell: str, column: _Look) -> bool:
        return not any(each.isdecimal() and len(each) >= len(cell) for each in column.values)

    if len(numbers) < 2 or any(len(column.cells) < 3 for _, column in numbers):
        return False
    return _rises([cell for cell, _ in numbers]) and sum(itertools.starmap(stands_out, numbers)) >= 0.75 * len(numbers)


def _is_header(rows: list[Row], known: Container[str]) -> bool:
    line, first = rows[0]
    if len(rows) == 1:
        return not any(map(is_number, first))
    pairs = _under(first, rows[1:], len(first))
    question = Ambiguous(line, f"{', '.join(first)[:60]!r} may be a header, or a row of data.", "header")
    if _names_numbers(pairs) or any(cell.lower() in known and cell not in column.values for cell, column in pairs):
        return True
    numbers = [(cell, column) for cell, column in pairs if column.is_numeric]
    counted = [cell for cell in first if cell]  # as pandas names columns that have no names
    if counted == [str(number) for number in range(len(counted))]:
        is_whole = all(cell.isdigit() for _, column in pairs for cell in column.values)
        if (len(counted) > 2 and not is_whole) or len(counted) > 4 or (len(first) > 2 and not first[0]):
            return True
    unseen = [cell not in column.values for cell, column in pairs if not column.is_numeric]
    if all(unseen) and not any(map(is_number, first)) and not any(any(map(str.isalnum, cell)) for cell, _ in numbers):
        if _copies(first, rows[1:]):
            raise question
        return True
    strangers = [cell not in column.values for cell, column in pairs if column.repeats]
    is_odd = all(strangers) and (strangers or _is_unlike(numbers)) if numbers else 2 * sum(strangers) > len(strangers)
    if is_odd:
        raise question
    return False


def _with_corner(rows: list[Row], width: int) -> list[Row]:
    """R writes a header with no cell over its row names, which count the rows. Give that an empty one."""
    first, below = rows[0][1], rows[1:6]
    has_row_names = len(below) > 4 and all(cells[0] == str(place) for place, (_, cells) in enumerate(below, 1))
    is_short = len(first) == width - 1 > 1 and all(map(_is_word, first)) and not first[0].startswith("#")
    headers = _copies(first, rows) if is_short and has_row_names else ()
    return [(line, ["", *cells] if line in headers else cells) for line, cells in rows]


def _other_headers(head: Row | None, body: Sequence[Row], known: Container[str]) -> Iterator[int]:
    """The lines that have no number, and have names over the numbers or half of the header's names in their places."""
    names = gist(head[1]) if head else []
    sample = zip(*(cells for _, cells in body[:200]), strict=True)
    numeric = [at for at, cells in enumerate(sample) if _Look(cells).is_numeric]
    for line, cells in body:
        if any(is_number(cells[at]) for at in numeric):
            continue
        its = gist(cells)
        if head and its != names and sorted(its) == sorted(names):
            raise broken(line, f"it repeats the header of line {head[0]} in another order. Give all parts one order.")
        words = {cells[at] for at in numeric if cells[at].lower() not in MISSING}
        same = sum(name == other != "" for name, other in zip(names, its, strict=False))
        is_under_head = head and line == body[0][0] and len(numeric) > 1  # as a row of units is
        is_placed = same or is_under_head or any(each in known for each in its)
        if len(words) > 1 or 2 * same >= len(cells) > 2 or (words and is_placed):
            yield line


def layout_of(rows: list[Row], header: bool | None = None, known: Container[str] = ()) -> Layout:
    """`header` says whether there is one, if that is told. A name that is `known` marks a row as the header."""
    sample = rows[:_SAMPLE]
    width = usual_width(sample)
    while width > 1 and not any(cells[width - 1] for _, cells in sample if len(cells) >= width):
        width -= 1
    rows = _with_corner(rows, width) if rows and header is not False else rows
    count = _count_titles(rows, width, known)
    titles = {line for line, _ in rows[:count]}
    for _, cells in rows[:count]:  # a title further down is one only if it does not fill the table
        titles |= _copies(cells, rows) if sum(map(bool, cells)) != width else set()
    rows = _even([row for row in rows if row[0] not in titles])
    has_header = _is_header(rows, known) if header is None else header
    head, body = (rows[0], rows[1:]) if has_header else (None, rows)
    copies = _copies(head[1], body) if head else set()
    # A copy of a header of numbers, such as 0, 1, 2, could as well be data.
    repeats = copies if head and any(map(_is_word, head[1])) else set()
    body = [row for row in body if row[0] not in repeats]
    others = {*(copies - repeats), *_other_headers(head, body, known)}
    return Layout(head, body, sorted(titles), sorted(repeats), sorted(others))
