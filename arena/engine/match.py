"""One multiclass game in progress: the two players, seated at the loop."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import ArrayLike

from arena.arrays import Floats, as_finite, as_rows, read_only
from arena.blame import blame, innermost
from arena.engine.bridge import AdversaryBridge, LearnerBridge
from arena.engine.log import Log, round_bytes
from arena.engine.loop import Oracle, Sight, play_rounds
from arena.engine.sources import Fixed, source_for
from arena.engine.table import ADVERSARY, EXPECTED, LEARNER, MISTAKES, ROUND, TURN, Foul, Table, ask, explain
from arena.errors import ArenaError, require_memory, unknown
from arena.examples import Examples
from arena.game import FEEDBACKS, Game
from arena.jit.decorator import entry
from arena.losses import Loss
from arena.parameters import check_whole
from arena.players import Adversary, Feedback, Learner
from arena.result import Result
from arena.view import SIGHTS, Transcript, View, sees


@entry
def _ask(learner: Any, table: Table) -> None:
    ask(learner, table.query_seen, table)


def check_pair(learner: Learner, adversary: Adversary, game: Game) -> None:
    """Refuse what the players' declarations rule out."""
    if learner.feedback not in FEEDBACKS:
        raise unknown(f"feedback declared by {type(learner).__name__}", learner.feedback, FEEDBACKS)
    if learner.feedback == "full" and game.feedback != "full":
        raise ArenaError(
            f"{type(learner).__name__} needs full feedback, but this game gives bandit feedback. "
            'Use --feedback full, or Game(..., feedback="full").'
        )
    if adversary.sight not in SIGHTS:
        raise unknown(f"sight declared by {type(adversary).__name__}", adversary.sight, SIGHTS)


