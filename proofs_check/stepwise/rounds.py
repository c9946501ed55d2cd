"""What a lemma is shown: one round with all its outcomes, or one path."""

from __future__ import annotations

import copy
import functools
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from arena import Learner, Referee, Rules, Theorem
from arena.extend import Floats, comparison_for, streams
from proofs_check.outcomes import outcomes


class Turn(NamedTuple):
    """The adversary's move in one round, and the draw."""

    x: Floats
    y: Any
    action: int


class Case(NamedTuple):
    """Rounds from the learner's start, and a comparator. A lemma about one round is about the last of them."""

    turns: tuple[Turn, ...]
    comparator: Floats


class Opening:
    """A learner that has been started in a game, under a theorem."""

    def __init__(self, learner: Learner, theorem: Theorem, game: Rules) -> None:
        self.game, self.theorem, self.learner = game, theorem, copy.deepcopy(game.equip(learner))
        learner_rng, *_, referee_rng = streams(0)  # as `play` would
        self.learner.start(game, learner_rng)
        self.referee, self.comparison = (
            game.python_referee(self.learner, referee_rng),
            comparison_for(game, theorem, self.learner),
        )
        self.values = types.SimpleNamespace(**theorem.defined(theorem.values(self.learner, game)))

    def rounds(self, case: Case) -> Iterator[Round]:
        """An action that has no chance is replaced by the likeliest, so every path is one that can happen."""
        learner, referee = self.learner, self.referee
        for x, y, action in case.turns:
            p = np.array(learner.policy(x.copy()), float)
            action = action % len(p) if p[action % len(p)] > 1e-6 else int(p.argmax())
            yield (step := Round(self, referee, x, learner, y, p, action, case.comparator))
            learner, referee = step._next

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
    _referee: Referee
    _context: Floats
    learner: Any
    y: Any
    p: Floats
    action: int
    U: Floats

    @property
    def x(self) -> Floats:
        """In a game that has no contexts and whose outcomes are vectors, this is `y` again."""
        return self._context if len(self._context) or not np.ndim(self.y) else self.y

    @property
    def losses(self) -> Floats:
        """The loss of each of the learner's choices."""
        return np.asarray(self._referee.losses(self._context, self.y), float)

    @property
    def values(self) -> Any:
        return self._opening.values

    @property
    def game(self) -> Any:
        return self._opening.game

    @functools.cached_property
    def _next(self) -> tuple[Any, Referee]:
        """The two are copied together, since a referee may hold the learner."""
        learner, referee = copy.deepcopy((self.learner, self._referee))
        learner.update(
            self._context.copy(), referee.observe(self._context, copy.copy(self.y), self.action, self.p.copy())
        )
        referee.commit(self._context, self.y, self.action)
        return learner, referee

    @property
    def after(self) -> Any:
        return self._next[0]

    @functools.cached_property
    def outcomes(self) -> list[tuple[float, Any]]:
        """Each possible draw's probability, and the learner after its own update."""
        return list(outcomes(self.learner, self._referee, self._context, self.y))

    def mean(self, measure: Callable[[Any], Any]) -> Any:
        """The exact expectation of measure(learner after the round)."""
        return sum(p * np.asarray(measure(after), float) for p, after in self.outcomes)

    def loss(self, matrix: Floats) -> float:
        """A comparator's loss in this round. In the multiclass game that is the theorem's loss of a matrix."""
        return self._opening.comparison.round_loss(self._referee, self._context, self.y, matrix)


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
