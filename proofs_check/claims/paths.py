"""What a lemma or a claim is shown: one round with all its outcomes, or one path."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from arena.base.arrays import Floats, Ints
from proofs_check.claims.records import Record, Retraced
from proofs_check.claims.replays import History, Opening

_ROUND = 3.0  # the effort of looking at one


class Round:
    """The `learner` before round `t`, the context `x` and outcome `y`, its distribution `p`, and a comparator `U`.

    `values` has the theorem's names as attributes, such as `values.gamma`. On a path, `action` is the draw, and `after`
    the learner after it.
    """

    def __init__(self, path: Path, t: int) -> None:
        self._path, self._record, self.t = path, path._record, t
        self.values, self.game = path.values, path.game

    @property
    def learner(self) -> Any:
        return self._record.branch(self.t).position.learner

    @property
    def x(self) -> Floats:
        """In a game that has no contexts and whose outcomes are vectors, this is `y` again."""
        return self._record.x[self.t]  # type: ignore[no-any-return]

    @property
    def y(self) -> Any:
        y = self._record.y[self.t]
        return y if y.ndim else int(y)

    @property
    def p(self) -> Floats:
        return self._record.p[self.t]  # type: ignore[no-any-return]

    @property
    def action(self) -> int:
        return int(self._record.actions[self.t])

    @property
    def U(self) -> Floats:
        return self._path.U

    @property
    def losses(self) -> Floats:
        """The loss of each of the learner's choices."""
        return self._record.round_losses(self.t)

    @property
    def after(self) -> Any:
        return self._record.after(self.t)

    @property
    def informed(self) -> Any:
        """The learner, if it had heard of all earlier rounds. Without a delay it has."""
        return self._record.branch(self.t).node.informed

    @property
    def outcomes(self) -> list[tuple[float, Any]]:
        """Each possible draw's probability, and the `informed` learner after its own update."""
        return self._record.branch(self.t).outcomes

    def mean(self, measure: Callable[[Any], Any]) -> Any:
        """The exact expectation of measure(learner after the round)."""
        return sum(p * np.asarray(measure(after), float) for p, after in self.outcomes)

    def loss(self, matrix: Floats) -> float:
        """A comparator's loss in this round. In the multiclass game that is the theorem's loss of a matrix."""
        return self._record.round_loss(self.t, matrix)


class Path:
    """The `rounds` from the start, and the `learner` as they left it. `values` has the theorem's names as attributes.

    Its arrays have a row for each round. They are much quicker than a loop over the rounds.
    """

    def __init__(self, record: Record, comparator: Callable[[], Floats]) -> None:
        self._record, self._comparator = record, comparator
        self.values: Any = record.values
        self.game: Any = record.game

    @functools.cached_property
    def rounds(self) -> list[Round]:
        self._record.effort += _ROUND * len(self._record)
        return [Round(self, t) for t in range(len(self._record))]

    @property
    def U(self) -> Floats:
        """A comparator. What is said of it is said of every one, and the search looks for the worst."""
        return self._comparator()

    @property
    def learner(self) -> Any:
        return self._record.learner

    @property
    def x(self) -> Floats:
        return self._record.x

    @property
    def y(self) -> Any:
        return self._record.y

    @property
    def p(self) -> Floats:
        return self._record.p

    @property
    def actions(self) -> Ints:
        return self._record.actions

    @property
    def losses(self) -> Floats:
        """The loss of each of the learner's choices."""
        return self._record.losses

    @property
    def expected(self) -> Floats:
        """The learner's loss, as its mean over that round's draw."""
        return self._record.expected

    @property
    def realised(self) -> Floats:
        """The loss of the action drawn."""
        return self._record.realised

    @property
    def points(self) -> Floats:
        """The points played, in a linear or a convex game."""
        return self._record.points

    @property
    def gradients(self) -> Floats:
        """Those that the learner heard, in a convex game."""
        return self.game.planes(self.points, self.y)[1]  # type: ignore[no-any-return]

    @property
    def means(self) -> Floats:
        """The mean of y, as the adversary declares it. One that does not is left out of the search."""
        return self._record.means

    def loss(self, comparators: Floats) -> Floats:
        """The loss of one comparator, or of that round's in a sequence of them."""
        return self._record.loss(comparators)

    def sum(self, measure: Callable[[Round], Any]) -> Any:
        return sum(np.asarray(measure(each), float) for each in self.rounds)


def prefixes(opening: Opening, case: History) -> Callable[[int | None], Path]:
    """What gives the path of the case's first so many rounds, or of them all."""
    steps = list(opening.follow(case.turns))
    return lambda end: Path(Retraced(opening, steps[:end]), lambda: case.comparator)
