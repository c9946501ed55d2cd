"""A game's side of one play: its referee, the checks on the adversary's moves, and the result."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple

import numpy as np

from arena.base.arrays import Floats, Ints, as_finite, as_floats, read_only
from arena.base.errors import ArenaError
from arena.core.losses import Loss
from arena.core.players import Adversary, Learner
from arena.core.referee import Referee, checked_referee
from arena.core.rules import Rules
from arena.core.spaces import Choice, Region, Space
from arena.core.view import Transcript
from arena.engine.bridge import Callbacks, PythonAdversary, PythonLearner, RefereeBridge, bridge_learner
from arena.engine.buffers import LearnerState
from arena.engine.loop import MoveReader, RefereeState
from arena.engine.moves import LabelMoves, VectorMoves, check_for
from arena.engine.native import show_feedback
from arena.engine.result import Result, RulesType
from arena.engine.scorekeeper import Scorekeeper


class Keep(NamedTuple):
    """What a play keeps: its transcript, what a regret or the kinds named need, and the total of a convex loss."""

    transcript: bool = False
    regret: bool | Sequence[str] = True
    convex: Loss | None = None


class Environment(Generic[RulesType]):
    """This class serves any game. One that needs more registers a subclass with `environment_for`.

    Once both players have started, the match calls `accept_learner`, `appoint_referee` and `accept_adversary`.
    An error in each is blamed on the learner, the game and the adversary.
    """

    choices: int
    moves: MoveReader
    referee: RefereeState
    loss_type: type = float
    """That of the learner's realised loss."""
    shown = "points"
    """The learner's attribute that the sight "weights" shows."""
    _lends_points = False

    def __init__(self, game: RulesType, learner: Learner, adversary: Adversary, keep: Keep) -> None:
        self.game, self.learner, self.adversary, self.keep = game, learner, adversary, keep
        self.contexts, self.outcomes = game.contexts, game.outcomes
        if not (isinstance(self.contexts, Region) and isinstance(self.outcomes, Space)):
            raise ArenaError("its contexts and outcomes must be spaces, such as arena.Box(0, 1, size=3).")
        (self.dim,), (size,) = self.contexts.shape, self.outcomes.shape
        if game.choices is not None:  # if it lacks them or has too many, it is at fault, and not the learner
            game.choices_of(learner)
        self.vector, self.label = np.zeros(self.dim + size), np.zeros(1, np.int64)
        self.callbacks, self.weights = Callbacks(), np.zeros((0, 0))
        self.comparator: Floats | None = None
        self._bridge: RefereeBridge | None = None
        self.check_keep()

    def check_keep(self) -> None:
        if self.keep.convex:
            raise ArenaError(f"the {self.game.kind} game has no convex regret.")

    # The learner.

    def accept_learner(self) -> None:
        self.choices, self.shows_weights = self.game.choices_of(self.learner), self.needs_weights()
        if self.shows_weights:
            self.weights = self.read_weights().copy()

    def needs_weights(self) -> bool:
        return self.adversary.sight == "weights"

    def read_weights(self) -> Floats:
        """What the sight "weights" shows now."""
        if self.game.choices is not None:
            name = type(self.adversary).__name__
            raise ArenaError(f'the {self.game.kind} game has no weights. Declare {name}\'s sight as "policy".')
        return as_finite(self.learner.points, "its points", self.weights.shape if self.weights.size else None)

    @property
    def inlines_learner(self) -> bool:
        """A Python referee's feedback can be any object, so it reaches even a compiled learner through Python."""
        return self._bridge is None and self.learner._runs_compiled()

    @property
    def learner_state(self) -> LearnerState:
        """What the loop inlines in this batch."""
        return self.learner.state  # type: ignore[attr-defined, no-any-return]

    @property
    def shows_vectors(self) -> bool:
        """Whether the learner gets each x as a plain vector."""
        return True

    @property
    def has_python_referee(self) -> bool:
        return self._bridge is not None

    def bridge_learner(self, policy: Callable[[Floats], Any], update: Callable[[Floats, Any], None]) -> PythonLearner:
        read, shows_weights = self.feedback_reader(), self.shows_weights

        def on_update(x: Floats, fields: tuple[Any, ...]) -> None:
            update(x, read(fields))
            if shows_weights:
                self.weights[:] = self.read_weights()

        return bridge_learner(self.choices, policy, on_update, self.callbacks)

    def feedback_reader(self) -> Callable[[tuple[Any, ...]], Any]:
        """What makes a Python learner's feedback from the fields that the loop hands over."""
        if bridge := self._bridge:
            return lambda fields: bridge.feedback.pop(fields[0])
        make = functools.partial(tuple.__new__, self.heard) if issubclass(self.heard, tuple) else operator.itemgetter(0)
        if type(self.game).python_feedback is Rules.python_feedback:
            return make
        return lambda fields: self.game.python_feedback(make(fields))

    @functools.cached_property
    def heard(self) -> type:
        """The class of a compiled referee's feedback. If that is no tuple, the loop has it as the only field of one."""
        x, y, p = self.contexts.centre, self.outcomes.landmarks()[0], np.full(self.choices, 1 / self.choices)
        return type(self.referee.observe(x, y, 0, p))

    def feedback_examples(self) -> list[Any]:
        """What a new referee in Python observes of some first rounds."""
        referee, p = self.game.python_referee(self.learner), np.full(self.choices, 1 / self.choices)
        turns = itertools.product(self.outcomes.landmarks()[:4], (0, self.choices - 1))
        return [referee.observe(self.contexts.centre, y, action, p.copy()) for y, action in turns]

    def example_feedback(self) -> tuple[Any, ...]:
        """The fields of one round's feedback, in the very types that the loop gives them."""
        x, p, heard = self.contexts.centre, np.full(self.choices, 1 / self.choices), list[Any]()
        show_feedback(self.referee, x, self.outcomes.landmarks()[0], p, id(note := heard.append))
        del note
        return heard[0]  # type: ignore[no-any-return]

    # The referee.

    def appoint_referee(self, rng: Callable[[], np.random.Generator]) -> None:
        self.own_referee = checked_referee(self.game.referee(self.learner, rng()), self.game.feedback)
        self._totals = np.zeros(self.game.comparators.shape)
        if isinstance(self.own_referee, Referee):
            self._bridge = RefereeBridge(self.own_referee, self._totals, self.callbacks, self.game.feedback_delay > 0)
            self.referee = self._bridge.state
            return
        for name in (each for each in ("charge", "comparator_charge", "allowed") if hasattr(self.own_referee, each)):
            raise ArenaError(f"a compiled referee is charged by its losses, and cannot define {name}.")
        losses, has_own = np.zeros(self.choices), hasattr(self.own_referee, "comparator_losses")
        added = np.zeros(self.game.totals_size) if has_own else losses
        self.referee = Scorekeeper(self.own_referee, losses, added, (totals := np.zeros_like(added)), has_own)
        self._totals, self._lends_points = totals, self.game.choices is None
        if self._lends_points:
            if not hasattr(self.own_referee, "points"):
                raise ArenaError("in a game of points, a compiled referee needs a field `points`, for the learner's.")
            self.shows_weights, self.weights = True, np.array(self.learner.points, float)
            self._lend_points()

    def replace_referee(self, state: RefereeState, totals: Floats, heard: type) -> None:
        """Play with the compiled form of the referee that is in Python."""
        self.referee, self._totals, self.heard, self._bridge = state, totals, heard, None

    def _lend_points(self) -> None:
        keeper: Any = self.referee
        self.referee = keeper._replace(referee=keeper.referee._replace(points=self.weights))

    @property
    def totals(self) -> Floats:
        """A copy of the sum of the comparator losses so far."""
        return np.array(self._bridge.totals if self._bridge else self._totals)

    # The adversary.

    def accept_adversary(self) -> None:
        written = self.vector, read_only(self.vector), check_for(self.contexts, self.callbacks.keep)
        if isinstance(self.outcomes, Choice):
            self.moves = LabelMoves(*written, self.outcomes.count, self.label)
        else:
            self.moves = VectorMoves(*written, check_for(self.outcomes, self.callbacks.keep), self.dim)
        self.comparator = self.offered_comparator()

    @property
    def fixed_rows(self) -> Any:
        """The contexts among which the adversary picks by their numbers, if the game takes those."""
        return None

    def offered_comparator(self) -> Floats | None:
        offered = self.adversary.comparator
        return np.array(offered, float) if offered is not None and offered in self.game.comparators else None

    def bridge_adversary(self, choose: Callable[[], Any]) -> PythonAdversary:
        read = self.move_reader(vector := np.zeros_like(self.vector), chosen := np.zeros(2, np.int64))
        return PythonAdversary(self.callbacks.keep(lambda: read(choose())), vector, chosen)

    def move_reader(self, vector: Floats, chosen: Ints) -> Callable[[Any], None]:
        """What writes the move that a Python adversary returned, as a `PythonAdversary` holds it."""
        dim, outcomes, read_context = self.dim, self.outcomes, self.context_reader(vector[: self.dim], chosen)
        labels = outcomes.count if isinstance(outcomes, Choice) else 0
        y_part, what = vector[dim:], f"its {self.game.outcome_name}"

        def read(y: Any) -> None:
            if dim:
                if not isinstance(y, tuple | list) or len(y) != 2:
                    raise ArenaError(f"choose must return the pair (x, y), not {y!r:.80}.")
                x, y = y
            if not labels:
                y_part[:] = as_floats([y] if len(y_part) == 1 and np.isscalar(y) else y, what, y_part.shape)
            elif (type(y) is int and 0 <= y < labels) or y in outcomes:
                chosen[0] = y
            else:
                raise outcomes.refusal(what, y)
            if dim:
                read_context(x)

        return read

    def context_reader(self, x: Floats, chosen: Ints) -> Callable[[Any], None]:
        """What writes a Python adversary's context into `x`."""

        def read(given: Any) -> None:
            x[:] = as_floats(given, "its x", x.shape)

        return read

    def illegal_move(self) -> ArenaError:
        """Why compiled code, which cannot format a message, refused the last move."""
        x, y = self.game.unflatten(self.vector, int(self.label[0]))
        if x not in self.contexts:
            return self.contexts.refusal("its x", x)
        return self.outcomes.refusal(f"its {self.game.outcome_name}", y)

    # The play.

    @property
    def move_size(self) -> int:
        """The most numbers of a move that a round works on."""
        return len(self.vector)

    @property
    def needs_rounds(self) -> int | None:
        """How many past rounds the log must hold for it: 0 for those of one batch, and None for none."""
        return None

    def before_rounds(self, count: int) -> None:
        """Look the weights up afresh, since a watcher may have restored a snapshot."""
        if self.shows_weights:
            self.weights = self.read_weights() if self.inlines_learner else self.read_weights().copy()
        if self._lends_points:
            self._lend_points()

    def after_rounds(self, count: int, played: Callable[[], Transcript]) -> None:
        """Called after each batch, with as many of its rounds as were finished."""

    def result(self, fields: dict[str, Any], played: Callable[[], Transcript]) -> Result:
        """The result, from the fields that every result has and the rounds that were kept."""
        return Result(**fields)


@functools.singledispatch
def environment_for(game: Rules, learner: Learner, adversary: Adversary, keep: Keep) -> Environment[Any]:
    return Environment(game, learner, adversary, keep)
