"""The game on one fixed x against the K constant classifiers, as a graph.

A state is what the learner knows, and how often each label has come. The order of the labels is merged away. So are the
names of the classes: under bandit feedback they are numbered as the learner first tries them, and the untried ones,
like all of them under full feedback, by their counts. What the learner has heard under bandit feedback is kept in
order, since an adaptive adversary can tell the orders apart.
"""

from __future__ import annotations

import collections
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import networkx as nx

from arena import ArenaError

MOST_STATES, MOST_MOVES = 100_000, 10_000_000
_FEW = 4  # classes


class Situation(NamedTuple):
    """`knows` is the guesses so far, each with whether it was right; under full feedback, the counts."""

    knows: tuple[Any, ...]
    counts: tuple[int, ...]


def canonical(heard: Sequence[tuple[int, bool]], counts: Sequence[int], full: bool) -> tuple[Situation, list[int]]:
    """A history's state, and the actual class that each of the state's classes stands for."""
    tried = [] if full else list(dict.fromkeys(action for action, _ in heard))
    order = tried + sorted((k for k in range(len(counts)) if k not in tried), key=lambda k: -counts[k])
    own = tuple(counts[k] for k in order)
    return Situation(own if full else tuple((order.index(action), right) for action, right in heard), own), order


def alike(state: Situation, full: bool, for_learner: bool) -> list[int]:
    """For each class, the first that the player cannot tell from it."""
    tried = 0 if full else len({action for action, _ in state.knows})
    marks = [0 if for_learner and not full else count for count in state.counts]
    return [k if k < tried else marks.index(marks[k], tried) for k in range(len(marks))]


def _too_large(classes: int, horizon: int) -> ArenaError:
    return ArenaError(
        f"With K = {classes} and T = {horizon:,} the game has more than {MOST_STATES:,} states or {MOST_MOVES:,} "
        "moves, even with equivalent histories merged. Lower T or K."
    )


def _least_states(classes: int, horizon: int, full: bool) -> float:
    """Under full feedback it is exact: the partitions of fewer than T into K parts. Else there are 2^t histories."""
    if not full or horizon > 2 * MOST_STATES**0.5:
        return 2.0 ** min(horizon - 1, 100)
    ways = [1] + [0] * (horizon - 1)
    for part, total in itertools.product(range(1, classes + 1), range(horizon)):
        ways[total] += ways[total - part] if total >= part else 0
    return sum(ways)


def _layers(
    classes: int, horizon: int, full: bool
) -> Iterator[list[tuple[Situation, Situation, tuple[int, int | None]]]]:
    """The moves of each round but the last."""
    layer, states, guesses = [canonical((), [0] * classes, full)[0]], 1, [None] if full else range(classes)
    for _ in range(horizon - 1):
        if states * classes * len(guesses) > MOST_MOVES:
            raise OverflowError
        following, moves = dict[Situation, Situation](), []
        for state, label in itertools.product(layer, range(classes)):
            counts = [count + (k == label) for k, count in enumerate(state.counts)]
            for guess in guesses:
                child = canonical([] if guess is None else [*state.knows, (guess, guess == label)], counts, full)[0]
                moves.append((state, following.setdefault(child, child), (label, guess)))
            if states + len(following) > MOST_STATES:
                raise OverflowError
        layer, states = list(following), states + len(following)
        yield moves


def game_graph(classes: int, horizon: int, full: bool, each_round: Callable[[int], object] = lambda t: None) -> Any:
    """A MultiDiGraph of the states at which a round is played. An edge's key is the label and the guess.

    Under full feedback the guess changes nothing, and is None. The nodes are in the order of the rounds.
    """
    if _least_states(classes, horizon, full) > MOST_STATES:
        raise _too_large(classes, horizon)
    graph = nx.MultiDiGraph()
    graph.add_node(canonical((), [0] * classes, full)[0])
    try:
        if classes > _FEW and not full:  # a game of fewer classes has fewer states, and is much quicker to count
            collections.deque(_layers(_FEW, horizon, full), 0)
        moves = []
        for t, layer in enumerate(_layers(classes, horizon, full)):
            moves += layer
            each_round(t)
    except OverflowError:
        raise _too_large(classes, horizon) from None
    graph.add_edges_from((*move, {}) for move in moves)
    return graph
