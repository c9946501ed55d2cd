"""Where a round's x comes from: the adversary writes it, or names one of its fixed rows."""

from typing import Any, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, dense_row, is_sparse
from arena.base.errors import ArenaError, require_memory
from arena.engine.table import Foul, Table, check_index, fit_into_ball, outside_ball
from arena.games.multiclass.rows import Dense, Sparse, compiled_rows
from arena.games.multiclass.rules import Game
from arena.jit.decorator import compiled, entry
from arena.jit.kernels import fill


@compiled
class Written(NamedTuple):
    classes: int

    def show(self, adversary: Any, view: Any, table: Table) -> tuple[Floats, int, int]:
        fill(0.0, table.x)
        label = adversary.choose(view, table.x)
        if not fit_into_ball(table.x, table.x_norm):
            raise Foul("x")
        if not check_index(label, self.classes, table):
            raise Foul("label")
        return table.x_seen, 0, label

    def note(self, row: int, label: int) -> None:
        pass


@compiled
class Fixed(NamedTuple):
    rows: Dense | Sparse
    counts: Ints

    def show(self, adversary: Any, view: Any, table: Table) -> tuple[Floats, int, int]:
        row, label = adversary.choose_row(view)
        if not check_index(row, len(self.counts), table):
            raise Foul("row")
        if not check_index(label, len(table.p), table):
            raise Foul("label")
        return self.rows.fetch(row)[0], row, label

    def note(self, row: int, label: int) -> None:
        self.counts[row, label] += 1


@entry
def _first_outside(entries: Floats, starts: Ints, x_norm: float) -> int:
    for i in range(len(starts) - 1):
        if not fit_into_ball(entries[starts[i] : starts[i + 1]], x_norm):
            return i
    return -1


def source_for(rows: Any, game: Game) -> Written | Fixed:
    """`rows`, from `as_rows`, are checked once, before play. Their round-off is rescaled in place."""
    if rows is None:
        return Written(game.classes)
    count, dim = rows.shape
    if dim != game.dim:
        raise ArenaError(f"its rows have shape {rows.shape}, but this game needs (m, {game.dim}).")
    entries, starts = (rows.data, rows.indptr) if is_sparse(rows) else (rows.ravel(), np.arange(count + 1) * dim)
    if (outside := _first_outside(entries, starts.astype(np.int64), game.x_norm)) >= 0:
        raise outside_ball(f"its row {outside}", dense_row(rows, outside), game.x_norm)
    require_memory(8 * count * game.classes, "A count for each row and class", "Use fewer rows or classes.")
    return Fixed(compiled_rows(rows), np.zeros((count, game.classes), np.int64))
