"""LIBSVM, Vowpal Wabbit and .npz: formats that say for themselves what the label is."""

from __future__ import annotations

import collections
import io
import math
import re
import zipfile
import zlib
from array import array
from typing import Any

import numpy as np
from scipy import sparse

from arena.base.errors import ArenaError
from arena.data.labels import whole, without_marks
from arena.data.raw import MOST_FEATURES, WEIGHT_NAME, Options, Raw, too_many_features
from arena.tables.faults import broken
from arena.tables.unpacking import archive_members

_OTHER_TASKS = {
    r"shared\b.*|[^\s:]+:[^\s:]+:[^\s:]+(\s.*)?": "logged bandit data, ACTION:COST:PROBABILITY, which hides the label",
    r"[^\s:]+:.*": "a cost-sensitive example, with a cost for each class in place of a label",
    r"[^\s:,]+,.*": "a multi-label example, with several labels",
}


def _refuse_other_task(number: int, head: str) -> None:
    for pattern, what in _OTHER_TASKS.items():
        if re.fullmatch(pattern, head):
            raise broken(number, f"{head[:40]!r} is {what}. A multiclass game needs one label in each row.")


def _numbered_lines(text: str) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, text.split("\n")), start=1)
    return [(number, line) for number, line in lines if line and not line.startswith("#")]


