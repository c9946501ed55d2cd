"""A match in which users' classes are compiled, and every branch of theirs that runs is audited at least once."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterator
from typing import Any

from arena.base.errors import ArenaError, NotCompiled
from arena.compiler.kinds import CHANGES_KIND
from arena.core.players import Adversary, Learner, Player
from arena.core.rules import Rules
from arena.engine.acting import HiddenCoins
from arena.engine.buffers import ADVERSARY, GAME, LEARNER, TURN
from arena.engine.coins import is_own
from arena.engine.match import Match
from arena.engine.referee_twin import RefereeTwin
from arena.engine.result import Result
from arena.engine.twins import AdversaryTwin, LearnerTwin, Twin

_REHEARSED = 64  # rounds in Python, which show the types that a player's attributes come to have
_EARLY = 8


def is_plain(player: Player) -> bool:
    """Whether a started player is a user's, in plain Python."""
    return is_own(player) and not player._runs_compiled()


def _audited(first: int, horizon: int, number: int) -> list[int]:
    """For the game of that number among those of its kind. An audited round costs as much as 2,000 others."""
    if number not in (1, 16, 256, 4096, 65536):
        return [horizon - 1] * (horizon >= 10_000 or number % 8 == 0)
    rounds = {
        *range(first, first + _EARLY),
        *(4**power for power in range(horizon.bit_length())),
        horizon // 2,
        horizon - 1,
    }
    return sorted(each for each in rounds if each < horizon)


class CompilingMatch(Match):
    """It compiles the users' classes on those `sides`, or raises `NotCompiled`, which may also come in mid-game.

    The last round is always audited. The first game of its kind in a process, the 16th, the 256th and so on are also
    audited in their first rounds and at each power of 4, and so is one that is `thorough`. If a branch has run that no
    audit has seen, `result` plays the game again, and audits the round in which it first ran.
    """

    def __init__(
        self, learner: Learner, adversary: Adversary, game: Rules, seed: int, *, sides: Collection[str],
        thorough: bool = False, replayed: dict[int, set[int]] | None = None, **options: Any,
    ) -> None:  # fmt: skip
        self._twins: dict[int, Twin] = {}
        self._waiting: dict[int, Twin] = {}
        self._sides, self._is_thorough, self._replayed = sides, thorough, replayed
        self._options: dict[str, Any] = options | {"record": False, "regret": False}
        super().__init__(learner, adversary, game, seed, **options)
        learner, adversary = self.players
        if "learner" in sides and is_plain(learner) and not self._estimator:
            self._start(LEARNER, LearnerTwin(learner, self._environment, self._buffers))
        if "adversary" in sides and is_plain(adversary):
            self._start(ADVERSARY, AdversaryTwin(adversary, self._environment, self._buffers, self._view))

    def _appoint_referee(self) -> None:
        super()._appoint_referee()
        environment = self._environment
        if "game" in self._sides and environment.has_python_referee and is_own(environment.own_referee):
            self._start(GAME, twin := RefereeTwin(environment, self._buffers))
            environment.replace_referee(twin.state(), twin.totals, twin.heard)

    def _start(self, turn: int, twin: Twin) -> None:
        """An attribute may change its kind in the first rounds, as from 0 to an array. Then Python plays those."""
        try:
            twin.bind(lambda: self._rehearsal(turn))
        except NotCompiled as error:
            if self.rounds or turn == GAME or self._game.horizon <= _EARLY or CHANGES_KIND not in str(error):
                raise
            self._waiting[turn] = twin
            return
        self._twins[turn], games = twin, twin.program.games
        games[kind := (repr(self._game), type(self._learner).__name__, type(self._adversary).__name__)] += 1
        twin.audited = _audited(self.rounds, self._game.horizon, 1 if self._is_thorough else games[kind])
        if self._replayed is not None:
            twin.audited = sorted(self._replayed.get(turn, ()))

    def _rehearsal(self, turn: int) -> Iterator[Any]:
        with warnings.catch_warnings(action="ignore"):
            match = Match(*self._given, self._seed, **self._options)
            match.advance_to(self.rounds)
            while match.rounds < min(_REHEARSED, self._game.horizon):
                match.advance(1)
                yield match._environment.own_referee if turn == GAME else match.players[turn]

    def _replay(self, audited: dict[int, set[int]]) -> None:
        """Play the game again, as far as the last of those rounds."""
        again = CompilingMatch(*self._given, self._seed, sides=self._sides, replayed=audited, **self._options)
        again.advance_to(1 + max(each for rounds in audited.values() for each in rounds))

    @property
    def is_compiled(self) -> bool:
        bridges = self._learner_bridge, self._adversary_bridge
        is_quick = all(turn in self._twins or bridge is None for turn, bridge in enumerate(bridges))
        return is_quick and not self._environment.has_python_referee

    def _states(self) -> tuple[Any, Any]:
        states = [*super()._states(), self._environment.referee]
        for turn, twin in self._twins.items():
            self._buffers.status[TURN] = turn
            twin.before_rounds()
            states[turn] = twin.state()
        self._environment.referee = states[GAME]
        return states[LEARNER], states[ADVERSARY]

    def _play(self, rounds: int) -> None:
        try:
            super()._play(rounds)
        finally:
            for twin in self._twins.values():
                twin.after_rounds()

    def _notes(self) -> Iterator[str]:
        yield from super()._notes()
        for twin in self._twins.values():
            if names := twin.program.built.in_python:
                yield f"{type(twin.player).__name__} is compiled, but for its calls of {', '.join(names)}."
        if "learner" in self._sides and self._estimator:
            yield f"{type(self._learner).__name__} was not compiled, since its copies answer the adversary in Python."

    def advance(self, rounds: int) -> None:
        if self._waiting and self.rounds + rounds > _EARLY:
            rounds -= (first := _EARLY - self.rounds)
            self.advance(first)
            while self._waiting:
                self._start(*self._waiting.popitem())
        try:
            super().advance(rounds)
        except ArenaError as error:
            raise self._fault(error) from error.__cause__

    def _fault(self, error: ArenaError) -> ArenaError:
        """What to say of an error in a round. If a twin had a part in it, that is a `NotCompiled`."""
        may_replay, self._replayed = self._replayed is None, self._replayed or {}
        twin = self._twins.get(turn := int(self._buffers.status[TURN]))
        if refusal := next((each.refusal for each in self._twins.values() if each.refusal), None):
            return refusal
        if twin and twin.in_python and not isinstance(error.__cause__, HiddenCoins):
            return NotCompiled(str(error), twin.side)  # only a game in Python alone can tell that the fault is its own
        if not (twin and twin.is_running()):
            return error
        failure = twin.failure(error.__cause__ or error)
        if may_replay:
            self._replay({turn: {self.rounds}})  # if the player's Python fails there too, that says why
        return failure

    def result(self) -> Result:
        for twin in self._twins.values():
            twin.hand_over()
        unchecked = {turn: rounds for turn, twin in self._twins.items() if (rounds := twin.take_unchecked())}
        if unchecked and self._replayed is None:
            self._replay(unchecked)
        return super().result()
