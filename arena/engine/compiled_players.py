"""Players whose rounds are compiled. The algorithm is the methods of a `@compiled` NamedTuple, their state.

The engine inlines those methods. The Python methods here call the same code, for a subclass that overrides one.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_floats, dense_row, read_only
from arena.base.errors import ArenaError
from arena.core.players import Adversary, Feedback, Learner, Observation, Player
from arena.core.view import View, sees
from arena.engine.bridge import LearnerBridge
from arena.engine.loop import Columns, CompiledView, Oracle
from arena.engine.table import Table
from arena.jit.decorator import entry


@entry
def _policy(state: Any, x: Floats, p: Floats) -> None:
    state.policy(x, p)


@entry
def _update(state: Any, x: Floats, p: Floats, feedback: Feedback | Observation) -> None:
    state.policy(x, p)
    state.update(x, feedback)


@entry
def _choose(state: Any, view: CompiledView, x: Floats) -> Any:
    return state.choose(view, x)


@entry
def _choose_row(state: Any, view: CompiledView) -> Any:
    return state.choose_row(view)


class _Compiled(Player):
    state: Any = None
    _game: Any

    def initial_state(self, game: Any, rng: np.random.Generator) -> Any:
        """The state before round 0. Its arrays change in place; a number that changes is an array of one."""
        raise ArenaError(f"{type(self).__name__} must define initial_state(self, game, rng).")

    def start(self, game: Any, rng: np.random.Generator) -> None:
        self._game = game
        self.state = self.initial_state(game, rng)

    def _started(self) -> Any:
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

    `update` always comes straight after `policy` on the same x, so it may read what that left in scratch arrays.
    A field called `weights` is offered as the learner's matrix.
    """

    @property
    def weights(self) -> Floats | None:
        return getattr(self.state, "weights", None)

    @weights.setter
    def weights(self, matrix: Floats | None) -> None:
        game = self._started()
        self.state.weights[:] = as_floats(matrix, "weights", (game.classes, game.dim))

    @property
    def points(self) -> Floats | None:  # type: ignore[override]
        return getattr(self.state, "points", None)

    def _choices(self) -> int:
        game = self._started()
        return int(len(getattr(game.actions, "points", self.points)) if game.kind == "linear" else game.symbols["K"])  # type: ignore[arg-type]

    def _x(self, x: ArrayLike) -> Floats:
        game = self._started()
        return read_only(as_floats(x, "x", (game.dim if game.kind == "multiclass" else 0,)))

    def policy(self, x: ArrayLike = ()) -> Floats:
        p = np.zeros(self._choices())
        _policy(self.state, self._x(x), p)
        return p

    def update(self, x: Floats, feedback: Any) -> None:
        game, choices, label = self._started(), self._choices(), getattr(feedback, "label", None)
        # Compiled built-ins do not check their indices.
        if feedback.action not in range(choices) or not (label is None or label in range(choices)):
            raise ArenaError(f"The action and label in {feedback} must be classes, 0 to {choices - 1}.")
        p = read_only(as_floats(feedback.probabilities, "feedback.probabilities", (choices,)))
        action, loss = int(feedback.action), float(feedback.loss)
        if game.kind != "multiclass":
            losses = as_floats(feedback.losses, "feedback.losses", (choices if game.kind == "arms" else 0,))
            heard: Any = Observation(action, loss, p, read_only(losses))
        elif label is None and game.feedback == "full":
            raise ArenaError("Under full feedback, update needs feedback.label.")
        else:
            heard = Feedback(action, bool(feedback.correct), loss, p, -1 if label is None else int(label))
        _update(self.state, self._x(x), np.zeros(choices), heard)

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledLearner, "policy", "update", "weights")


class CompiledAdversary(_Compiled, Adversary):
    """Its state has `choose(view, x)`, which fills a zeroed x and returns the label.

    If the adversary has `rows`, the state has `choose_row(view)` instead, which returns (row, label). In a game of loss
    vectors, `choose(view, losses)` fills those.
    """

    def choose(self, view: View) -> Any:
        return self._choose(view)

    def _choose(self, view: View) -> Any:
        game = self._started()
        past = weights = oracle = None
        if sees(self.sight, "past"):
            past = Columns(**vars(view.past))
        if sees(self.sight, "policy"):
            choices, dim = (game.classes, game.dim) if game.kind == "multiclass" else (len(view.policy()), 0)
            bridge = LearnerBridge(choices, dim, view.policy, lambda x, feedback: None)
            oracle = Oracle(bridge.state, Table.lay(choices, dim, 1.0, "bandit"))
        if sees(self.sight, "weights"):
            weights = view.weights
        seen = CompiledView(view.t, past, weights, oracle)
        if self.rows is None:
            x = np.zeros(game.dim)
            label = _choose(self.state, seen, x)
            return (x, label) if game.kind == "multiclass" else x
        row, label = _choose_row(self.state, seen)
        return dense_row(self.rows, row), label

    def _fixed_rows(self) -> Any:
        # They bind the compiled choice, not an override of it.
        return self.rows if self._inherits(CompiledAdversary, "choose") else None

    def _runs_compiled(self) -> bool:
        return self._inherits(CompiledAdversary, "choose")
