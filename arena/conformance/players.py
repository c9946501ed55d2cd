"""`check`: does a player keep the contract? Each check plays games, and compares their transcripts."""

from __future__ import annotations

import dataclasses
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from arena.base.arrays import Floats, as_finite
from arena.base.blame import blame
from arena.base.errors import ArenaError
from arena.base.parameters import check_whole
from arena.core.players import Adversary, Learner, Player, usual_feedback
from arena.core.view import OutOfSight, View
from arena.engine.driver import open_match
from arena.engine.seating import Seating
from arena.games.multiclass.result import Result
from arena.games.multiclass.rules import Game
from arena.games.rules import default_game
from arena.plugins.registry import make, role_of, takes_data

ROUNDS = 150
LONG_ROUNDS, LONG_SECONDS = 100_000, 5.0


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    message: str = ""


@dataclass(frozen=True)
class Report:
    """True if every check passed, so a test can say `assert arena.check(MyPlayer())`."""

    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = (f"{'ok  ' if c.passed else 'FAIL'}  {c.name}" + (c.message and f": {c.message}") for c in self.checks)
        return "\n".join(lines)


class _Examiner(Adversary):
    """Examples that a matrix nearly separates, or random losses. It may also put idle questions to the learner."""

    sight, memory = "policy", 0

    def __init__(self, plays: str, questions: int = 0) -> None:
        self.plays, self.questions = plays, questions

    def start(self, game: Any, rng: np.random.Generator) -> None:
        rows: tuple[Floats, Any] = _rows(game) if self.plays == "multiclass" else (np.zeros((1, 0)), None)
        self.rng, (self.x, self.y) = rng, rows

    def choose(self, view: View) -> Any:
        for question in range(self.questions):
            x = self.x[(view.t + question) % len(self.x)]
            if not np.array_equal(view.policy(x), view.policy(x)):
                raise ArenaError("asked twice about one x, the policy gave two answers.")
        if self.plays != "multiclass":
            losses = self.rng.random(view.game.dim) * np.linspace(0.3, 1, view.game.dim)
            return losses / view.game.actions.widest if self.plays == "linear" else losses
        row = int(self.rng.random() * len(self.x))
        return self.x[row], self.y[row]


def _rows(game: Game) -> tuple[Floats, Any]:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(40, game.dim))
    scores = x @ rng.normal(size=(game.dim, game.classes)) + 0.3 * rng.normal(size=(40, game.classes))
    return x / np.linalg.norm(x, axis=1, keepdims=True), scores.argmax(axis=1)


def _first_difference(one: Result, other: Result, *columns: str) -> int | None:
    """The first round in which two transcripts differ: in those columns, or if none is named, in any."""
    ours, theirs = vars(one.transcript), vars(other.transcript)
    rounds = np.concatenate([np.argwhere(ours[name] != theirs[name])[:1, 0] for name in columns or ours])
    return int(rounds.min()) if len(rounds) else None


