"""ARFF, dense and sparse."""

from __future__ import annotations

import dataclasses
import itertools
from typing import Any

import arff
import numpy as np
import pandas as pd
from scipy import sparse

from arena.base.errors import ArenaError
from arena.data.columns import LABEL_NAMES, find, from_table
from arena.data.raw import Options, Raw, broken

_MOST_CELLS = 2_000_000  # of a sparse file that is still read as a table


def _label(attributes: list[tuple[str, Any]], options: Options) -> int:
    """As told; else the attribute called class or the like; else the last, as in Weka."""
    names = [name for name, _ in attributes]
    if options.label is not None:
        return find(names, options.label)
    named = [index for index, name in enumerate(names) if name.lower().strip("@") in LABEL_NAMES]
    nominal = [index for index, (_, kind) in enumerate(attributes) if isinstance(kind, list)]
    if len(named) == 1 or len(names) - 1 in nominal:
        return named[0] if len(named) == 1 else len(names) - 1
    if len(nominal) != 1:
        raise ArenaError("its last attribute is not nominal, so it is not clear which is the label. Give --label.")
    return nominal[0]


def _from_sparse(document: dict[str, Any], lines: list[int], options: Options) -> Raw:
    """An entry that is left out is 0, or a nominal attribute's first value, which gets no feature of its own."""
    attributes = document["attributes"]
    label, names = _label(attributes, options), [name for name, _ in attributes]
    left_out = {label, *(find(names, each) for each in options.drop)}
    widths = [
        0 if i in left_out else len(kind) - 1 if isinstance(kind, list) else 1 for i, (_, kind) in enumerate(attributes)
    ]
    if options.text or any(width and kind == "STRING" for width, (_, kind) in zip(widths, attributes, strict=True)):
        raise ArenaError("a large sparse file may hold only numeric and nominal features. See --drop.")
    offsets = [0, *itertools.accumulate(widths)]
    rows, columns, values, labels = [], [], [], []
    for row, entries in enumerate(document["data"]):
        found, kind = entries.get(label, 0), attributes[label][1]
        labels.append("" if found is None else kind[found] if isinstance(kind, list) else str(found))
        for index, value in entries.items():
            nominal = isinstance(attributes[index][1], list)
            if widths[index] and (value or not nominal):
                rows.append(row)
                columns.append(offsets[index] + (value - 1 if nominal else 0))
                values.append(1.0 if nominal else np.nan if value is None else value)
    X = sparse.csr_array((values, (rows, columns)), shape=(len(labels), offsets[-1]), dtype=np.float64)
    return Raw(X, labels, lines, len(names) - len(left_out), {"label": names[label]})


def read_arff(text: str, options: Options) -> Raw:
    source = [line.strip() for line in text.split("\n")]
    start = next((number for number, line in enumerate(source, 1) if line.lower().startswith("@data")), len(source))
    lines = [number for number, line in enumerate(source[start:], start + 1) if line and not line.startswith("%")]
    if not lines:
        raise ArenaError("it has no rows after @data.")
    is_large = source[lines[0] - 1].startswith("{") and len(lines) * start > _MOST_CELLS
    decoder = arff.ArffDecoder()
    try:
        document = decoder.decode(source, encode_nominal=is_large, return_type=arff.LOD if is_large else arff.DENSE)
    except arff.ArffException as error:
        raise broken(error.line, error.message.replace("%d", str(error.line))) from None
    except (ValueError, IndexError, OverflowError) as error:
        raise broken(decoder._current_line, f"it is not ARFF ({error}).") from None
    if is_large:
        return _from_sparse(document, lines, options)

    attributes, label = document["attributes"], _label(document["attributes"], options)
    cells = [["" if cell is None else str(cell) for cell in row] for row in document["data"]]
    names = [name for name, _ in attributes]
    nominal = [name for name, kind in attributes if kind == "STRING" or isinstance(kind, list)]
    options = dataclasses.replace(options, label=names[label], text=[*options.text, *nominal])
    return from_table(pd.DataFrame(cells, index=lines, dtype=object), names, options, ".", {})
