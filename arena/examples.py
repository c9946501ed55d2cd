"""The examples of a game, without their order: all that a comparator needs."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from arena.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows `x`, and for each either its label, or K counts, one for each label."""

    x: Floats
    labels_or_counts: Ints
    classes: int

    @functools.cached_property
    def merged(self) -> Counts:
        shown: slice | Ints = slice(None)
        times: Ints | int = 1
        if self.labels_or_counts.ndim == 1:
            labels = self.labels_or_counts
        else:
            shown, labels = np.nonzero(self.labels_or_counts)
            times = self.labels_or_counts[shown, labels]
        rows = self.x[shown] + 0.0  # adding 0 turns −0 into 0
        keys = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.zeros((len(first), self.classes))
        np.add.at(counts, (which, labels), times)
        return Counts(rows[first], counts)


@dataclass(frozen=True, eq=False)
class Counts:
    """Distinct `rows`, and how often each came with each label."""

    rows: Floats
    counts: Floats

    @property
    def total(self) -> float:
        return float(self.counts.sum())

    @functools.cached_property
    def pairs(self) -> tuple[Floats, Ints, Floats]:
        """Each (x, label) that occurred, and its count."""
        shown, labels = np.nonzero(self.counts)
        x = self.rows if len(shown) == len(self.rows) else self.rows[shown]
        return x, labels, self.counts[shown, labels]

    def interpolate(self, scores: Floats) -> Floats:
        """The least-norm matrix that gives the rows these scores, or comes closest."""
        return np.ascontiguousarray(np.linalg.lstsq(self.rows, scores, rcond=None)[0].T)