class _Bench:
    """One player, and the game that it first played."""

    def __init__(self, player: Player, game: Any, seed: int) -> None:
        self.player, self.game, self.seed = player, game, seed

    def fresh(self) -> Any:
        return make(Learner if isinstance(self.player, Learner) else Adversary, self.player)

    def rival(self, rate: float) -> Learner:
        """A learner for an adversary to meet."""
        linear = "geometric_hedge:eta" if hasattr(getattr(self.game, "actions", None), "points") else "scrible:eta"
        return make(
            Learner, {"multiclass": "banditron:gamma", "arms": "exp3:eta"}.get(self.game.kind, linear) + f"={rate}"
        )

    def seat(self, player: Any, opponent: Any = None, game: Any = None, seed: int | None = None) -> Seating:
        """The player itself plays, not a copy."""
        if isinstance(player, Learner):
            pair = player, opponent or _Examiner(self.game.kind)
        else:
            pair = opponent or self.rival(0.2), player
        seed = self.seed if seed is None else seed
        return open_match(*pair, game or self.game, seed, record=game is None, regret=False)

    def play(self, player: Any, opponent: Any = None, seed: int | None = None) -> Result:
        match = self.seat(player, opponent, seed=seed)
        match.advance_to(ROUNDS)
        return match.result()

    def expect_same(self, result: Result, mistake: str) -> None:
        if (t := _first_difference(result, self.first)) is not None:
            raise ArenaError(f"the game changed from round {t}. {mistake}")

    def valid_output(self) -> None:
        self.first = self.play(self.fresh())

    def same_seed(self) -> None:
        self.expect_same(
            self.play(self.fresh()),
            "Draw only from the rng that start is given, not from np.random, random or the clock, and keep no "
            "state in the class or in globals.",
        )

    def clean_start(self) -> None:
        player = self.fresh()
        self.play(player, seed=self.seed + 1)
        self.expect_same(self.play(player), "Something survives from an earlier game. Reset it in start, not __init__.")

    def pickling(self) -> None:
        try:
            player = cloudpickle.loads(cloudpickle.dumps(self.player))
        except Exception as error:
            raise ArenaError(
                f"{error}. Build solvers, files and locks in start, not in __init__ or a global."
            ) from None
        self.expect_same(self.play(player), "Pickling loses part of its state, so it would play otherwise on a worker.")

    def pure_policy(self) -> None:
        mend = "policy has a side effect, or flips a coin. Change state only in update."
        try:
            result = self.play(self.fresh(), _Examiner(self.game.kind, questions=2))
        except ArenaError as error:
            raise ArenaError(f"{mend} {error}") from None
        self.expect_same(result, mend)

    def declared_coins(self) -> None:
        learner, rng = self.fresh(), np.random.default_rng(self.seed)
        before, start = cloudpickle.dumps(rng), learner.start
        learner.start = lambda game, _: start(game, rng)
        self.play(learner)
        if not learner.flips_coins and cloudpickle.dumps(rng) != before:
            raise ArenaError("it draws from its rng. Declare flips_coins = True, or exact checks on it will be wrong.")

    def snapshots(self) -> None:
        learner = self.fresh()
        match = self.seat(learner)
        saved = learner.snapshot()
        self.play(learner, seed=self.seed + 1)
        learner.restore(saved)
        for _ in range(ROUNDS):
            match.advance(1)
        self.expect_same(match.result(), "restore does not bring back all its state. Define snapshot and restore.")

    def declared_sight(self) -> None:
        """Looking too far through the view fails in valid output. This finds an oblivious one that looks round it."""
        if self.player.sight == "none":  # type: ignore[attr-defined]
            other = self.play(self.fresh(), self.rival(0.5))
            if _first_difference(other, self.first, "x", "labels") is not None:
                raise ArenaError('it declares sight = "none", but plays otherwise against another learner.')

    def with_memory(self, memory: int | None) -> Result:
        adversary = self.fresh()
        start = adversary.start

        def start_then_widen(game: Game, rng: np.random.Generator) -> None:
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
        if _first_difference(whole, longer) is None:
            self.expect_same(whole, f"It reads further back than its memory of {memory}. Raise that.")

    def fixed_comparator(self) -> None:
        before, after = self.first.comparator, self.first.adversary.comparator
        if not np.array_equal(np.asarray(before), np.asarray(after)):
            raise ArenaError("it changed during play. A comparator is fixed in start; call anything else otherwise.")
        if before is not None and np.linalg.norm(before) > self.game.radius * (1 + 1e-6):
            raise ArenaError(f"its norm is {np.linalg.norm(before):.4g}. Scale it into the ball of game.radius.")

    def long_run(self) -> str:
        player = self.fresh()
        match = self.seat(player, game=dataclasses.replace(self.game, horizon=LONG_ROUNDS))
        stop = time.monotonic() + LONG_SECONDS
        try:
            while match.rounds < LONG_ROUNDS and time.monotonic() < stop:
                match.advance_to(min(match.rounds + 100, LONG_ROUNDS))
            if isinstance(player, Learner) and isinstance(player.weights, np.ndarray):
                as_finite(player.weights, "its weights")
        except ArenaError as error:
            raise ArenaError(f"{error}\nIf a number overflowed: keep logarithms, and subtract the maximum.") from None
        return f"{match.rounds:,} rounds"

    def diagnose(self, error: ArenaError) -> str:
        """Which check a failure of the first game belongs to."""
        if isinstance(error.__cause__, OutOfSight):
            return "declared sight"
        if "its comparator" in str(error):
            return "fixed comparator"
        if isinstance(self.player, Adversary) and isinstance(error.__cause__, IndexError):
            try:
                self.with_memory(None)
            except ArenaError:
                return "valid output"
            error.args = (f"It reads further back than its declared memory. {error}",)
            return "declared memory"
        return "valid output"

    def run(self) -> Iterator[Check]:
        own: list[Callable[[], Any]] = [self.declared_sight, self.declared_memory, self.fixed_comparator]
        if isinstance(self.player, Learner):
            own = [self.pure_policy, self.declared_coins, self.snapshots]
        for step in self.valid_output, self.same_seed, self.clean_start, *own, self.pickling, self.long_run:
            name = step.__name__.replace("_", " ")
            try:
                yield Check(name, True, step() or "")
            except ArenaError as error:
                name = self.diagnose(error) if step == self.valid_output else name
                yield Check(name, False, str(error))
                if step in (self.valid_output, self.same_seed):
                    return  # the other checks would only repeat it
            except Exception as error:
                yield Check(name, False, str(blame("it failed", error)))


def check(
    player: Learner | Adversary | str,
    *,
    classes: int | None = None,
    dim: int | None = None,
    radius: float = 2.0,
    seed: int = 0,
) -> Report:
    """Test a learner or an adversary against the contract, by default in games of 3 classes and dim 2.

    >>> report = check("perceptron")
    >>> report.passed, [each.name for each in report.checks][:3]
    (True, ['valid output', 'same seed', 'clean start'])
    """
    role, seed = role_of(player), check_whole("seed", seed, 0)
    game: Any = Game(3 if classes is None else classes, 2 if dim is None else dim, ROUNDS, radius)
    if isinstance(player, str):
        player = make(role, player, **(dict(zip("Xy", _rows(game), strict=True)) if takes_data(role, player) else {}))
    if player.plays != "multiclass":
        if dim is not None or (classes is not None and player.plays != "arms"):
            raise ArenaError(f"Of the sizes, the {player.plays} game takes only its number of arms, as classes.")
        game = default_game(player, ROUNDS, arms=classes or 3)
    elif isinstance(player, Learner):
        game = dataclasses.replace(game, feedback=usual_feedback(player))
    elif player.shape:
        game = dataclasses.replace(game, classes=classes or player.shape[0], dim=dim or player.shape[1])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # an overflow is judged by what comes of it
        return Report(tuple(_Bench(player, game, seed).run()))
