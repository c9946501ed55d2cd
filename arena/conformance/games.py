"""Does a game keep its contract? The engine and the searches rely on each of these checks."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from arena.base.arrays import Floats, as_floats, read_only, shown
from arena.base.digests import digest
from arena.base.errors import ArenaError
from arena.conformance.players import random_moves
from arena.conformance.report import ROUNDS, Check, advance, attempt, how_it_compiles
from arena.core.players import ANY_GAME, Adversary, Learner
from arena.core.referee import Referee
from arena.core.rules import Rules
from arena.core.spaces import Choice, Space
from arena.core.view import View
from arena.engine.coins import is_own, stream
from arena.engine.match import Match
from arena.engine.result import Result
from arena.runner.packing import round_trip

Move = tuple[Floats, Any]
_MOST_ACTIONS, _MOST_SIMPLIFICATIONS = 12, 200


class _Listener(Learner[Rules]):
    """Plays a fixed, uneven distribution, and keeps all that it hears."""

    plays, feedback = ANY_GAME, "graph"

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self.points = np.array(game.comparators.landmarks()) if game.choices is None else None
        weights = np.linspace(1, 2, game.choices_of(self))
        self.p: Floats = weights / weights.sum()
        self.heard: list[Any] = []
        self._game = game

    def policy(self, x: Floats) -> Floats:
        weights = self.p * self._game._allowed(x, len(self.p))
        return weights / weights.sum()  # type: ignore[no-any-return]

    def update(self, x: Floats, feedback: Any) -> None:
        self.heard.append(feedback)


class _Script(Adversary[Rules]):
    plays, sight = ANY_GAME, "none"

    def __init__(self, moves: Sequence[Move]) -> None:
        self.moves = moves

    def choose(self, view: View[Rules]) -> Any:
        return view.game.move(*self.moves[view.t % len(self.moves)])


def _leaves(value: Any, depth: int = 6) -> Iterator[Any]:
    """What a feedback holds, through containers and plain objects."""
    inside = getattr(value, "__dict__", None) if not isinstance(value, Referee) and not callable(value) else None
    inside = value if isinstance(value, tuple | list | dict) else inside
    if inside is None or not depth:
        yield value
    else:
        for part in inside.values() if isinstance(inside, dict) else inside:
            yield from _leaves(part, depth - 1)


def _alike(one: Any, other: Any) -> bool:
    """Up to round-off."""
    for a, b in itertools.zip_longest(_leaves(one), _leaves(other), fillvalue=...):
        a, b = np.asarray(a), np.asarray(b)
        numeric = a.shape == b.shape and a.dtype.kind in "biuf" and b.dtype.kind in "biuf"
        if not (np.allclose(a, b, rtol=1e-9, atol=1e-9, equal_nan=True) if numeric else np.array_equal(a, b)):
            return False
    return True


def _outsiders(space: Space[Any]) -> list[Any]:
    """Values that no space may hold."""
    if isinstance(space, Choice):
        return [-1, space.count, 0.5]
    member = np.asarray(space.landmarks()[0], float)
    far = [member + sign * 1e9 * (1 + abs(member)) for sign in (1, -1)]
    project = getattr(space, "project", None)
    outside = [each for each in far if (not np.allclose(project(each), each) if project else each not in space)]
    return [member * np.nan, member + np.inf, np.append(member, 0), *outside] if member.size else []


class GameChecks:
    def __init__(self, game: Rules, seed: int, compile: bool) -> None:
        self.game, self.seed, self.compile, self.rng = game, seed, compile, np.random.default_rng(seed)

    def play(self, moves: Sequence[Move] | None = None, game: Rules | None = None, seed: int | None = None) -> Result:
        seed = self.seed if seed is None else seed
        match = Match(_Listener(), _Script(moves or self.moves), game or self.game, seed, record=True, as_they_are=True)
        advance(match, min(ROUNDS, self.game.horizon))
        return match.result()

    def expect_same(self, result: Result, mistake: str) -> None:
        summaries = [(each.learner.heard, each._course.paid, each.totals) for each in (result, self.first)]  # type: ignore[attr-defined]
        if not _alike(*summaries):
            raise ArenaError(f"the same moves gave other losses or feedback. {mistake}")

    def rounds(self, referee: Referee, count: int) -> Iterator[tuple[Floats, Any, int, Floats]]:
        """The first game's rounds again. Each is committed to the referee when the next is asked for."""
        played = self.first.transcript
        assert played
        for t in range(min(count, len(played))):
            x, y = (read_only(each) if np.ndim(each) else each for each in self.moves[t % len(self.moves)])
            yield x, y, int(played.actions[t]), played.probabilities[t]
            referee.commit(x, y, int(played.actions[t]))

    def referee(self) -> Referee:
        return self.game.python_referee(self.first.learner, stream(self.seed, "referee"))

    def valid_spaces(self) -> None:
        for name in "contexts", "outcomes", "comparators":
            space = getattr(self.game, name)
            if not isinstance(space, Space):
                raise ArenaError(f"its {name} must be a space, such as arena.Box(0, 1, size=3), not {space!r:.60}.")
            samples = [space.sample(self.rng) for _ in range(10)]
            members = {
                "landmarks": space.landmarks(),
                "sample": samples,
                "nearby": [space.nearby(each, step, self.rng) for each in samples for step in (0.01, 1)],
                "simpler": [each for value in samples for each in self.simplified(name, space, value)],
            }
            if not len(members["landmarks"]):
                raise ArenaError(f"its {name} have no landmarks, so a search has nowhere to start.")
            for source, values in members.items():
                for value in values:
                    if value not in space:
                        raise ArenaError(f"{name}.{source} gave {shown(value)}, which is not in that space.")

    def simplified(self, name: str, space: Space[Any], value: Any) -> Iterator[Any]:
        for _ in range(_MOST_SIMPLIFICATIONS):
            if not (simpler := list(itertools.islice(space.simpler(value), 50))):
                return
            yield from simpler
            value = simpler[-1]
        raise ArenaError(f"{name}.simpler never comes to an end, so a counterexample could not be shrunk.")

    def legal_moves(self) -> None:
        contexts, outcomes = self.game.contexts.landmarks(), self.game.outcomes.landmarks()
        corners = zip(itertools.cycle(contexts), itertools.cycle(outcomes), range(max(len(contexts), len(outcomes))))
        self.moves = [*random_moves(self.game), *((np.asarray(x, float), y) for x, y, _ in corners)]
        self.moves = [self.moves[place] for place in self.rng.permutation(len(self.moves))]
        self.untouched = digest(self.game)
        self.first = self.play()

    def illegal_moves(self) -> str:
        x, y = self.moves[0]
        moves = [(bad, y) for bad in _outsiders(self.game.contexts)] + [
            (x, bad) for bad in _outsiders(self.game.outcomes)
        ]
        for move in moves:
            try:
                self.play([move])
            except ArenaError as error:
                if error.side == "adversary":
                    continue
            raise ArenaError(
                f"the adversary was not refused the move x = {shown(move[0])}, y = {shown(move[1])}. A space's "
                "__contains__ must be false for anything that it does not hold, NaN included."
            )
        return f"{len(moves)} refused"

    def same_seed(self) -> None:
        self.play(self.moves[::-1], seed=self.seed + 1)
        self.expect_same(
            self.play(),
            "Draw only from the rng that referee is given, and keep a play's memory in the referee that it returns, "
            "not in the game, its class or a global.",
        )

    def pure_feedback(self) -> None:
        """One referee is asked about every action, as a lemma does. It must go on to say what the engine's said."""
        referee, heard = self.referee(), self.first.learner.heard  # type: ignore[attr-defined]
        for t, (x, y, action, p) in enumerate(self.rounds(referee, 40)):
            for other in range(min(len(p), _MOST_ACTIONS)):
                answers = [(referee.observe(x, y, other, p), referee.losses(x, y)) for _ in range(2)]
                if not _alike(*answers):
                    raise ArenaError("asked twice, observe or losses gave two answers. Draw and remember in commit.")
            loss, mean = referee.charge(x, y, action, p)
            if not _alike(mean, p @ as_floats(referee.losses(x, y), "its losses")):
                raise ArenaError(f"in round {t}, the mean that charge gives is not p·losses.")
            if not _alike((referee.observe(x, y, action, p), loss), (heard[t], self.first._course.paid[t])):
                raise ArenaError(f"round {t} changed when observe was asked about other actions. Remember in commit.")

    def no_leak(self) -> str:
        """Under bandit feedback, two outcomes that cost an action the same must look the same after it."""
        referee, pairs, bandit = self.referee(), 0, self.game.feedback == "bandit"
        for x, y, action, p in self.rounds(referee, 24):
            whole = np.array(y)
            feedback = referee.observe(x, whole if whole.ndim else y, action, p)
            for part in _leaves(feedback):
                is_window = isinstance(part, np.ndarray) and part.size < whole.size and np.shares_memory(part, whole)
                if is_window or callable(part) or (isinstance(part, Referee) and part is not self.game):
                    raise ArenaError(
                        f"through {part!r:.60} in its feedback, a learner can reach all of y. Give copies."
                    )
            for other in self.look_alikes(referee, x, y, action) if bandit else ():
                pairs += 1
                if not _alike(referee.observe(x, other, action, p), feedback):
                    raise ArenaError(
                        f"the outcomes {shown(y)} and {shown(other)} cost action {action} the same, but its feedback "
                        'tells them apart. If the learner may know that much, declare feedback = "full" or "partial".'
                    )
        if digest(self.game) != self.untouched:
            raise ArenaError("play changed the game itself, which the learner holds. Keep the memory in a referee.")
        return (
            f"{pairs} pairs of outcomes" if bandit else f"feedback is {self.game.feedback:.30}, so it may tell anything"
        )

    def look_alikes(self, referee: Referee, x: Floats, y: Any, action: int) -> Iterator[Any]:
        """Other outcomes with the same loss: among the known ones, or y with one number taken from those."""
        others = [other for _, other in self.moves]
        if np.ndim(y):
            others += [np.where(np.arange(len(y)) == j % len(y), other, y) for j, other in enumerate(others)]
        loss = np.asarray(referee.losses(x, y), float)[action]
        for other in others:
            if np.array_equal(other, y) or other not in self.game.outcomes:
                continue
            if abs(np.asarray(referee.losses(x, other), float)[action] - loss) < 1e-12:
                yield other

    def best_comparator(self) -> None:
        space, kind = self.game.comparators, self.game.reported_regrets()[0]
        best = self.first.regret(kind)
        for other in *space.landmarks(), *(space.sample(self.rng) for _ in range(20)):
            if (regret := self.first.regret(kind, comparator=other).lower) > best.upper + 1e-6 * (1 + abs(regret)):
                raise ArenaError(f"{shown(other)} has less loss than the best comparator, so regrets would be too low.")
        if np.asarray(best.comparator).shape == space.shape and best.comparator not in space:
            raise ArenaError(f"its best comparator, {shown(best.comparator)}, is not among its comparators.")

    def pickling(self) -> None:
        self.expect_same(self.play(game=round_trip(self.game)), "Pickling loses part of it.")

    def compiles(self) -> str:
        """Only a remark, since a game that does not compile keeps its contract all the same."""
        return how_it_compiles(_Listener(), _Script(self.moves), self.game, self.seed, ("game",), ROUNDS)

    def run(self) -> Iterator[Check]:
        needed, all_passed = (self.valid_spaces, self.legal_moves, self.same_seed), True
        for step in *needed, self.illegal_moves, self.pure_feedback, self.no_leak, self.best_comparator, self.pickling:
            yield (check := attempt(step)[0])
            if not check.passed and step in needed:
                return  # the other checks would only repeat it
            all_passed &= check.passed
        if self.compile and all_passed and is_own(self.referee()):
            yield attempt(self.compiles)[0]
