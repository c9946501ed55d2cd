"""From a table of cells to features and labels: which column is what."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arena.base.errors import ArenaError, unknown
from arena.data.numbers import to_numbers
from arena.data.raw import MISSING, Options, Raw, broken, look_alikes

LABEL_NAMES = frozenset({"label", "labels", "class", "target"})
_ID_NAME = re.compile(r"(?i:id|.*[ _.-]id|index|idx|row ?(id|names?)|unnamed: 0)|.*[a-z]I[dD]")
_WITH_UNIT = re.compile(r"[-+(]?[^\w\s]?\s?\d[\d.,' ]*\s?[%$€£)]?")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b.*")


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` has "" where one is missing. `numbers` has NaN there, and is None if the column is text."""

    name: str
    title: str
    cells: Any
    numbers: Any

    @functools.cached_property
    def distinct(self) -> int:
        return int((self.cells[self.cells != ""] if self.numbers is None else self.numbers).nunique())

    @property
    def could_be_label(self) -> bool:
        whole = self.numbers is None or bool((self.numbers.dropna() % 1 == 0).all())
        return whole and 2 <= self.distinct <= max(3, len(self.cells) / 2)

    @property
    def is_id(self) -> bool:
        """Named as an id, or counting the rows, or text that never repeats."""
        if _ID_NAME.fullmatch(self.name) and 2 * self.distinct > len(self.cells):
            return True
        if len(self.cells) < 10 or self.distinct < len(self.cells):
            return False
        return (
            self.numbers is None
            or (not self.name and self.title.endswith("(unnamed)"))
            or bool((self.numbers.diff()[1:] == 1).all())
        )


def find(names: Sequence[str], column: str | int) -> int:
    """The index of a column given by its name, by its number from 1, or as first or last."""
    wanted = str(column).strip()
    for fold in (str, str.lower):
        matches = [index for index, name in enumerate(names) if wanted and fold(name) == fold(wanted)]
        if len(matches) > 1:
            raise ArenaError(f"several columns are called {wanted!r}. Give the number, such as {matches[0] + 1}.")
        if matches:
            return matches[0]
    numbers = {"first": 0, "last": len(names) - 1, "-1": len(names) - 1}
    if wanted in numbers or (wanted.isdecimal() and 1 <= int(wanted) <= len(names)):
        return numbers[wanted] if wanted in numbers else int(wanted) - 1
    raise unknown("column", wanted, [*filter(None, names[:30]), f"1 to {len(names)}", "first", "last"])


def _column(index: int, name: str | None, cells: Any, mark: str, is_text: bool) -> Column:
    title = name or f"column {index + 1}" + ("" if name is None else " (unnamed)")
    cells = cells.mask(cells.isin([cell for cell in cells.unique() if cell.lower() in MISSING]), "")
    numbers = to_numbers(cells, mark)
    numeric = not is_text and 2 * numbers.notna().sum() >= (cells != "").sum()
    return Column(name or "", title, cells, numbers if numeric else None)


def _guess_label(columns: list[Column]) -> Column:
    named = [column for column in columns if column.name.lower() in LABEL_NAMES]
    named = named or [column for column in columns if column.name.lower() == "y" and column.could_be_label]
    plausible = [column for column in columns if column.could_be_label]
    ends = [column for column in plausible if column in (columns[0], columns[-1])]
    texts = [column for column in plausible if column.numbers is None]
    # Where most features are small whole numbers, one of them at an end is no rival to the only text column.
    lone_text = len(texts) == 1 and (not ends or (texts[0] in ends and 2 * len(plausible) > len(columns) > 5))
    if len(named) == 1:
        return named[0]
    if not named and lone_text:
        return texts[0]
    if not named and len(ends) == 1 and (ends[0] in texts or not texts):
        return ends[0]
    choices = named or sorted(plausible, key=lambda column: column not in ends)[:8]
    listing = ", ".join(f"{column.title} ({column.distinct} values)" for column in choices)
    raise ArenaError(
        "it is not clear which column is the label. "
        + (f"It could be {listing}. " if choices else "None has few enough different values. ")
        + "Give --label with a name, a number from 1, first or last."
    )


def _encode(column: Column, told_text: bool) -> Any:
    """A numeric column as it is; text as one feature for each value, all 0 where it is missing."""
    present = column.cells[column.cells != ""]
    if column.numbers is not None:
        for line in present.index[~np.isfinite(column.numbers[present.index])][:1]:
            raise broken(
                line,
                f"{present[line]!r} in {column.title} is no finite number, as the other cells are. "
                "Mend it, or give --text for that column, or --header if this is the header.",
            )
        return sparse.csc_array(column.numbers.to_numpy()[:, None])
    codes, values = pd.factorize(column.cells.mask(column.cells == ""), sort=True)
    if not told_text and 2 * sum(bool(_WITH_UNIT.fullmatch(v) or _DATE.fullmatch(v)) for v in values) > len(values):
        raise broken(
            present.index[0],
            f"{column.title} holds dates, or numbers with signs, such as {present.iloc[0]!r}. "
            "Make them plain numbers, or give --drop or --text for that column.",
        )
    rows = np.flatnonzero(codes >= 0)
    return sparse.csc_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(codes), len(values)))


def from_table(cells: Any, names: Sequence[str] | None, options: Options, mark: str, choices: dict[str, str]) -> Raw:
    """`cells` is a DataFrame of strings, whose index is its line numbers."""
    known = names or [""] * cells.shape[1]
    drop, keep, text = ({find(known, each) for each in given} for given in (options.drop, options.keep, options.text))
    columns = [_column(i, names[i] if names else None, cells[i], mark, i in text) for i in range(len(known))]
    label = None if options.label is None else columns[find(known, options.label)]
    if label:
        keep.add(columns.index(label))
    dropped = {
        column: column.title + ("" if i in drop else " (an id)" if column.distinct else " (empty)")
        for i, column in enumerate(columns)
        if i in drop or (i not in keep and (column.is_id or not column.distinct))
    }
    used = [column for column in columns if column not in dropped]
    left_out = ", ".join(dropped.values()) or "none"
    label = label or _guess_label(used)
    features = [column for column in used if column is not label]
    if not features:
        raise ArenaError(f"no feature is left beside the label; dropped: {left_out}. See --keep.")

    encoded = [f"{column.title} ({column.distinct} values)" for column in features if column.numbers is None]
    choices = choices | {
        "label": label.title,
        "drop": left_out,
        "text": ", ".join(encoded) or "none",
    }
    if blank := sum(int((column.cells == "").sum()) for column in features if column.numbers is None):
        choices["text"] += f"; {blank:,} missing cells count as none of the values"
    X = sparse.hstack([_encode(column, columns.index(column) in text) for column in features], format="csr")
    texts = (column for column in features if column.numbers is None)
    warnings = tuple(warning for column in texts for warning in look_alikes(column.title, column.cells.unique()))
    labels = label.cells
    if label.numbers is not None and label.numbers[labels != ""].notna().all():
        labels = label.numbers.map(repr).mask(labels == "", "")
    return Raw(X, labels.tolist(), cells.index.tolist(), len(features), choices, warnings)
