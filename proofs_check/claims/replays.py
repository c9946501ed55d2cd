"""A learner that is led through given rounds, so that a lemma or a claim can see its state in each of them."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, Rules, Theorem
from arena.base.arrays import Floats
from arena.engine.comparison import comparison_for
from proofs_check.claims.positions import Origin, Position, first_position

_TESTED = 12  # rounds in which copies of the learner are played beside it


class Turn(NamedTuple):
    """The adversary's move in one round, and the draw."""

    x: Floats
    y: Any
    action: int


class History(NamedTuple):
    """Rounds from the learner's start, and a comparator. A lemma about one round is about the last of them."""

    turns: tuple[Turn, ...]
    comparator: Floats


class _Node:
    """A search comes back to a position often, so this keeps what follows it."""

    def __init__(self, position: Position) -> None:
        self.position, self._branches = position, dict[bytes, Branch]()

    @functools.cached_property
    def informed(self) -> Learner:
        return self.position.informed() if self.position.waiting else self.position.learner

    def branch(self, x: Floats, y: Any) -> Branch:
        key = x.tobytes() + np.asarray(y).tobytes()
        if key not in self._branches:
            self._branches[key] = Branch(self, x, y)
        return self._branches[key]


class Branch:
    """A position and the adversary's move, before the draw."""

    def __init__(self, node: _Node, x: Floats, y: Any) -> None:
        self.node, self.position, self.x, self.y, self.p = node, node.position, x, y, node.position.policy(x)
        self._after: dict[int, _Node] = {}

    def after(self, action: int) -> _Node:
        if action not in self._after:
            self._after[action] = _Node(self.position.after(self.x, self.y, action, self.p))
        return self._after[action]

    @functools.cached_property
    def outcomes(self) -> list[tuple[float, Any]]:
        """Twins apart from those of `after`, so that a lemma that changes one spoils no later round."""
        return list(self.position.outcomes(self.x, self.y, self.p))


class Opening:
    """A learner that has been started in a game, under a theorem. If it `replays`, the learner is never copied."""

    def __init__(self, learner: Learner, theorem: Theorem, game: Rules, replays: bool = False, seed: int = 0) -> None:
        self.game, self.theorem, self.given, rng = game, theorem, game.equip(learner), np.random.default_rng(0)
        if replays:
            first = Position(Origin(self.given, game, seed, replays=True))
        else:
            moves = [(game.contexts.sample(rng), game.outcomes.sample(rng)) for _ in range(min(game.horizon, _TESTED))]
            first = first_position(self.given, game, moves, seed)
        self.learner, self.referee, self._start = first.learner, first.referee, _Node(first)
        self.comparison = comparison_for(game, theorem, self.learner)
        self.values = theorem.defined(theorem.values(self.learner, game))

    def follow(self, turns: Iterable[Turn], least: float = 1e-6) -> Iterator[tuple[Branch, int]]:
        """An action whose chance is at most `least` is replaced by the likeliest, so that every path can happen."""
        node = self._start
        for x, y, action in turns:
            branch = node.branch(x, y)
            action = action % len(branch.p) if branch.p[action % len(branch.p)] > least else int(branch.p.argmax())
            yield branch, action
            node = branch.after(action)

    def allows(self, case: History) -> bool:
        game = self.game
        return (
            all(x in game.contexts and y in game.outcomes for x, y, _ in case.turns)
            and case.comparator in self.comparison.space
        )
