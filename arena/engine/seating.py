"""What matches of every kind of game share: two players at a table, the adversary's view, and whom to blame."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import ArrayLike

from arena.base.arrays import Floats, as_finite, read_only
from arena.base.blame import blame, innermost
from arena.base.errors import ArenaError, unknown
from arena.base.parameters import check_whole
from arena.core.players import Adversary, Learner
from arena.core.view import SIGHTS, Transcript, View, sees
from arena.engine.log import Log, round_bytes
from arena.engine.loop import Oracle, Sight
from arena.engine.table import ADVERSARY, EXPECTED, LEARNER, ROUND, TURN, Foul, Table, ask, explain
from arena.games.graphs.feedback import reveals
from arena.games.multiclass.result import Result
from arena.jit.decorator import entry

_GAMES = {"multiclass": "an arena.Game", "arms": "an arena.ArmGame", "linear": "an arena.LinearGame"}


@entry
def _ask(learner: Any, table: Table) -> None:
    ask(learner, table.query_seen, table)


def check_pair(learner: Learner, adversary: Adversary | None, game: Any) -> None:
    """Refuse what the players' declarations rule out."""
    for player in filter(None, (learner, adversary)):
        name = type(player).__name__
        if player.plays not in _GAMES:
            raise unknown(f"game declared by {name}", player.plays, _GAMES)
        if player.plays != game.kind:
            raise ArenaError(
                f"{name} plays the {player.plays} game ({_GAMES[player.plays]}), not the {game.kind} game."
            )
    name = type(learner).__name__
    if learner.feedback not in ("graph", "bandit", "full"):
        raise unknown(f"feedback declared by {name}", learner.feedback, ("graph", "bandit", "full"))
    if learner.feedback == "full" and game.feedback != "full":
        raise ArenaError(
            f"{name} needs full feedback, but this game gives {game.feedback:.30} feedback. "
            'Use --feedback full, or feedback="full".'
        )
    if learner.feedback == "bandit" and game.feedback not in ("bandit", "full"):
        own = reveals(game.feedback, game.symbols["K"]).diagonal()
        if not own.all():
            raise ArenaError(
                f"{name} needs to hear how each action did, but in this graph {own.argmin()} does not reveal itself. "
                "Use a learner for graphs, such as gappletron or exp3g."
            )
    if adversary and adversary.sight not in SIGHTS:
        raise unknown(f"sight declared by {type(adversary).__name__}", adversary.sight, SIGHTS)


class Seating(ABC):
    """`advance` plays up to `chunk` rounds at a time, and `result` is the game so far."""

    _table: Table
    _learner_bridge: Any = None
    _adversary_bridge: Any = None

    def __init__(self, learner: Learner, adversary: Adversary, game: Any, seed: int, record: bool) -> None:
        check_pair(learner, adversary, game)
        self._learner, self._adversary, self._game, self._seed, self._record = learner, adversary, game, seed, record
        self._weights = np.zeros((0, 0))
        learner_rng, adversary_rng, self._coins = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(3))
        with self._starting(LEARNER):
            learner.start(game, learner_rng)
            self._seat_learner()
        with self._starting(ADVERSARY):
            adversary.start(game, adversary_rng)
            check_pair(learner, adversary, game)
            self.sight = adversary.sight  # fixed from here on
            memory = game.horizon if adversary.memory is None else check_whole("its memory", adversary.memory, 0)
            self._memory = 0 if self.sight == "none" else memory
            self._seat_adversary()
        choices = len(self._table.p)
        self.chunk = max(1, min(2**14, 2**22 // round_bytes(game.dim, choices)))
        self._log = Log(game.horizon, game.dim, choices, self._rounds_to_keep(), self.chunk)

    @abstractmethod
    def _seat_learner(self) -> None:
        """Lay the table, and bridge a Python learner."""

    @abstractmethod
    def _seat_adversary(self) -> None: ...

    @abstractmethod
    def _rounds_to_keep(self) -> int | None: ...

    @abstractmethod
    def _play(self, learner: Any, adversary: Any, first_row: int, coins: Floats) -> None:
        """A round for each coin, between these two states."""

    @abstractmethod
    def result(self) -> Result: ...

    @property
    @abstractmethod
    def losses(self) -> tuple[float, float]:
        """So far: realised, and expected."""

    @property
    def rounds(self) -> int:
        return int(self._table.status[ROUND])

    def _shared_fields(self) -> dict[str, Any]:
        """Of any result."""
        return {
            "game": self._game, "seed": self._seed, "learner": self._learner, "adversary": self._adversary,
            "rounds": self.rounds, "loss": self.losses[0], "expected_loss": float(self._table.sums[EXPECTED]),
            "transcript": self._log.between(0, self.rounds) if self._record else None,
        }  # fmt: skip

    def _name(self, turn: int) -> str:
        role, player = ("Learner", self._learner) if turn == LEARNER else ("Adversary", self._adversary)
        return f"{role} {type(player).__name__}"

    @contextlib.contextmanager
    def _starting(self, turn: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise blame(f"{self._name(turn)} cannot start", error) from error

    def _view(self) -> View:
        parts = (self._past, self._policy, self._copy_of_weights)
        return View(self.rounds, self._game, *parts[: SIGHTS.index(self.sight)])  # type: ignore[arg-type]

    def _past(self, t: int) -> Transcript:
        return self._log.between(max(0, t - self._memory), t) if self._memory else self._log.between(0, 0)

    def _policy(self, x: ArrayLike = ()) -> Floats:
        table = self._table
        table.query[:] = as_finite(x, "the x given to view.policy", table.query.shape)
        _ask(self._learner_state, table)
        table.status[TURN] = ADVERSARY
        return read_only(table.p.copy())

    def _copy_of_weights(self) -> Floats:
        return read_only(self._weights.copy())

    def _sight(self) -> Sight:
        if self._adversary_bridge or self.sight == "none":
            return Sight()
        return Sight(
            self._log.seen,
            self._memory,
            read_only(self._weights) if sees(self.sight, "weights") else None,
            Oracle(self._learner_state, self._table) if sees(self.sight, "policy") else None,
        )

    def _explain(self, foul: Foul) -> ArenaError:
        return explain(foul, self._table)

    def advance_to(self, rounds: int) -> None:
        while self.rounds < rounds:
            self.advance(min(self.chunk, rounds - self.rounds))

    def advance(self, rounds: int) -> None:
        # Looked up afresh, since a watcher may have restored a snapshot.
        learner: Any = self._learner_bridge or self._learner
        adversary: Any = self._adversary_bridge or self._adversary
        self._learner_state = learner.state
        row = self._log.make_room(self.rounds, rounds)
        try:
            self._play(learner.state, adversary.state, row, self._coins.random(rounds))
        except NumbaError as error:
            raise ArenaError(
                f"{self._name(LEARNER)} and {self._name(ADVERSARY)} do not compile: {innermost(error)}"
            ) from error
        except Exception as error:
            cause = self._explain(error) if isinstance(error, Foul) else error
            where = f"{self._name(self._table.status[TURN])} failed in round {self.rounds}"
            raise blame(where, cause) from error
