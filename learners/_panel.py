"""What learners over a finite class of experts share: the class, and its advice."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from arena import ArenaError, CompiledLearner, Experts, Game, compiled
from arena.base.arrays import Floats, Ints, read_only
from arena.base.parameters import POSITIVE
from arena.games.multiclass.experts import as_experts
from arena.jit.kernels import copy, greedy

SLOTS = 2  # a round's x, and one that an adversary asked about or showed before


@compiled
class Panel(NamedTuple):
    """The experts, with their advice on the last few x: asking all N again would be most of a round's work."""

    matrices: Floats
    advice: Ints  # SLOTS × N
    asked: Floats  # SLOTS × n
    last: Ints

    def consult(self, x: Floats) -> int:
        """The slot in which `advice[slot, j]` is expert j's label for x."""
        for slot in range(SLOTS):
            same = True
            for j in range(len(x)):
                same &= x[j] == self.asked[slot, j]
            if same:
                return slot
        slot = self.last[0] = int(self.last[0] + 1) % SLOTS
        copy(x, self.asked[slot])
        for j in range(len(self.matrices)):
            self.advice[slot, j] = greedy(self.matrices[j], x)
        return slot


class _HasPanel(Protocol):
    @property
    def panel(self) -> Panel: ...


_State = TypeVar("_State", bound=_HasPanel)


@dataclass(eq=False, kw_only=True)
class ExpertLearner(CompiledLearner[Game, _State]):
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
        advice, asked = np.zeros((SLOTS, len(self._class)), np.int64), np.full((SLOTS, game.dim), np.nan)
        return Panel(read_only(matrices), advice, asked, np.zeros(1, np.int64))

    def _x(self, x: ArrayLike) -> Floats:
        """Experts that are Python functions are consulted here, on the way into compiled code."""
        x, panel = super()._x(x), self.state.panel
        if self._class.matrices is None and not np.array_equal(x, panel.asked[0]):
            for first, labels in self._class.predict_in_blocks(x[None], self._game.classes):
                panel.advice[0, first : first + len(labels)] = labels[:, 0]
            panel.asked[0] = x
        return x

    def _runs_compiled(self) -> bool:
        return super()._runs_compiled() and self._class.matrices is not None
