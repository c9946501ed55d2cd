"""From the labels that people use to the classes 0…K−1."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Ints
from arena.base.errors import ArenaError
from arena.tables.numbers import MISSING

LABEL_NAMES = frozenset({"label", "labels", "class", "target"})


def place_of(row: int, lines: Sequence[int] | None) -> str:
    return f"line {lines[row]}" if lines else f"row {row}"


def without_marks(
    labels: Sequence[str], lines: Sequence[int] | None, column: str, is_text: bool, missing: str
) -> tuple[list[str], list[str]]:
    """The labels, with "" for those that are missing; and a warning.

    A word such as NA or null is a class if the label's `column` `is_text`. Otherwise it is a question.
    """
    marks = set() if is_text else {label for label in set(labels) if label.lower() in MISSING} - {"", "?"}
    rows, warnings = [row for row, label in enumerate(labels) if label in marks], []
    if rows:
        keep, first = f"If it is a class, give --text {column}.", labels[rows[0]]
        if missing != "drop":
            raise ArenaError(
                f"{place_of(rows[0], lines)}: the label {first!r} may be a class, or mean that the row has no label. "
                f"{keep} Otherwise --missing drop leaves out such rows."
            )
        warnings.append(f"The {len(rows):,} rows with a label such as {first!r} were left out. {keep}")
    return ["" if label in marks or label == "?" else label for label in labels], warnings


def whole(label: str) -> int | None:
    try:
        number = Decimal(label)
    except InvalidOperation:
        return None
    return int(number) if number.is_finite() and number.adjusted() < 30 and number == int(number) else None


def numbered(labels: Iterable[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each label's place in sorted order, and the sorted names. Whole numbers sort as such: 2 < 10.

    They are named as numbers, +1 as 1, unless that would merge two labels.
    """
    given = list(labels)
    numbers = {label: whole(label) for label in set(given)}
    numeric, is_plain = None not in numbers.values(), len(set(numbers.values())) == len(numbers)
    keys = {label: (n or 0, "" if is_plain else label) if numeric else (0, label) for label, n in numbers.items()}
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return np.array([places[keys[label]] for label in given], np.int64), tuple(name or str(n) for n, name in places)


def to_classes(labels: ArrayLike, classes: int) -> Ints:
    """Whole numbers in 0…K−1 stay, and those in 1…K move down by one. Other labels go in sorted order."""
    given = np.asarray(labels, dtype=None if isinstance(labels, np.ndarray) else object)
    if given.ndim != 1:
        raise ArenaError(f"y must be one label for each row, but its shape is {given.shape}.")
    if given.dtype.kind in "iu" and len(given) and given.min() >= 0 and given.max() < classes:
        return given.astype(np.int64)  # the usual case, which every game on a data set meets
    texts = []
    for row, label in enumerate(given.tolist()):
        if not isinstance(label, str | bytes) and (
            str(label) in ("None", "<NA>") or (isinstance(label, float | np.floating) and not label.is_integer())
        ):
            raise ArenaError(f"The label of row {row} is {label}. Labels are whole numbers or names.")
        texts.append(str(int(label) if isinstance(label, bool | np.bool_ | float | np.floating) else label))
    index, names = numbered(texts)
    numbers = [number for number in map(whole, names) if number is not None]
    numeric = len(set(numbers)) == len(names)
    for first in (0, 1) if numeric else ():
        if first <= numbers[0] and numbers[-1] < first + classes:
            return np.array([number - first for number in numbers], np.int64)[index]
    if len(names) > classes or (numeric and len(names) < classes):
        raise ArenaError(
            f"The data has {len(names)} labels ({', '.join(names[:12])}), but the game has {classes} classes. "
            f"Set classes={len(names)}, or number the labels from 0 to {classes - 1}."
        )
    return index
