"""Finding the states at which a lemma has least slack, and shrinking a counterexample.

A state is always given by the rounds that lead to it. The search picks the draws as well as the examples, and so
reaches in a few rounds what play would reach only by luck.
"""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from adversaries import BaitAndSwitch, TwoFront
from arena import Feedback, Game, Learner
from arena.arrays import Floats
from arena.engine.match import Match
from proofs_check.stepwise.lemma import Lemma, Sides
from proofs_check.stepwise.rounds import Case, Move, Path, Round, Scene

_PLAYED, _EVERY = 240, 8  # rounds of a real game, and how often it is looked at
_PATHS, _LENGTH, _CLIMB = 24, 10, 40
_SHORTEST_X = 0.05  # of X: an estimate that is read off a smaller step would be mostly round-off


def sides_at(lemma: Lemma, rounds: Sequence[Round]) -> Sides | None:
    return lemma.sides(rounds[-1] if lemma.over == "round" else Path(rounds))


def _as_case(rounds: Sequence[Round]) -> Case:
    return Case(tuple(Move(tuple(each.x.tolist()), each.y, each.action) for each in rounds), rounds[-1].U)


class _FromPython(Learner):
    """Plays the same game as the learner, without compiling a loop for it."""

    def __init__(self, learner: Learner) -> None:
        self._own = copy.deepcopy(learner)

    def start(self, game: Game, rng: np.random.Generator) -> None:
        self._own.start(game, rng)

    def policy(self, x: Floats) -> ArrayLike:
        return self._own.policy(x)

    def update(self, x: Floats, feedback: Feedback) -> None:
        self._own.update(x, feedback)


