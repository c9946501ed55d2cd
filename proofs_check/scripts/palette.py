"""What a search knows of a game: its telling moves, moves near them, and what a move costs each choice."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from adversaries._landmarks import Landmarks, costs_of
from arena import Choice, Region, Rules, Space
from arena.base.arrays import Floats
from proofs_check.scripts.kinds import KINDS
from proofs_check.scripts.script import Epochs, Move, Reading, Rule, Script
from proofs_check.scripts.scripted import width_of

_TIE_BREAK = 1e-4


@dataclass(frozen=True)
class Chart:
    """`moves[c][o]` are the landmarks. `losses[c, o]` and `scores[c, o]` are their costs to choices and comparators."""

    moves: list[list[Move]]
    losses: Floats
    scores: Floats
    repeats: int

    @classmethod
    def of(cls, game: Rules) -> Chart:
        table = Landmarks(game)
        moves = [[Move.of(x, y) for y in table.outcomes] for x in table.contexts]
        return cls(moves, table.losses, table.scores, table.repeats)


def rounded(space: Space[Any], value: Any, digits: int) -> Any:
    """To so many decimals: the nearest, or else towards 0, or else as it is, whichever first is a member."""
    if isinstance(space, Choice):
        return value
    tries = np.round(value, digits), np.trunc(np.round(value * 10**digits, 9)) / 10**digits
    return next((each for each in tries if each in space), value)


class Palette:
    """Scripts may use the `readings`. With none, they are oblivious. `borrowed` moves are other adversaries'.

    `epochs` are the learner's, if it has been seen to restart.
    """

    epochs: Epochs | None = None

    def __init__(self, game: Rules, survey: Chart, readings: Sequence[Reading], borrowed: Sequence[Move] = ()) -> None:
        self.game, self.survey, self.readings, self.borrowed = game, survey, readings, borrowed
        self.contexts, self.outcomes, self.width = game.contexts, game.outcomes, width_of(game)
        self.has_contexts, self.has_labels = self.contexts.shape[0] > 0, isinstance(self.outcomes, Choice)
        self._costs = functools.cache(self._costs_of)

    # Telling moves.

    def _best(self, context: int, gains: Floats, others_lose: bool) -> Move:
        means = self.survey.losses[context].mean(axis=1)
        return self.survey.moves[context][int(np.argmax(gains + _TIE_BREAK * means * (1 if others_lose else -1)))]

    def favouring(self, choice: int, context: int = 0) -> Move:
        losses = self.survey.losses[context]
        return self._best(context, losses.mean(axis=1) - losses[:, choice], True)

    def hurting(self, choice: int, context: int = 0) -> Move:
        losses = self.survey.losses[context]
        return self._best(context, losses[:, choice] - losses.mean(axis=1), False)

    def between(self, winner: int, loser: int, others_lose: bool, context: int = 0) -> Move:
        losses = self.survey.losses[context]
        return self._best(context, losses[:, loser] - losses[:, winner], others_lose)

    def favouring_both(self, one: int, other: int) -> Move:
        losses = self.survey.losses[0]
        return self._best(0, -losses[:, one] - losses[:, other], True)

    def favouring_comparator(self, comparator: int, context: int) -> Move:
        gains = self.survey.losses[context].mean(axis=1) - self.survey.scores[context, :, comparator]
        return self._best(context, gains, True)

    def flat(self, high: bool) -> Move:
        """The move on which the choices lose most, or least."""
        return self._best(0, np.zeros(len(self.survey.moves[0])), high)

    def blend(self, one: Move, other: Move, share: float = 0.5) -> Move:
        """The move that share of the way from one to the other, if the game has it. A label stays."""
        (x, y), (other_x, other_y) = one.arrays, other.arrays
        y = y if self.has_labels else rounded(self.outcomes, y + share * (other_y - y), 3)
        move = Move.of(rounded(self.contexts, x + share * (other_x - x), 3), y)
        return move if move.is_legal(self.game) else one

    def halves(self) -> list[Move]:
        """Two moves, if the game has them, that take their numbers from the worst and the best move by turns."""
        (x, high), (_, low) = self.flat(True).arrays, self.flat(False).arrays
        is_odd = np.arange(np.size(high)) % 2
        moves = [] if self.has_labels else [Move.of(x, np.where(is_odd, *e)) for e in ((high, low), (low, high))]
        return moves if all(each.is_legal(self.game) for each in moves) else []

    def shortened(self, move: Move, share: float) -> Move:
        """With its context that share of the way from the centre."""
        return self.blend(move, Move.of(self.contexts.centre, move.arrays[1]), 1 - share)

    def fainter(self, move: Move, share: float) -> Move:
        """With its outcome that share of the way from the centre; or if that has none, its context."""
        if not isinstance(self.outcomes, Region):
            return self.shortened(move, share)
        return self.blend(move, Move.of(move.x, self.outcomes.centre), 1 - share)

    # Random moves.

    def any_move(self, rng: np.random.Generator, like: Move | None = None) -> Move:
        """Most often it has the context of the move that it is to be `like`."""
        context, choice, kind = (
            rng.integers(len(self.survey.moves)),
            rng.integers(self.survey.losses.shape[2]),
            rng.random(),
        )
        if kind < 0.1 and self.borrowed:
            return self.borrowed[int(rng.integers(len(self.borrowed)))]
        if kind < 0.55:
            move = (self.favouring if kind < 0.4 else self.hurting)(int(choice), int(context))
        elif kind < 0.85:
            move = self.survey.moves[context][rng.integers(len(self.survey.moves[0]))]
        else:
            x, y = self.contexts.sample(rng), self.outcomes.sample(rng)
            move = Move.of(rounded(self.contexts, x, 1), rounded(self.outcomes, y, 1))
        return Move(like.x, move.y) if like and rng.random() < 0.6 else move

    def near_context(self, x: tuple[float, ...], rng: np.random.Generator) -> tuple[float, ...]:
        """Turned a little, shortened, or pushed out."""
        value, centre, step = np.array(x), self.contexts.centre, 2 ** -rng.uniform(0, 5)
        if rng.random() < 0.35:
            value = self.contexts.project(centre + (value - centre) * rng.choice([0.25, 0.5, 0.8, 1.25, 2, 20]))
        else:
            value = self.contexts.nearby(value, step, rng)
        return Move.of(rounded(self.contexts, value, 2), 0).x

    def near_outcome(self, move: Move, rng: np.random.Generator) -> Move:
        """Another label; or a vector that differs in one number, or a little in all."""
        x, y = move.arrays
        other = self.any_move(rng).arrays[1]
        if self.has_labels:
            return Move.of(x, other)
        if rng.random() < 0.5:
            share = rng.choice([1, 1, 0.5, 0.1]) * np.eye(1, len(y), int(rng.integers(len(y))))[0]
            near = y + share * ((2 * self.outcomes.centre - y if rng.random() < 0.5 else other) - y)  # type: ignore[attr-defined]
        elif rng.random() < 0.5:
            near = y + rng.choice([0.5, 0.25, 0.1, 0.02]) * (other - y)
        else:
            near = self.outcomes.nearby(y, 2 ** -rng.uniform(0, 4), rng)
        return Move.of(x, rounded(self.outcomes, near, 2)) if near in self.outcomes else Move.of(x, other)

    def any_level(self, entry: int, rng: np.random.Generator) -> float:
        """A threshold for that entry of what a script reads."""
        share = float(rng.choice([0.001, 0.01, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97, 0.99]))
        return self.level(entry, share)

    def level(self, entry: int, share: float) -> float:
        if self.game.choices is not None:
            return share
        values = np.array(self.game.comparators.landmarks())[:, entry]
        return round(float(values.min() + share * np.ptp(values)), 3)

    # Finishing a script.

    def _costs_of(self, move: Move) -> tuple[float, ...]:
        """In a game of points, they are the slopes of the plane that best fits the losses of its landmarks."""
        losses = costs_of(self.game, [move.arrays], self.survey.repeats, ())[0][0]
        if self.game.choices is None:
            points = np.array(self.game.comparators.landmarks())
            losses = np.linalg.lstsq(points - points.mean(axis=0), losses - losses.mean(), rcond=None)[0]
        return tuple((losses.round(6) + 0.0).tolist())

    def allows(self, kind: str) -> bool:
        return KINDS[kind].suits(self.game, self.readings)

    def _mixes(self, script: Script, rule: Rule) -> bool:
        """Whether the most extreme outcomes that coins can put together from its two moves are the game's."""
        one, other = (script.moves[each].arrays[1] for each in rule.moves)
        farthest = np.where(abs(one - self.outcomes.centre) > abs(other - self.outcomes.centre), one, other)  # type: ignore[attr-defined]
        return all(each in self.outcomes for each in (farthest, np.minimum(one, other), np.maximum(one, other)))

    def finished(self, script: Script) -> Script | None:
        """Tidied, and with its greedy rules' costs; or None if it may not be played here."""
        script = script.tidied()

        def priced(rule: Rule) -> Rule:
            costs = (self._costs(script.moves[each]) for each in rule.moves if rule.definition.is_priced)
            return replace(rule, costs=tuple(costs))

        if script.is_adaptive and script.reads not in self.readings:
            if not self.readings:
                return None
            script = replace(script, reads=self.readings[0]).tidied()
        if not all(self.allows(each.kind) for each in script.rules) or (script.slides and script.reads != "policy"):
            return None
        if not all(self._mixes(script, each) for each in script.rules if each.definition.mixes):
            return None
        return script.with_rules(priced)
