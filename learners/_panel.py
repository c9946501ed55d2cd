"""What learners over a finite class of experts share: the class, and its advice."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from arena import ArenaError, CompiledLearner, Experts, Game, compiled
from arena.arrays import Floats, Ints, read_only
from arena.experts import as_experts
from arena.kernels import copy, greedy
from arena.parameters import POSITIVE


@compiled
class Panel(NamedTuple):
    """After `consult(x)`, `advice[j]` is expert j's label for x. Asking again about the same x is free."""

    matrices: Floats
    advice: Ints
    last_x: Floats

    def consult(self, x: Floats) -> None:
        same = True
        for j in range(len(x)):
            same &= x[j] == self.last_x[j]
        if not same:
            copy(x, self.last_x)
            for j in range(len(self.matrices)):
                self.advice[j] = greedy(self.matrices[j], x)

    def label(self, expert: int, x: Floats) -> int:
        """One expert's label, without the cost of asking the others."""
        return greedy(self.matrices[expert], x) if len(self.matrices) else int(self.advice[expert])


@dataclass(eq=False, kw_only=True)
class ExpertLearner(CompiledLearner):
    """Its state has a `panel`: the given `experts`, or else the grid of `step` in the game's ball.

    The default step is half the radius. The step that a bound against the whole ball needs, 1/(2X√(nT)),
    gives a grid that no machine can hold.
    """

    experts: Experts | None = None
    step: Annotated[float | None, POSITIVE] = None

    def _panel(self, game: Game) -> Panel:
        if self.experts is None:
            self._class = Experts.grid(game, self.tune("step", game.radius / 2))
        elif self.step is not None:
            raise ArenaError("step sets a grid of experts. Give either step or experts.")
        else:
            self._class = as_experts(self.experts)
        self._class.check_fits(game.classes, game.dim)
        matrices = np.zeros((0, 0, 0)) if self._class.matrices is None else self._class.matrices
        return Panel(read_only(matrices), np.zeros(len(self._class), np.int64), np.full(game.dim, np.nan))

    def _x(self, x: Any) -> Floats:
        """Experts that are Python functions are consulted here, on the way into compiled code."""
        x, panel = super()._x(x), self.state.panel
        if self._class.matrices is None and not np.array_equal(x, panel.last_x):
            for first, labels in self._class.predict_in_blocks(x[None], self._game.classes):
                panel.advice[first : first + len(labels)] = labels[:, 0]
            panel.last_x[:] = x
        return x  # type: ignore[no-any-return]

    def _runs_compiled(self) -> bool:
        return super()._runs_compiled() and self._class.matrices is not None