class Match:
    """`advance` plays up to `chunk` rounds at a time, and `result` is the game so far."""

    def __init__(
        self, learner: Learner, adversary: Adversary, game: Game, seed: int, *, record: bool, regret: bool,
        convex: Loss | None,
    ) -> None:  # fmt: skip
        check_pair(learner, adversary, game)
        self._learner, self._adversary, self._game, self._seed = learner, adversary, game, seed
        self._record, self._regret, self._convex = record, regret, convex
        self.chunk = max(1, min(2**14, 2**22 // round_bytes(game)))
        require_memory(8 * game.classes * game.dim, "One K×n matrix", "Use fewer classes or features.")
        self._table = Table.lay(game)
        self._convex_total = 0.0
        self._weights = np.zeros((0, 0))

        learner_rng, adversary_rng, self._coins = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(3))
        with self._starting(LEARNER):
            learner.start(game, learner_rng)
            self._seat_learner()
        with self._starting(ADVERSARY):
            adversary.start(game, adversary_rng)
            self._seat_adversary()

        keeps_all = record or (regret and not isinstance(self._source, Fixed))
        keep = game.horizon if keeps_all else self._memory
        self._log = Log(game, keep if keep or convex else None, self.chunk)

    @property
    def rounds(self) -> int:
        return int(self._table.status[ROUND])

    @property
    def losses(self) -> tuple[int, float]:
        """So far: realised, and expected."""
        return int(self._table.status[MISTAKES]), float(self._table.sums[EXPECTED])

    def _name(self, turn: int) -> str:
        role, player = ("Learner", self._learner) if turn == LEARNER else ("Adversary", self._adversary)
        return f"{role} {type(player).__name__}"

    @contextlib.contextmanager
    def _starting(self, turn: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise blame(f"{self._name(turn)} cannot start", error) from error

    def _seat_learner(self) -> None:
        learner = self._learner
        self._learner_bridge = None
        if not learner._runs_compiled():
            self._learner_bridge = LearnerBridge(self._game, learner.policy, self._update)
        self._needs_weights = self._convex is not None or self._adversary.sight == "weights"
        if self._needs_weights:
            if learner.weights is None:
                asker = "the convex regret" if self._convex else f"{type(self._adversary).__name__}'s sight"
                raise ArenaError(f"it offers no weights, which {asker} needs. Choose a learner with a matrix.")
            self._weights = self._read_weights().copy()

    def _seat_adversary(self) -> None:
        adversary, game = self._adversary, self._game
        check_pair(self._learner, adversary, game)
        self.sight = adversary.sight  # fixed from here on
        self._memory = game.horizon if adversary.memory is None else check_whole("its memory", adversary.memory, 0)
        if adversary.sight == "none":
            self._memory = 0
        rows, self._adversary_bridge = adversary._fixed_rows(), None
        self._rows = rows = None if rows is None else as_rows(rows, "its rows")
        if not adversary._runs_compiled():
            self._adversary_bridge = AdversaryBridge(game, adversary, rows, self._view)
        self._source = source_for(rows, game)
        self._comparator = None
        if adversary.comparator is not None:
            self._comparator = as_finite(adversary.comparator, "its comparator", (game.classes, game.dim)).copy()

    def _read_weights(self) -> Floats:
        return as_finite(self._learner.weights, "its weights", (self._game.classes, self._game.dim))

    def _update(self, x: Floats, feedback: Feedback) -> None:
        self._learner.update(x, feedback)
        if self._needs_weights:
            self._weights[:] = self._read_weights()

    def _view(self) -> View:
        parts = (self._past, self._policy, self._copy_of_weights)
        return View(self.rounds, self._game, *parts[: SIGHTS.index(self.sight)])  # type: ignore[arg-type]

    def _past(self, t: int) -> Transcript:
        return self._log.between(max(0, t - self._memory), t) if self._memory else self._log.between(0, 0)

    def _policy(self, x: ArrayLike) -> Floats:
        table = self._table
        table.query[:] = as_finite(x, "the x given to view.policy", table.query.shape)
        _ask(self._learner_state, table)
        table.status[TURN] = ADVERSARY
        return read_only(table.p.copy())

    def _copy_of_weights(self) -> Floats:
        return read_only(self._weights.copy())

    def _sight(self) -> Sight:
        sight = self.sight
        if self._adversary_bridge or sight == "none":
            return Sight()
        return Sight(
            self._log.seen,
            self._memory,
            read_only(self._weights) if sees(sight, "weights") else None,
            Oracle(self._learner_state, self._table) if sees(sight, "policy") else None,
        )

    def advance(self, rounds: int) -> None:
        start = self.rounds
        # Looked up afresh, since a watcher may have restored a snapshot.
        learner: Any = self._learner_bridge or self._learner
        adversary: Any = self._adversary_bridge or self._adversary
        self._learner_state = learner.state
        if self._needs_weights and not self._learner_bridge:
            self._weights = learner.weights
        row = self._log.make_room(start, rounds)
        scores = np.zeros((rounds if self._convex else 0, self._game.classes))
        seats = learner.state, adversary.state, self._source, self._sight(), self._table
        try:
            play_rounds((*seats, self._log.columns, row, self._weights, scores, self._coins.random(rounds)))
        except NumbaError as error:
            raise ArenaError(
                f"{self._name(LEARNER)} and {self._name(ADVERSARY)} do not compile: {innermost(error)}"
            ) from error
        except Exception as error:
            cause = explain(error, self._table) if isinstance(error, Foul) else error
            where = f"{self._name(self._table.status[TURN])} failed in round {self.rounds}"
            raise blame(where, cause) from error
        finally:
            if self._convex and self.rounds > start:
                losses = self._convex(scores[: self.rounds - start], self._log.between(start, self.rounds).labels)
                # One by one, so that the total does not depend on where the chunks end.
                self._convex_total = float(np.cumsum(np.append(self._convex_total, losses))[-1])

    def result(self) -> Result:
        examples: Examples | None = None
        if isinstance(self._source, Fixed):
            examples = Examples(self._rows, self._source.counts.copy(), self._game.classes)
        elif self._record or self._regret:
            played = self._log.between(0, self.rounds)
            examples = Examples(played.x, played.labels, self._game.classes)
        return Result(
            game=self._game,
            seed=self._seed,
            learner=self._learner,
            adversary=self._adversary,
            rounds=self.rounds,
            loss=self.losses[0],
            expected_loss=self.losses[1],
            transcript=self._log.between(0, self.rounds) if self._record else None,
            comparator=self._comparator,
            _examples=examples,
            _convex=(self._convex, self._convex_total) if self._convex else None,
        )
