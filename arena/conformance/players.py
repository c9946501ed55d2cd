"""Does a player keep its contract? Each check plays games, and compares their transcripts."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from arena.base.arrays import as_finite
from arena.base.errors import ArenaError
from arena.conformance.report import ROUNDS, Check, advance, attempt, first_difference, how_it_compiles
from arena.core.players import ANY_GAME, Adversary, Learner, Player
from arena.core.rules import Rules
from arena.core.view import OutOfSight, View
from arena.engine.acting import acts
from arena.engine.coins import built, is_own
from arena.engine.match import Match
from arena.engine.opening import PLAYERS
from arena.engine.result import Result
from arena.plugins.registry import make
from arena.runner.packing import round_trip

LONG_ROUNDS, LONG_SECONDS = 100_000, 5.0
COMPILED_ROUNDS = 5000


def random_moves(game: Rules, count: int = 40) -> list[tuple[Any, Any]]:
    rng = np.random.default_rng(0)
    return [(game.contexts.sample(rng), game.outcomes.sample(rng)) for _ in range(count)]


class _Examiner(Adversary[Rules]):
    """Repeats a few random moves in a random order. It may also put idle `questions` to the learner."""

    plays, memory = ANY_GAME, 0

    def __init__(self, questions: int = 0) -> None:
        self.questions, self.sight = questions, "policy" if questions else "none"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self.rng, self.moves = rng, random_moves(game)

    def choose(self, view: View[Rules]) -> Any:
        for question in range(self.questions):
            x, _ = self.moves[(view.t + question) % len(self.moves)]
            if not np.array_equal(view.policy(x), view.policy(x)):
                raise ArenaError("asked twice about one x, the policy gave two answers.")
        return view.game.move(*self.moves[int(self.rng.random() * len(self.moves))])


class PlayerChecks:
    """The checks of one player. All but the first compare with the game that the `first` one played."""

    def __init__(self, player: Player, game: Rules, seed: int, compile: bool, long_rounds: int) -> None:
        self.player, self.game, self.seed, self.compile, self.long_rounds = player, game, seed, compile, long_rounds

    def fresh(self) -> Any:
        return built(self.player, self.seed)

    def rival(self, which: int) -> Learner:
        """A learner for an adversary to meet."""
        return built(make(Learner, self.game.reference_learners()[which]), self.seed)

    def match(self, player: Any, opponent: Any = None, game: Rules | None = None, seed: int | None = None) -> Match:
        """A match in which the player itself plays, and is not built anew."""
        is_learner, seed = isinstance(player, Learner), self.seed if seed is None else seed
        learner, adversary = (player, opponent or _Examiner()) if is_learner else (opponent or self.rival(0), player)
        return Match(learner, adversary, game or self.game, seed, record=game is None, regret=False, as_they_are=True)

    def play(self, player: Any, opponent: Any = None, seed: int | None = None) -> Result:
        match = self.match(player, opponent, seed=seed)
        advance(match, ROUNDS)
        return match.result()

    def expect_same(self, result: Result, mistake: str) -> None:
        if (t := first_difference(result, self.first)) is not None:
            raise ArenaError(f"the game changed from round {t}. {mistake}")

    def valid_output(self) -> None:
        self.first = self.play(self.fresh())

    def same_seed(self) -> None:
        self.expect_same(
            self.play(self.fresh()),
            "Draw from the rng that start is given, and not from the clock or the system, and keep no state in the "
            "class or in globals.",
        )

    def clean_start(self) -> None:
        player = self.fresh()
        self.play(player, seed=self.seed + 1)
        self.expect_same(self.play(player), "Something survives from an earlier game. Reset it in start, not __init__.")

    def pickling(self) -> None:
        try:
            player = built(round_trip(self.player), self.seed)
        except Exception as error:
            raise ArenaError(f"{error}. Make solvers, files and locks in the constructor or in start.") from None
        self.expect_same(self.play(player), "Pickling loses part of its state, so it would play otherwise on a worker.")

    def pure_policy(self) -> None:
        mend = "policy has a side effect, or flips a coin. Change state only in update."
        try:
            result = self.play(self.fresh(), _Examiner(questions=2))
        except ArenaError as error:
            raise ArenaError(f"{mend} {error}") from None
        self.expect_same(result, mend)

    def declared_coins(self) -> None:
        advance(match := self.match(self.fresh()), ROUNDS)
        if match.has_drawn("learner") and not match.players[0].flips_coins:
            raise ArenaError("it draws random numbers. Declare flips_coins = True.")

    def snapshots(self) -> None:
        """At the start, and in mid-game, when it has more state to lose."""
        for rounds in 0, ROUNDS // 2:
            match = self.match(learner := self.fresh())
            advance(match, rounds)
            saved = learner.snapshot()
            self.play(learner, seed=self.seed + 1)
            learner.restore(saved)
            for _ in range(ROUNDS - rounds):
                advance(match, match.rounds + 1)
            self.expect_same(match.result(), "restore does not bring back all its state. Define snapshot and restore.")

    def declared_sight(self) -> None:
        """Asking the view for too much fails the first check. This finds an oblivious one that spies by other means."""
        if self.player.sight == "none":  # type: ignore[attr-defined]
            other = self.play(self.fresh(), self.rival(1))
            if first_difference(other, self.first, "x", "y") is not None:
                raise ArenaError('it declares sight = "none", but plays otherwise against another learner.')

    def with_memory(self, memory: int | None) -> Result:
        adversary = self.fresh()
        start = adversary.start

        def start_then_widen(game: Rules, rng: np.random.Generator) -> None:
            start(game, rng)
            adversary.memory = memory

        adversary.start = start_then_widen
        return self.play(adversary)

    def declared_memory(self) -> None:
        """Using all of view.past as a window is fine. Asking for a fixed longer stretch than it holds is not."""
        memory = self.first.adversary.memory
        if memory is None or self.first.adversary.sight == "none" or memory + 60 > ROUNDS:
            return
        whole, longer = self.with_memory(None), self.with_memory(memory + 50)
        if first_difference(whole, longer) is None:
            self.expect_same(whole, f"It reads further back than its memory of {memory}. Raise that.")

    def fixed_comparator(self) -> None:
        before, after = self.first.comparator, self.first.adversary.comparator
        if after is not None and after not in self.game.comparators:
            raise self.game.comparators.refusal("its comparator", np.asarray(after))
        if not np.array_equal(np.asarray(before), np.asarray(after)):
            raise ArenaError("it changed during play. A comparator is fixed in start; call anything else otherwise.")

    def long_run(self) -> str:
        player = self.fresh()
        match = self.match(player, game=dataclasses.replace(self.game, horizon=self.long_rounds))  # type: ignore[type-var]
        try:
            advance(match, self.long_rounds, LONG_SECONDS)
            if isinstance(player, Learner) and isinstance(player.weights, np.ndarray):
                as_finite(player.weights, "its weights")
        except ArenaError as error:
            raise ArenaError(f"{error}\nIf a number overflowed: keep logarithms, and subtract the maximum.") from None
        return f"{match.rounds:,} rounds"

    def compiles(self) -> str:
        """Only a remark, since a player that does not compile keeps its contract all the same."""
        player, game = self.fresh(), dataclasses.replace(self.game, horizon=COMPILED_ROUNDS)  # type: ignore[type-var]
        learner, adversary = (player, _Examiner()) if isinstance(player, Learner) else (self.rival(0), player)
        return how_it_compiles(learner, adversary, game, self.seed, PLAYERS, COMPILED_ROUNDS)

    def diagnose(self, error: ArenaError) -> dict[str, Any]:
        """The name of the check that a failure of the first game belongs to, and a better message if there is one."""
        if isinstance(error.__cause__, OutOfSight):
            return {"name": "declared sight"}
        if "its comparator" in str(error).partition("\n")[0] and isinstance(self.player, Adversary):
            return {"name": "fixed comparator"}
        if isinstance(self.player, Adversary) and isinstance(error.__cause__, IndexError):
            try:
                self.with_memory(None)
            except ArenaError:
                return {}
            return {"name": "declared memory", "message": f"It reads further back than its declared memory. {error}"}
        return {}

    def run(self) -> Iterator[Check]:
        own: list[Callable[[], Any]] = [self.declared_sight, self.declared_memory, self.fixed_comparator]
        if isinstance(self.player, Learner):
            own = [self.snapshots] if acts(self.player) else [self.pure_policy, self.declared_coins, self.snapshots]
        all_passed = True
        for step in self.valid_output, self.same_seed, self.clean_start, *own, self.pickling, self.long_run:
            check, error = attempt(step)
            yield dataclasses.replace(check, **self.diagnose(error)) if error and step == self.valid_output else check
            if not check.passed and step in (self.valid_output, self.same_seed):
                return  # the other checks would only repeat it
            all_passed &= check.passed
        played = self.first.learner if isinstance(self.player, Learner) else self.first.adversary
        if self.compile and all_passed and is_own(played) and not played._runs_compiled():
            yield attempt(self.compiles)[0]
