"""One game in progress: two players, the game's environment, the adversary's view, and whom to blame."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite, read_only
from arena.base.blame import FAULTS, blame, innermost
from arena.base.coins import Coins, Dealer
from arena.base.errors import ArenaError, IllegalAction, IllegalMove, NotCompiled, unknown
from arena.base.parameters import check_whole
from arena.base.sources import is_built_in
from arena.core.delays import Delayed
from arena.core.losses import Loss
from arena.core.players import Adversary, Learner
from arena.core.rules import Rules
from arena.core.view import SIGHTS, Transcript, View, sees
from arena.engine.acting import Estimator, acts, notes_on, policy_of
from arena.engine.apart import LONGEST_APART, Apart
from arena.engine.bridge import PythonAdversary, PythonLearner
from arena.engine.buffers import (
    ADVERSARY,
    EXPECTED,
    GAME,
    LEARNER,
    LOSS,
    ROUND,
    STRAY,
    TURN,
    Buffers,
    Checkpoints,
    LearnerState,
    LossOutOfRange,
    ask,
    bad_distribution,
)  # fmt: skip
from arena.engine.coins import Seat, coins_for, fresh_game, has_users_code, is_own, stream
from arena.engine.environment import Keep, environment_for
from arena.engine.log import Log, round_bytes
from arena.engine.loop import Oracle, Sight, play_rounds
from arena.engine.postponing import Postponed, Queue, queue_for
from arena.engine.result import Course, Result
from arena.jit.decorator import entry
from arena.jit.internals import NumbaError
from arena.jit.requirements import require_jit

SIDES = "learner", "adversary", "game"
_OWNERS = "learner", "adversary", "referee"
_STOPS = 20  # times that a recorded game notes its comparators' totals, for the figure of the regret


@entry
def _ask(learner: LearnerState, buffers: Buffers) -> None:
    ask(learner, buffers.query_seen, buffers)


def check_pair(learner: Learner, adversary: Adversary | None, game: Rules) -> None:
    """Refuse what the players' declarations rule out."""
    for player in filter(None, (learner, adversary)):
        game.check_player(player)
    game.admit(learner)
    if adversary and adversary.sight not in SIGHTS:
        raise unknown(f"sight declared by {type(adversary).__name__}", adversary.sight, SIGHTS)