def _load_libsvm(lines: list[tuple[int, str]]) -> tuple[Any, Any]:
    """If scikit-learn refuses the lines, halving them finds the first broken one."""
    from sklearn.datasets import load_svmlight_file

    try:
        X, y = load_svmlight_file(io.BytesIO("\n".join(line for _, line in lines).encode()), zero_based=True)
        if X.shape[1] > MOST_FEATURES + 1:
            raise OverflowError
    except (ValueError, OverflowError) as error:
        if len(lines) > 1:
            _load_libsvm(lines[: len(lines) // 2])
            _load_libsvm(lines[len(lines) // 2 :])
        number, line = lines[0]
        if isinstance(error, OverflowError):
            index = max(map(int, re.findall(r"(\d{1,100}):", line)))
            raise broken(number, f"it has the index {index}; {too_many_features(index)}") from None
        if ":" not in (label := line.split()[0]):
            _refuse_other_task(number, label)
        raise broken(number, f"it is not LABEL INDEX:VALUE …, with each index once ({error}).") from None
    return X, y


def _in_order(line: str) -> str:
    """With its entries sorted by their indices, as scikit-learn wants them."""
    label, *entries = line.partition("#")[0].split()
    indices = [
        (len(index), index) if index.isdecimal() else (0, "")
        for index, _, _ in (e.lstrip("0").partition(":") for e in entries)
    ]
    return (
        line
        if indices == sorted(indices)
        else " ".join([label, *(e for _, e in sorted(zip(indices, entries, strict=True)))])
    )


def _label_of(number: float) -> str:
    return "" if math.isnan(number) else repr(number)


def read_libsvm(text: str, options: Options) -> Raw:
    lines = _numbered_lines(text)
    try:
        X, y = _load_libsvm(lines)
    except ArenaError:  # sorting takes longer than reading, and few files need it
        X, y = _load_libsvm([(number, _in_order(line)) for number, line in lines])
    if options.first_index not in (None, 0, 1):
        raise ArenaError(f"--first-index must be 0 or 1, not {options.first_index}.")
    zeros = np.flatnonzero(X.indices == 0)
    first = int(not len(zeros)) if options.first_index is None else options.first_index
    if first and len(zeros):
        row = np.searchsorted(X.indptr, zeros[0], side="right") - 1
        raise broken(lines[row][0], "it has the index 0, but --first-index is 1.")
    X = sparse.csr_array((X.data, X.indices - first, X.indptr), shape=(X.shape[0], X.shape[1] - first))
    labels, numbers = list(map(_label_of, y.tolist())), [number for number, _ in lines]
    return Raw(X, labels, numbers, X.shape[1], {"first_index": str(first)}, title=lambda at: f"feature {at + first}")


def _is_text(options: Options) -> bool:
    """Whether --text names the label, which is the only column that it can name in these formats."""
    for column in options.text:
        if column != "label":
            raise ArenaError(f"in this format --text takes only label, not {column!r}.")
    return bool(options.text)


def _vw_value(number: int, token: str) -> tuple[str, float]:
    name, colon, value = token.partition(":")
    try:
        return name, float(value) if colon else 1.0
    except ValueError:
        raise broken(number, f"{token!r} is not NAME or NAME:NUMBER.") from None


def read_vw(text: str, options: Options) -> Raw:
    """`LABEL [WEIGHT] [TAG]|SPACE[:SCALE] NAME[:VALUE] … |…`. Every name gets a feature; none is hashed.

    Features without a name, as in `| :0.5 :2`, are known by their places in their namespace.
    """
    lines, labels, weights = _numbered_lines(text), [], []
    names: dict[tuple[str, str], int] = {}
    starts, columns, values = [0], array("q"), array("d")
    for number, line in lines:
        head, *sections = line.split("|")
        words, unnamed = head.split(), collections.Counter[str]()
        _refuse_other_task(number, head.strip())
        if words and (words[-1].startswith("'") or (len(words) > 1 and not head[-1].isspace())):
            del words[-1]  # a tag
        if not sections or len(words) > 2 or re.search("[:,]", "".join(words)):
            raise broken(number, "it is not a multiclass example: LABEL | NAME:VALUE …")
        labels.append("" if not words else words[0] if (label := whole(words[0])) is None else str(label))
        weights.append(_vw_value(number, f"weight:{words[1]}")[1] if len(words) == 2 else 1.0)
        for section in sections:
            tokens = section.split()
            space, scale = _vw_value(number, tokens.pop(0)) if section[:1].strip() else ("", 1.0)
            for token in tokens:
                name, value = _vw_value(number, token)
                if not name:
                    name, unnamed[space] = f":{unnamed[space]}", unnamed[space] + 1
                columns.append(names.setdefault((space, name), len(names)))
                values.append(scale * value)
        starts.append(len(values))
    order = sorted(names, key=lambda key: (key[0], len(key[1]), key[1]))  # so that 2 comes before 10
    X = sparse.csr_array((values, columns, starts), shape=(len(lines), len(names)))[:, [names[key] for key in order]]
    numbers = [number for number, _ in lines]
    labels, warnings = without_marks(labels, numbers, "label", _is_text(options), options.missing)
    return Raw(
        X, labels, numbers, len(names), {}, tuple(warnings), lambda at: " ".join(order[at]).strip(), weights
    )  # fmt: skip


def _pick(archive: Any, names: tuple[str, ...], what: str) -> str:
    found = [name for name in names if name in archive]
    if not found:
        raise ArenaError(f"its {what} must be called {' or '.join(names)}, but it holds {', '.join(archive)}.")
    return found[0]


def read_npz(content: bytes, options: Options) -> Raw:
    """Arrays X and y; or a matrix as `scipy.sparse.save_npz` stores it, with y beside it."""
    if not all(name.endswith(".npy") for name in archive_members(content)):
        raise ArenaError("it is a zip archive, and neither .xlsx nor .npz. Unpack it, or save it as one of those.")
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            names = ("y", "Y", "labels", "target", "arr_1") if options.label is None else (str(options.label),)
            label = _pick(archive, names, "labels (see --label)")
            y = archive[label]
            given = (archive[e] for e in archive if WEIGHT_NAME.fullmatch(e) or e.lower() in ("w", "weight", "weights"))
            weights = next((each.astype(float).ravel().tolist() for each in given if each.size == y.size), ())
            if {"format", "shape"} <= set(archive):
                X = sparse.load_npz(io.BytesIO(content))
            else:
                X = archive[_pick(archive, ("X", "x", "data", "features", "arr_0"), "rows")]
                X = X.reshape(len(X), math.prod(X.shape[1:]))
        if X.dtype.kind not in "biuf" or y.shape not in (X.shape[:1], (X.shape[0], 1)):
            raise ArenaError(f"it needs real rows and a label each, not {X.dtype} {X.shape} and {y.shape}.")
        X = sparse.csr_array(X.astype(np.float64))
        X.check_format()
    except (ValueError, TypeError, KeyError, OSError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise ArenaError(f"it is no .npz of plain arrays: {error}") from None
    write = {"S": lambda each: each.decode(errors="replace"), "f": _label_of}.get(y.dtype.kind, str)
    written = list(map(write, y.ravel().tolist()))
    labels, warnings = without_marks(written, None, "label", _is_text(options), options.missing)
    return Raw(X, labels, None, X.shape[1], {"label": label}, tuple(warnings), weights=weights)
