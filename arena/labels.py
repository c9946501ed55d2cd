"""From the labels that people use to the classes 0…K−1."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.arrays import Ints
from arena.errors import ArenaError


def _numbers_or_names(labels: ArrayLike) -> NDArray[Any]:
    given = np.asarray(labels)
    if given.ndim != 1:
        raise ArenaError(f"y must be one label for each row, but its shape is {given.shape}.")
    if given.dtype.kind not in "biuf":
        # Looked at one by one, since a list of names with a NaN in it would become the name "nan".
        for row, label in enumerate(np.asarray(labels, dtype=object)):
            if not isinstance(label, str | bytes) and str(label) in ("None", "nan", "<NA>"):
                raise ArenaError(f"Row {row} has no label.")
        given = given.astype(str)
        with contextlib.suppress(ValueError):
            given = given.astype(np.int64)  # so that "10" sorts after "2"
        return given
    if given.dtype.kind == "f":
        broken = np.flatnonzero(~np.isfinite(given) | (given != np.round(given)))
        if len(broken):
            raise ArenaError(f"The label of row {broken[0]} is {given[broken[0]]}. Labels are whole numbers or names.")
    return given.astype(np.int64)


def to_classes(labels: ArrayLike, classes: int) -> Ints:
    """Whole numbers in 0…K−1 stay, and those in 1…K move down by one. Other labels go in sorted order."""
    given = _numbers_or_names(labels)
    numeric = given.dtype.kind == "i"
    for first in (0, 1) if numeric else ():
        if first <= given.min() and given.max() < first + classes:
            return np.asarray(given - first, np.int64)
    names, index = np.unique(given, return_inverse=True)
    if len(names) > classes or (numeric and len(names) < classes):
        raise ArenaError(
            f"The data has the {len(names)} labels {np.array2string(names, threshold=12)}, but the game has "
            f"{classes} classes. Set classes={len(names)}, or number the labels from 0 to {classes - 1}."
        )
    return index.astype(np.int64)