class Match(Dealer):
    """It builds its `players` anew from those given, unless it is to play them `as_they_are`.

    `advance` plays up to `chunk` rounds, and `result` is the game so far. The loop notes the losses after each of the
    `checkpoints`, which are rising numbers of rounds. For very many short games, it pays to `inline` the learner.
    """

    def __init__(
        self, learner: Learner, adversary: Adversary, game: Rules, seed: int, *, record: bool = False,
        regret: bool | Sequence[str] = True, convex: Loss | None = None, checkpoints: Sequence[int] = (),
        as_they_are: bool = False, estimate_copies: int = Adversary.estimate_copies, inline: bool = False,
    ) -> None:  # fmt: skip
        require_jit()
        check_pair(learner, adversary, game)
        self._learner, self._adversary, self._game, self._seed, self._record = learner, adversary, game, seed, record
        self._given, self._copies = (learner, adversary, game), estimate_copies
        self._draws, self._checkpoints = stream(seed, "draws"), Checkpoints.allocate(checkpoints)
        coins = coins_for(seed, *self._given, are_played=as_they_are)
        self._coins, owners = coins or contextlib.nullcontext(), zip(_OWNERS, self._given, strict=True)
        self._seats = {owner: Seat(owner, seed, coins if has_users_code(each) else None) for owner, each in owners}
        self._estimator: Estimator | None = None
        self._questioned: LearnerState
        self._turn = GAME
        try:
            with self._coins:
                if not as_they_are:
                    self._build()
                self._open(Keep(record, regret, convex))
        except NotCompiled:
            raise
        except FAULTS as error:
            raise blame(f"{self._name(self._turn)} cannot start", error, SIDES[self._turn]) from error
        self._open_log()
        stays_apart = game.horizon <= LONGEST_APART and not (inline or self._learner_bridge)
        self._apart = (
            Apart(self._environment, self._buffers) if stays_apart and self._environment.shows_vectors else None
        )

    def _build(self) -> None:
        self._game = fresh_game(self._game)
        self._turn = LEARNER
        self._learner = self._seats["learner"].build(self._learner)
        self._turn = ADVERSARY
        self._adversary = self._seats["adversary"].build(self._adversary)

    def _open(self, keep: Keep) -> None:
        learner, adversary, game, seats = self._learner, self._adversary, self._game, self._seats
        self._turn = GAME
        self._environment = environment = environment_for(game, learner, adversary, keep)
        self._turn = LEARNER
        seats["learner"].start(learner, game, self._given[0])
        self._turn = ADVERSARY
        seats["adversary"].start(adversary, game, self._given[1])
        self._read_declarations()
        self._turn = LEARNER
        environment.accept_learner()
        self._turn = GAME
        self._buffers = Buffers.allocate(environment.choices, environment.dim, game.loss_range)
        self._appoint_referee()
        self._queue = self._open_queue(game) if isinstance(game, Delayed) and game.delay else None
        self._learner_bridge = None if environment.inlines_learner else self._bridge_learner()
        self._turn = ADVERSARY
        environment.accept_adversary()
        choose, view = seats["adversary"].watching(adversary, adversary.choose), self._view
        is_inlined = adversary._runs_compiled()
        self._adversary_bridge = None if is_inlined else environment.bridge_adversary(lambda: choose(view()))

    def _appoint_referee(self) -> None:
        environment, seat = self._environment, self._seats["referee"]
        environment.appoint_referee(lambda: seat.rng)
        if environment.has_python_referee:
            seat.adopt(environment.own_referee)

    def _open_queue(self, game: Delayed) -> Queue:
        return queue_for(game, self._environment.example_feedback(), self._buffers.status, self._seats["referee"].rng)

    def has_drawn(self, owner: str) -> bool:
        """Whether the "learner" or the "referee" has drawn random numbers. A global generator counts for both."""
        return self._seats[owner].has_drawn or (isinstance(self._coins, Coins) and self._coins.were_drawn)

    def _bridge_learner(self) -> PythonLearner:
        learner, environment, seat = self._learner, self._environment, self._seats["learner"]
        policy, update = policy_of(learner, environment.choices), learner.update
        if not acts(learner):
            policy = seat.pure(self._name(LEARNER), policy) if is_own(learner) else policy
        elif sees(self.sight, "policy"):
            asked = self._adversary.estimate_copies
            copies = self._copies if asked == Adversary.estimate_copies else check_whole("estimate_copies", asked, 1)
            given = self._given[0]
            self._estimator = Estimator(learner, given, self._game, environment.choices, copies, self._seed)
            update = self._estimator.update
            self._questioned = environment.bridge_learner(self._estimator.policy, update)
        return environment.bridge_learner(seat.watching(learner, policy, growth=0), seat.watching(learner, update))

    def _read_declarations(self) -> None:
        """The adversary may have changed them in `start`. They are fixed from here on."""
        adversary, game = self._adversary, self._game
        check_pair(self._learner, adversary, game)
        memory = game.horizon if adversary.memory is None else check_whole("its memory", adversary.memory, 0)
        self.sight, self._memory = adversary.sight, 0 if adversary.sight == "none" else memory

    def _open_log(self) -> None:
        environment, horizon = self._environment, self._game.horizon
        dim, numbers, choices = environment.dim, len(environment.vector), environment.choices
        needs = (horizon if self._record else None, self._memory or None, environment.needs_rounds)
        keep = max((each for each in needs if each is not None), default=None)
        touched = environment.move_size if keep is None else numbers
        self.chunk = max(1, min(2**14, 2**22 // round_bytes(touched, choices)))
        self._log = Log(horizon, dim, numbers - dim, choices, keep, self.chunk)
        self._paid = np.zeros((horizon if self._record else 0, 2))
        self._stops = sorted({horizon * stop // _STOPS for stop in range(_STOPS)} - {0}) if self._record else []
        self._totals_after: dict[int, Floats] = {}

    @property
    def players(self) -> tuple[Learner, Adversary]:
        return self._learner, self._adversary

    @property
    def rounds(self) -> int:
        return int(self._buffers.status[ROUND])

    @property
    def is_compiled(self) -> bool:
        """Whether both players are inlined in the loop, so that a round is quick."""
        return not (self._learner_bridge or self._adversary_bridge)

    @property
    def shows_estimates(self) -> bool:
        """Whether the adversary has been given an estimate of the learner's distribution."""
        return bool(self._estimator and self._estimator.is_estimate)

    @property
    def only_own_code_is_slow(self) -> bool:
        """Whether compiling the users' classes would leave nothing of a round in Python."""
        slow = [each for each in self.players if not each._runs_compiled()]
        slow += [self._environment.own_referee] if self._environment.has_python_referee else []  # type: ignore[list-item]
        return bool(slow) and all(map(is_own, slow)) and not self._estimator

    @property
    def losses(self) -> tuple[float, float]:
        """The learner's realised and expected loss so far."""
        realised, expected = float(self._buffers.sums[LOSS]), float(self._buffers.sums[EXPECTED])
        return self._environment.loss_type(realised), expected

    @property
    def checkpoint_losses(self) -> tuple[list[float], list[float]]:
        """The realised and the expected losses at the checkpoints that have been passed."""
        realised, expected = self._checkpoints.losses[:, : self._checkpoints.passed[0]]
        return realised.astype(self._environment.loss_type).tolist(), expected.tolist()

    def result(self) -> Result:
        rounds, (loss, expected), environment = self.rounds, self.losses, self._environment
        totals, transcript = environment.totals, self._log.between(0, rounds) if self._record else None
        fields = {
            "game": self._given[2], "seed": self._seed, "learner": self._learner, "adversary": self._adversary,
            "rounds": rounds, "loss": loss, "expected_loss": expected, "comparator": environment.comparator,
            "transcript": transcript, "totals": totals, "notes": tuple(self._notes()),
            "_course": Course(self._paid[:rounds, 0], self._totals_after | {rounds: totals}, self._paid[:rounds, 1]),
        }  # fmt: skip
        return environment.result(fields, lambda: self._log.between(0, rounds))

    def _notes(self) -> Iterator[str]:
        yield from notes_on(self._learner, self._adversary, self._estimator)
        if getattr(self._learner, "draws_ahead", False) and sees(self.sight, "policy"):
            yield f"{self._name(LEARNER)} draws each action a round ahead, so view.policy shows the action itself."

    def _name(self, turn: int) -> str:
        who = (self._learner, self._adversary, self._game)[turn]
        return f"{SIDES[turn].title()} {type(who).__name__}"

    def _view(self) -> View:
        parts = (self._past, self._policy, self._weights)
        return View(self.rounds, self._game, *parts[: SIGHTS.index(self.sight)])  # type: ignore[arg-type]

    def _past(self, t: int) -> Transcript:
        return self._log.between(max(0, t - self._memory), t) if self._memory else self._log.between(0, 0)

    def _policy(self, x: ArrayLike = ()) -> Floats:
        buffers = self._buffers
        buffers.query[:] = as_finite(x, "the x given to view.policy", buffers.query.shape)
        _ask(self._questioned, buffers)
        buffers.status[TURN] = ADVERSARY
        return read_only(buffers.p.copy())

    def _weights(self) -> Floats:
        return read_only(self._environment.weights.copy())

    def _sight(self, adversary: Any) -> Sight:
        if isinstance(adversary, PythonAdversary) or self.sight == "none":
            return Sight()
        return Sight(
            self._log.seen,
            self._memory,
            read_only(self._environment.weights) if sees(self.sight, "weights") else None,
            Oracle(self._questioned, self._buffers) if sees(self.sight, "policy") else None,
        )

    def advance_to(self, rounds: int) -> None:
        while self.rounds < rounds:
            self.advance(min(self.chunk, rounds - self.rounds))

    def advance(self, rounds: int) -> None:
        end = self.rounds + rounds
        try:
            while self._stops and self._stops[0] <= end:
                self._play(self._stops.pop(0) - self.rounds)
                self._totals_after[self.rounds] = self._environment.totals
            if end > self.rounds:
                self._play(end - self.rounds)
        except NumbaError as error:
            names = f"{self._name(LEARNER)} and {self._name(ADVERSARY)}"
            raise ArenaError(f"In {self._name(GAME)}, {names} do not compile: {innermost(error)}") from error
        except FAULTS as error:
            turn, cause = self._explain(error)
            raise blame(f"{self._name(turn)} failed in round {self.rounds}", cause, SIDES[turn]) from error

    def _states(self) -> tuple[Any, Any]:
        """They are looked up afresh for each batch, since a watcher may have restored a snapshot."""
        learner = self._learner_bridge or self._environment.learner_state
        if self._apart and is_built_in(type(learner).__module__):  # a plugin's state counts references to its arrays
            learner = self._apart(learner)
        return learner, self._adversary_bridge or self._adversary.state  # type: ignore[attr-defined]

    def _play(self, rounds: int) -> None:
        environment, start = self._environment, self.rounds
        self._buffers.status[TURN] = LEARNER
        environment.before_rounds(rounds)
        learner, adversary = self._states()
        if not self._estimator:
            self._questioned = learner  # what answers the adversary's questions
        learner = Postponed(learner, self._queue) if self._queue else learner
        row = self._log.make_room(start, rounds)
        sides = learner, adversary, environment.moves, environment.referee, self._sight(adversary)
        kept = self._log.columns, self._paid, self._checkpoints
        try:
            with self._coins:
                play_rounds((*sides, self._buffers, *kept, row, self._draws.random(rounds)))
        finally:
            environment.after_rounds(self.rounds - start, lambda: self._log.between(start, self.rounds))

    def _explain(self, error: BaseException) -> tuple[int, BaseException]:
        """Who is at fault, and the error with the message that compiled code could not write."""
        turn = int(self._buffers.status[TURN])
        if isinstance(error, IllegalMove):
            return ADVERSARY, error if error.args else self._environment.illegal_move()
        if isinstance(error, IllegalAction):
            return LEARNER, error if error.args else bad_distribution(self._buffers.p)
        if isinstance(error, LossOutOfRange):
            stray, allowed = self._buffers.sums[STRAY], self._game.loss_range
            return GAME, ArenaError(f"a loss of {stray:.7g} is outside its loss_range = {allowed}. Mend either.")
        return turn, error
