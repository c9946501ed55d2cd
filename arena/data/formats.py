"""LIBSVM, Vowpal Wabbit and .npz: formats that say for themselves what the label is."""

from __future__ import annotations

import io
import math
import re
import zipfile
import zlib
from array import array
from typing import Any

import numpy as np
from scipy import sparse

from arena.base import unpacking
from arena.base.errors import ArenaError
from arena.data.raw import MOST_FEATURES, Options, Raw, broken, too_many_features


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
        raise broken(number, f"it is not LABEL INDEX:VALUE …, with rising indices ({error}).") from None
    return X, y


def read_libsvm(text: str, options: Options) -> Raw:
    lines = _numbered_lines(text)
    X, y = _load_libsvm(lines)
    if options.first_index not in (None, 0, 1):
        raise ArenaError(f"--first-index must be 0 or 1, not {options.first_index}.")
    zeros = np.flatnonzero(X.indices == 0)
    first = int(not len(zeros)) if options.first_index is None else options.first_index
    if first and len(zeros):
        row = np.searchsorted(X.indptr, zeros[0], side="right") - 1
        raise broken(lines[row][0], "it has the index 0, but --first-index is 1.")
    X = sparse.csr_array((X.data, X.indices - first, X.indptr), shape=(X.shape[0], X.shape[1] - first))
    return Raw(X, list(map(repr, y.tolist())), [number for number, _ in lines], X.shape[1], {"first_index": str(first)})


def _vw_value(number: int, token: str) -> tuple[str, float]:
    name, colon, value = token.partition(":")
    try:
        return name, float(value) if colon else 1.0
    except ValueError:
        raise broken(number, f"{token!r} is not NAME or NAME:NUMBER.") from None


def read_vw(text: str, options: Options) -> Raw:
    """`LABEL [WEIGHT] [TAG]|SPACE[:SCALE] NAME[:VALUE] … |…`. Every name gets a feature; none is hashed."""
    lines, labels, weighted = _numbered_lines(text), [], 0
    names: dict[tuple[str, str], int] = {}
    starts, columns, values = [0], array("q"), array("d")
    for number, line in lines:
        head, *sections = line.split("|")
        words = head.split()
        if words and (words[-1].startswith("'") or (len(words) > 1 and not head[-1].isspace())):
            del words[-1]  # a tag
        if not sections or len(words) > 2 or re.search("[:,]", "".join(words)):
            raise broken(number, "it is not a multiclass example: LABEL | NAME:VALUE …")
        labels.append(words[0] if words else "")
        weighted += len(words) == 2 and _vw_value(number, f"weight:{words[1]}")[1] != 1
        for section in sections:
            tokens = section.split()
            space, scale = _vw_value(number, tokens.pop(0)) if section[:1].strip() else ("", 1.0)
            for token in tokens:
                name, value = _vw_value(number, token)
                columns.append(names.setdefault((space, name), len(names)))
                values.append(scale * value)
        starts.append(len(values))
    order = sorted(names, key=lambda key: (key[0], len(key[1]), key[1]))  # so that 2 comes before 10
    X = sparse.csr_array((values, columns, starts), shape=(len(lines), len(names)))[:, [names[key] for key in order]]
    choices = {"format": f"vw; the importance weights of {weighted:,} rows are ignored"} if weighted else {}
    return Raw(X, labels, [number for number, _ in lines], len(names), choices)


def _pick(archive: Any, names: tuple[str, ...], what: str) -> str:
    found = [name for name in names if name in archive]
    if not found:
        raise ArenaError(f"its {what} must be called {' or '.join(names)}, but it holds {', '.join(archive)}.")
    return found[0]


def read_npz(content: bytes, options: Options) -> Raw:
    """Arrays X and y; or a matrix as `scipy.sparse.save_npz` stores it, with y beside it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if not all(name.endswith(".npy") for name in packed.namelist()):
                raise ArenaError("it is a spreadsheet or a zip archive. Save it as CSV, or unpack it.")
            if sum(member.file_size for member in packed.infolist()) > unpacking.MOST_BYTES:
                raise ArenaError(f"it unpacks to more than {unpacking.MOST_BYTES / 2**30:g} GiB, which is the limit.")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            names = ("y", "Y", "labels", "target", "arr_1") if options.label is None else (str(options.label),)
            label = _pick(archive, names, "labels (see --label)")
            y = archive[label]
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
    labels = [each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in y.ravel().tolist()]
    return Raw(X, labels, None, X.shape[1], {"label": label})
