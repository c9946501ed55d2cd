"""Finding the states at which a lemma has least slack, and shrinking a counterexample.

A state is always given by the rounds that lead to it. The search picks the draws as well as the moves, and so
reaches in a few rounds what play would reach only by luck.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from arena import Adversary, Learner, Rules
from arena.base.arrays import Floats
from arena.engine.match import Match
from arena.plugins.registry import make
from proofs_check.claims.lemma import Lemma, Sides
from proofs_check.claims.paths import Path, Round, prefixes
from proofs_check.claims.replays import History, Opening, Turn

_PLAYED, _EVERY = 240, 8  # rounds of a real game, and how often it is looked at
_PATHS, _LENGTH, _CLIMB = 24, 10, 40
_LEAST_SHARE = 0.25  # of those paths and steps, at any effort
_SHRINKING = 20_000  # rounds of long counterexamples that are played in making them shorter
_DRAWS = 840  # a draw is taken modulo the number of choices


def sides_at(lemma: Lemma, path: Path) -> Sides | None:
    return lemma.sides(Round(path, len(path._record) - 1) if lemma.over == "round" else path)


def _as_case(path: Path) -> History:
    steps = path._record.steps  # type: ignore[attr-defined]
    return History(tuple(Turn(branch.x, branch.y, action) for branch, action in steps), path.U)


class _FromPython(Learner):
    """Plays the same game as the learner, without compiling a loop for it."""

    def __init__(self, learner: Learner) -> None:
        self._own = learner
        self.plays, self.feedback, self.takes_delays = learner.plays, learner.feedback, learner.takes_delays

    @property
    def points(self) -> Floats | None:  # type: ignore[override]
        return self._own.points

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._own.start(game, rng)

    def policy(self, x: Floats) -> ArrayLike:
        return self._own.policy(x)

    def update(self, x: Floats, feedback: object) -> None:
        self._own.update(x, feedback)


class SlackSearch:
    """For each lemma: `tightest` has its least slack so far, and `states` counts where it applied."""

    def __init__(self, opening: Opening, lemmas: Sequence[Lemma], rng: np.random.Generator) -> None:
        self.opening, self._lemmas, self._rng = opening, lemmas, rng
        self._contexts, self._outcomes = opening.game.contexts, opening.game.outcomes
        self._comparators = opening.comparison.space
        self.tightest: dict[Lemma, tuple[Sides, History]] = {}
        self.states: Counter[Lemma] = Counter()
        self._shortest: dict[Lemma, tuple[Sides, History]] = {}  # of the cases in which it fails

    def _look(self, path: Path, lemmas: Sequence[Lemma]) -> None:
        for lemma in lemmas:
            if sides := sides_at(lemma, path):
                self.states[lemma] += 1
                best = self.tightest[lemma][0] if lemma in self.tightest else None
                if best is None or (not sides.fails, sides.slack) <= (not best.fails, best.slack):
                    self.tightest[lemma] = sides, _as_case(path)
                if sides.fails and (
                    lemma not in self._shortest or len(path._record) < len(self._shortest[lemma][1].turns)
                ):
                    self._shortest[lemma] = sides, _as_case(path)

    def look_at(self, case: History, lemma: Lemma) -> None:
        self._look(prefixes(self.opening, case)(None), [lemma])

    def _follow(self, case: History, every: int) -> None:
        until, rounds = prefixes(self.opening, case), len(case.turns)
        for end in range(1, rounds + 1, every):
            self._look(until(end), [each for each in self._lemmas if each.over == "round"])
        for end in {1, rounds // 3 + 1, rounds}:
            self._look(until(end), [each for each in self._lemmas if each.over == "path"])

    def _case(self, turns: Sequence[Turn]) -> History:
        moves = [turn[:2] for turn in turns]
        return History(tuple(turns), self.opening.comparison.suited(self.opening.referee, moves, self._rng))

    def _played(self) -> History:
        game = self.opening.game
        match = Match(
            _FromPython(self.opening.given), make(Adversary, game.reference_adversary()), game, 0, record=True
        )
        match.advance_to(min(_PLAYED, game.horizon))
        played = match.result().transcript
        assert played
        contexts = played.x[:, : self._contexts.shape[0]]
        outcomes = played.y.tolist() if played.y.ndim == 1 else played.y
        return self._case(list(map(Turn, contexts, outcomes, played.actions.tolist())))

    def _random(self) -> History:
        """A few moves that recur at random sizes, some noise in the outcomes, and draws that are often the best."""
        contexts, outcomes, rng = self._contexts, self._outcomes, self._rng
        pool = [(contexts.sample(rng), outcomes.sample(rng)) for _ in range(rng.integers(1, 4))]
        noise, turns = rng.choice([0, 0.3]), []
        for _ in range(_LENGTH):
            x, y = pool[rng.integers(len(pool))]
            x = contexts.project(contexts.centre + (x - contexts.centre) * rng.uniform(0, 3))
            y = outcomes.sample(rng) if rng.random() < noise else y
            best = int(np.argmin(self.opening.referee.losses(x, y)))
            turns.append(Turn(x, y, best if rng.random() < 0.6 else int(rng.integers(_DRAWS))))
        return self._case(turns)

    def _nudged(self, case: History) -> History:
        """With another comparator, or with one round's x, or y and draw, changed."""
        rng, turns = self._rng, list(case.turns)
        step, choice = 10 ** rng.uniform(-2, 0), rng.random()
        if choice < 0.4:
            return case._replace(comparator=self._comparators.nearby(case.comparator, step, rng))
        place = -1 if rng.random() < 0.6 else int(rng.integers(len(turns)))
        x, y, action = turns[place]
        if choice > 0.85:
            turns[place] = Turn(x, self._outcomes.sample(rng), int(rng.integers(_DRAWS)))
        else:
            turns[place] = Turn(self._contexts.nearby(x, step, rng), self._outcomes.nearby(y, step, rng), action)
        return case._replace(turns=tuple(turns))

    def run(self, effort: float) -> None:
        share = max(_LEAST_SHARE, effort)
        for _ in range(round(_PATHS * share)):
            self._follow(self._random(), 1)
        for lemma in self._lemmas:
            for _ in range(round(_CLIMB * share)):
                if lemma in self.tightest and not self.tightest[lemma][0].fails:
                    self.look_at(self._nudged(self.tightest[lemma][1]), lemma)
        if not self._shortest:  # else the engine may refuse the learner, and so hide which step fails
            self._follow(self._played(), _EVERY)

    def _simpler(self, case: History) -> Iterator[History]:
        turns, size = case.turns, len(case.turns)
        while size := size // 2:
            yield from (case._replace(turns=turns[:at] + turns[at + size :]) for at in range(0, len(turns), size))
        yield from (case._replace(comparator=each) for each in self._comparators.simpler(case.comparator))
        for at, turn in enumerate(turns):
            plainer = [turn._replace(x=x) for x in self._contexts.simpler(turn.x)]
            plainer += [turn._replace(y=y) for y in self._outcomes.simpler(turn.y)]
            yield from (case._replace(turns=(*turns[:at], each, *turns[at + 1 :])) for each in plainer)

    def shrunk(self, lemma: Lemma) -> tuple[Sides, History]:
        """Its counterexample, once no round can be dropped and no number made plainer; a long one only partly so."""
        sides, case = self._shortest[lemma]
        until, last = prefixes(self.opening, case), len(case.turns)
        ends = [*range(1, last, 1 + last // _PLAYED * _EVERY), last]
        end = next(end for end in ends if (found := sides_at(lemma, until(end))) and found.fails)
        candidates, left = iter([_as_case(until(end))]), _SHRINKING
        while left > 0 and (simpler := next(candidates, None)) is not None:
            path, left = prefixes(self.opening, simpler)(None), left - max(0, len(simpler.turns) - _LENGTH)
            if (found := sides_at(lemma, path)) and found.fails:
                sides, case = found, _as_case(path)
                candidates = self._simpler(case)
        return sides, case
