"""Exact strategies, as players for the engine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena import Adversary, ArenaError, Feedback, Game, Learner, Observation, Rules, View
from arena.base.arrays import Floats
from proofs_check.exact.arms import corners, standing
from proofs_check.exact.graph import Situation, canonical


class _Solved:
    """A table that never changes, for one game."""

    def __init__(self, game: Any, table: Any) -> None:
        self.game, self.table = game, table

    def __deepcopy__(self, memo: object) -> Any:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def _check(self, game: Rules) -> None:
        own = self.game
        is_same = (game.kind, game.choices, game.feedback) == (own.kind, own.choices, own.feedback)
        if not is_same or game.horizon > own.horizon:
            choices = f"{own.choices} {own.choices_name}, " * bool(own.choices)
            raise ArenaError(f"it was solved for {choices}{own.horizon} rounds and {own.feedback} feedback.")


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

    table: Mapping[Situation, Floats]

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

    Its table has, for each round and state, the index of its move, and the state that follows each of the draws.
    """

    table: Sequence[Mapping[Any, tuple[int, Mapping[int, Any]]]]

    def __init__(self, game: Rules, table: Any, moves: Sequence[tuple[Floats, Any]]) -> None:
        super().__init__(game, table)
        self.plays, self._moves = game.kind, moves

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._check(game)
        self._game = game

    def choose(self, view: View) -> Any:
        (state,) = self.table[0]
        for choices, action in zip(self.table, view.past.actions.tolist(), strict=False):
            if action not in choices[state][1]:
                raise ArenaError("the learner made a guess that the one it was solved for never makes.")
            state = choices[state][1][action]
        x, y = self._moves[self.table[view.t][state][0]]
        if isinstance(self._game, Game):
            x = self._game.x_norm / self.game.x_norm * np.append(x, np.zeros(self._game.dim))[: self._game.dim]
        return self._game.move(x, y)


class CoverLearner(_Solved, Learner):
    """The minimax learner on arms, for losses of 0 and 1."""

    plays, feedback = "arms", "full"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._check(game)
        self._losses, self._rounds = np.zeros(self.game.arms), 0

    def policy(self, x: Floats) -> Floats:
        leads, order = standing(self._losses, self.game.horizon - self._rounds)
        return _in_actual_order(self.table[self._rounds, leads], order)

    def update(self, x: Floats, feedback: Observation) -> None:
        if not np.isin(feedback.losses, (0, 1)).all():
            raise ArenaError("it was solved for losses of 0 and 1.")
        self._losses, self._rounds = self._losses + feedback.losses, self._rounds + 1


class CoverAdversary(_Solved, Adversary):
    """The minimax adversary on arms. Its table has the chance of each vector of 0s and 1s, in binary order."""

    plays, sight = "arms", "none"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._check(game)
        self._rng, self._losses = rng, np.zeros(self.game.arms)

    def choose(self, view: View) -> Floats:
        leads, order = standing(self._losses, self.game.horizon - view.t)
        chances = self.table[view.t, leads]
        losses = _in_actual_order(corners(len(order))[self._rng.choice(len(chances), p=chances)], order)
        self._losses = self._losses + losses
        return losses
