"""Where a round's x comes from: the adversary writes it, or names one of its fixed rows."""

from typing import Any, NamedTuple

import numpy as np

from arena.arrays import Floats, Ints, as_floats, read_only
from arena.engine.table import Foul, Table, check_index, fit_into_ball, outside_ball
from arena.errors import ArenaError
from arena.game import Game
from arena.jit.decorator import compiled, entry
from arena.kernels import fill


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
    rows: Floats
    counts: Ints

    def show(self, adversary: Any, view: Any, table: Table) -> tuple[Floats, int, int]:
        row, label = adversary.choose_row(view)
        if not check_index(row, len(self.rows), table):
            raise Foul("row")
        if not check_index(label, len(table.p), table):
            raise Foul("label")
        return self.rows[row], row, label

    def note(self, row: int, label: int) -> None:
        self.counts[row, label] += 1


@entry
def _first_outside(rows: Floats, x_norm: float) -> int:
    for i in range(len(rows)):
        if not fit_into_ball(rows[i], x_norm):
            return i
    return -1


def source_for(rows: Any, game: Game) -> Written | Fixed:
    """Fixed rows are copied and checked once, before play."""
    if rows is None:
        return Written(game.classes)
    rows = as_floats(rows, "its rows").copy()
    if rows.ndim != 2 or rows.shape[1] != game.dim or not len(rows):
        raise ArenaError(f"its rows have shape {rows.shape}, but this game needs (m, {game.dim}).")
    if (outside := _first_outside(rows, game.x_norm)) >= 0:
        raise outside_ball(f"its row {outside}", rows[outside], game.x_norm)
    return Fixed(read_only(rows), np.zeros((len(rows), game.classes), np.int64))
