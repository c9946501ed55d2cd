import numbers
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np

from adversaries._parts import flip
from arena import Adversary, CompiledAdversary, CompiledView, Game, Range, View, compiled
from arena.base.arrays import Floats, dense_row
from arena.base.building import fresh
from arena.plugins.registry import make


@compiled
class State(NamedTuple):
    inner: Any
    rate: float
    classes: int
    rng: np.random.Generator

    def choose(self, view: CompiledView, x: Floats) -> int:
        return flip(self.rng.random(), self.rate, self.classes, self.inner.choose(view, x))

    def choose_row(self, view: CompiledView) -> tuple[int, int]:
        row, label = self.inner.choose_row(view)
        return row, flip(self.rng.random(), self.rate, self.classes, label)


@dataclass(eq=False)
class LabelNoise(CompiledAdversary[Game, State]):
    """Plays another adversary, and with probability `rate` changes its label to a uniformly drawn other class.

    It has that adversary's sight, memory, rows and comparator. The past shows the labels as they were played.

    >>> import arena
    >>> result = arena.play("banditron", LabelNoise("two_front:q=0", rate=1), arena.Game(2, 2, 4), record=True)
    >>> result.transcript.labels
    array([1, 1, 1, 1])
    """

    adversary: Adversary | str = "margin"
    rate: Annotated[float, Range(0, 1)] = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        self.inner = fresh(make(Adversary, self.adversary))
        self.sight, self.shape = self.inner.sight, self.inner.shape

    def initial_state(self, game: Game, rng: np.random.Generator) -> State:
        inner, coins = self.inner, rng.spawn(1)[0]  # its own coins, so that the examples are those without noise
        inner._check_parameters()
        inner.start(game, rng)
        self.memory, self.rows, self.comparator = inner.memory, inner._fixed_rows(), inner.comparator
        return State(getattr(inner, "state", None) if inner._runs_compiled() else None, self.rate, game.classes, coins)

    def _choose(self, view: View[Game]) -> Any:
        choice = self.inner.choose(view)
        if not (isinstance(choice, tuple | list) and len(choice) == 2):
            return choice  # for the engine to refuse, as it does a bad label
        x, label = choice
        if isinstance(x, numbers.Integral) and self.rows is not None and x in range(np.shape(self.rows)[0]):
            x = dense_row(self.rows, int(x))
        if not (isinstance(label, numbers.Real | np.bool_) and label in range(self.state.classes)):
            return choice
        return x, flip(self.state.rng.random(), self.rate, self.state.classes, int(label))  # type: ignore[arg-type]

    def _runs_compiled(self) -> bool:
        return super()._runs_compiled() and self.inner._runs_compiled()
