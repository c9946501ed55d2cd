"""Taking the adversary's move in compiled code, and checking it against the game's spaces."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from arena.base.arrays import Floats, Ints
from arena.base.errors import IllegalMove
from arena.core.definition import defined_below
from arena.core.spaces import Space
from arena.engine.loop import AdversaryState, CompiledView
from arena.jit.decorator import compiled
from arena.jit.intrinsics import call_python
from arena.jit.kernels import fill


class Gate(Protocol):
    def admit(self, vector: Floats) -> bool: ...


@compiled
class PythonCheck(NamedTuple):
    """For a space that has no compiled check."""

    on_admit: int
    verdict: Ints

    def admit(self, vector: Floats) -> bool:
        call_python(self.on_admit, (vector,))
        return self.verdict[0] != 0  # type: ignore[no-any-return]


def check_for(space: Space[Any], keep: Callable[[Callable[..., None]], int]) -> Gate:
    """`keep` holds on to a callback, and gives its id."""
    narrowed = defined_below(type(space), "compiled_check", "__contains__", "project")
    if not narrowed and (check := space.compiled_check()) is not None:
        return check  # type: ignore[no-any-return]
    verdict = np.zeros(1, np.int64)
    return PythonCheck(keep(lambda vector: verdict.fill(vector in space)), verdict)


@compiled
class LabelMoves(NamedTuple):
    """The adversary fills in x and returns y, which is one of `labels` whole numbers. A refused y is kept."""

    vector: Floats
    seen: Floats
    contexts: Gate
    labels: int
    refused: Ints

    def take(self, adversary: AdversaryState, view: CompiledView) -> tuple[Floats, int]:
        fill(0.0, self.vector)
        y = adversary.choose(view, self.vector)
        if not (self.contexts.admit(self.vector) and 0 <= y < self.labels and y == int(y)):
            self.refused[0] = y if y == int(y) else -1
            raise IllegalMove
        return self.seen, int(y)


@compiled
class VectorMoves(NamedTuple):
    """The adversary fills in one vector, whose first `dim` numbers are x and whose others are y."""

    vector: Floats
    seen: Floats
    contexts: Gate
    outcomes: Gate
    dim: int

    def take(self, adversary: AdversaryState, view: CompiledView) -> tuple[Floats, Floats]:
        fill(0.0, self.vector)
        adversary.choose(view, self.vector)
        if not (self.contexts.admit(self.vector[: self.dim]) and self.outcomes.admit(self.vector[self.dim :])):
            raise IllegalMove
        return self.seen[: self.dim], self.seen[self.dim :]
