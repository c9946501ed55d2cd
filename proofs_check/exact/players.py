"""Exact strategies, as players for the engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Feedback, Game, Learner, View
from arena.extend import Floats
from proofs_check.exact.graph import State, canonical


class _Solved:
    """A table that never changes, for one game."""

    def __init__(self, game: Game, table: Any) -> None:
        self.game, self.table = game, table

    def __deepcopy__(self, memo: object) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _check(self, game: Game) -> None:
        own = self.game
        if (game.classes, game.feedback) != (own.classes, own.feedback) or game.horizon > own.horizon:
            raise ArenaError(
                f"it was solved for {own.classes} classes, {own.horizon} rounds and {own.feedback} feedback."
            )


def _in_actual_order(distribution: Floats, order: Sequence[int]) -> Floats:
    return distribution[np.argsort(order)]


class TableLearner(_Solved, Learner):
    """The minimax learner. It ignores x."""

    table: Mapping[Any, Floats]

    @property
    def feedback(self) -> str:  # type: ignore[override]
        return str(self.game.feedback)

    def start(self, game: Game, rng: np.random.Generator) -> None:
        self._check(game)
        self._heard: tuple[tuple[int, bool], ...] = ()
        self._counts = (0,) * game.classes

    def policy(self, x: Floats) -> Floats:
        state, order = canonical(self._heard, self._counts, self.game.feedback == "full")
        return _in_actual_order(self.table.get(state.knows, np.full(len(order), 1 / len(order))), order)

    def update(self, x: Floats, feedback: Feedback) -> None:
        if self.game.feedback == "full":
            self._counts = tuple(count + (k == feedback.label) for k, count in enumerate(self._counts))
        else:
            self._heard += ((feedback.action, bool(feedback.correct)),)


class TableAdversary(_Solved, Adversary):
    """The minimax adversary."""

    table: Mapping[State, Floats]

    def start(self, game: Game, rng: np.random.Generator) -> None:
        self._check(game)
        self._rng, self.rows = rng, game.x_norm * np.eye(1, game.dim)

    def distribution(self, actions: Sequence[int], labels: Sequence[int]) -> Floats:
        """The distribution of the next label, after these rounds."""
        heard = [(action, action == label) for action, label in zip(actions, labels, strict=True)]
        counts = [list(labels).count(k) for k in range(self.game.classes)]
        state, order = canonical(heard, counts, self.game.feedback == "full")
        return _in_actual_order(self.table[state], order)

    def choose(self, view: View) -> tuple[int, int]:
        p = self.distribution(view.past.actions.tolist(), view.past.labels.tolist())
        return 0, int(self._rng.choice(len(p), p=p))


class WorstCase(_Solved, Adversary):
    """The worst adversary for one learner.

    Its table has, for each round, the label for each of the learner's states and the counts so far, and the state that
    follows each label and guess.
    """

    table: Sequence[tuple[Mapping[tuple[int, tuple[int, ...]], int], Sequence[Mapping[tuple[int, int], int]]]]

    def start(self, game: Game, rng: np.random.Generator) -> None:
        self._check(game)
        self.rows = game.x_norm * np.eye(1, game.dim)

    def choose(self, view: View) -> tuple[int, int]:
        state, labels = 0, view.past.labels.tolist()
        for (_, following), move in zip(self.table, zip(labels, view.past.actions.tolist(), strict=True), strict=False):
            if move not in following[state]:
                raise ArenaError("the learner made a guess that the one it was solved for never makes.")
            state = following[state][move]
        return 0, self.table[view.t][0][state, tuple(map(labels.count, range(self.game.classes)))]
