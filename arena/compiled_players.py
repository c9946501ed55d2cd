"""Players whose rounds are compiled. The algorithm is the methods of a `@compiled` NamedTuple, their state.

The engine inlines those methods. The Python methods here call the same code, for a subclass that overrides one.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.arrays import Floats, as_floats, dense_row, read_only
from arena.engine.bridge import LearnerBridge
from arena.engine.loop import Columns, CompiledView, Oracle
from arena.engine.table import Table
from arena.errors import ArenaError
from arena.game import Game
from arena.jit.decorator import entry
from arena.players import Adversary, Feedback, Learner, Player
from arena.view import View, sees


@entry
def _policy(state: Any, x: Floats, p: Floats) -> None:
    state.policy(x, p)


@entry
def _update(state: Any, x: Floats, feedback: Feedback) -> None:
    state.update(x, feedback)


@entry
def _choose(state: Any, view: CompiledView, x: Floats) -> Any:
    return state.choose(view, x)


@entry
def _choose_row(state: Any, view: CompiledView) -> Any:
    return state.choose_row(view)


class _Compiled(Player):
    state: Any = None
    _game: Game

    def initial_state(self, game: Game, rng: np.random.Generator) -> Any:
        """The state before round 0. Its arrays change in place; a number that changes is an array of one."""
        raise ArenaError(f"{type(self).__name__} must define initial_state(self, game, rng).")

    def start(self, game: Game, rng: np.random.Generator) -> None:
        self._game = game
        self.state = self.initial_state(game, rng)

    def _started(self) -> Game:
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


class CompiledLearner(_Compiled, Learner):
    """Its state has `policy(x, p)`, which fills a zeroed p, and `update(x, feedback)`.

    A field called `weights` is offered as the learner's matrix.
    """

    @property
    def weights(self) -> Floats | None:
        return getattr(self.state, "weights", None)

    @weights.setter
    def weights(self, matrix: Floats | None) -> None:
        game = self._started()
        self.state.weights[:] = as_floats(matrix, "weights", (game.classes, game.dim))

    def _x(self, x: ArrayLike) -> Floats:
        return read_only(as_floats(x, "x", (self._started().dim,)))

    def policy(self, x: Floats) -> Floats:
        p = np.zeros(self._started().classes)
        _policy(self.state, self._x(x), p)
        return p

    def update(self, x: Floats, feedback: Feedback) -> None:
        game = self._started()
        action, correct, loss, probabilities, label = feedback
        # Compiled built-ins do not check their indices.
        if action not in range(game.classes) or label not in (None, *range(game.classes)):
            raise ArenaError(f"The action and label in {feedback} must be classes, 0 to {game.classes - 1}.")
        if label is None and game.feedback == "full":
            raise ArenaError("Under full feedback, update needs feedback.label.")
        p = read_only(as_floats(probabilities, "feedback.probabilities", (game.classes,)))
        heard = Feedback(int(action), bool(correct), float(loss), p, -1 if label is None else int(label))
        _update(self.state, self._x(x), heard)

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledLearner, "policy", "update", "weights")


class CompiledAdversary(_Compiled, Adversary):
    """Its state has `choose(view, x)`, which fills a zeroed x and returns the label.

    If the adversary has `rows`, the state has `choose_row(view)` instead, which returns (row, label).
    """

    def choose(self, view: View) -> tuple[Floats, int]:
        return self._choose(view)

    def _choose(self, view: View) -> tuple[Floats, int]:
        game = self._started()
        past = weights = oracle = None
        if sees(self.sight, "past"):
            past = Columns(**vars(view.past))
        if sees(self.sight, "policy"):
            bridge = LearnerBridge(game, view.policy, lambda x, feedback: None)
            oracle = Oracle(bridge.state, Table.lay(game))
        if sees(self.sight, "weights"):
            weights = view.weights
        seen = CompiledView(view.t, past, weights, oracle)
        if self.rows is None:
            x = np.zeros(game.dim)
            return x, _choose(self.state, seen, x)
        row, label = _choose_row(self.state, seen)
        return dense_row(self.rows, row), label

    def _fixed_rows(self) -> Any:
        # They bind the compiled choice, not an override of it.
        return self.rows if self._inherits(CompiledAdversary, "choose") else None

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledAdversary, "choose")
