"""What every reader is told, and what it gives."""

from __future__ import annotations

import contextlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from arena.base.parameters import Parametrised

MOST_FEATURES = 2**24
MOST_CLASSES = 10_000
WEIGHT_NAME = re.compile(r"(sample|instance|row|example|importance|case)[ _.-]?weights?", re.IGNORECASE)


@dataclass(frozen=True)
class Options(Parametrised):
    """None leaves a choice to the reader, which says what it chose. A column is its name, or its number from 1."""

    format: Literal["csv", "libsvm", "arff", "vw", "npz", "xlsx"] | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    header: bool | None = None
    label: str | int | None = None
    drop: Sequence[str | int] = ()
    keep: Sequence[str | int] = ()
    text: Sequence[str | int] = ()
    first_index: int | None = None
    missing: Literal["mean", "zero", "drop", "error"] = "mean"
    scale: Literal["standard", "max", "none"] | None = None
    bias: bool | None = None
    norm: Literal["each", "largest", "none"] = "each"
    sheet: str | None = None
    doubtful: Literal["drop", "keep"] | None = None
    weights: Literal["ignore"] | None = None


@dataclass(frozen=True, eq=False)
class Raw:
    """`X` is CSR, with NaN for a missing cell, and a missing label is "".

    `lines` has each row's line in the file, if it has lines. `features` is counted before text is encoded.
    `title` names a column of `X` as the file does. `weights` are those of the rows, if the file gives any.
    """

    X: Any
    labels: Sequence[str]
    lines: Sequence[int] | None
    features: int
    choices: dict[str, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    title: Callable[[int], str] = "column {}".format
    weights: Sequence[float] = ()


def _gist(value: str) -> object:
    with contextlib.suppress(ArithmeticError):
        if (number := Decimal(value.replace(",", "."))).is_finite():
            return number
    bare = re.sub(r"\x1b\[[\d;]*m|</?\w+>|&nbsp;|\*\*|[\x00-\x1f]", "", value)
    return unicodedata.normalize("NFKC", bare).casefold().rstrip(".")


def look_alikes(where: str, values: Iterable[str]) -> Iterator[str]:
    """A warning if two values are one number, or differ only in case, markup or a last full stop.

    They stay apart: a and A may be classes, and so may 1.1 and 1.10.
    """
    seen: dict[object, str] = {}
    for value in filter(None, values):
        if (twin := seen.setdefault(_gist(value), value)) != value:
            yield f"In {where}, {twin!r} and {value!r} count as different values."
            return


def too_many_features(count: int) -> str:
    return f"that makes {count:,} features, and the limit is {MOST_FEATURES:,}. Renumber or hash them."
