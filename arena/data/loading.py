"""`load_data`: from a file to rows that can be played, with a record of every choice made on the way."""

from __future__ import annotations

import dataclasses
import importlib.metadata
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from arena.base.arrays import Ints
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import POSITIVE, check_number, parameters_of
from arena.data import scaling
from arena.data.formats import read_libsvm, read_npz, read_vw
from arena.data.guessing import guess_format
from arena.data.labels import numbered, place_of
from arena.data.raw import MOST_CLASSES, MOST_FEATURES, Options, Raw, look_alikes, too_many_features
from arena.games.multiclass.rules import Game
from arena.tables import unpacking
from arena.tables.faults import Ambiguous
from arena.tables.workbook import is_workbook

_MOST_NAMED = 5  # cells
_ONLY_FOR = {
    "delimiter": ["csv"],
    "decimal": ["csv", "xlsx"],
    "header": ["csv", "xlsx"],
    "label": ["csv", "xlsx", "arff", "npz"],
    "drop": ["csv", "xlsx", "arff"],
    "keep": ["csv", "xlsx", "arff"],
    "text": ["csv", "xlsx", "arff", "vw", "npz"],
    "doubtful": ["csv", "xlsx"],
    "first_index": ["libsvm"],
    "sheet": ["xlsx"],
}
_ADVICE = {
    "header": "Give --header or --no-header.",
    "decimal": "Give --decimal , or --decimal .",
    "doubtful": "Give --doubtful drop or --doubtful keep.",
    "format": "Give --format csv or --format vw.",
    "sheet": "Give --sheet with one of them.",
}


@dataclass(frozen=True, eq=False)
class Data:
    """Rows `X`, dense or sparse, and classes `y` that index `label_names`.

    `features` counts the file's own, before text is encoded and a bias added. `choices` says how the file was
    read, under the names of the options that would change it.
    """

    X: Any
    y: Ints
    label_names: tuple[str, ...]
    features: int
    choices: dict[str, str]
    warnings: tuple[str, ...]

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(self.label_names, np.bincount(self.y).tolist(), strict=True))

    @property
    def sizes(self) -> dict[str, int]:
        """The fields of a game that the data decides."""
        return {"classes": len(self.label_names), "dim": self.X.shape[1]}

    def game(self, horizon: int | None = None, **rules: Any) -> Game:
        """A game of this data's shape: one pass, unless a horizon is given."""
        return Game(**self.sizes, horizon=len(self.y) if horizon is None else horizon, **rules)

    def radius_warning(self, radius: float) -> str | None:
        """A warning if ten times the radius is sure to lower the best hinge loss by more than 0.1 a row."""
        from arena.core.losses import Hinge
        from arena.games.multiclass.examples import Examples
        from arena.games.multiclass.least_loss import least_loss

        examples, rows = Examples(self.X, self.y, len(self.label_names)).merged, len(self.y)
        radii = check_number("radius", radius, POSITIVE), 10 * radius
        losses = [least_loss(examples, Hinge(), each, "frobenius", 0.03 * rows) for each in radii]
        here, there = losses[0].lower / rows, losses[1].upper / rows
        # Where even the larger ball fits nothing, any gain at all shows that the ball is what binds.
        if here - there < (0.1 if there < 0.8 else 0.01):
            return None
        return (
            f"The radius {radius:g} is too small for the comparator to fit this data: its hinge loss is at least "
            f"{here:.2f} a row, against at most {there:.2f} at --radius {10 * radius:g}. "
            "That lowers the surrogate regret."
        )


def _digits() -> Raw:
    """scikit-learn's. Importing that takes longer than a small game, so its file is read if it is where it was."""
    try:
        package = importlib.metadata.distribution("scikit-learn")
        table = np.loadtxt(str(package.locate_file("sklearn/datasets/data/digits.csv.gz")), delimiter=",")
    except (ImportError, OSError):
        from sklearn.datasets import load_digits

        table = np.column_stack(load_digits(return_X_y=True))
    X, labels = sparse.csr_array(table[:, :-1]), [f"{label:g}" for label in table[:, -1]]
    return Raw(X, labels, None, X.shape[1], {"format": "built in"})


def _read(path: Path, options: Options) -> Raw:
    content = unpacking.read_bytes(path)
    if options.format in ("npz", "xlsx") or (options.format is None and content.startswith(b"PK\x03\x04")):
        kind: str = options.format or ("xlsx" if is_workbook(content) else "npz")
        _check_options(options, kind)
        if kind == "xlsx":
            from arena.data.delimited import read_xlsx
        found = (read_xlsx if kind == "xlsx" else read_npz)(content, options)
        return dataclasses.replace(found, choices={"format": kind} | found.choices)
    text, encoding = unpacking.decode(content, options.encoding)
    if all(line.lstrip()[:1] in ("", "#") for line in text.split("\n", 10_000)):
        raise ArenaError("it is empty.")
    kind = options.format or guess_format(text)
    _check_options(options, kind)
    if kind == "csv":
        from arena.data.delimited import read_delimited as read
    elif kind == "arff":
        from arena.data.weka import read_arff as read
    else:
        read = read_libsvm if kind == "libsvm" else read_vw
    found = read(text, options)
    return dataclasses.replace(found, choices={"format": kind, "encoding": encoding} | found.choices)


def _check_options(options: Options, kind: str) -> None:
    for name, kinds in _ONLY_FOR.items():
        if kind not in kinds and getattr(options, name) not in (None, ()):
            raise ArenaError(f"it is read as {kind}, on which --{name.replace('_', '-')} has no bearing.")


