"""What a lemma is shown: one round with all its outcomes, or one path."""

from __future__ import annotations

import copy
import functools
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, Theorem
from arena.base.arrays import Floats
from proofs_check.outcomes import context, outcomes, updated


class Move(NamedTuple):
    x: tuple[float, ...]
    y: int
    action: int


class Case(NamedTuple):
    """Rounds from the learner's start, and a comparator. A lemma about one round is about the last of them."""

    moves: tuple[Move, ...]
    comparator: Floats


class Scene:
    """A learner that has been started in a game, under a theorem."""

    def __init__(self, learner: Learner, theorem: Theorem, game: Any) -> None:
        self.game, self.theorem, self.learner = game, theorem, copy.deepcopy(learner)
        self.learner.start(game, np.random.default_rng(np.random.SeedSequence(0).spawn(3)[0]))  # as `play` would
        self.values = types.SimpleNamespace(**theorem.defined(theorem.values(self.learner, game)))
        self.loss = theorem.loss_of(self.learner, game)

    def rounds(self, case: Case) -> Iterator[Round]:
        """An action that has no chance is replaced by the likeliest, so every path is one that can happen."""
        learner = self.learner
        for x, y, action in case.moves:
            p = np.array(learner.policy(context(self.game, np.array(x))), float)
            action %= len(p)
            step = Round(
                self, learner, np.array(x), y, p, action if p[action] > 1e-6 else int(p.argmax()), case.comparator
            )
            yield step
            learner = step.after


@dataclass(frozen=True, eq=False)
class Round:
    """The `learner` before a round, the example `x`, `y`, its distribution `p`, and a comparator `U` in the ball.

    `values` has the theorem's names as attributes, such as `values.gamma`. On a path, `action` is the draw, and `after`
    the learner after it. In a game of loss vectors, `x` is that vector, and `U` a point.
    """

    _scene: Scene
    learner: Any
    x: Floats
    y: int
    p: Floats
    action: int
    U: Floats

    @property
    def values(self) -> Any:
        return self._scene.values

    @property
    def game(self) -> Any:
        return self._scene.game

    @functools.cached_property
    def after(self) -> Any:
        return updated(self.learner, self.game, self.x, self.y, self.action, self.p)

    @functools.cached_property
    def outcomes(self) -> list[tuple[float, Any]]:
        """Each possible draw's probability, and the learner after its own update."""
        return list(outcomes(self.learner, self.game, self.x, self.y))

    def mean(self, measure: Callable[[Any], Any]) -> Any:
        """The exact expectation of measure(learner after the round)."""
        return sum(p * np.asarray(measure(after), float) for p, after in self.outcomes)

    def loss(self, matrix: Floats) -> float:
        """The theorem's loss of a matrix on this example."""
        return float(self._scene.loss((matrix @ self.x)[None], np.array([self.y]))[0])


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