class Search:
    """For each lemma: `tightest` has its least slack so far, and `states` counts where it applied."""

    def __init__(self, scene: Scene, lemmas: Sequence[Lemma], rng: np.random.Generator) -> None:
        self._scene, self._lemmas, self._rng = scene, lemmas, rng
        self.tightest: dict[Lemma, tuple[Sides, Case]] = {}
        self.states: Counter[Lemma] = Counter()
        self._shortest: dict[Lemma, tuple[Sides, Case]] = {}  # of the cases in which it fails

    def _look(self, rounds: Sequence[Round], lemmas: Sequence[Lemma]) -> None:
        for lemma in lemmas:
            if sides := sides_at(lemma, rounds):
                self.states[lemma] += 1
                best = self.tightest[lemma][0] if lemma in self.tightest else None
                if best is None or (not sides.fails, sides.slack) <= (not best.fails, best.slack):
                    self.tightest[lemma] = sides, _as_case(rounds)
                if sides.fails and (lemma not in self._shortest or len(rounds) < len(self._shortest[lemma][1].moves)):
                    self._shortest[lemma] = sides, _as_case(rounds)

    def _follow(self, case: Case, every: int) -> None:
        rounds = list(self._scene.rounds(case))
        for end in range(1, len(rounds) + 1, every):
            self._look(rounds[:end], [each for each in self._lemmas if each.over == "round"])
        for end in {1, len(rounds) // 3 + 1, len(rounds)}:
            self._look(rounds[:end], [each for each in self._lemmas if each.over == "path"])

    def _into_ball(self, matrix: Floats, length: float = 0) -> Floats:
        """Shrunk into the theorem's ball, or else given that share of its radius."""
        radius, axis = self._scene.game.radius, 1 if self._scene.theorem.ball == "rows" else None
        norms = np.maximum(np.linalg.norm(matrix, axis=axis, keepdims=True), 1e-12)
        return matrix * (length * radius / norms if length else np.minimum(1, radius / norms))  # type: ignore[no-any-return]

    def _x(self, direction: Floats, length: float) -> tuple[float, ...]:
        scale = np.clip(length, _SHORTEST_X, 1) * self._scene.game.x_norm / np.linalg.norm(direction)
        return tuple((scale * direction).tolist())

    def _comparator(self, moves: Sequence[Move]) -> Floats:
        """A random one, or one that fits the labels."""
        game, rng = self._scene.game, self._rng
        matrix = rng.normal(size=(game.classes, game.dim))
        if rng.random() < 0.5:
            matrix = 0.01 * matrix + sum(np.outer(np.eye(game.classes)[y] - 1 / game.classes, x) for x, y, _ in moves)
        return self._into_ball(matrix, min(1.0, rng.uniform(0.05, 1.5)))

    def _played(self) -> Case:
        scene = self._scene
        adversary = TwoFront(q=0.5) if scene.game.dim > 1 else BaitAndSwitch(min(1, _PLAYED / 2 / scene.game.horizon))
        match = Match(_FromPython(scene.learner), adversary, scene.game, 0, record=True, regret=False, convex=None)
        match.advance(min(_PLAYED, scene.game.horizon))
        played = match.result().transcript
        assert played
        moves = tuple(map(Move, map(tuple, played.x.tolist()), played.labels.tolist(), played.actions.tolist()))
        return Case(moves, self._comparator(moves))

    def _random(self) -> Case:
        """A few examples that recur, with labels of their own, some noise, and draws that are often right."""
        game, rng = self._scene.game, self._rng
        pool = [(rng.normal(size=game.dim), int(rng.integers(game.classes))) for _ in range(rng.integers(1, 4))]
        noise, moves = rng.choice([0, 0.3]), []
        for _ in range(_LENGTH):
            direction, label = pool[rng.integers(len(pool))]
            other, action = rng.integers(game.classes, size=2).tolist()
            y = other if rng.random() < noise else label
            moves.append(Move(self._x(direction, rng.uniform(0, 2)), y, y if rng.random() < 0.7 else action))
        return Case(tuple(moves), self._comparator(moves))

    def _nudged(self, case: Case) -> Case:
        game, rng = self._scene.game, self._rng
        moves, size, choice = list(case.moves), 10 ** rng.uniform(-2, 0), rng.random()
        if choice < 0.4:
            shift = size * game.radius * rng.normal(size=case.comparator.shape)
            return case._replace(comparator=self._into_ball(case.comparator + shift))
        place = -1 if rng.random() < 0.6 else int(rng.integers(len(moves)))
        if choice < 0.85:
            x = np.array(moves[place].x) / game.x_norm + size * rng.normal(size=game.dim)
            moves[place] = moves[place]._replace(x=self._x(x, float(np.linalg.norm(x))))
        else:
            moves[place] = Move(moves[place].x, *rng.integers(game.classes, size=2).tolist())
        return case._replace(moves=tuple(moves))

    def run(self) -> None:
        for _ in range(_PATHS):
            self._follow(self._random(), 1)
        for lemma in self._lemmas:
            for _ in range(_CLIMB):
                if lemma in self.tightest and not self.tightest[lemma][0].fails:
                    self._look(list(self._scene.rounds(self._nudged(self.tightest[lemma][1]))), [lemma])
        self._follow(self._played(), _EVERY)

    def _simpler(self, case: Case) -> Iterator[Case]:
        moves, game = case.moves, self._scene.game
        size = len(moves)
        while size := size // 2:
            yield from (case._replace(moves=moves[:at] + moves[at + size :]) for at in range(0, len(moves), size))
        if case.comparator.any():
            yield case._replace(comparator=np.zeros_like(case.comparator))
        for digits in 0, 1, 2:
            if np.array_equal(
                rounded := np.trunc(np.round(case.comparator * 10**digits, 9)) / 10**digits, case.comparator
            ):
                break
            yield case._replace(comparator=rounded + 0.0)
        basis = game.x_norm * np.eye(game.dim)[0]
        for at, move in enumerate(moves):
            cut = [np.trunc(np.round(np.multiply(move.x, 10**digits), 9)) / 10**digits + 0.0 for digits in (1, 2)]
            for x in basis, *cut:
                if tuple(x) == move.x:
                    break
                if np.linalg.norm(x) >= _SHORTEST_X * game.x_norm:
                    yield case._replace(moves=(*moves[:at], move._replace(x=tuple(x.tolist())), *moves[at + 1 :]))

    def shrunk(self, lemma: Lemma) -> tuple[Sides, Case]:
        """The lemma's counterexample, once no round can be dropped from it and no number made plainer."""
        sides, case = self._shortest[lemma]
        first = list(self._scene.rounds(case))
        end = next(end for end in range(1, len(first) + 1) if (found := sides_at(lemma, first[:end])) and found.fails)
        candidates = iter([_as_case(first[:end])])
        while (simpler := next(candidates, None)) is not None:
            rounds = list(self._scene.rounds(simpler))
            if (found := sides_at(lemma, rounds)) and found.fails:
                sides, case = found, _as_case(rounds)
                candidates = self._simpler(case)
        return sides, case
