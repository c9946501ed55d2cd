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

from arena import Feedback, Game, Learner
from arena.base.arrays import Floats
from arena.engine.driver import open_match
from proofs_check.stepwise.lemma import Lemma, Sides
from proofs_check.stepwise.rounds import Case, Move, Path, Round, Scene
from proofs_check.stepwise.spaces import cut, space_of

_PLAYED, _EVERY = 240, 8  # rounds of a real game, and how often it is looked at
_PATHS, _LENGTH, _CLIMB = 24, 10, 40
_DRAWS = 840  # a draw is taken modulo the number of choices


def sides_at(lemma: Lemma, rounds: Sequence[Round]) -> Sides | None:
    return lemma.sides(rounds[-1] if lemma.over == "round" else Path(rounds))


def _as_case(rounds: Sequence[Round]) -> Case:
    return Case(tuple(Move(tuple(each.x.tolist()), each.y, each.action) for each in rounds), rounds[-1].U)


class _FromPython(Learner):
    """Plays the same game as the learner, without compiling a loop for it."""

    def __init__(self, learner: Learner) -> None:
        self._own = copy.deepcopy(learner)
        self.plays, self.feedback = learner.plays, learner.feedback

    @property
    def points(self) -> Floats | None:  # type: ignore[override]
        return self._own.points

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
        self._space = space_of(scene, rng)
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

    def _played(self) -> Case:
        scene = self._scene
        match = open_match(_FromPython(scene.learner), self._space.adversary(_PLAYED), scene.game, 0, record=True)
        match.advance_to(min(_PLAYED, scene.game.horizon))
        played = match.result().transcript
        assert played
        moves = tuple(map(Move, map(tuple, played.x.tolist()), played.labels.tolist(), played.actions.tolist()))
        return Case(moves, self._space.comparator(moves))

    def _move(self, x: Floats, y: int, action: int) -> Move:
        return Move(tuple(self._space.fit(x).tolist()), y, action)

    def _random(self) -> Case:
        """A few examples that recur, with labels of their own, some noise, and draws that are often right."""
        space, rng, dim = self._space, self._rng, self._scene.game.dim
        pool = [(rng.normal(size=dim), int(rng.integers(space.labels))) for _ in range(rng.integers(1, 4))]
        noise, moves = rng.choice([0, 0.3]), []
        for _ in range(_LENGTH):
            direction, label = pool[rng.integers(len(pool))]
            y = int(rng.integers(space.labels)) if rng.random() < noise else label
            action = y if space.labels > 1 and rng.random() < 0.7 else int(rng.integers(_DRAWS))
            moves.append(self._move(direction * rng.uniform(0, 2) * space.unit / np.linalg.norm(direction), y, action))
        return Case(tuple(moves), space.comparator(moves))

    def _nudged(self, case: Case) -> Case:
        space, rng = self._space, self._rng
        moves, size, choice = list(case.moves), 10 ** rng.uniform(-2, 0), rng.random()
        if choice < 0.4:
            return case._replace(comparator=space.near(case.comparator, size))
        place = -1 if rng.random() < 0.6 else int(rng.integers(len(moves)))
        x, y, action = moves[place]
        if choice < 0.85:
            moves[place] = self._move(x + size * space.unit * rng.normal(size=len(x)), y, action)
        else:
            moves[place] = Move(x, int(rng.integers(space.labels)), int(rng.integers(_DRAWS)))
        return case._replace(moves=tuple(moves))

    def run(self) -> None:
        for _ in range(_PATHS):
            self._follow(self._random(), 1)
        for lemma in self._lemmas:
            for _ in range(_CLIMB):
                if lemma in self.tightest and not self.tightest[lemma][0].fails:
                    self._look(list(self._scene.rounds(self._nudged(self.tightest[lemma][1]))), [lemma])
        if not self._shortest:  # else the engine may refuse the learner, and so hide which step fails
            self._follow(self._played(), _EVERY)

    def _simpler(self, case: Case) -> Iterator[Case]:
        moves, size = case.moves, len(case.moves)
        while size := size // 2:
            yield from (case._replace(moves=moves[:at] + moves[at + size :]) for at in range(0, len(moves), size))
        for comparator in self._space.plainer(case.comparator):
            if np.array_equal(comparator, case.comparator):
                break
            yield case._replace(comparator=comparator)
        for at, move in enumerate(moves):
            for x in self._space.unit * np.eye(len(move.x))[0], cut(move.x, 1), cut(move.x, 2):
                if tuple(x) == move.x:
                    break
                if np.allclose(self._space.fit(x), x):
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
