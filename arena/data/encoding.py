"""From columns to features and labels: which column is what, and how each becomes numbers."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from arena.base.errors import ArenaError
from arena.data.columns import Column, find
from arena.data.labels import LABEL_NAMES, without_marks
from arena.data.raw import WEIGHT_NAME, Options, Raw, look_alikes
from arena.tables.faults import broken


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


def _encode(column: Column) -> Any:
    """A numeric column as it is; text as one feature for each value, all 0 where it is missing."""
    present = column.present
    if column.numbers is not None:
        for line in present.index[~np.isfinite(column.numbers[present.index])][:1]:
            raise broken(
                line,
                f"{present[line]!r} in {column.title} is no finite number, as the other cells are. Mend it, or give "
                "--text for that column" + (", or --header if this is the header." if not column.name else "."),
            )
        return sparse.csc_array(column.numbers.to_numpy()[:, None])
    if not column.declared and (column.holds_dates or column.holds_quantities):
        what = "dates or times" if column.holds_dates else "numbers with a sign, a unit or other text"
        raise broken(
            present.index[0],
            f"{column.title} holds {what}, such as {present.iloc[0]!r}. "
            "Make them plain numbers, or give --drop or --text for that column.",
        )
    codes, values = pd.factorize(column.cells.mask(column.cells == ""), sort=True)
    rows = np.flatnonzero(codes >= 0)
    return sparse.csc_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(codes), len(values)))


def _labels(label: Column, place: int, options: Options) -> tuple[list[str], list[str]]:
    """The labels as written, and a warning. Whole numbers lose their spelling only if that merges none of them."""
    written = label.written.mask(label.written == "?", label.cells)  # in ARFF, a quoted ? is a class
    name = shlex.quote(label.name) if label.name else str(place + 1)
    labels, warnings = without_marks(written.tolist(), written.index.tolist(), name, label.declared, options.missing)
    if label.declared:
        return written.tolist(), []
    numbers = None if label.numbers is None else label.numbers[label.present.index]
    is_whole = numbers is not None and ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    if is_whole and label.distinct == label.present.nunique():
        return label.numbers.map(repr).mask(label.cells == "", "").tolist(), warnings
    return labels, warnings


def _warnings(features: Sequence[Column], dropped: Mapping[Column, str], told: Sequence[Column]) -> Iterator[str]:
    for column in (each for each, why in dropped.items() if why == " (dates)"):
        yield f"{column.title} holds dates, and is left out. To use them, make them plain numbers."
    for column in features:
        if column.numbers is None:
            yield from look_alikes(column.title, column.cells.unique())
        if column in told:
            continue
        if column.seldom_repeats:
            yield (
                f"{column.title} has {column.distinct:,} values in {len(column.cells):,} rows, and each becomes a "
                "feature. If they are names or ids, give --drop for that column."
            )
        elif column.counts_up:
            yield f"{column.title} rises by 1 in each row, and is a feature. If it is an id, give --drop for it."


def _why_dropped(column: Column, is_date: bool) -> str | None:
    if not column.distinct:
        return " (empty)"
    if column.numbers is not None and WEIGHT_NAME.fullmatch(column.name):
        return " (weights)"
    if is_date or (column.never_repeats and column.holds_dates):
        return " (dates)"
    return " (an id)" if column.is_id else None


def from_columns(
    columns: Sequence[Column], options: Options, choices: dict[str, str], dates: Sequence[Column] = ()
) -> Raw:
    """`dates` are the columns that the file declares to be so."""
    names = [column.name for column in columns]
    drop, keep, text = (
        [columns[find(names, e)] for e in given] for given in (options.drop, options.keep, options.text)
    )
    label = None if options.label is None else columns[find(names, options.label)]
    kept = {*keep, *text, label, *(each for each in columns if each.name.lower() in LABEL_NAMES and each.distinct)}
    reasons = {e: "" if e in drop else None if e in kept else _why_dropped(e, e in dates) for e in columns}
    dropped = {column: why for column, why in reasons.items() if why is not None}
    used = [column for column in columns if column not in dropped]
    left_out = ", ".join(column.title + why for column, why in dropped.items()) or "none"
    label = label or _guess_label(used)
    features = [column for column in used if column is not label]
    if not features:
        raise ArenaError(f"no feature is left beside the label; dropped: {left_out}. See --keep.")

    texts = [column for column in features if column.numbers is None]
    encoded = ", ".join(f"{column.title} ({column.distinct} values)" for column in texts) or "none"
    choices = choices | {"label": label.title, "drop": left_out, "text": encoded}
    if blank := sum(len(column.cells) - len(column.present) for column in texts):
        choices["text"] += f"; {blank:,} missing cells count as none of the values"
    blocks = list(map(_encode, features))
    titles = [column.title for column, block in zip(features, blocks, strict=True) for _ in range(block.shape[1])]
    weights = next((column.numbers.fillna(1).tolist() for column, why in dropped.items() if why == " (weights)"), ())
    labels, doubts = _labels(label, columns.index(label), options)
    warnings = (*doubts, *_warnings(features, dropped, [*keep, *text]))
    X, lines = sparse.hstack(blocks, format="csr"), label.cells.index.tolist()
    return Raw(X, labels, lines, len(features), choices, warnings, titles.__getitem__, weights)
