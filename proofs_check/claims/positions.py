"""A learner in the middle of a game, from which play can go on in several ways.

A round has only finitely many draws, so any expectation over one round is an exact sum. The feedback comes from the
game's own referee. That a copy of the learner goes on as the original would is a hypothesis, and is tested.
"""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from arena import ArenaError, Learner, Rules
from arena.base.arrays import Floats
from arena.base.copying import Uncopyable, copied
from arena.engine.coins import started, stream

Move = tuple[Floats, Any]


class Origin(NamedTuple):
    """If it `replays`, a position is never copied, and is reached by playing its history on a new learner."""

    learner: Learner
    game: Rules
    seed: int = 0
    replays: bool = False


class Position:
    """The learner and the referee after the rounds of the `history`.

    `waiting` has the x and the feedback of the last rounds, of which a delayed learner has not yet heard.
    """

    def __init__(self, origin: Origin) -> None:
        given, game, seed, _ = self.origin = origin
        self.learner: Any = started(given, game, seed)
        self.referee = game.python_referee(self.learner, stream(seed, "referee"))
        self.waiting: list[tuple[Floats, Any]] = []
        self.history: tuple[tuple[Floats, Any, int], ...] = ()

    def policy(self, x: Floats) -> Floats:
        return np.array(self.learner.policy(x.copy()), float)

    def heard(self, x: Floats, y: Any, action: int, p: Floats) -> Any:
        return self.referee.observe(x, copy.copy(y), action, p.copy())

    def play(self, x: Floats, y: Any, action: int, p: Floats) -> Position:
        """One round, in place."""
        self.waiting.append((x.copy(), self.heard(x, y, action, p)))
        if len(self.waiting) > self.origin.game.feedback_delay:
            self.learner.update(*self.waiting.pop(0))
        self.referee.commit(x, y, action)
        self.history += ((x, y, action),)
        return self

    def twin(self) -> Position:
        """The same position, to be played on apart from this one."""
        if not self.origin.replays:
            with contextlib.suppress(Uncopyable):
                # The referee is copied with the learner, since it may hold that.
                is_shared = not self.referee._has_memory and self.origin.game.choices is not None
                made, memo = copy.copy(self), {id(self.referee): self.referee} if is_shared else {}
                made.learner, made.referee, made.waiting = copied((self.learner, self.referee, self.waiting), memo)
                return made
        made = Position(self.origin)
        for x, y, action in self.history:
            made.play(x, y, action, made.policy(x))
        return made

    def after(self, x: Floats, y: Any, action: int, p: Floats) -> Position:
        if (made := self.twin()).origin.replays:
            made.policy(x)  # as in play, where it may leave something for the update
        return made.play(x, y, action, p)

    def informed(self) -> Learner:
        """A twin's learner, once it has heard of every round."""
        made = self.twin()
        for lesson in made.waiting:
            made.learner.update(*lesson)
        return made.learner  # type: ignore[no-any-return]

    def outcomes(self, x: Floats, y: Any, p: Floats) -> Iterator[tuple[float, Any]]:
        """Each possible draw's probability, and the informed learner after its own update."""
        for action in np.flatnonzero(p).tolist():
            (learner := self.informed()).update(x.copy(), self.heard(x, y, action, p))
            yield float(p[action]), learner


def _distributions(origin: Origin, moves: Sequence[Move], by_twins: bool) -> list[bytes]:
    """With twins, each round is played on a new one, and the position that it came from goes another way."""
    position, seen = Position(origin), []
    for (x, y), other in zip(moves, [*moves[1:], moves[0]], strict=True):
        seen.append((p := position.policy(x)).tobytes())
        before = position
        position = (position.after if by_twins else position.play)(x, y, int(p.argmax()), p)
        if by_twins:
            before.play(*other, int((p := before.policy(other[0])).argmax()), p)
    return seen


def first_position(learner: Learner, game: Rules, moves: Sequence[Move], seed: int = 0) -> Position:
    """Its twins are copies, if those play the `moves` as one learner does that is left alone."""
    plain = _distributions(Origin(learner, game, seed), moves, by_twins=False)
    for origin in Origin(learner, game, seed), Origin(learner, game, seed, replays=True):
        if _distributions(origin, moves, by_twins=True) == plain:
            return Position(origin)
    raise ArenaError(
        f"two {type(learner).__name__} that are played side by side disturb each other, and this needs many at once. "
        "Keep all its state in attributes of self, and none in its class, a global or a global generator."
    )


def outcomes(learner: Learner, game: Rules, x: Floats, y: Any) -> Iterator[tuple[float, Any]]:
    """As those of a `Position`, for a built-in learner whose history is not known."""
    p, referee = np.array(learner.policy(x.copy()), float), game.python_referee()
    for action in np.flatnonzero(p).tolist():
        (after := copied(learner)).update(x.copy(), referee.observe(x, y, action, p.copy()))
        yield float(p[action]), after
