"""From rows of cells to a table whose body holds only data: no title, no header and no total."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import NamedTuple

from arena.base.errors import ArenaError
from arena.tables.cells import Row
from arena.tables.faults import Ambiguous, listed
from arena.tables.layout import layout_of
from arena.tables.numbers import decimal_mark
from arena.tables.totals import find_totals


class Table(NamedTuple):
    """`mark` is the decimal mark. `skipped` has the lines that were left out, under what they were taken for."""

    header: Row | None
    body: list[Row]
    mark: str
    skipped: dict[str, list[int]]


def _ask(rows: Sequence[Row], doubts: dict[str, list[int]]) -> Ambiguous:
    line, what = min((lines[0], what) for what, lines in doubts.items() if lines)
    others = sorted({each for lines in doubts.values() for each in lines} - {line})
    more = f" Also in doubt: {listed(others)}." if others else ""
    text = ", ".join(dict(rows)[line])[:60]
    return Ambiguous(line, f"{text!r} may be {what}, or a row of data.{more}", "doubtful")


def table_of(
    rows: list[Row], delimiter: str, header: bool | None, mark: str | None, doubtful: str | None,
    known: Container[str] = (),
) -> Table:  # fmt: skip
    """`doubtful` says whether to "drop" or "keep" the rows that may be totals or headers; None asks, unless it is sure.

    A name that is `known` marks a row as the header.
    """
    layout = layout_of(rows, header, known)
    others = set() if doubtful == "keep" else set(layout.other_headers)
    body = [row for row in layout.body if row[0] not in others]
    if not body:
        raise ArenaError("it has a header, but no rows.")
    mark = mark or decimal_mark(body, delimiter)
    totals, is_sure = ([], True) if doubtful == "keep" else find_totals(body, mark)
    doubts = {"a header": sorted(others), "a total or a mean of other rows": totals}
    if doubtful is None and (others or (totals and not is_sure)):
        raise _ask(rows, doubts)
    skipped = {"a title": layout.titles, "a repeated header": sorted([*layout.repeats, *others]), "a total": totals}
    left_out = set(totals)
    if len(left_out) == len(body):
        raise ArenaError("it has only totals, and no rows of data.")
    body = [row for row in body if row[0] not in left_out]
    return Table(layout.header, body, mark, {what: lines for what, lines in skipped.items() if lines})
