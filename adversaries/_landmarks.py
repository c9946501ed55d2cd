"""What the adversaries of every game share: a game's telling moves, and what each of them costs."""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from arena import Adversary, Rules
from arena.base.arrays import Floats, as_finite
from arena.base.parameters import check_array
from arena.core.spaces import TOLERANCE
from arena.engine.coins import original_of

ROUNDS_AHEAD = 1024  # random numbers are drawn for this many rounds at a time
SAMPLES, MOST_ADDED = 512, 8  # random moves that are tried beside the landmarks, and how many of them may be kept
REPEATS = 0, 1, 64


class Landmarks:
    """Each landmark of the game's contexts, with each landmark of its outcomes, and what they cost.

    The costs are those of the first round. If all choices cost the same there, as when losses lag behind the moves,
    they are those after the move has been repeated for the next number of rounds in `REPEATS`.

    Where losses are not linear in the move, the landmarks may miss what matters. So a random move joins them if it
    sets some choice or comparator further apart from the others than any of them does.

    `moves[c][o]` is what `choose` returns for them. `losses[c, o]` has the loss of each choice, and `scores[c, o]`
    that of each of the `comparators`.
    """

    def __init__(self, game: Rules) -> None:
        numbers = game.contexts.shape[0] + game.outcomes.shape[0] + (game.choices or 0)
        check_array("sampled moves × their numbers and losses", SAMPLES, numbers)
        self._game, self.comparators = game, game.comparators.landmarks()
        self.contexts, self.outcomes = list(game.contexts.landmarks()), list(game.outcomes.landmarks())
        for repeats in REPEATS:
            self._tabulate(repeats)
            if (added := self._telling_samples(repeats)) or _contrasts(self.losses, self.scores).max() > TOLERANCE:
                break
        if added:
            for x, y in added:
                _include(x, self.contexts)
                _include(y, self.outcomes)
            self._tabulate(repeats)

    def _tabulate(self, repeats: int) -> None:
        self.moves: list[list[Any]] = [[self._game.move(x, y) for y in self.outcomes] for x in self.contexts]
        self.repeats = repeats
        costs = costs_of(self._game, list(itertools.product(self.contexts, self.outcomes)), repeats, self.comparators)
        self.losses, self.scores = (each.reshape(len(self.contexts), len(self.outcomes), -1) for each in costs)

    def _telling_samples(self, repeats: int) -> list[tuple[Floats, Any]]:
        game, rng = self._game, np.random.default_rng(0)  # the table belongs to the game, not to one play of it
        samples = [(game.contexts.sample(rng), game.outcomes.sample(rng)) for _ in range(SAMPLES)]
        contrasts = _contrasts(*costs_of(game, samples, repeats, self.comparators))
        reached = _contrasts(self.losses, self.scores).max(axis=(0, 1))
        slight, added = max(0.05 * contrasts.max(), 0.05 * reached.max(), TOLERANCE), list[tuple[Floats, Any]]()
        while len(added) < MOST_ADDED and (gains := (contrasts - reached).max(axis=1)).max() > slight:
            added.append(samples[gains.argmax()])
            reached = np.maximum(reached, contrasts[gains.argmax()])
        return added


def costs_of(
    game: Rules, moves: Sequence[tuple[Floats, Any]], repeats: int, comparators: Sequence[Floats]
) -> tuple[Floats, Floats]:
    """What each move costs each choice and each of the comparators, after it has been played that many times."""
    referee, losses, scores = game.python_referee(), [], []
    for x, y in moves:
        referee = game.python_referee() if repeats else referee
        for _ in range(repeats):
            referee.commit(x, y, 0)
        losses.append(np.array(referee.losses(x, y)))
        p = (allowed := referee._allowed(x, len(losses[-1]))) / allowed.sum()
        scores.append(game.round_losses(referee, x, y, comparators, int(p.argmax()), p))
    return as_finite(losses, "The losses"), np.array(scores)


def _include(value: Any, values: list[Any]) -> None:
    if not any(np.array_equal(value, each) for each in values):
        values.append(value)


def _contrasts(losses: Floats, scores: Floats) -> Floats:
    """How far each choice and each comparator is above the average choice, and how far below it."""
    above = np.concatenate([losses, scores], axis=-1) - losses.mean(axis=-1, keepdims=True)
    return np.concatenate([above, -above], axis=-1)


class _Same:
    """Equal only for the very same game, which need not be hashable, and for those that matches build anew from it."""

    def __init__(self, game: Rules) -> None:
        self.game, self.original = game, original_of(game)

    def __hash__(self) -> int:
        return id(self.original)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.original is self.original


@functools.lru_cache(maxsize=4)
def _landmarks(same: _Same) -> Landmarks:
    return Landmarks(same.game)


class LandmarkAdversary(Adversary[Rules]):
    """Plays any game, with no more knowledge of it than its spaces and its losses."""

    plays = "any"
    sight = "none"
    memory = 0

    def start(self, game: Rules, rng: np.random.Generator) -> None:
        self._table, self._rng, self._coins = _landmarks(_Same(game)), rng, list[float]()

    def _coin(self) -> float:
        if not self._coins:
            self._coins = self._rng.random(ROUNDS_AHEAD).tolist()
        return self._coins.pop()

    def _context(self) -> int:
        return int(self._coin() * len(self._table.moves))
