"""The rounds that a game keeps."""

import numpy as np

from arena.base.arrays import read_only
from arena.base.errors import require_memory
from arena.core.view import Transcript
from arena.engine.loop import Columns


def round_bytes(dim: int, choices: int) -> int:
    return 8 * (dim + choices + 2)


class Log:
    """Holds at least the last `keep` rounds, or none if that is None.

    A context has `dim` numbers, and an outcome has `size`, or none if it is a whole number.
    A row is never overwritten: a full buffer is replaced. So a past that an adversary holds on to stays true.
    """

    def __init__(self, horizon: int, dim: int, size: int, choices: int, keep: int | None, chunk: int) -> None:
        self._dim, self._size, self._choices, self._keep = dim, size, choices, keep
        self._capacity = 0 if keep is None else min(horizon, 2 * keep + chunk)
        require_memory(
            self._capacity * round_bytes(dim + size, choices),
            f"Keeping {self._capacity:,} rounds",
            "They are kept for a transcript, for an adversary that sees the past and declares no memory, and for "
            "the regret against one that has no fixed rows (turn that off with regret=False or --no-regret).",
        )
        self._first = 0  # the round in row 0
        self._allocate()

    def _allocate(self) -> None:
        rows = self._capacity
        labels, actions = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        y = np.zeros((rows, self._size)) if self._size else labels
        x = y if self._size and not self._dim else np.zeros((rows, self._dim))
        self.columns = Columns(x, labels, actions, np.zeros((rows, self._choices)), y)  # type: ignore[arg-type]
        self.seen = Columns._make(map(read_only, self.columns))

    def make_room(self, t: int, rounds: int) -> int:
        """The row for round t, with room after it for that many rounds."""
        row = t - self._first
        if self._keep is not None and row + rounds > self._capacity:
            old, kept = self.columns, min(self._keep, row)
            self._allocate()
            for new_column, old_column in zip(self.columns, old, strict=True):
                new_column[:kept] = old_column[row - kept : row]
            self._first = t - kept
        return t - self._first

    def between(self, start: int, end: int) -> Transcript:
        if start < self._first:
            raise LookupError("this view is from an earlier round, whose past is no longer kept")
        rows = slice(start - self._first, end - self._first)
        x, labels, actions, probabilities, y = self.seen
        return Transcript(x[rows], labels[rows], actions[rows], probabilities[rows], y[rows])
