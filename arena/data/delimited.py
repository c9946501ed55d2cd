"""Data sets in tables: CSV and its kin, and .xlsx."""

from __future__ import annotations

import dataclasses

import pandas as pd

from arena.base.errors import ArenaError
from arena.data.columns import Column, column_of, find
from arena.data.encoding import from_columns
from arena.data.labels import LABEL_NAMES
from arena.data.raw import Options, Raw
from arena.tables.body import table_of
from arena.tables.cells import DELIMITERS, Row, split, usual_width
from arena.tables.faults import listed
from arena.tables.workbook import read_sheet


def _from_rows(rows: list[Row], delimiter: str, options: Options, choices: dict[str, str]) -> Raw:
    if usual_width(rows[:2000]) < 2:
        raise ArenaError(
            "it has no table of a label and features." + " Give its --delimiter or --format." * ("delimiter" in choices)
        )
    header, body, mark, skipped = table_of(
        rows, delimiter, options.header, options.decimal, options.doubtful, LABEL_NAMES
    )
    totals = skipped.pop("a total", [])
    choices["header"] = f"line {header[0]}" if header else "none"
    choices["header"] += "".join(f"; skipped as {what}: {listed(lines)}" for what, lines in skipped.items())
    choices["decimal"] = mark
    cells = pd.DataFrame([cells for _, cells in body], index=[line for line, _ in body], dtype=object)
    names = header[1] if header else [""] * cells.shape[1]
    text = {find(names, each) for each in options.text}
    columns: list[Column] = []
    for index, name in enumerate(names):
        title = name or f"column {index + 1}" + " (unnamed)" * bool(header)
        columns.append(column_of(name, title, cells[index], mark, index in text))
    found = from_columns(columns, options, choices)
    notes = [f"Left out as a total or a mean: {listed(totals)}. If that is data, give --doubtful keep."] * bool(totals)
    return dataclasses.replace(found, warnings=(*notes, *found.warnings))


def read_delimited(text: str, options: Options) -> Raw:
    rows, delimiter = split(text, options.delimiter)
    return _from_rows(rows, delimiter, options, {"delimiter": DELIMITERS.get(delimiter, delimiter)})


def read_xlsx(content: bytes, options: Options) -> Raw:
    rows, sheet = read_sheet(content, options.sheet)
    return _from_rows(rows, ",", options, {"sheet": sheet})
