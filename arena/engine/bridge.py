"""Python players, as the compiled loop sees them: states whose methods call back into Python.

A bridge state holds only the ids of its callbacks, so its bridge object must outlive it.
"""

import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, Ints, as_floats, is_sparse, row_keys
from arena.base.errors import ArenaError
from arena.core.players import Adversary, Feedback, Observation
from arena.core.view import View
from arena.engine.table import bad_label
from arena.games.multiclass.rules import Game
from arena.jit.decorator import compiled
from arena.jit.intrinsics import call_python
from arena.jit.kernels import copy


@compiled
class PythonLearner(NamedTuple):
    on_policy: int
    on_update: int
    x: Floats
    p: Floats
    heard: Ints

    def policy(self, x: Floats, p: Floats) -> None:
        copy(x, self.x)
        call_python(self.on_policy)
        copy(self.p, p)

    def update(self, x: Floats, feedback: Feedback) -> None:
        copy(x, self.x)
        copy(feedback.probabilities, self.p)
        self.heard[0], self.heard[2] = feedback.action, feedback.label
        self.heard[1] = -1 if math.isnan(feedback.loss) else feedback.correct
        call_python(self.on_update)


class LearnerBridge:
    """The learner gets copies, which it may keep or change."""

    def __init__(
        self, choices: int, dim: int, policy: Callable[[Floats], ArrayLike], update: Callable[[Floats, Feedback], None]
    ) -> None:
        x, p, heard = np.zeros(dim), np.zeros(choices), np.zeros(3, np.int64)

        def on_policy() -> None:
            p[:] = as_floats(policy(x.copy()), "its policy's distribution", p.shape)

        def on_update() -> None:
            action, correct, label = heard.tolist()
            right, loss = (None, math.nan) if correct < 0 else (correct == 1, 1.0 - correct)
            update(x.copy(), Feedback(action, right, loss, p.copy(), None if label < 0 else label))

        self._callbacks = on_policy, on_update
        self.state = PythonLearner(id(on_policy), id(on_update), x, p, heard)


@compiled
class PythonObserver(NamedTuple):
    on_policy: int
    on_update: int
    p: Floats
    losses: Floats
    heard: Floats

    def policy(self, x: Floats, p: Floats) -> None:
        call_python(self.on_policy)
        copy(self.p, p)

    def update(self, x: Floats, feedback: Observation) -> None:
        copy(feedback.probabilities, self.p)
        copy(feedback.losses, self.losses)
        self.heard[0], self.heard[1] = feedback.action, feedback.loss
        call_python(self.on_update)


class ObserverBridge:
    """The same for a game of loss vectors."""

    def __init__(
        self, choices: int, arms: int, policy: Callable[[Floats], ArrayLike], update: Callable[[Floats, Any], None]
    ) -> None:
        x, p, losses, heard = np.zeros(0), np.zeros(choices), np.zeros(arms), np.zeros(2)

        def on_policy() -> None:
            p[:] = as_floats(policy(x), "its policy's distribution", p.shape)

        def on_update() -> None:
            update(x, Observation(int(heard[0]), float(heard[1]), p.copy(), losses.copy()))

        self._callbacks = on_policy, on_update
        self.state = PythonObserver(id(on_policy), id(on_update), p, losses, heard)


@compiled
class PythonAdversary(NamedTuple):
    on_choose: int
    x: Floats
    chosen: Ints

    def choose(self, view: Any, x: Floats) -> int:
        call_python(self.on_choose)
        copy(self.x, x)
        return self.chosen[1]  # type: ignore[no-any-return]

    def choose_row(self, view: Any) -> tuple[int, int]:
        call_python(self.on_choose)
        return self.chosen[0], self.chosen[1]


class AdversaryBridge:
    def __init__(self, game: Game, adversary: Adversary, rows: Any, view: Callable[[], View]) -> None:
        x, chosen = np.zeros(game.dim), np.zeros(2, np.int64)
        index = {} if rows is None else {key: i for i, key in enumerate(row_keys(rows))}

        def row_of(example: Any) -> int:
            if isinstance(example, numbers.Integral):
                return int(example)
            shown = as_floats(example, "its x", x.shape)[None]
            row = index.get(row_keys(type(rows)(shown) if is_sparse(rows) else shown)[0])
            if row is None:
                raise ArenaError("its x is none of its declared rows. Show only those, or set rows = None.")
            return row

        def on_choose() -> None:
            choice = adversary.choose(view())
            if not isinstance(choice, tuple | list) or len(choice) != 2:
                raise ArenaError(f"choose must return the pair (x, y), not {choice!r:.80}.")
            example, label = choice
            if not (isinstance(label, numbers.Real | np.bool_) and label in range(game.classes)):
                raise bad_label(label.item() if isinstance(label, np.generic) else label, game.classes)
            chosen[1] = choice[1]
            if rows is None:
                x[:] = as_floats(example, "its x", x.shape)
            else:
                chosen[0] = row_of(example)

        self._callback = on_choose
        self.state = PythonAdversary(id(on_choose), x, chosen)


class VectorBridge:
    def __init__(self, dim: int, adversary: Adversary, view: Callable[[], View]) -> None:
        vector = np.zeros(dim)

        def on_choose() -> None:
            vector[:] = as_floats(adversary.choose(view()), "its loss vector", vector.shape)

        self._callback = on_choose
        self.state = PythonAdversary(id(on_choose), vector, np.zeros(2, np.int64))
