"""What a lemma is shown: one round with all its outcomes, or one path."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, Rules, Theorem
from arena.extend import Floats, comparison_for
from proofs_check.positions import Origin, Position, first_position

_TESTED = 12  # rounds in which copies of the learner are played beside it


class Turn(NamedTuple):
    """The adversary's move in one round, and the draw."""

    x: Floats
    y: Any
    action: int


class Case(NamedTuple):
    """Rounds from the learner's start, and a comparator. A lemma about one round is about the last of them."""

    turns: tuple[Turn, ...]
    comparator: Floats


class _Node:
    """A search comes back to a position often, so this keeps what follows it."""

    def __init__(self, position: Position) -> None:
        self.position, self._branches = position, dict[bytes, _Branch]()

    @functools.cached_property
    def informed(self) -> Learner:
        return self.position.informed() if self.position.waiting else self.position.learner

    def branch(self, x: Floats, y: Any) -> _Branch:
        key = x.tobytes() + np.asarray(y).tobytes()
        if key not in self._branches:
            self._branches[key] = _Branch(self, x, y)
        return self._branches[key]


class _Branch:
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

    def __init__(self, learner: Learner, theorem: Theorem, game: Rules, replays: bool = False) -> None:
        self.game, self.theorem, self.given, rng = game, theorem, game.equip(learner), np.random.default_rng(0)
        if replays:
            first = Position(Origin(self.given, game, replays=True))
        else:
            moves = [(game.contexts.sample(rng), game.outcomes.sample(rng)) for _ in range(min(game.horizon, _TESTED))]
            first = first_position(self.given, game, moves)
        self.learner, self.referee, self._start = first.learner, first.referee, _Node(first)
        self.comparison = comparison_for(game, theorem, self.learner)
        self.values = types.SimpleNamespace(**theorem.defined(theorem.values(self.learner, game)))

    def rounds(self, case: Case) -> Iterator[Round]:
        """An action that has no chance is replaced by the likeliest, so every path is one that can happen."""
        node = self._start
        for x, y, action in case.turns:
            branch = node.branch(x, y)
            action = action % len(branch.p) if branch.p[action % len(branch.p)] > 1e-6 else int(branch.p.argmax())
            yield Round(self, branch, node.position.learner, y, branch.p, action, case.comparator)
            node = branch.after(action)

    def allows(self, case: Case) -> bool:
        game = self.game
        return (
            all(x in game.contexts and y in game.outcomes for x, y, _ in case.turns)
            and case.comparator in self.comparison.space
        )


@dataclass(frozen=True, eq=False)
class Round:
    """The `learner` before a round, the context `x` and outcome `y`, its distribution `p`, and a comparator `U`.

    `values` has the theorem's names as attributes, such as `values.gamma`. On a path, `action` is the draw, and `after`
    the learner after it.
    """

    _opening: Opening
    _branch: _Branch
    learner: Any
    y: Any
    p: Floats
    action: int
    U: Floats

    @property
    def x(self) -> Floats:
        """In a game that has no contexts and whose outcomes are vectors, this is `y` again."""
        return self._branch.x if len(self._branch.x) or not np.ndim(self.y) else self.y

    @property
    def losses(self) -> Floats:
        """The loss of each of the learner's choices."""
        return np.asarray(self._branch.position.referee.losses(self._branch.x, self.y), float)

    @property
    def values(self) -> Any:
        return self._opening.values

    @property
    def game(self) -> Any:
        return self._opening.game

    @property
    def after(self) -> Any:
        return self._branch.after(self.action).position.learner

    @property
    def informed(self) -> Any:
        """The learner, if it had heard of all earlier rounds. Without a delay it has."""
        return self._branch.node.informed

    @property
    def outcomes(self) -> list[tuple[float, Any]]:
        """Each possible draw's probability, and the `informed` learner after its own update."""
        return self._branch.outcomes

    def mean(self, measure: Callable[[Any], Any]) -> Any:
        """The exact expectation of measure(learner after the round)."""
        return sum(p * np.asarray(measure(after), float) for p, after in self.outcomes)

    def loss(self, matrix: Floats) -> float:
        """A comparator's loss in this round. In the multiclass game that is the theorem's loss of a matrix."""
        return self._opening.comparison.round_loss(self._branch.position.referee, self._branch.x, self.y, matrix)


@dataclass(frozen=True, eq=False)
class Path:
    """The `rounds` from the start. `learner` is as they left it; `U` and `values` are as in each of them."""

    rounds: Sequence[Round]

    @property
    def learner(self) -> Any:
        return self.rounds[-1].after

    @property
    def U(self) -> Floats:
        return self.rounds[-1].U

    @property
    def values(self) -> Any:
        return self.rounds[-1].values

    def sum(self, measure: Callable[[Round], float]) -> float:
        return float(sum(map(measure, self.rounds)))
