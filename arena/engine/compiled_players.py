"""Players whose rounds are compiled. The algorithm is the methods of a `@compiled` NamedTuple, their state.

The engine inlines those methods. The Python methods here call the same code, for a subclass that overrides one.
"""

from __future__ import annotations

from typing import Any, Generic

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypeVar

from arena.base.arrays import Floats, as_floats, dense_row, read_only
from arena.base.errors import ArenaError
from arena.core.players import Adversary, Learner, Player
from arena.core.view import View, sees
from arena.engine.bridge import Callbacks, bridge_learner
from arena.engine.buffers import Buffers, LearnerState
from arena.engine.loop import AdversaryState, Columns, CompiledView, Oracle
from arena.engine.result import RulesType
from arena.jit.decorator import entry

StateType = TypeVar("StateType", default=Any)


@entry
def _policy(state: LearnerState, x: Floats, p: Floats) -> None:
    state.policy(x, p)


@entry
def _update(state: LearnerState, x: Floats, p: Floats, feedback: tuple[object, ...]) -> None:
    state.policy(x, p)
    state.update(x, feedback)


@entry
def _choose(state: AdversaryState, view: CompiledView, vector: Floats) -> int:
    return state.choose(view, vector)


@entry
def _choose_row(state: AdversaryState, view: CompiledView) -> tuple[int, int]:
    return state.choose_row(view)


class _Compiled(Player[RulesType], Generic[RulesType, StateType]):
    state: StateType = None  # type: ignore[assignment]
    _game: RulesType

    def initial_state(self, game: RulesType, rng: np.random.Generator) -> StateType:
        """The state before round 0. Its arrays change in place; a number that changes is an array of one."""
        raise ArenaError(f"{type(self).__name__} must define initial_state(self, game, rng).")

    def start(self, game: RulesType, rng: np.random.Generator) -> None:
        self._game, (self._context_size,), (self._outcome_size,) = game, game.contexts.shape, game.outcomes.shape
        self.state = self.initial_state(game, rng)

    def _started(self) -> RulesType:
        if self.state is None:
            raise ArenaError(
                f"{type(self).__name__} has not been started. Use result.learner or result.adversary after play; "
                "in a subclass, call super().start(game, rng)."
            )
        return self._game

    def _inherits(self, base: type, *names: str) -> bool:
        """Whether nothing overrides these methods."""
        self._started()
        return all(name not in vars(self) and getattr(type(self), name) is getattr(base, name) for name in names)


class CompiledLearner(_Compiled[RulesType, StateType], Learner[RulesType]):
    """Its state has `policy(x, p)`, which fills a zeroed p, and `update(x, feedback)`.

    `update` always comes straight after `policy` on the same x, so it may read what that left in scratch arrays.
    A field called `weights` is offered as the learner's matrix.
    """

    @property
    def weights(self) -> Floats | None:
        return getattr(self.state, "weights", None)

    @weights.setter
    def weights(self, matrix: Floats | None) -> None:
        self._started()
        weights = self.state.weights  # type: ignore[attr-defined]
        weights[:] = as_floats(matrix, "weights", weights.shape)

    @property
    def points(self) -> Floats | None:  # type: ignore[override]
        return getattr(self.state, "points", None)

    def _x(self, x: ArrayLike) -> Floats:
        return read_only(as_floats(x, "x", (self._context_size,)))

    def policy(self, x: ArrayLike = ()) -> Floats:
        p = np.zeros(self._started().choices_of(self))
        _policy(self.state, self._x(x), p)  # type: ignore[arg-type]
        return p

    def update(self, x: Floats, feedback: Any) -> None:
        game = self._started()
        p = np.zeros(game.choices_of(self))
        _update(self.state, self._x(x), p, game.compiled_feedback(feedback, len(p)))  # type: ignore[arg-type]

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledLearner, "policy", "update", "weights")


class CompiledAdversary(_Compiled[RulesType, StateType], Adversary[RulesType]):
    """Its state has `choose(view, vector)`, which writes the move's real numbers into a zeroed vector.

    Those are x, and then y if that is a vector. If y is a whole number, such as a label, `choose` returns it.
    If the adversary has `rows`, the state has `choose_row(view)` instead, which returns (row, label).
    """

    def choose(self, view: View[RulesType]) -> Any:
        return self._choose(view)

    def _choose(self, view: View[RulesType]) -> Any:
        game, callbacks = self._started(), Callbacks()
        past: Any = Columns(**vars(view.past)) if sees(self.sight, "past") else None
        weights: Any = view.weights if sees(self.sight, "weights") else None
        oracle: Any = None
        if sees(self.sight, "policy"):
            choices = game.choices or len(view.policy(game.contexts.centre))
            oracle = Oracle(
                bridge_learner(choices, view.policy, lambda *_: None, callbacks),
                Buffers.allocate(choices, self._context_size),
            )
        seen = CompiledView(view.t, past, weights, oracle)
        if self.rows is None:
            vector = np.zeros(self._context_size + self._outcome_size)
            label = _choose(self.state, seen, vector)  # type: ignore[arg-type]
            return game.move(*game.unflatten(vector, label))
        row, label = _choose_row(self.state, seen)  # type: ignore[arg-type]
        return dense_row(self.rows, row), label

    def _fixed_rows(self) -> Any:
        # They bind the compiled choice, not an override of it.
        return self.rows if self._inherits(CompiledAdversary, "choose") else None

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledAdversary, "choose")
