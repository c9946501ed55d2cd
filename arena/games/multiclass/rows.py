"""A fixed set of rows, as compiled code reads it.

`fetch` gives the row in a tuple of one, because code that counts no references may not return a bare array.
"""

from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, is_sparse, read_only
from arena.jit.decorator import compiled


@compiled
class Dense(NamedTuple):
    matrix: Floats

    def fetch(self, row: int) -> tuple[Floats]:
        return (self.matrix[row],)


@compiled
class Sparse(NamedTuple):
    """One row at a time is spread into `x`, so players see dense vectors and the data stays sparse."""

    starts: Ints
    columns: Ints
    entries: Floats
    x: Floats
    x_seen: Floats
    last: Ints

    def fetch(self, row: int) -> tuple[Floats]:
        for place in range(self.starts[self.last[0]], self.starts[self.last[0] + 1]):
            self.x[self.columns[place]] = 0.0
        for place in range(self.starts[row], self.starts[row + 1]):
            self.x[self.columns[place]] = self.entries[place]
        self.last[0] = row
        return (self.x_seen,)


def compiled_rows(rows: Any) -> Dense | Sparse:
    """The rows that `as_rows` gave, in the form that compiled code reads."""
    if not is_sparse(rows):
        return Dense(read_only(rows))
    starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int64)
    x = np.zeros(rows.shape[1])
    return Sparse(starts, columns, rows.data, x, read_only(x), np.zeros(1, np.int64))