def _complete(found: Raw, missing: str) -> tuple[Any, list[str], Ints, str]:
    """The rows and labels with nothing missing, their places among those that were found, and what was done."""
    X, labels = found.X, np.array(found.labels, dtype=object)
    X.sum_duplicates()
    row_of = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))
    holes, unlabelled = np.isnan(X.data), np.flatnonzero(labels == "")
    for rows, what in (
        (row_of[np.isinf(X.data)], "it has an infinite value."),
        (unlabelled if missing != "drop" else [], "it has no label. To leave out such rows, give --missing drop."),
        (row_of[holes] if missing == "error" else [], "it has a missing cell."),
    ):
        if len(rows):
            raise ArenaError(f"{place_of(rows[0], found.lines)}: {what}")
    done, kept = "none", np.arange(len(labels))
    if missing == "drop":
        kept = np.setdiff1d(kept, [*row_of[holes], *unlabelled])
        X, labels, done = X[kept], labels[kept], f"{len(labels) - len(kept):,} rows dropped"
    elif holes.any():
        X.data[holes] = 0
        if missing == "mean":
            known = X.shape[0] - np.bincount(X.indices[holes], minlength=X.shape[1])
            X.data[holes] = (X.sum(axis=0) / np.maximum(known, 1))[X.indices[holes]]
        done = f"{holes.sum():,} numbers filled in with " + ("their column's mean" if missing == "mean" else "0")
    X.eliminate_zeros()
    return X, labels.tolist(), kept, done


def _weighing(found: Raw, kept: Ints, options: Options) -> dict[str, str]:
    """What was done about the rows' weights, if they differ."""
    weights = found.weights
    other = next((row for row in kept if weights[row] != weights[kept[0]]), None) if weights else None
    if other is None:
        return {}
    if options.weights is None:
        raise ArenaError(
            f"{place_of(other, found.lines)}: it has the weight {weights[other]:g}, and "
            f"{place_of(kept[0], found.lines)} has {weights[kept[0]]:g}, but a game counts all rows alike. Give "
            "--weights ignore to play each row once, or repeat the rows in the file in place of their weights."
        )
    return {"weights": "ignore: every row counts once"}


def _squashing(found: Raw, X: Any, kept: Ints, scale: str) -> Iterator[str]:
    cells = list(scaling.squashing_cells(X, scale))
    for row, column, factor in cells[:_MOST_NAMED]:
        yield (
            f"In {place_of(kept[row], found.lines)}, {X[row, column]:.10g} in {found.title(column)} is so far from the "
            f"other cells there that scaling makes them {factor:.3g} times smaller. If it is a slip, or stands for a "
            "missing number, mend it."
        )
    if len(cells) > _MOST_NAMED:
        yield f"{len(cells) - _MOST_NAMED:,} more cells squash their columns in that way."


def _load(source: str | os.PathLike[str], options: Options) -> Data:
    built_in = source == "digits"
    if built_in:
        _check_options(options, "the built-in data set")
    found = _digits() if built_in else _read(Path(source).expanduser(), options)
    if not found.X.shape[1]:
        raise ArenaError("it has no features.")
    if found.X.shape[1] > MOST_FEATURES:
        raise ArenaError(too_many_features(found.X.shape[1]))
    X, labels, kept, missing = _complete(found, options.missing)
    y, names = numbered(labels)
    if not 2 <= len(names) <= MOST_CLASSES:
        raise ArenaError(f"its {len(y):,} rows have {len(names):,} different labels; 2 to {MOST_CLASSES:,} are needed.")
    scale = options.scale or ("none" if built_in else scaling.default_scale(X))
    bias = not built_in if options.bias is None else options.bias
    choices = found.choices | {
        **_weighing(found, kept, options),
        "missing": missing,
        "scale": scaling.SCALES[scale],
        "bias": "a constant feature is added" if bias else "none",
        "norm": scaling.NORMS[options.norm],
    }
    rows = scaling.scaled(X, scale, bias, options.norm)
    squashing = _squashing(found, X, kept, scale) if scale != "none" or options.norm == "largest" else ()
    warnings = (*found.warnings, *look_alikes("the labels", names), *squashing)
    return Data(rows, y, names, found.features, choices, warnings)


def load_data(source: str | os.PathLike[str], **options: Any) -> Data:
    """Read a CSV, TSV, .xlsx, LIBSVM, ARFF, Vowpal Wabbit or .npz file, also in gzip or bzip2; or "digits".

    The options are those of `arena data`, such as `label="species"` or `drop=["year"]`.

    >>> data = load_data("digits")
    >>> data.X.shape, data.counts["7"]
    ((1797, 64), 179)
    """
    for name, value in options.items():
        if name not in parameters_of(Options):
            raise unknown("option of load_data", name, parameters_of(Options))
        if name in ("drop", "keep", "text"):
            options[name] = (value,) if isinstance(value, str | int) else tuple(value or ())
    chosen = Options(**options)
    if source != "digits" and not Path(source).expanduser().exists():
        raise ArenaError(f"There is no file {os.fspath(source)!r}. The one built-in data set is digits.")
    try:
        return _load(source, chosen)
    except Ambiguous as error:
        raise ArenaError(f"{os.fspath(source)}: {error} {_ADVICE[error.option]}") from None
    except ArenaError as error:
        raise ArenaError(f"{os.fspath(source)}: {error}") from None
