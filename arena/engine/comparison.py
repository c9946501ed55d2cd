"""How a theorem scores a play: what it charges the learner, and which comparators it subtracts."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Generic

import numpy as np

from arena.base.arrays import Floats
from arena.core.losses import Loss
from arena.core.players import Learner
from arena.core.referee import Referee
from arena.core.rules import Rules
from arena.core.spaces import Region, Simplex
from arena.core.theorem import Theorem
from arena.engine.coins import stream
from arena.engine.result import Course, Result, RulesType


class Comparison(Generic[RulesType]):
    """One theorem's regret in one game, for a learner that has started there.

    This class serves any game whose regret comes from `Rules.comparators`. Another registers a subclass with
    `comparison_for`. A comparator is an array, or whatever else JSON can hold.
    """

    effort: float = 0.0
    """What finding the best comparator takes, in compiled rounds."""

    reporting_effort: float = 0.0
    """The same, for the regret that `play` reports."""

    record: bool = False
    convex: Loss | None = None
    """With `record`, what a play must keep for this regret."""

    is_never_negative: bool = False
    """Whether the regret of each play is at least 0."""

    is_linear: bool = False
    """Whether a comparator's loss is its inner product with the result's `totals`."""

    round_effort: float = 30.0
    """What `by_round` takes for each round."""

    def __init__(self, game: RulesType, theorem: Theorem, learner: Learner) -> None:
        self.game, self.theorem = game, theorem
        self.values: dict[str, float] = {}
        """Names for the theorem's formulas, beside the game's symbols."""

    @property
    def space(self) -> Region:
        return self.game.comparators

    @property
    def worst(self) -> float:
        """The most that a learner can be charged. A bound that allows as much is vacuous."""
        return self.game.horizon * self.game.loss_range[1]

    @property
    def least(self) -> float:
        """The least that a learner can be charged."""
        return self.game.horizon * self.game.loss_range[0]

    def loss_range(self, comparator: Any = None) -> tuple[float, float]:
        """Between which numbers that comparator's loss lies in every play; or if it is None, any comparator's."""
        return self.least, self.worst

    @functools.cached_property
    def has_memory(self) -> bool:
        """Whether the learner's actions may change later losses, and so the comparator's."""
        return self.game.python_referee()._has_memory

    @functools.cached_property
    def follows_learner(self) -> bool:
        """Whether a comparator's loss depends on what the learner played, even against a fixed sequence of moves."""
        return self.game.python_referee()._follows_learner

    def heeds_draws(self, result: Result) -> bool:
        """Whether, in this recorded play, another draw would have changed what the comparators lose."""
        for referee, x, y, _, p in self._rounds(result) if self.game.python_referee()._follows_learner else ():
            charges: Any = [referee.comparator_charge(x, y, each, p) for each in np.flatnonzero(p).tolist()]
            if np.ptp(charges, axis=0).any():
                return True
        return False

    def _rounds(self, result: Result) -> Iterator[tuple[Referee, Floats, Any, int, Floats]]:
        """A recorded play again: the referee before each round, and that round's x, y, action and p."""
        played, referee = result.transcript, self.game.python_referee(None, stream(result.seed, "referee"))
        assert played
        contexts, outcomes = (
            played.x[:, : self.game.contexts.shape[0]],
            played.y.tolist() if played.y.ndim == 1 else played.y,
        )
        for x, y, action, p in zip(contexts, outcomes, played.actions.tolist(), played.probabilities, strict=True):
            yield referee, x, y, action, p
            referee.commit(x, y, action)

    def choice_losses(self, result: Result) -> Floats:
        """In each round of a recorded play, the loss of each of the game's fixed choices."""
        return np.array([np.array(referee.losses(x, y), float) for referee, x, y, *_ in self._rounds(result)])

    def losses_along(self, comparators: Floats, result: Result) -> Floats:
        """In each round of a recorded play, the loss of one comparator, or of that round's in a sequence of them."""
        each = np.broadcast_to(comparators, (result.rounds, *self.space.shape))
        rounds = zip(self._rounds(result), each, strict=True)
        return np.array([self.round_loss(referee, x, y, own, *drawn) for (referee, x, y, *drawn), own in rounds])

    @property
    def is_realised(self) -> bool:
        """Whether the learner is charged for the actions drawn, and not for its distributions."""
        return self.theorem.holds == "high_probability"

    def charged(self, result: Result) -> float:
        return result.loss if self.is_realised else result.expected_loss

    def best(self, results: Sequence[Result]) -> Any:
        """The best comparator for these plays together. A refutation may use any, so it need not be optimal."""
        return self.game.best_comparator(np.sum([each.totals for each in results], axis=0))

    def best_within(self, results: Sequence[Result], first: int, last: int) -> Floats:
        """The best comparator for those rounds of these recorded plays together."""
        rounds = (each for result in results for each in itertools.islice(self._rounds(result), first, last))
        return self.game.best_comparator(np.sum([np.array(e.comparator_charge(*played)) for e, *played in rounds], 0))  # type: ignore[arg-type]

    def loss(self, comparator: Any, result: Result) -> float:
        return self.game.comparator_loss(result.totals, np.asarray(comparator, float))

    def by_round(self, comparator: Any, result: Result, is_best: bool) -> tuple[Floats, Floats]:
        """After each round of a recorded play: the learner's charge so far, and the comparator's loss.

        If the comparator `is_best` at the end, the best one of each round may take its place.
        """
        is_finite = (
            is_best and isinstance(self.space, Simplex) and type(self.game).comparator_loss is Rules.comparator_loss
        )
        rivals = list(np.eye(len(comparator)) if is_finite else [np.asarray(comparator, float)])
        losses = [self.game.round_losses(referee, x, y, rivals, a, p) for referee, x, y, a, p in self._rounds(result)]
        return self.charged_by_round(result._course), np.cumsum(losses, axis=0).min(axis=1)

    def charged_by_round(self, course: Course) -> Floats:
        return np.cumsum(course.paid if self.is_realised else course.expected)

    def measures(self, comparator: Any, result: Result) -> dict[str, float]:
        """Names whose values depend on the play. Over several plays, a theorem is given the least of each."""
        return {}

    def admits(self, comparator: Any, offered: bool = False) -> bool:
        """Whether a comparator from a file, or one `offered` by an adversary, is in the theorem's class."""
        return comparator in self.space

    def round_loss(self, referee: Referee, x: Floats, y: Any, comparator: Floats, *drawn: Any) -> float:
        """A comparator's loss in one round, in which that action was `drawn` from that p."""
        return self.game.round_losses(referee, x, y, [comparator], *drawn)[0]

    def suited(self, referee: Referee, moves: Sequence[tuple[Floats, Any]], rng: np.random.Generator) -> Floats:
        """For a lemma: a random comparator that tends to do well on these moves. It is never on the boundary."""
        if referee._follows_learner:
            return self.space.sample(rng)
        totals = np.sum([np.asarray(referee.comparator_losses(x, y), float) for x, y in moves], axis=0)
        best, share = self.game.best_comparator(totals + rng.normal(size=totals.shape)), rng.uniform(0, 0.99)
        mixed: Floats = share * best + (1 - share) * self.space.centre
        return mixed if mixed in self.space else best


@functools.singledispatch
def comparison_for(game: Rules, theorem: Theorem, learner: Learner) -> Comparison[Any]:
    return Comparison(game, theorem, learner)
