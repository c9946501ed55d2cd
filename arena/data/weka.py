"""Data sets in ARFF, dense and sparse."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from arena.base.errors import ArenaError
from arena.data.arff_syntax import Attribute, DataRow, parse
from arena.data.columns import Column, find
from arena.data.encoding import from_columns
from arena.data.labels import LABEL_NAMES
from arena.data.raw import Options, Raw
from arena.tables.faults import broken

_MOST_CELLS = 2_000_000  # of a sparse file that is still read as a table


def _label(attributes: Sequence[Attribute], options: Options) -> int:
    """As told; else the attribute called class or the like; else the last, as in Weka."""
    names = [each.name for each in attributes]
    if options.label is not None:
        return find(names, options.label)
    named = [index for index, name in enumerate(names) if name.lower().strip("@") in LABEL_NAMES]
    nominal = [index for index, each in enumerate(attributes) if each.kind == "nominal"]
    if len(named) == 1 or len(names) - 1 in nominal:
        return named[0] if len(named) == 1 else len(names) - 1
    if len(nominal) != 1:
        raise ArenaError("its last attribute is not nominal, so it is not clear which is the label. Give --label.")
    return nominal[0]


def _number(attribute: Attribute, line: int, value: str | None) -> float:
    """That of a nominal value is its place."""
    try:
        return math.nan if value is None else attribute.values[value] if attribute.kind == "nominal" else float(value)
    except KeyError:
        raise broken(line, f"{value!r} is not among the values declared for {attribute.name}.") from None
    except ValueError:
        raise broken(line, f"{value!r} in {attribute.name} is no number.") from None


def _cell(attribute: Attribute, index: int, row: DataRow) -> str:
    """An entry that is left out is 0, or a nominal attribute's first value."""
    value = row.entries[index] if index in row.entries else next(iter(attribute.values), "0")
    if attribute.kind in ("string", "date"):
        return value or ""
    number = _number(attribute, row.line, value)
    return "" if math.isnan(number) else repr(number) if attribute.kind == "numeric" else value or ""


def _from_sparse(attributes: Sequence[Attribute], rows: Sequence[DataRow], label: int, options: Options) -> Raw:
    """A nominal attribute's first value gets no feature of its own."""
    names = [each.name for each in attributes]
    left_out = {label, *(find(names, each) for each in options.drop)}
    widths = [0 if i in left_out else len(e.values) - 1 if e.values else 1 for i, e in enumerate(attributes)]
    if options.text or any(width and e.kind in ("string", "date") for width, e in zip(widths, attributes, strict=True)):
        raise ArenaError("a large sparse file may hold only numeric and nominal features. See --drop.")
    offsets, entries = [0, *itertools.accumulate(widths)], []
    for place, row in enumerate(rows):
        for index in (each for each in row.entries if widths[each]):
            number = _number(attributes[index], row.line, row.entries[index])
            if not attributes[index].values:
                entries.append((place, offsets[index], number))
            elif number > 0:
                entries.append((place, offsets[index] + int(number) - 1, 1.0))
    *places, values = np.reshape(entries, (-1, 3)).T
    X = sparse.csr_array((values, np.array(places, np.int64)), shape=(len(rows), offsets[-1]))
    labels = [_cell(attributes[label], label, row) for row in rows]
    titles = [name for name, width in zip(names, widths, strict=True) for _ in range(width)]
    lines = [row.line for row in rows]
    return Raw(X, labels, lines, len(names) - len(left_out), {"label": names[label]}, title=titles.__getitem__)


def _column(attribute: Attribute, index: int, rows: Iterable[DataRow], is_text: bool) -> Column:
    cells = pd.Series({row.line: _cell(attribute, index, row) for row in rows}, dtype=object)
    is_text |= attribute.kind != "numeric"
    numbers = None if is_text else cells.mask(cells == "").astype(float)
    return Column(attribute.name, attribute.name, cells, numbers, cells, is_text)


def read_arff(text: str, options: Options) -> Raw:
    attributes, instances = parse(text)
    if not (rows := list(instances)):
        raise ArenaError("it has no rows after @data.")
    label, names = _label(attributes, options), [each.name for each in attributes]
    if len(rows) * len(names) > _MOST_CELLS and any(len(row.entries) < len(names) for row in rows):
        found = _from_sparse(attributes, rows, label, options)
    else:
        as_text = {find(names, each) for each in options.text}
        columns = [_column(each, index, rows, index in as_text) for index, each in enumerate(attributes)]
        dates = [column for column, each in zip(columns, attributes, strict=True) if each.kind == "date"]
        told = options if options.label is not None else dataclasses.replace(options, label=names[label])
        found = from_columns(columns, told, {}, dates)
    weights = [row.weight for row in rows]
    return found if set(weights) == {1} else dataclasses.replace(found, weights=weights)
